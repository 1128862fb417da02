"""Proposed category trees, the corrections made to them, and their acceptance."""

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext as _

from evenmark.models import CourseRow, Job, Record
from itembank.models.banks import Bank


class ProposalManager(models.Manager["Proposal"]):
    def get_queryset(self) -> models.QuerySet["Proposal"]:
        return super().get_queryset().select_related("job", "split_job").defer("points", "own_tree")


class Proposal(CourseRow):
    """One run of the engine. Only the latest that finished is kept."""

    course_lookup = "bank__course"

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="proposals")
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    options = models.JSONField()
    """The fields of the engine's `Options`."""
    keeps_corrections = models.BooleanField(default=True)
    semantic = models.BooleanField(default=False)
    points = models.JSONField(default=list)
    """[item, x, y] for the map."""
    newcomers = models.JSONField(default=list)
    """[item, node, confidence] for the items that were added after the run."""
    accepted = models.BooleanField(default=False)
    """As it stands now: a further correction makes this false again."""
    own_tree = models.JSONField(null=True)
    """The bank's own outline when this was made or accepted, to tell later corrections."""
    split_job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    split_request = models.JSONField(default=dict)

    objects = ProposalManager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return _("Proposed categories")

    def get_absolute_url(self) -> str:
        return reverse("evenmark:proposal", args=[self.bank_id])


class ProposalStep(CourseRow):
    """The whole proposed tree after one correction. The latest counts."""

    course_lookup = "proposal__bank__course"

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="steps")
    outline = models.JSONField()
    correction = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.correction


class Acceptance(Record):
    """What it takes to undo the acceptance of a proposal."""

    course_lookup = "bank__course"

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="acceptances")
    before = models.JSONField()
    after = models.JSONField()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.bank_id}: {self.created_at}"

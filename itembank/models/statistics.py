"""Students' answers, and what they show of the items."""

from typing import Any, Self

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from evenmark.models import CourseRow, Job, Record
from itembank.models.banks import Bank
from itembank.models.items import BankItem

ENOUGH_ANSWERS = 20


class Finding(models.TextChoices):
    """What an item's answers say of it, with what most needs a look first."""

    WRONG_KEY = "wrong_key", _("Key looks wrong")
    OUTVOTED = "outvoted", _("Strong students prefer another answer")
    POOR = "poor", _("Hardly tells students apart")
    ALL_ALIKE = "all_alike", _("All or none got it right")
    FAIR = "fair", _("Tells students apart moderately")
    GOOD = "good", _("Tells students apart well")
    FEW_ANSWERS = "few_answers", _("Too few answers")


class AnswerUpload(CourseRow):
    """A file that is held for its preview. It may name students, so it is not kept for long."""

    course_lookup = "bank__course"

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="answer_uploads")
    name = models.CharField(max_length=255)
    content = models.BinaryField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("evenmark:answers_preview", args=[self.pk])


class AnswerImport(Record):
    course_lookup = "bank__course"

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="answer_imports")
    name = models.CharField(max_length=255)
    digest = models.CharField(max_length=32)
    """Of the answers, not of the file, so that another copy of them is known."""
    student_count = models.PositiveIntegerField()
    item_count = models.PositiveIntegerField()
    answer_count = models.PositiveIntegerField()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name


class Answer(CourseRow):
    """One student's answer to one version of an item."""

    course_lookup = "item__bank__course"

    item = models.ForeignKey(BankItem, models.CASCADE, related_name="given_answers")
    version = models.PositiveIntegerField()
    source = models.ForeignKey(AnswerImport, models.CASCADE, null=True, related_name="answers")
    """Null for an answer given in practice."""
    student = models.BigIntegerField()
    """A keyed hash that tells one student's answers from another's, and names nobody."""
    credit = models.FloatField()
    chosen = models.TextField(blank=True)
    """The positions of the options among that version's, from 0, with spaces between."""
    typed = models.TextField(blank=True)
    """A short answer or a number. With neither this nor `chosen`, only the credit is known."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["item", "student"],
                condition=models.Q(source=None),
                name="evenmark_first_attempt",
            )
        ]

    def __str__(self) -> str:
        return f"{self.item_id}: {self.credit:g}"


class Calibration(CourseRow):
    """How far a bank's statistics have kept up with its answers."""

    course_lookup = "bank__course"

    bank = models.OneToOneField(Bank, models.CASCADE, primary_key=True, related_name="calibration")
    revision = models.PositiveIntegerField(default=0)
    """Rises when answers that counted no longer do, which makes a fit under way worthless."""
    due_at = models.DateTimeField(null=True, db_index=True)
    """When to fit again; null if the latest job began after the latest change."""
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    finished_at = models.DateTimeField(null=True)
    students = models.PositiveIntegerField(default=0)
    answers = models.PositiveIntegerField(default=0)
    groups = models.PositiveIntegerField(default=0)
    """How many sets of students and items share nothing with one another."""

    def __str__(self) -> str:
        return str(self.bank)


class ItemStatisticsQuerySet(models.QuerySet["ItemStatistics"]):
    def usable(self) -> Self:
        """Those whose curve is fit to choose items by."""
        return self.filter(answers__gte=ENOUGH_ANSWERS, key_looks_wrong=False)

    def worst_first(self) -> Self:
        ranks = [models.When(finding=each, then=n) for n, each in enumerate(Finding.values)]
        return self.order_by(models.Case(*ranks), "discrimination", "pk")


class ItemStatistics(CourseRow):
    """An item's latest calibration, on the curve of `itembank.response`."""

    course_lookup = "item__bank__course"

    item = models.OneToOneField(
        BankItem, models.CASCADE, primary_key=True, related_name="statistics"
    )
    answers = models.PositiveIntegerField()
    share_right = models.FloatField()
    difficulty = models.FloatField(null=True)
    difficulty_sd = models.FloatField(null=True)
    discrimination = models.FloatField(null=True)
    discrimination_sd = models.FloatField(null=True)
    """All four are null if the key looks wrong, as the curve would then be nonsense."""
    key_looks_wrong = models.BooleanField(default=False)
    finding = models.CharField(max_length=20, choices=Finding, default=Finding.FAIR)
    likelier = models.TextField(blank=True)
    """As plain text, the answer that seems right instead, or that strong students prefer."""
    group = models.PositiveIntegerField(default=1)
    bands = models.JSONField(default=dict)
    """Counts for the weakest, middle and strongest third, as `itembank.bands` makes them."""

    objects = ItemStatisticsQuerySet.as_manager()

    def __str__(self) -> str:
        return str(self.item)

    @property
    def is_usable(self) -> bool:
        return self.answers >= ENOUGH_ANSWERS and not self.key_looks_wrong

    @property
    def says_enough(self) -> bool:
        return self.is_usable or self.key_looks_wrong

    @property
    def thirds(self) -> Any:
        """With few answers a third would be a student or two, whom their teacher could tell."""
        return self.bands if self.says_enough else {}


class ItemRuling(CourseRow):
    """What an instructor has said of an item that its answers cannot."""

    course_lookup = "item__bank__course"

    item = models.OneToOneField(BankItem, models.CASCADE, primary_key=True, related_name="ruling")
    key_is_right = models.BooleanField(default=False)
    """Holds until the question or its key is changed."""
    reworded = models.JSONField(default=list)
    """The versions that only put the question of the version before in other words."""

    def __str__(self) -> str:
        return str(self.item)

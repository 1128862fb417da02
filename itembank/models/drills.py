"""Students' practice on a bank's items. It is a drill here, since raters have practice scripts."""

import secrets
from typing import Literal

from django.conf import settings
from django.db import models
from django.urls import reverse

from evenmark.models import CourseRow
from itembank.models.banks import Bank, Category
from itembank.models.items import BankItem

Verdict = Literal["right", "partly_right", "wrong", "not_answered"]


def new_salt() -> str:
    return secrets.token_hex(16)


class OpenItem(CourseRow):
    """The instructor has opened the item. It is offered while it is approved and not held."""

    course_lookup = "bank__course"

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="open_items")
    item = models.OneToOneField(BankItem, models.CASCADE, related_name="opening")

    def __str__(self) -> str:
        return str(self.item)


class Drill(CourseRow):
    """All of one person's practice in one bank."""

    course_lookup = "bank__course"
    owner_lookup = "user"

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="drills")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="evenmark_drills"
    )
    is_trial = models.BooleanField()
    """An instructor's, which counts for nothing."""
    last_answered_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("bank", "user", "is_trial", name="evenmark_one_drill")
        ]

    def __str__(self) -> str:
        return str(self.bank)


class DrillTurn(CourseRow):
    """One version of an item as it was put to a student, and their answer."""

    course_lookup = "drill__bank__course"
    owner_lookup = "drill__user"

    drill = models.ForeignKey(Drill, models.CASCADE, related_name="turns")
    topic = models.ForeignKey(Category, models.SET_NULL, null=True, related_name="+")
    """What the student chose to practise; null for everything."""
    item = models.ForeignKey(BankItem, models.CASCADE, related_name="+")
    version = models.PositiveIntegerField()
    reason = models.CharField(max_length=20)
    order = models.JSONField()
    """The options' positions in the version, in the order shown."""
    salt = models.CharField(max_length=32, default=new_salt)
    """Makes the addresses of its files its own."""

    answered_at = models.DateTimeField(null=True)
    credit = models.FloatField(default=0)
    matched = models.JSONField(default=list)
    """The positions in the version of the options chosen, or of the accepted answer that fits."""
    typed = models.TextField(blank=True)

    def __str__(self) -> str:
        return str(self.pk)

    def get_absolute_url(self) -> str:
        return reverse("evenmark:drill_turn", args=[self.pk])

    @property
    def verdict(self) -> Verdict:
        if not (self.matched or self.typed):
            return "not_answered"
        return "right" if self.credit == 1 else "partly_right" if self.credit else "wrong"


class DrillTally(CourseRow):
    """Students' first tries at an item, added up so that the class's page need not read them."""

    course_lookup = "bank__course"

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="drill_tallies")
    item = models.OneToOneField(BankItem, models.CASCADE, primary_key=True, related_name="+")
    answers = models.PositiveIntegerField(default=0)
    right = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.item)

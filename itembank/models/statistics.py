"""How students did on items."""

from django.db import models

from evenmark.models import CourseRow
from itembank.models.items import BankItem


class ItemStatistics(CourseRow):
    """An item's latest calibration, on the curve of `itembank.response`."""

    course_lookup = "item__bank__course"

    item = models.OneToOneField(
        BankItem, models.CASCADE, primary_key=True, related_name="statistics"
    )
    answers = models.PositiveIntegerField()
    share_right = models.FloatField()
    difficulty = models.FloatField()
    difficulty_sd = models.FloatField()
    discrimination = models.FloatField()
    discrimination_sd = models.FloatField()
    key_looks_wrong = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.item)

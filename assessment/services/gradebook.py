"""Released grades as a gradebook holds them, whether they get there by file or by LTI."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from django.utils.translation import gettext as _

from assessment.formats import gradebooks
from assessment.formats.gradebooks import Entry, Export
from assessment.models import Exam, Grade
from assessment.services.bases import released_grades
from assessment.services.grading import current_release, top_of_scale
from evenmark.errors import InputError

SMALLEST_TOP, LARGEST_TOP = Decimal("0.01"), Decimal(99_999)
"""Moodle keeps five digits before the point."""


@dataclass(frozen=True)
class Gradebook:
    """Each grade is out of what its student is shown, which optional tasks can make differ."""

    exam: Exam
    entries: list[Entry]
    top: Decimal
    """The column's maximum."""
    below_zero: int = 0
    """How many grades are given as 0, since a gradebook takes nothing lower."""

    @classmethod
    def of(cls, exam: Exam) -> Self:
        release = current_release(exam)
        if release is None:
            raise InputError(_("These grades are not released, so no gradebook may have them yet."))
        people = ("examinee", "examinee__code", "examinee__name", "examinee__email")
        grades = released_grades(exam).filter(release=release).order_by("examinee__code")
        rows = list(grades.values_list("value", "highest", "status", *people))
        earlier = Grade.objects.filter(examinee__exam=exam, current=False).exclude(value=None)
        had_grade = set(earlier.values_list("examinee", flat=True))
        rule, values = release.rule, [row[0] for row in rows if row[0] is not None]
        tops = {highest: rule.top(highest) for highest in {row[1] for row in rows} if highest}
        usual = max(tops.values()) if tops else rule.top(top_of_scale(exam) or 0)
        top = max(usual, *values, SMALLEST_TOP)
        entries = []
        for value, highest, status, pk, code, name, email in rows:
            own = tops.get(highest, top)
            if value is not None:
                # A grade that was set by hand may pass what the chosen tasks could earn.
                value, own = max(value, Decimal(0)), own if own > 0 and value <= own else top
            excused = status == Grade.Status.EXCUSED
            entries.append(Entry(pk, code, name, email, value, own, excused, pk in had_grade))
        return cls(exam, entries, top, sum(value < 0 for value in values))

    @property
    def rescaled(self) -> int:
        """How many grades are out of less than the column's maximum."""
        return sum(each.value is not None and each.out_of != self.top for each in self.entries)

    def export(self, lms: str, match: str = "", top: Decimal | None = None) -> Export:
        """The LMS's file. By default it finds students by whatever most of them have."""
        match = match or gradebooks.best_match(lms, self.entries)
        if match not in gradebooks.MATCHES[lms]:
            raise InputError(_("This LMS cannot find students in that way."))
        return gradebooks.export(lms, self.exam.name, self.entries, match, top or self.top)

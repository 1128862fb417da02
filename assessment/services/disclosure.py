"""What an exam's students see once its grades are released."""

from dataclasses import asdict, dataclass, replace
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Exam
from assessment.services.exams import lock_exam
from assessment.services.grading import grading_of
from assessment.signals import results_changed
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action
from evenmark.times import shown_time

CHOSEN = register_action(
    "grading.disclosure", gettext_lazy("Chose what students see of “%(subject)s”. %(shown)s")
)


@dataclass(frozen=True)
class Disclosure:
    shows_grade: bool = True
    shows_marks: bool = False
    shows_comments: bool = False
    shows_statement: bool = False
    takes_appeals: bool = False
    appeals_until: datetime | None = None

    @property
    def shows_anything(self) -> bool:
        return self.shows_grade or self.shows_comments

    @property
    def appeals_are_open(self) -> bool:
        until = self.appeals_until
        return self.takes_appeals and (until is None or timezone.now() <= until)

    def __str__(self) -> str:
        parts = {
            _("their grade"): self.shows_grade,
            _("their marks by criterion"): self.shows_marks,
            _("the raters’ comments"): self.shows_comments,
            _("how the grade was worked out"): self.shows_statement,
        }
        shown = _(", ").join(part for part, chosen in parts.items() if chosen) or _("nothing")
        wording = _("Students see %(shown)s.")
        if self.appeals_until:
            wording = _("Students see %(shown)s. They may ask for a review until %(until)s.")
        elif self.takes_appeals:
            wording = _("Students see %(shown)s. They may ask for a review.")
        return wording % {"shown": shown, "until": shown_time(self.appeals_until)}


def disclosure_of(exam: Exam) -> Disclosure:
    row = grading_of(exam)
    return Disclosure(**{name: getattr(row, name) for name in asdict(Disclosure())})


@transaction.atomic
def set_disclosure(exam: Exam, chosen: Disclosure, author: User) -> None:
    """This takes effect at once, even after release."""
    exam = lock_exam(exam)
    if not chosen.shows_grade and (
        chosen.shows_marks or chosen.shows_statement or chosen.takes_appeals
    ):
        raise InputError(
            _(
                "Marks, the working and a review each give the grade away. Show the grade too, "
                "or leave them out. Comments can be shown alone."
            )
        )
    if not chosen.takes_appeals:
        chosen = replace(chosen, appeals_until=None)
    if chosen != disclosure_of(exam):
        row = grading_of(exam)
        for name, value in asdict(chosen).items():
            setattr(row, name, value)
        row.save()
        record(exam.course, author, CHOSEN, exam, shown=str(chosen))
        results_changed.send(Exam, exam=exam)

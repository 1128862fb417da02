"""Starting an exam, and its name, times and other settings."""

from dataclasses import asdict, dataclass, fields
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Exam
from assessment.services.exams import check_name_is_free, lock_course
from assessment.services.terms import changing_terms
from evenmark.errors import InputError
from evenmark.models import Course, User
from evenmark.services.audit import record, register_action
from evenmark.times import shown_time

YEARS = range(1970, 3000)
STARTED = register_action("exam.started", gettext_lazy("Made the exam “%(subject)s”"))
RENAMED = register_action("exam.renamed", gettext_lazy("Renamed “%(before)s” to “%(subject)s”"))
TIMED = register_action(
    "exam.timed", gettext_lazy("Set the times of “%(subject)s”: opens %(opens)s, closes %(closes)s")
)
BLINDED = register_action("exam.blinded", gettext_lazy("Made the marking of “%(subject)s” blind"))
UNBLINDED = register_action(
    "exam.unblinded", gettext_lazy("Let the raters of “%(subject)s” see whose script they mark")
)
CHOICE_SET = register_action(
    "exam.choice", gettext_lazy("Set how many optional tasks to answer in “%(subject)s”: %(count)s")
)


@dataclass(frozen=True)
class Settings:
    """The fields of an `Exam` that its instructor chooses."""

    name: str
    opens_at: datetime | None = None
    closes_at: datetime | None = None
    blind: bool = True
    tasks_to_choose: int = 0

    @classmethod
    def of(cls, exam: Exam) -> "Settings":
        return cls(**{each.name: getattr(exam, each.name) for each in fields(cls)})


@transaction.atomic
def start_exam(course: Course, settings: Settings, author: User) -> Exam:
    _check_times(settings)
    check_name_is_free(course, settings.name)
    record(course, author, STARTED, settings.name)
    return Exam.objects.create(course=course, **asdict(settings))


@transaction.atomic
def change_settings(exam: Exam, settings: Settings, author: User, reason: str = "") -> Exam:
    _check_times(settings)
    lock_course(exam.course)
    with changing_terms(exam, author, reason) as exam:
        before, course, name = Settings.of(exam), exam.course, settings.name
        if name != before.name:
            check_name_is_free(course, name)
            record(course, author, RENAMED, name, before=before.name)
        if (settings.opens_at, settings.closes_at) != (before.opens_at, before.closes_at):
            opens, closes = shown_time(settings.opens_at), shown_time(settings.closes_at)
            record(course, author, TIMED, name, opens=opens, closes=closes)
        if settings.blind != before.blind:
            record(course, author, BLINDED if settings.blind else UNBLINDED, name)
        if settings.tasks_to_choose != before.tasks_to_choose:
            optional = exam.tasks.filter(optional=True).count()
            if not 0 <= settings.tasks_to_choose <= optional:
                why = _("The number to answer cannot exceed the optional tasks, which are %(n)d.")
                raise InputError(why % {"n": optional})
            record(course, author, CHOICE_SET, name, count=settings.tasks_to_choose)
        for field, value in asdict(settings).items():
            setattr(exam, field, value)
        exam.save()
    return exam


def _check_times(settings: Settings) -> None:
    opens, closes = settings.opens_at, settings.closes_at
    if any(time and time.year not in YEARS for time in (opens, closes)):
        raise InputError(_("Check the year of the opening and closing times."))
    if opens and closes and closes <= opens:
        raise InputError(_("The exam must close after it opens."))

"""Who has handed in what."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import models
from django.db.models import Exists, ExpressionWrapper, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assessment.models import Exam, Examinee, Marking, Script, Task
from assessment.services.scripts import GRACE, HAS_WORK, answers, closed_before, is_final


class Status(models.TextChoices):
    HANDED_IN = "handed_in", _("Handed in")
    COUNTED = "counted", _("Handed in as last saved")
    DRAFT = "draft", _("Draft")
    NOTHING = "nothing", _("Nothing handed in")
    LIVE = "live", _("No script needed")
    NOT_CHOSEN = "not_chosen", _("Not chosen")
    SET_ASIDE = "set_aside", _("Set aside")


class Answer(NamedTuple):
    task: Task
    script: Script | None
    status: Status


def answers_of(exam: Exam, examinees: Sequence[Examinee]) -> dict[int, list[Answer]]:
    """From each examinee's id to how they stand with every task."""
    tasks = list(exam.tasks.all())
    scripts = (
        Script.objects.filter(examinee__in=examinees)
        .defer("text")
        .annotate(has_work=_truth(HAS_WORK), final=_truth(is_final(exam)))
    )
    found = {(script.examinee_id, script.task_id): script for script in scripts}

    def answer(examinee: Examinee, task: Task) -> Answer:
        script = found.get((examinee.pk, task.pk))
        return Answer(task, script, _status(exam, task, script))

    return {examinee.pk: [answer(examinee, task) for task in tasks] for examinee in examinees}


def _truth(condition: Q) -> "ExpressionWrapper[Any]":
    return ExpressionWrapper(condition, models.BooleanField())


def _status(exam: Exam, task: Task, script: Any) -> Status:
    if script and script.set_aside:
        return Status.SET_ASIDE
    if script and script.handed_in_at:
        return Status.HANDED_IN
    if task.hand_in == Task.HandIn.LIVE:
        is_choice = task.optional and exam.tasks_to_choose
        return Status.NOT_CHOSEN if is_choice and not script else Status.LIVE
    if script and script.has_work:
        return Status.COUNTED if script.final else Status.DRAFT
    return Status.NOT_CHOSEN if task.optional else Status.NOTHING


def sitting_by_status(exam: Exam) -> dict[Status, QuerySet[Examinee]]:
    """Sitting examinees with a draft, with only work that is handed in, and with no work."""
    work = answers(exam).filter(HAS_WORK, examinee=OuterRef("pk"))
    final = work.filter(is_final(exam))
    drafts = work.exclude(pk__in=answers(exam).filter(is_final(exam)))
    sitting = exam.examinees.filter(state=Examinee.State.SITTING)
    return {
        Status.HANDED_IN: sitting.filter(Exists(final), ~Exists(drafts)),
        Status.DRAFT: sitting.filter(Exists(drafts)),
        Status.NOTHING: sitting.filter(~Exists(work)),
    }


def no_shows(exam: Exam) -> QuerySet[Examinee]:
    """Sitting examinees with no work, no marks and no time left. A live task leaves no trace."""
    if exam.tasks.filter(hand_in=Task.HandIn.LIVE).exists():
        return Examinee.objects.none()
    out_of_time = closed_before(exam, timezone.now() - GRACE)
    if exam.closes_at is None:
        out_of_time |= Q(closes_at=None)
    any_work = Script.objects.filter(HAS_WORK, examinee=OuterRef("pk"))
    marks = Marking.objects.filter(examinee=OuterRef("pk"))
    sitting = exam.examinees.filter(out_of_time, state=Examinee.State.SITTING)
    return sitting.filter(~Exists(any_work), ~Exists(marks))


def without_work(task: Task) -> QuerySet[Examinee]:
    """Sitting examinees who have no work for the task."""
    work = task.scripts.filter(HAS_WORK, examinee=OuterRef("pk"))
    return task.exam.examinees.filter(~Exists(work), state=Examinee.State.SITTING)

"""Practice scripts: writing them, and giving them to raters."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import AgreedMarks, Assignment, Exam, Rater, Script, Task
from assessment.services.exams import lock_exam
from assessment.services.saved_comments import checked_comment
from assessment.services.scales import criteria_of, read_marks
from assessment.services.scripts import attach_file
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action
from evenmark.text import storable

MOST_IN_A_TASK = 20
SAVED = register_action(
    "practice.saved", gettext_lazy("Saved practice script %(script)s of “%(subject)s”")
)
DELETED = register_action(
    "practice.deleted", gettext_lazy("Deleted practice script %(script)s of “%(subject)s”")
)


def practice_scripts(exam: Exam) -> QuerySet[AgreedMarks]:
    rows = AgreedMarks.objects.filter(script__task__exam=exam).select_related("script")
    return rows.order_by("script__task__position", "pk")


@transaction.atomic
def save_practice(
    task: Task,
    marks: Mapping[str, str | float | None],
    reasons: Mapping[str, str],
    author: User,
    *,
    script: Script | None = None,
    text: str = "",
    files: Sequence["UploadedFile[Any]"] = (),
    remove: Iterable[int] = (),
) -> Script:
    """Add a practice script with its agreed marks, or change `script`. `remove` has files' ids."""
    exam = lock_exam(task.exam)
    agreed = {
        "marks": read_marks(criteria_of(task), marks),
        "reasons": {key: checked_comment(words) for key, words in reasons.items() if words.strip()},
    }
    if script is None and practice_scripts(exam).filter(script__task=task)[MOST_IN_A_TASK - 1 :]:
        raise InputError(_("A task can have %(most)d practice scripts.") % {"most": MOST_IN_A_TASK})
    script = script or Script(task=task, handed_in_at=timezone.now())
    if (script.examinee_id, script.task_id) != (None, task.pk):
        raise InputError(_("This is not one of the task’s practice scripts."))
    script.text = storable(text).replace("\r\n", "\n")
    script.save()
    script.files.filter(pk__in=remove).delete()
    for file in files:
        attach_file(script, file, author)
    if not (text.strip() or script.files.exists()):
        raise InputError(_("Write the script, or choose a file."))
    AgreedMarks.objects.update_or_create(agreed, script=script)
    record(exam.course, author, SAVED, exam, script=script.label)
    return script


@transaction.atomic
def delete_practice(agreed: AgreedMarks, author: User) -> None:
    exam = lock_exam(agreed.script.task.exam)
    record(exam.course, author, DELETED, exam, script=agreed.script.label)
    agreed.script.delete()


def offer_practice(raters: Iterable[Rater]) -> None:
    """Give each rater the practice scripts that they lack, of the tasks that they may mark.

    A peer waits for a real script of the task: before that they may still be answering it.
    """
    active = [rater for rater in raters if not (rater.excluded or rater.dropped_out)]
    agreed = AgreedMarks.objects.filter(script__task__exam__in={each.exam_id for each in active})
    scripts = list(agreed.values_list("script", "script__task", "script__task__exam"))
    if not scripts:
        return
    script_ids, tasks, _exams = zip(*scripts, strict=True)
    theirs = Assignment.objects.filter(rater__in=active)
    given = set(theirs.filter(script__in=script_ids).values_list("script", "rater"))
    if not (
        missing := [
            (script, task, rater)
            for script, task, exam in scripts
            for rater in active
            if rater.exam_id == exam and (script, rater.pk) not in given
        ]
    ):
        return
    real = theirs.exclude(script__examinee=None).exclude(state=Assignment.State.WITHDRAWN)
    marking = set(real.values_list("script__task", "rater").distinct())
    named = defaultdict(set)
    for task, rater_id in Task.objects.filter(pk__in=tasks).values_list("pk", "raters"):
        named[task].add(rater_id)
    Assignment.objects.bulk_create(
        (
            Assignment(script_id=script, rater=rater, origin=Assignment.Origin.PRACTICE)
            for script, task, rater in missing
            if (task, rater.pk) in marking or (not rater.peer_id and named[task] & {None, rater.pk})
        ),
        ignore_conflicts=True,
    )

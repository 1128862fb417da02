"""What counts as a script, and which are ready to be marked."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import IO, Any, TypeAlias

from django.core.files import File
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Assignment, Exam, Examinee, Marking, Release, Script, ScriptFile, Task
from assessment.services.exams import lock_exam
from assessment.services.storage import check_size, largest_script, storing
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action

Uploaded: TypeAlias = "File[Any]"

GRACE = timedelta(seconds=10)
"""How long after closing a save that was on its way is still taken."""
MAX_FILES = 50

ATTACHED = register_action("script.attached", gettext_lazy("Added “%(file)s” to %(subject)s"))

HAS_WORK = Q(text__regex=r"[^\s　]") | Q(Exists(ScriptFile.objects.filter(script=OuterRef("pk"))))
IS_LIVE = Q(task__hand_in=Task.HandIn.LIVE)
_MARKINGS = Marking.objects.filter(task=OuterRef("task"), examinee=OuterRef("examinee"))
_GIVEN = Assignment.objects.exclude(state=Assignment.State.WITHDRAWN)
_AWAITED = _GIVEN.exclude(state=Assignment.State.DONE).filter(rater__excluded=False)
_AS_PEER = _GIVEN.filter(rater__peer=OuterRef("examinee"), script__examinee__isnull=False)
_HAS_READ_OTHERS = Q(Exists(_AS_PEER.filter(script__task=OuterRef("task")))) | Q(
    Exists(_AS_PEER.filter(script__task__optional=True)),
    task__optional=True,
    task__exam__tasks_to_choose__gt=0,
)
IS_FIXED = (
    Q(Exists(_AWAITED.filter(script=OuterRef("pk"))))
    | Q(Exists(_MARKINGS.filter(excluded=False, rater__excluded=False)))
    # They may have read its comments, so only an extension of their own reopens released work.
    | Q(
        Exists(_MARKINGS),
        Exists(Release.objects.filter(exam=OuterRef("task__exam"))),
        examinee__closes_at=None,
    )
    | Q(_HAS_READ_OTHERS, handed_in_at__isnull=False)
)
"""Whether marking keeps a script's examinee from changing it, whatever time they have left."""


def script_of(task: Task, examinee: Examinee) -> Script:
    """The examinee's script for the task, which is made if there is none."""
    return Script.objects.get_or_create(task=task, examinee=examinee)[0]


def title_of(script: Script) -> str:
    """What the audit trail calls it."""
    parts = (script.task.exam, script.task, script.examinee or script)
    return " / ".join(filter(None, map(str, parts)))


def answers(exam: Exam) -> QuerySet[Script]:
    """The scripts that stand as an examinee's answer to a task, drafts included."""
    scripts = Script.objects.filter(task__exam=exam, examinee__isnull=False, set_aside=False)
    return scripts.filter(HAS_WORK | IS_LIVE | Q(handed_in_at__isnull=False))


def closed_before(exam: Exam, moment: datetime, examinee: str = "") -> Q:
    """Whether an examinee's own time was up by then. `examinee` is the lookup's prefix."""
    own = Q(**{f"{examinee}closes_at__lt": moment})
    if exam.closes_at and exam.closes_at < moment:
        return own | Q(**{f"{examinee}closes_at": None})
    return own


def is_final(exam: Exam) -> Q:
    """Whether a script is past being a draft."""
    time_is_up = closed_before(exam, timezone.now() - GRACE, "examinee__")
    return Q(handed_in_at__isnull=False) | IS_LIVE | time_is_up | IS_FIXED


def scripts_to_mark(exam: Exam) -> QuerySet[Script]:
    """Sitting examinees' live performances, and their work that is handed in or out of time.

    Once one is given to a rater, its examinee can no longer take it back.
    """
    return answers(exam).filter(is_final(exam), examinee__state=Examinee.State.SITTING)


@transaction.atomic
def add_live_scripts(exam: Exam) -> None:
    missing = sorted(_missing_live_scripts(exam) - _not_chosen(exam))
    scripts = [Script(task_id=task, examinee_id=examinee) for task, examinee in missing]
    Script.objects.bulk_create(scripts, batch_size=500, ignore_conflicts=True)


def ready_scripts(exam: Exam) -> set[tuple[int, int]]:
    """Tasks and examinees to deal, by id, with those that `add_live_scripts` has yet to make."""
    made = set(scripts_to_mark(exam).values_list("task", "examinee"))
    return (made | _missing_live_scripts(exam)) - _not_chosen(exam)


def _missing_live_scripts(exam: Exam) -> set[tuple[int, int]]:
    """Sitting examinees are owed the empty script of each live task not theirs to choose."""
    live = exam.tasks.filter(hand_in=Task.HandIn.LIVE)
    sitting = exam.examinees.filter(state=Examinee.State.SITTING).values_list("pk", flat=True)
    return {
        (task.pk, examinee)
        for task in (live.filter(optional=False) if exam.tasks_to_choose else live)
        for examinee in sitting.exclude(scripts__task=task)
    }


def _not_chosen(exam: Exam) -> set[tuple[int, int]]:
    """Of optional live tasks, those that an examinee's uploaded marks pass over."""
    optional = exam.tasks.filter(hand_in=Task.HandIn.LIVE, optional=True)
    tasks = set(optional.values_list("pk", flat=True))
    markings = Marking.objects.filter(task__in=tasks)
    uploaded = markings.filter(marked_at=None).values_list("examinee", flat=True)
    dealt = Script.objects.filter(task__in=tasks, assignments__isnull=False)
    chosen = {*markings.values_list("task", "examinee"), *dealt.values_list("task", "examinee")}
    return {(task, examinee) for examinee in set(uploaded) for task in tasks} - chosen


def other_choices(task: Task) -> QuerySet[Script]:
    """Everybody's answers that use up the choice which this task is part of."""
    if not (task.optional and task.exam.tasks_to_choose):
        return Script.objects.none()
    return answers(task.exam).filter(task__optional=True).exclude(task=task)


def check_choice(task: Task, examinee: Examinee) -> None:
    """Refuse an answer to one optional task too many."""
    others = list(other_choices(task).filter(examinee=examinee).select_related("task"))
    if others and len(others) >= task.exam.tasks_to_choose:
        why = _(
            "Only %(limit)s of the optional tasks can be answered. To answer this one, first set "
            "aside the answer to: %(tasks)s."
        )
        tasks = ", ".join(str(each.task) for each in others)
        raise InputError(why % {"limit": task.exam.tasks_to_choose, "tasks": tasks})


def contents(uploads: Sequence[Uploaded]) -> list[tuple[str, IO[bytes]]]:
    """What `storing` takes, once the uploads are seen to be fit for one script."""
    total = 0
    _check_count(len(uploads))
    for upload in uploads:
        if not upload.size:
            raise InputError(_("“%(name)s” is empty.") % {"name": upload.name})
        total += upload.size
        check_size(upload.name or "", total)
        upload.seek(0)
    return [(upload.name or "", upload.file) for upload in uploads if upload.file]


def new_files(kept: Iterable[ScriptFile], arriving: Iterable[ScriptFile]) -> list[ScriptFile]:
    """Those arriving that are no copy of another. Refuses more than one script can hold."""
    files = {file.digest: file for file in kept}
    new = [file for file in arriving if files.setdefault(file.digest, file) is file]
    _check_count(len(files))
    if new and (size := sum(file.size for file in files.values())) > largest_script():
        check_size(new[-1].name, size)
    return new


def _check_count(count: int) -> None:
    if count > MAX_FILES:
        raise InputError(_("A script can have %(limit)s files at most.") % {"limit": MAX_FILES})


def add_files(script: Script, files: list[ScriptFile]) -> None:
    """Attach stored files, under a lock that the caller holds."""
    new = new_files(script.files.all(), files)
    ScriptFile.objects.filter(pk__in=[file.pk for file in new]).update(script=script)
    script.saved_at = timezone.now()
    script.save(update_fields=["saved_at"])


def attach_file(script: Script, uploaded_file: Uploaded, author: User) -> None:
    """Add a file with none of the rules of sitting an exam, as for a practice script."""
    exam = script.task.exam
    with storing(exam, contents([uploaded_file])) as files, transaction.atomic():
        lock_exam(exam)
        add_files(script, files)
        record(exam.course, author, ATTACHED, title_of(script), file=files[0].name)

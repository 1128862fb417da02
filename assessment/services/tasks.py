"""An exam's tasks."""

import mimetypes
from base64 import b64encode
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.formats.words import fold
from assessment.grids import LARGEST_NUMBER
from assessment.models import Assignment, Exam, Marking, Rater, Rubric, Script, Task
from assessment.services.grids import grid_of
from assessment.services.library import copy_rubric, create_rubric, free_name, starter_grid
from assessment.services.prompts import keep_files
from assessment.services.scripts import HAS_WORK
from assessment.services.terms import changing_terms
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action
from itembank.items import IMAGE_FOLDER
from itembank.markup import sanitised
from itembank.tex import with_maths

ADDED = register_action("task.added", gettext_lazy("Added the task “%(task)s” to “%(subject)s”"))
EDITED = register_action("task.edited", gettext_lazy("Edited the task “%(task)s” of “%(subject)s”"))
MOVED = register_action("task.moved", gettext_lazy("Moved the task “%(task)s” of “%(subject)s”"))
DELETED = register_action(
    "task.deleted",
    gettext_lazy(
        "Deleted the task “%(task)s” of “%(subject)s”, with %(scripts)s scripts and "
        "%(markings)s markings"
    ),
)


def prompt_html(task: Task) -> SafeString:
    """The question, safe to show. Its files are inline, so they reach only whoever may see it."""
    files = task.prompt_files.all() if IMAGE_FOLDER in task.prompt else []
    contents = {file.name: bytes(file.content) for file in files}

    def address(name: str) -> str:
        kind = mimetypes.guess_type(name)[0] or ""
        if not kind.startswith(("image/", "audio/", "video/")):
            kind = "application/octet-stream"
        return f"data:{kind};base64,{b64encode(contents.get(name, b'')).decode()}"

    return mark_safe(with_maths(sanitised(task.prompt, address)))


@dataclass(frozen=True)
class TaskDraft:
    name: str
    prompt: str = ""
    """HTML. It refers to `files`, and to those that the task has, by `image_link`."""
    hand_in: str = Task.HandIn.TEXT
    rubric: Rubric | None = None
    """One from outside the exam is copied in. None starts a new one, for the editor."""
    weight: float = 1.0
    optional: bool = False
    raters: Collection[Rater] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)


class Losses(NamedTuple):
    """What would go with a task or an exam."""

    scripts: int
    markings: int


def losses_of(tasks: QuerySet[Task]) -> Losses:
    scripts = Script.objects.filter(HAS_WORK, task__in=tasks)
    return Losses(scripts.count(), Marking.objects.filter(task__in=tasks).count())


def usable_rubrics(exam: Exam) -> QuerySet[Rubric]:
    """The course's, less those that were worked out from another exam's marks."""
    return Rubric.objects.filter(Q(inferred=False) | Q(exam=exam), course=exam.course_id)


def save_task(
    exam: Exam, task: Task | None, draft: TaskDraft, author: User, reason: str = ""
) -> Task:
    """Change the task, or with None add one at the end."""
    with changing_terms(exam, author, reason) as exam:
        if is_new := task is None:
            name = free_name(_("Task 1"), {draft.name, *exam.tasks.values_list("name", flat=True)})
            exam.tasks.filter(name="").update(name=name)
            last = exam.tasks.last()
            task = Task(exam=exam, position=last.position + 1 if last else 0)
        else:
            task = _current(task)
        _check_draft(exam, task, draft)
        rubric = _rubric_for(exam, task, draft, author)
        changes_rubric, task.rubric = task.rubric_id != rubric.pk, rubric
        for name in ("name", "prompt", "hand_in", "weight", "optional"):
            setattr(task, name, getattr(draft, name))
        task.save()
        if changes_rubric:
            task.criteria.set(rubric.criteria.all())
        task.raters.set(draft.raters)
        keep_files(task, draft.files)
        record(exam.course, author, ADDED if is_new else EDITED, exam, task=task.name)
    return task


def move_task(task: Task, step: int, author: User) -> None:
    """Move it this many places down the list, or as far as the list goes."""
    with changing_terms(task.exam, author) as exam:
        tasks = list(exam.tasks.all())
        at = tasks.index(_current(task))
        tasks.insert(max(at + step, 0), tasks.pop(at))
        for position, each in enumerate(tasks):
            each.position = position
        Task.objects.bulk_update(tasks, ["position"])
        record(exam.course, author, MOVED, exam, task=task.name)


def delete_task(task: Task, agreed: Losses, author: User, reason: str = "") -> None:
    """Delete it, provided that what goes with it is what the author was shown. Its rubric stays."""
    with changing_terms(task.exam, author, reason) as exam:
        task = _current(task)
        if losses_of(exam.tasks.filter(pk=task.pk)) != agreed:
            raise InputError(_("The task’s scripts or marks have just changed. Check the numbers."))
        record(exam.course, author, DELETED, exam, task=task.name, **agreed._asdict())
        task.delete()


def _current(task: Task) -> Task:
    current = Task.objects.filter(pk=task.pk).first()
    if current is None:
        raise InputError(_("This task has just been deleted."))
    return current


def _check_draft(exam: Exam, task: Task, draft: TaskDraft) -> None:
    others = [fold(each.name) for each in exam.tasks.all() if each != task]
    if others and not draft.name:
        raise InputError(_("Give the task a name."))
    if fold(draft.name) in others:
        raise InputError(_("The exam already has a task of this name."))
    if not 0 <= draft.weight <= LARGEST_NUMBER:
        raise InputError(_("The weight must be a number from 0 to a million."))
    if any(rater.exam_id != exam.pk for rater in draft.raters):
        raise InputError(_("Choose among this exam’s raters."))
    if not draft.weight and not exam.tasks.exclude(pk=task.pk).filter(weight__gt=0).exists():
        raise InputError(_("At least one task needs a weight above 0."))
    if draft.hand_in not in Task.HandIn.values:
        raise InputError(_("Choose a way of handing in."))
    if task.pk and draft.hand_in != task.hand_in:
        _check_hand_in(task, draft.hand_in)


def _check_hand_in(task: Task, hand_in: str) -> None:
    scripts = task.scripts.filter(examinee__isnull=False)
    takes_anything = hand_in in (Task.HandIn.EITHER, Task.HandIn.COLLECTED)
    if not takes_anything and scripts.filter(HAS_WORK).exists():
        raise InputError(
            _("This task has scripts already, which that way of handing in would shut out.")
        )
    awaited = scripts.filter(assignments__state=Assignment.State.OPEN)
    if task.hand_in == Task.HandIn.LIVE and awaited.exists():
        raise InputError(
            _("This task was dealt with no scripts. Withdraw that on the Marking page first.")
        )


def _rubric_for(exam: Exam, task: Task, draft: TaskDraft, author: User) -> Rubric:
    wanted = draft.rubric and Rubric.objects.filter(course=exam.course, pk=draft.rubric.pk).first()
    if draft.rubric and not wanted:
        raise InputError(_("This rubric has just been deleted."))
    if wanted and wanted.pk == task.rubric_id:
        return wanted
    if task.pk and task.markings.exists():
        raise InputError(_("This task has marks, so it keeps its rubric."))
    # Scales that follow the marks are worked out for a whole exam, so they stand alone.
    in_use = {each.rubric for each in exam.tasks.select_related("rubric") if each != task}
    if in_use - {wanted} and any(each and each.inferred for each in (*in_use, wanted)):
        raise InputError(
            _(
                "The exam has a rubric that was worked out from uploaded marks. Open it, check "
                "its scales and save it before you use a second one."
            )
        )
    if wanted is None:
        return create_rubric(exam.course, starter_grid(draft.name or exam.name), author, exam)
    if wanted.exam_id == exam.pk:
        return wanted
    grid = grid_of(wanted)
    copies = (each for each in exam.rubrics.filter(name=wanted.name) if grid_of(each) == grid)
    return next(copies, None) or copy_rubric(wanted, author, exam)

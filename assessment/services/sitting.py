"""Sitting an exam: what an examinee may do with their own scripts, and when."""

import hashlib
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Exam, Examinee, Script, ScriptFile, Task
from assessment.services import scripts
from assessment.services.exams import lock_exam
from assessment.services.scripts import GRACE, HAS_WORK, IS_FIXED, Uploaded, title_of
from assessment.services.storage import delete_loose, storing
from assessment.signals import scripts_withdrawn
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action
from evenmark.text import storable

MAX_CHARACTERS = 200_000
TYPED = (Task.HandIn.TEXT, Task.HandIn.EITHER)
WITH_FILES = (Task.HandIn.FILES, Task.HandIn.EITHER)
OWN_WORK = (*TYPED, *WITH_FILES)

HANDED_IN = register_action(
    "script.handed_in", gettext_lazy("Handed in %(subject)s, with receipt %(receipt)s")
)
TAKEN_BACK = register_action("script.taken_back", gettext_lazy("Took back %(subject)s"))
CHOSEN = register_action("script.chosen", gettext_lazy("Chose the optional task %(subject)s"))
SET_ASIDE = register_action("script.set_aside", gettext_lazy("Set aside %(subject)s"))


class StaleError(InputError):
    """The text was saved from somewhere else since the examinee's page had it."""

    def __init__(self, script: Script) -> None:
        super().__init__(_("Your answer was changed in another tab or on another device."))
        self.script = script


class Window(NamedTuple):
    opens_at: datetime | None
    closes_at: datetime | None

    @property
    def has_opened(self) -> bool:
        return self.opens_at is not None and self.opens_at <= timezone.now()

    @property
    def has_closed(self) -> bool:
        return self.closes_at is not None and self.closes_at <= timezone.now()

    @property
    def seconds_left(self) -> float | None:
        """Until it opens, or once it has, until it closes."""
        moment = self.closes_at if self.has_opened else self.opens_at
        return (moment - timezone.now()).total_seconds() if moment else None


def window_of(examinee: Examinee) -> Window:
    exam = examinee.exam
    return Window(examinee.opens_at or exam.opens_at, examinee.closes_at or exam.closes_at)


def may_see_tasks(examinee: Examinee) -> bool:
    return examinee.state == Examinee.State.SITTING and window_of(examinee).has_opened


def save_text(task: Task, examinee: Examinee, text: str, version: int) -> Script:
    """Replace the text that had this version. Time spent waiting for the lock is not theirs."""
    at = timezone.now()
    text = storable(text).replace("\r\n", "\n")
    if len(text) > MAX_CHARACTERS:
        why = _("An answer can have %(limit)s characters at most. Shorten it to save it.")
        raise InputError(why % {"limit": f"{MAX_CHARACTERS:,}"})
    with transaction.atomic():
        script = _draft(task, examinee, at, TYPED)
        if text != script.text:
            if version != script.version:
                raise StaleError(script)
            script.text, script.version, script.saved_at = text, version + 1, timezone.now()
            script.save(update_fields=["text", "version", "saved_at"])
    return script


def upload_files(task: Task, examinee: Examinee, uploads: Sequence[Uploaded]) -> None:
    """Files that came in time are taken, however long they take to store."""
    at = timezone.now()
    sources = scripts.contents(uploads)
    with transaction.atomic():
        _draft(task, examinee, at, WITH_FILES)
    with storing(task.exam, sources) as files, transaction.atomic():
        scripts.add_files(_draft(task, examinee, at, WITH_FILES), files)


def remove_file(task: Task, examinee: Examinee, file_id: int) -> None:
    with transaction.atomic():
        script = _draft(task, examinee, None, WITH_FILES)
        removed = script.files.filter(pk=file_id).update(script=None)
    delete_loose([file_id] if removed else [])


@transaction.atomic
def hand_in(task: Task, examinee: Examinee, author: User) -> Script:
    script = _own(task, examinee, None)
    if script.handed_in_at is None:
        _check_is_draft(script)
        if not Script.objects.filter(HAS_WORK, pk=script.pk).exists():
            raise InputError(_("There is nothing to hand in yet."))
        script.handed_in_at = timezone.now()
        script.save(update_fields=["handed_in_at"])
        record(task.exam.course, author, HANDED_IN, title_of(script), receipt=receipt_of(script))
    return script


@transaction.atomic
def take_back(task: Task, examinee: Examinee, author: User) -> None:
    """Make a script a draft again. The exam's lock keeps it from being dealt meanwhile."""
    lock_exam(task.exam)
    script = _own(task, examinee, None, OWN_WORK)
    _check_is_unmarked(script)
    if script.handed_in_at:
        script.handed_in_at = None
        script.save(update_fields=["handed_in_at"])
        record(task.exam.course, author, TAKEN_BACK, title_of(script))


@transaction.atomic
def choose(task: Task, examinee: Examinee, chosen: bool, author: User) -> None:
    """An examinee's own choice, while their time lasts."""
    lock_exam(task.exam)
    script = _own(task, examinee, None)
    if task.hand_in == Task.HandIn.COLLECTED:
        raise InputError(_("Your instructor collects this task."))
    _check_is_unmarked(script)
    set_choice(task, examinee, chosen, author)


@transaction.atomic
def set_choice(task: Task, examinee: Examinee, chosen: bool, author: User) -> None:
    """Take up an optional task, or set it aside with its work kept."""
    lock_exam(task.exam)
    script = scripts.script_of(task, examinee)
    if not task.optional and not chosen:
        raise InputError(_("This task is not optional."))
    if chosen:
        scripts.check_choice(task, examinee)
    else:
        _check_is_unmarked(script)
    script.set_aside = not chosen
    script.save(update_fields=["set_aside"])
    record(task.exam.course, author, CHOSEN if chosen else SET_ASIDE, title_of(script))
    if not chosen:
        scripts_withdrawn.send(Exam, exam=task.exam)


def receipt_of(script: Script) -> str:
    """A code that follows from the work, and changes if any of it does."""
    files = ScriptFile.objects.filter(script=script).values_list("digest", flat=True)
    parts = "\0".join([str(script.pk), script.text, *files])
    code = hashlib.sha256(parts.encode()).hexdigest().upper()
    return f"{code[:4]}-{code[4:8]}-{code[8:12]}"


def marking_has_begun(script: Script) -> bool:
    return Script.objects.filter(IS_FIXED, pk=script.pk).exists()


def _own(task: Task, examinee: Examinee, at: datetime | None, ways: Sequence[str] = ()) -> Script:
    """The script, locked, if the examinee is sitting and in time."""
    at = at or timezone.now()
    # Not the exam's lock, for which everybody who is typing would queue.
    examinee = Examinee.objects.select_for_update().get(pk=examinee.pk, exam=task.exam_id)
    closes_at = window_of(examinee).closes_at
    if not may_see_tasks(examinee):
        raise InputError(_("This exam is not open to you."))
    if closes_at and at > closes_at + GRACE:
        raise InputError(_("The exam has closed. What was saved by then counts as handed in."))
    if ways and task.hand_in not in ways:
        raise InputError(_("This task is not answered in that way."))
    return Script.objects.select_for_update().get_or_create(task=task, examinee=examinee)[0]


def _draft(task: Task, examinee: Examinee, at: datetime | None, ways: Sequence[str]) -> Script:
    script = _own(task, examinee, at, ways)
    _check_is_draft(script)
    return script


def _check_is_draft(script: Script) -> None:
    _check_is_unmarked(script)
    if script.handed_in_at:
        raise InputError(_("This answer has been handed in. Take it back to change it."))
    if script.set_aside:
        raise InputError(_("This answer has been set aside. Choose the task again to change it."))
    assert script.examinee
    scripts.check_choice(script.task, script.examinee)


def _check_is_unmarked(script: Script) -> None:
    if marking_has_begun(script):
        raise InputError(_("Marking has begun, so this answer can no longer be changed."))

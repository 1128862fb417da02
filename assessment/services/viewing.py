"""Who may see a script's files, and in what form."""

import logging
import mimetypes
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from enum import Enum, auto
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from assessment.files.documents import anonymous_copy
from assessment.files.isolation import Unreadable, Value, isolated
from assessment.files.rendering import Rendering, draw_page, render
from assessment.models import Assignment, Exam, Script, ScriptFile
from assessment.services.peers import tasks_hidden_from
from assessment.services.storage import open_file
from evenmark.models import User
from evenmark.services.access import owned, scoped

logger = logging.getLogger(__name__)

FILE_SECONDS, PAGE_SECONDS = 30, 10
"""Of CPU, to read a whole file and to draw one page."""
COURSEWORK_ENDINGS = (
    ".7z .aac .blend .cpp .cs .docx .dwg .dxf .epub .flac .ggb .go .gz .heic .hpp .ino .ipynb "
    ".java .jtd .key .kt .m .m4a .m4v .mat .md .mid .mkv .mscz .musicxml .nb .numbers .odg .odp "
    ".ods .odt .ogg .pages .php .pptx .psd .r .rar .rb .rmd .rs .rtf .sav .sb3 .sql .step .stl "
    ".swift .ts .webp .wma .wmv .xlsm .xlsx "
)
# What follows the last dot can be a surname, so a blind rater is told only a well-known ending.
ENDINGS = {*mimetypes.MimeTypes().types_map[True], *COURSEWORK_ENDINGS.split()}


class Sight(Enum):
    NONE = auto()
    BLIND = auto()
    NAMED = auto()


def teaches(user: User, exam: Exam) -> bool:
    return scoped(Exam, user).filter(pk=exam.pk).exists()


def owns(user: User, script: Script) -> bool:
    return owned(Script, user).filter(pk=script.pk).exists()


def sight_of(user: User, file: ScriptFile) -> Sight:
    """Replaced work and a batch's files belong to no script, and are for instructors alone."""
    if teaches(user, file.exam) or (file.script and owns(user, file.script)):
        return Sight.NAMED
    return sight_as_rater(user, file.script, file.exam) if file.script else Sight.NONE


def sight_as_rater(user: User, script: Script, exam: Exam) -> Sight:
    given = owned(Assignment, user).filter(script=script, rater__excluded=False)
    assignment = given.exclude(state=Assignment.State.WITHDRAWN).select_related("rater").first()
    if assignment is None or script.task_id in tasks_hidden_from(assignment.rater):
        return Sight.NONE
    return Sight.BLIND if is_blind(assignment, exam) else Sight.NAMED


def is_blind(assignment: Assignment, exam: Exam) -> bool:
    """A student's review is marked blind even where the exam is not."""
    return exam.blind or assignment.origin == Assignment.Origin.APPEAL


def rendering_of(file: ScriptFile) -> Rendering:
    """Worked out when it is first wanted, so that handing in and importing stay quick."""
    if file.rendering is None:
        with suppress(Unreadable):
            _keep(file, _read(file, partial(render, file.name), FILE_SECONDS))
    return Rendering(**file.rendering or {})


def page_picture(file: ScriptFile, index: int, turns: int) -> bytes:
    """Raises `Unreadable`."""
    drawn = Rendering(rendering_of(file).kind)
    return _read(file, partial(draw_page, drawn, index=index, turns=turns), PAGE_SECONDS)


def copy_without_names(file: ScriptFile) -> bytes:
    """Of a Word document. Raises `Unreadable`."""
    return _read(file, anonymous_copy, FILE_SECONDS)


def _read(file: ScriptFile, work: Callable[[IO[bytes]], Value], seconds: float) -> Value:
    """A file that fails is a download from then on: it can still be marked, and costs no more."""
    try:
        with open_file(file) as content:
            return isolated(work, content, seconds)
    except Unreadable as cause:
        logger.warning("Script file %s is now offered only as a download: %s", file.pk, cause)
        _keep(file, Rendering())
        raise


def _keep(file: ScriptFile, rendering: Rendering) -> None:
    file.rendering = asdict(rendering)
    ScriptFile.objects.filter(pk=file.pk).update(rendering=file.rendering)


def blind_name(file: ScriptFile) -> str:
    ending = PurePosixPath(file.name).suffix.lower()
    label = file.script.label if file.script else "script"
    return f"{label}-{file.key % 10_000:04}{ending if ending in ENDINGS else ''}"

"""Who may see a script's files, and in what form."""

import mimetypes
from dataclasses import asdict
from enum import Enum, auto
from pathlib import PurePosixPath

from assessment.files.rendering import Rendering, render
from assessment.models import Assignment, Exam, Script, ScriptFile
from assessment.services.storage import open_file
from evenmark.models import User
from evenmark.services.access import owned, scoped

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
    assignments = owned(Assignment, user).exclude(state=Assignment.State.WITHDRAWN)
    if file.script and assignments.filter(script=file.script).exists():
        return Sight.BLIND if file.exam.blind else Sight.NAMED
    return Sight.NONE


def rendering_of(file: ScriptFile) -> Rendering:
    """Worked out when it is first wanted, so that handing in and importing stay quick."""
    if file.rendering is None:
        with open_file(file) as content:
            file.rendering = asdict(render(file.name, content))
        ScriptFile.objects.filter(pk=file.pk).update(rendering=file.rendering)
    return Rendering(**file.rendering)


def blind_name(file: ScriptFile) -> str:
    ending = PurePosixPath(file.name).suffix.lower()
    label = file.script.label if file.script else "script"
    return f"{label}-{file.pk}{ending if ending in ENDINGS else ''}"

"""A whole script, ready to put in any page."""

from collections.abc import Iterable
from typing import NamedTuple

from django.http import HttpRequest
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from assessment.files.rendering import Rendering
from assessment.models import Script, ScriptFile, Task
from assessment.services.viewing import (
    Sight,
    blind_name,
    owns,
    rendering_of,
    sight_as_rater,
    teaches,
)
from evenmark.models import User
from evenmark.rendering import render_to_string
from itembank.markup import sanitised


class Shown(NamedTuple):
    file: ScriptFile
    rendering: Rendering
    name: str
    html: SafeString
    address: str
    """Of the file itself, or "" if the reader may not have it."""


def viewer_html(request: HttpRequest, script: Script, blind: bool = True) -> SafeString:
    """The caller sees to it that the user may read the script.

    File names and originals are for its owner, for an instructor if not `blind`, and for a
    rater who does not mark it blind.
    """
    files = list(script.files.defer(None))
    named = bool(files) and _sees_names(request.user, script, blind)
    return work_html(script.text, files, named, script.task.hand_in == Task.HandIn.LIVE)


def _sees_names(user: User, script: Script, blind: bool) -> bool:
    exam = script.task.exam
    if owns(user, script) or (not blind and teaches(user, exam)):
        return True
    return sight_as_rater(user, script, exam) is Sight.NAMED


def work_html(
    text: str, files: Iterable[ScriptFile], named: bool, live: bool = False
) -> SafeString:
    shown = [shown_file(file, named) for file in files]
    context = {
        "text": text if text.strip() else "",
        "files": shown,
        "named": named,
        "live": live,
        "zooms": text.strip() or any(each.rendering.pages or each.rendering.text for each in shown),
    }
    return mark_safe(render_to_string("assessment/viewer.html", context))


def shown_file(file: ScriptFile, named: bool) -> Shown:
    rendering = rendering_of(file)
    is_html = rendering.kind in ("word", "html")
    html = mark_safe(sanitised(rendering.text, lambda name: "") if is_html else "")
    address = reverse("evenmark:script_file", args=[file.key])
    if named:
        return Shown(file, rendering, file.name, html, f"{address}?original")
    withheld = rendering.hides_metadata and rendering.whole
    return Shown(file, rendering, blind_name(file), html, "" if withheld else address)

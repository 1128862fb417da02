"""Serving scripts' files, to those entitled and never as a page."""

import re

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from assessment.files.chunks import CHUNK
from assessment.files.isolation import Unreadable
from assessment.models import ScriptFile
from assessment.services.storage import read_range
from assessment.services.viewing import (
    Sight,
    blind_name,
    copy_without_names,
    page_picture,
    rendering_of,
    sight_of,
)
from evenmark.admin.pages import download
from evenmark.admin.site import site

# The guard of every desk page adds Cache-Control: private, no-store.
INERT = {
    "Content-Security-Policy": "sandbox; default-src 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
RANGE = re.compile(r"bytes=([0-9]{0,18})-([0-9]{0,18})")
# A paused player stops reading, and would keep one of the server's threads until it went on.
OPEN_RANGE = 4 * CHUNK


def _entitled(request: HttpRequest, file_key: int) -> tuple[ScriptFile, Sight]:
    file = get_object_or_404(ScriptFile.objects.select_related("exam", "script"), key=file_key)
    sight = sight_of(request.user, file)
    if sight is Sight.NONE:
        raise Http404
    return file, sight


@site.desk_page("files/<int:file_key>/", "script_file")
def script_file(request: HttpRequest, file_key: int) -> HttpResponseBase:
    """Blind unless `?original` is asked for, because an instructor may be marking blind too."""
    return file_response(request, file_key, original="original" in request.GET)


def file_response(request: HttpRequest, file_key: int, *, original: bool) -> HttpResponseBase:
    file, sight = _entitled(request, file_key)
    rendering = rendering_of(file)
    if sight is Sight.NAMED and original:
        return _bytes(request, file, file.name, rendering.media_type)
    if not rendering.hides_metadata:
        return _bytes(request, file, blind_name(file), rendering.media_type)
    if rendering.whole:
        raise Http404
    try:
        response = download(blind_name(file), copy_without_names(file))
    except Unreadable:
        raise Http404 from None
    for header, value in (INERT | {"Content-Type": rendering.media_type}).items():
        response[header] = value
    return response


@site.desk_page("files/<int:file_key>/pages/<int:number>/", "script_page")
def script_page(request: HttpRequest, file_key: int, number: int) -> HttpResponse:
    file, _ = _entitled(request, file_key)
    rendering = rendering_of(file)
    if not 1 <= number <= len(rendering.pages):
        raise Http404
    turns = {"1": 1, "2": 2, "3": 3}.get(request.GET.get("turns", ""), 0)
    try:
        picture = page_picture(file, number - 1, turns)
    except Unreadable:
        raise Http404 from None
    return HttpResponse(picture, content_type="image/jpeg", headers=INERT)


def _bytes(request: HttpRequest, file: ScriptFile, name: str, media_type: str) -> HttpResponseBase:
    asked = _range(request.headers.get("Range", ""), file.size)
    start, stop = asked or (0, file.size)
    if asked and start >= stop:
        return HttpResponse(status=416, headers=INERT | {"Content-Range": f"bytes */{file.size}"})
    headers = INERT | {
        "Accept-Ranges": "bytes",
        "Content-Disposition": content_disposition_header(True, name) or "attachment",
        "Content-Length": str(stop - start),
        "Content-Type": media_type,
    }
    if asked:
        headers["Content-Range"] = f"bytes {start}-{stop - 1}/{file.size}"
    body = read_range(file, start, stop) if request.method == "GET" else iter(())
    return StreamingHttpResponse(body, status=206 if asked else 200, headers=headers)


def _range(header: str, size: int) -> tuple[int, int] | None:
    """The start and stop of a single range. Any other request gets the whole file."""
    found = RANGE.fullmatch(header)
    first, last = found.groups() if found else ("", "")
    if not first:
        return (max(size - int(last), 0), size) if last else None
    stop = int(last) + 1 if last else int(first) + OPEN_RANGE
    return (int(first), min(stop, size)) if stop > int(first) else None

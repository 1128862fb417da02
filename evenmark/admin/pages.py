"""What the apps' pages share."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.forms import BaseForm
from django.http import FileResponse, HttpRequest, QueryDict
from django.shortcuts import get_object_or_404
from django.utils.http import url_has_allowed_host_and_scheme

from evenmark.errors import InputError
from evenmark.services.access import Row, owned, scoped

ROWS_IN_A_PAGE = 50


def find(request: HttpRequest, model: type[Row], pk: int) -> Row:
    """The row, if the user teaches its course. Otherwise it is as if it did not exist."""
    return get_object_or_404(scoped(model, request.user), pk=pk)


def find_own(request: HttpRequest, model: type[Row], pk: int) -> Row:
    """The row, if it is the user's own. Otherwise it is as if it did not exist."""
    return get_object_or_404(owned(model, request.user), pk=pk)


def page_of(request: HttpRequest, rows: Any) -> Page[Any]:
    """The rows that `?page=` asks for, or the nearest page."""
    return Paginator(rows, ROWS_IN_A_PAGE).get_page(request.GET.get("page"))


@contextmanager
def faults_shown_on(form: BaseForm, field: str | None = None) -> Iterator[None]:
    """Turn a service's refusal into an error on the form."""
    try:
        yield
    except InputError as error:
        form.add_error(field, str(error))


@contextmanager
def faults_as_messages(request: HttpRequest) -> Iterator[None]:
    """Show a service's refusal at the top of the next page."""
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))


def posted(request: HttpRequest) -> Any:
    """What to bind a form to: the POST data even when it is empty, or else None."""
    return request.POST if request.method == "POST" else None


def next_page(asked: QueryDict) -> str:
    """The path that a form or a link asks to go on to, or "" unless it is on this site."""
    wanted = asked.get("next", "")
    is_own = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    return wanted if is_own else ""


def search_text(request: HttpRequest, name: str = "q") -> str:
    """Text from the address, cut to what every database takes in a pattern."""
    return request.GET.get(name, "").replace("\0", "").strip()[:1000]


def download(name: str, content: bytes) -> FileResponse:
    """A file to save, never one to show. Its name may hold any user's text."""
    safe_name = re.sub(r'[\\/:*?"<>|\x00-\x1f\x7f]', "_", name)
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=safe_name)

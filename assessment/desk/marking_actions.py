"""What the scoring form posts. Every action first keeps the form's input, whatever follows."""

import json
from collections.abc import Callable
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from assessment.desk.marking import own_assignment
from assessment.desk.worklist import next_address
from assessment.models import Draft, SavedComment
from assessment.services import drafts
from assessment.services.marking import pass_on
from assessment.services.saved_comments import save_comment
from evenmark.admin.pages import find_own, search_text
from evenmark.admin.site import site
from evenmark.errors import InputError
from evenmark.text import storable

ROUTE = "marking/<int:assignment_id>/"
Action = Callable[[Draft, dict[str, Any]], str | None]
"""Takes the saved draft and the request's JSON. It may name the page to go to."""


@site.desk_page(ROUTE + "draft/", "mark_draft", "POST")
def mark_draft(request: HttpRequest, assignment_id: int) -> HttpResponse:
    return _save_and(None, request, assignment_id)


@site.desk_page(ROUTE + "submit/", "mark_submit", "POST")
def mark_submit(request: HttpRequest, assignment_id: int) -> HttpResponse:
    def submit(draft: Draft, sent: dict[str, Any]) -> str | None:
        drafts.submit_draft(draft, str(sent.get("stamp")), request.user)
        is_practice = draft.assignment.script.examinee_id is None
        return reverse("evenmark:mark", args=[assignment_id]) if is_practice else None

    return _save_and(submit, request, assignment_id)


@site.desk_page(ROUTE + "skip/", "mark_skip", "POST")
def mark_skip(request: HttpRequest, assignment_id: int) -> HttpResponse:
    return _save_and(lambda draft, _sent: drafts.skip(draft), request, assignment_id)


@site.desk_page(ROUTE + "pass/", "mark_pass", "POST")
def mark_pass(request: HttpRequest, assignment_id: int) -> HttpResponse:
    def act(draft: Draft, sent: dict[str, Any]) -> None:
        pass_on(draft.assignment, str(sent.get("note") or ""), request.user)

    return _save_and(act, request, assignment_id)


@site.desk_page(ROUTE + "chosen/", "mark_chosen", "POST")
def mark_chosen(request: HttpRequest, assignment_id: int) -> HttpResponse:
    drafts.drop_set_aside(own_assignment(request, assignment_id), request.POST.get("tab", ""))
    return JsonResponse({})


@site.desk_page(ROUTE + "comments/", "comment_save", "POST")
def comment_save(request: HttpRequest, assignment_id: int) -> HttpResponse:
    assignment, key = own_assignment(request, assignment_id), request.POST.get("criterion", "")
    criteria = {str(each.pk): each for each in assignment.script.task.criteria.all()}
    try:
        if key and key not in criteria:
            raise InputError(_("The rubric has just been changed. Reload the page."))
        comment = save_comment(assignment.rater, criteria.get(key), request.POST.get("text", ""))
    except InputError as error:
        return JsonResponse({"error": str(error)}, status=422)
    remove = reverse("evenmark:comment_remove", args=[comment.pk])
    return JsonResponse({"text": comment.text, "remove": remove})


@site.desk_page("comments/<int:savedcomment_id>/remove/", "comment_remove", "POST")
def comment_remove(request: HttpRequest, savedcomment_id: int) -> HttpResponse:
    find_own(request, SavedComment, savedcomment_id).delete()
    return JsonResponse({})


def _save_and(act: Action | None, request: HttpRequest, assignment_id: int) -> HttpResponse:
    """Answer as autosave.js expects, and for an action add `next` or its `error`."""
    assignment, tab = own_assignment(request, assignment_id), search_text(request, "tab")[:40]
    try:
        sent = _sent(request)
        state = drafts.checked_state(sent.get("state"))
        with transaction.atomic():
            draft, taken = drafts.save_draft(assignment, state, sent["version"], storable(tab))
            if not taken:
                return JsonResponse({"version": draft.version, "state": draft.state}, status=409)
            try:
                address = act(draft, sent) if act else None
            except InputError as refusal:
                return JsonResponse({"version": draft.version, "error": str(refusal)})
    except InputError as error:
        return JsonResponse({"error": str(error)}, status=422)
    if act is None:
        return JsonResponse({"version": draft.version})
    address = address or next_address(assignment.rater, after=assignment)
    return JsonResponse({"version": draft.version, "next": address})


def _sent(request: HttpRequest) -> dict[str, Any]:
    try:
        sent = json.loads(request.body)
    except (ValueError, RecursionError, RequestDataTooBig):
        sent = None
    if not isinstance(sent, dict) or not isinstance(sent.get("version"), int):
        raise InputError(_("Not saved: what was sent is too long, or is not a scoring form."))
    return sent

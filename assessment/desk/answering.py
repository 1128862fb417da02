"""What a student's page calls while they type: saving, and the server's clock."""

import json

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse

from assessment.desk.sitting import find_answer
from assessment.models import Examinee
from assessment.services.sitting import StaleError, save_text, window_of
from evenmark.admin.pages import find_own
from evenmark.admin.site import site
from evenmark.errors import InputError


@site.desk_page("sittings/<int:examinee_id>/tasks/<int:task_id>/text/", "save_answer", "POST")
def save_answer(request: HttpRequest, examinee_id: int, task_id: int) -> HttpResponse:
    """The server's side of autosave.js."""
    task, examinee = find_answer(request, examinee_id, task_id)
    try:
        body = json.loads(request.body) if request.content_type == "application/json" else None
    except (ValueError, RecursionError):
        body = None
    match body:
        case {"version": int(version), "state": {"text": str(text)}}:
            pass
        case _:
            return HttpResponseBadRequest()
    try:
        return JsonResponse({"version": save_text(task, examinee, text, version).version})
    except StaleError as stale:
        newer = stale.script
        return JsonResponse({"version": newer.version, "state": {"text": newer.text}}, status=409)
    except InputError as error:
        return JsonResponse({"error": str(error)}, status=422)


@site.desk_page("sittings/<int:examinee_id>/clock/", "clock")
def clock(request: HttpRequest, examinee_id: int) -> JsonResponse:
    window = window_of(find_own(request, Examinee, examinee_id))
    return JsonResponse({"opened": window.has_opened, "seconds": window.seconds_left})

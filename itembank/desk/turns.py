"""A question, the student's answer to it, and what they are then shown."""

from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.admin.pages import find_own
from evenmark.admin.site import site
from evenmark.errors import InputError
from itembank.adaptive import Reason
from itembank.answering import MAX_ANSWER_LENGTH
from itembank.desk.presenting import Presentation, turn_file
from itembank.models import DrillTurn
from itembank.services.drills import CHANGED, AlreadyAnswered, Given, Withdrawn, answer_turn

REASONS = {
    Reason.SAME_KNOWLEDGE.value: gettext_lazy("Another question on the point you just missed."),
    Reason.MISSED.value: gettext_lazy("You missed this one earlier. Try it again."),
    Reason.REPEAT.value: gettext_lazy(
        "You have seen every question here, so they now come round again."
    ),
    CHANGED: gettext_lazy("This is the question as the instructor has changed it."),
}


@site.desk_page("study/questions/<int:drillturn_id>/", "drill_turn", "GET POST")
def turn_page(request: HttpRequest, drillturn_id: int) -> HttpResponse:
    turn, fault = find_own(request, DrillTurn, drillturn_id), ""
    given = _given(request)
    if request.method == "POST":
        try:
            return redirect(answer_turn(turn, given))
        except AlreadyAnswered as error:
            turn = find_own(request, DrillTurn, drillturn_id)
            # The second of a double click needs no word.
            if not _is_same(turn, given):
                messages.info(request, str(error))
            return redirect(turn)
        except Withdrawn:
            return redirect(turn)
        except InputError as error:
            fault = str(error)
    context: dict[str, Any] = {
        "bank": turn.drill.bank,
        "topic": turn.topic,
        "is_trial": turn.drill.is_trial,
    }
    try:
        shown = Presentation(turn)
    except Withdrawn as error:
        context["withdrawn"] = str(error)
    else:
        context |= {
            "question": shown.question,
            "result": shown.result,
            "reason": REASONS.get(turn.reason),
            "is_outdated": turn.version != turn.item.version,
            "fault": fault,
            "typed": given.text[:MAX_ANSWER_LENGTH],
            "longest": MAX_ANSWER_LENGTH,
        }
    return site.render(request, "itembank/desk/turn.html", _("Practice questions"), **context)


@site.desk_page("study/questions/<int:drillturn_id>/files/<slug:file_token>", "drill_file")
def file(request: HttpRequest, drillturn_id: int, file_token: str) -> FileResponse:
    return turn_file(find_own(request, DrillTurn, drillturn_id), file_token)


def _given(request: HttpRequest) -> Given:
    numbers = [
        int(n) if n.isdecimal() and len(n) < 9 else 0 for n in request.POST.getlist("option")
    ]
    return Given(numbers, request.POST.get("text", ""), "give_up" in request.POST)


def _is_same(turn: DrillTurn, given: Given) -> bool:
    chosen = {number for number, at in enumerate(turn.order, 1) if at in turn.matched}
    sent = (set(), "") if given.gives_up else (set(given.options), given.text.strip())
    return sent == (chosen, turn.typed)

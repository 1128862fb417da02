"""A student's pages for sitting an exam."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from assessment.admin.viewer import work_html
from assessment.models import Examinee, Script, Task
from assessment.services import sitting
from assessment.services.receiving import Answer, Status, answers_of
from assessment.services.scripts import check_choice
from assessment.services.sitting import OWN_WORK
from assessment.services.storage import largest_script
from assessment.services.tasks import prompt_html
from evenmark.admin.pages import find_own
from evenmark.admin.site import site
from evenmark.errors import InputError
from evenmark.models import Membership
from evenmark.rendering import render_to_string

ANSWERED = (Status.HANDED_IN, Status.COUNTED, Status.DRAFT, Status.LIVE)


@site.panel(Membership)
def exams_to_sit(request: HttpRequest, membership: Membership) -> str:
    own = Examinee.objects.filter(user=membership.user_id, exam__course=membership.course_id)
    timed = own.exclude(opens_at=None, exam__opens_at=None).select_related("exam")
    handed_in = Script.objects.filter(examinee__in=own, handed_in_at__isnull=False, set_aside=False)
    some = set(handed_in.values_list("examinee", flat=True))
    rows = [(each, sitting.window_of(each), each.pk in some) for each in timed.order_by("-exam")]
    rows.sort(key=lambda row: row[1].has_closed)
    return render_to_string("assessment/desk/sitting/panel.html", {"rows": rows}) if rows else ""


def find_answer(request: HttpRequest, examinee_id: int, task_id: int) -> tuple[Task, Examinee]:
    examinee = find_own(request, Examinee, examinee_id)
    return get_object_or_404(examinee.exam.tasks, pk=task_id), examinee


@site.desk_page("sittings/<int:examinee_id>/", "sitting")
def sitting_page(request: HttpRequest, examinee_id: int) -> HttpResponse:
    examinee = find_own(request, Examinee, examinee_id)
    if sitting.may_see_tasks(examinee) and (task := examinee.exam.tasks.first()):
        return redirect("evenmark:answer", examinee.pk, task.pk)
    window = sitting.window_of(examinee)
    if window.opens_at is None:
        raise Http404
    return _render(request, "waiting", examinee)


@site.desk_page("sittings/<int:examinee_id>/tasks/<int:task_id>/", "answer", "GET POST")
def answer_page(request: HttpRequest, examinee_id: int, task_id: int) -> HttpResponse:
    task, examinee = find_answer(request, examinee_id, task_id)
    if not sitting.may_see_tasks(examinee):
        return redirect("evenmark:sitting", examinee.pk)
    if request.method == "POST":
        try:
            _act(request, task, examinee)
            return redirect("evenmark:answer", examinee.pk, task.pk)
        except InputError as error:
            messages.error(request, str(error))
    everything = answers_of(examinee.exam, [examinee])[examinee.pk]
    context = _answer(request, next(each for each in everything if each.task == task), examinee)
    context["next_task"] = _still_to_do(examinee, everything)
    return _render(request, "answer", examinee, answers=everything, task=task, **context)


def _still_to_do(examinee: Examinee, answers: list[Answer]) -> Task | None:
    chosen = sum(each.task.optional and each.status in ANSWERED for each in answers)
    due = [Status.NOTHING, Status.DRAFT]
    if chosen < examinee.exam.tasks_to_choose:
        due.append(Status.NOT_CHOSEN)
    tasks = (each.task for each in answers if each.status in due and each.task.hand_in in OWN_WORK)
    return None if sitting.window_of(examinee).has_closed else next(tasks, None)


def _act(request: HttpRequest, task: Task, examinee: Examinee) -> None:
    """Every button sends the text too, so that nothing depends on the page's script."""
    data, user = request.POST, request.user
    if "text" in data:
        sitting.save_text(task, examinee, str(data["text"]), _number(data.get("version")))
    if uploads := request.FILES.getlist("files"):
        sitting.upload_files(task, examinee, uploads)
    if "remove" in data:
        sitting.remove_file(task, examinee, _number(data["remove"]))
    elif "hand_in" in data:
        sitting.hand_in(task, examinee, user)
    elif "take_back" in data:
        sitting.take_back(task, examinee, user)
    elif "choose" in data or "set_aside" in data:
        sitting.choose(task, examinee, "choose" in data, user)


def _number(text: Any) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 18 else -1


def _answer(request: HttpRequest, answer: Answer, examinee: Examinee) -> dict[str, Any]:
    task, script, status = answer
    begun = script is not None and sitting.marking_has_begun(script)
    in_time = not sitting.window_of(examinee).has_closed
    may_change = in_time and not begun and task.hand_in != Task.HandIn.COLLECTED
    no_choice = _no_choice(task, examinee) if may_change else ""
    takes_work = task.hand_in in OWN_WORK
    is_draft = status in (Status.NOTHING, Status.NOT_CHOSEN, Status.DRAFT)
    editing = may_change and takes_work and is_draft and not no_choice
    text = script.text if script else ""
    sent = request.POST.get("text", "").replace("\r\n", "\n")
    return {
        "script": script,
        "status": status,
        "prompt": prompt_html(task),
        "text": text,
        "unsaved": sent if sent != text else "",
        "files": script.files.all() if script else [],
        "viewer": work_html("" if editing else text, script.files.defer(None), True)
        if script
        else "",
        "receipt": sitting.receipt_of(script) if script else "",
        "begun": begun and in_time,
        "may_change": may_change,
        "no_choice": no_choice,
        "editing": editing,
        "takes_work": takes_work,
        "may_set_aside": may_change and task.optional and status in ANSWERED,
        "typed": task.hand_in in sitting.TYPED,
        "with_files": task.hand_in in sitting.WITH_FILES,
        "largest": largest_script(),
        "megabytes": f"{largest_script() / 1e6:g}",
    }


def _no_choice(task: Task, examinee: Examinee) -> str:
    try:
        check_choice(task, examinee)
    except InputError as error:
        return str(error)
    return ""


def _render(request: HttpRequest, page: str, examinee: Examinee, **context: Any) -> HttpResponse:
    shell = {"examinee": examinee, "exam": examinee.exam, "window": sitting.window_of(examinee)}
    template = f"assessment/desk/sitting/{page}.html"
    return site.render(request, template, examinee.exam.name, **shell, **context)

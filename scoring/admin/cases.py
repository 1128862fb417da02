"""One examinee's case: a script beside all its markings, and what can be done about it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from assessment.admin.marks import Shown, shown, with_revisions
from assessment.admin.set_grades import ReasonForm
from assessment.admin.stages import render_stage
from assessment.admin.viewer import viewer_html
from assessment.models import Assignment, Examinee, SetGrade, Task
from assessment.services.scripts import scripts_to_mark
from assessment.services.spread import raters_with_accounts
from evenmark.admin.pages import faults_shown_on, find, posted
from evenmark.admin.site import site
from evenmark.errors import InputError
from evenmark.services.audit import describe
from scoring.admin.case_words import KIND_NAMES, describe_interval, explain
from scoring.services import reviewing
from scoring.services.next_rater import Adviser
from scoring.services.review import Queue, passed_on

RATERS_OFFERED = 200
UNMARKED = (Assignment.State.OPEN, Assignment.State.PASSED_ON)


class DecisionForm(ReasonForm):
    action = forms.RegexField(r"^(ask|myself|accept|reopen|(back|drop)-[0-9]{1,18})$")
    task = forms.IntegerField(min_value=1, max_value=2**62)
    rater = forms.IntegerField(required=False)
    stamp = forms.CharField()


@site.page("examinees/<int:examinee_id>/case/", "case", "GET POST")
def case_page(request: HttpRequest, examinee_id: int) -> HttpResponse:
    examinee, form = find(request, Examinee, examinee_id), DecisionForm(posted(request))
    if form.is_valid():
        with faults_shown_on(form):
            return redirect(_decide(request, examinee, **form.cleaned_data))
    queue = Queue(examinee.exam)
    case, tasks = queue.case(examinee.pk), queue.evidence.tasks
    if not tasks:
        raise Http404
    first = case.leading and (case.leading.task or case.leading.missing)
    usual = tasks[first or queue.least_sure(examinee.pk) or next(iter(tasks))]
    wanted = request.POST.get("task") or request.GET.get("task")
    task = next((each for each in tasks.values() if str(each.pk) == wanted), usual)
    if passed_on(examinee.exam).filter(script__task=task, script__examinee=examinee).exists():
        form.fields["reason"].help_text = _(
            "It is kept in the course’s history. If you hand the script back, its rater reads it "
            "too, so leave the student’s name out."
        )
    return render_stage(
        request,
        examinee.exam,
        "review",
        "scoring/admin/case.html",
        _("Review of %(examinee)s") % {"examinee": examinee},
        examinee=examinee,
        queue=queue,
        case=case,
        concerns=[(KIND_NAMES[c.kind], explain(queue, examinee.pk, c)) for c in case.concerns],
        interval=""
        if any(each.boundary for each in case.concerns)
        else describe_interval(queue, examinee.pk),
        set_grade=SetGrade.objects.filter(examinee=examinee).first(),
        tasks=list(tasks.values()),
        form=form,
        stamp=queue.evidence.stamp(examinee.pk),
        decisions=[(entry, describe(entry)) for entry in reviewing.decisions(examinee)],
        **_of_script(request, queue, examinee, task),
    )


def _of_script(
    request: HttpRequest, queue: Queue, examinee: Examinee, task: Task
) -> dict[str, Any]:
    exam, key = queue.exam, (task.pk, examinee.pk)
    script = examinee.scripts.filter(task=task).first()
    markings = with_revisions(examinee.markings.filter(task=task)).order_by("pk")
    rows = [shown(marking) for marking in markings]
    unmarked = Assignment.objects.filter(script__task=task, script__examinee=examinee)
    can_mark = examinee.state == Examinee.State.SITTING and (
        rows
        or task.hand_in == Task.HandIn.LIVE
        or scripts_to_mark(exam).filter(task=task, examinee=examinee).exists()
    )
    ranked = Adviser(exam, [key], queue.result).ranked(key, RATERS_OFFERED) if can_mark else []
    # The queue shares its cases out, so the rater that it named may not be the best for this one.
    ranked.sort(key=lambda each: str(each.rater.pk) != request.GET.get("rater"))
    has_work = script and (script.text.strip() or script.files.exists())
    return {
        "task": task,
        "viewer": viewer_html(request, script, blind=False) if script and has_work else "",
        "criteria": task.criteria.all(),
        "markings": [(row, _total(row)) for row in rows],
        "unmarked": unmarked.filter(state__in=UNMARKED).select_related("rater").order_by("pk"),
        "accounts": set(raters_with_accounts(exam).values_list("pk", flat=True)),
        "can_mark": can_mark,
        "suggestions": ranked,
    }


def _total(row: Shown) -> float | None:
    """With the criteria's weights. A marking with a gap has none."""
    weighted = zip(row.marking.task.criteria.all(), row.marks, strict=True)
    parts = [None if mark is None else each.weight * mark for each, mark in weighted]
    return None if None in parts else round(sum(filter(None, parts)), 6)


def _decide(
    request: HttpRequest,
    examinee: Examinee,
    action: str,
    task: int,
    rater: int | None,
    stamp: str,
    reason: str,
) -> str:
    """Do it, and return the address to go on to."""
    exam, key, user = examinee.exam, (task, examinee.pk), request.user
    action, _dash, assignment = action.partition("-")
    theirs = Assignment.objects.filter(script__examinee=examinee)
    if action == "myself":
        own = reviewing.mark_it_yourself(exam, key, reason, user)
        return reverse("evenmark:mark", args=[own.pk])
    if action == "ask":
        if rater is None:
            raise InputError(_("Choose a rater."))
        reviewing.ask_for_markings(exam, {key: rater}, reason, user)
        said = _("Asked for another marking of %(examinee)s.")
    elif action == "accept":
        reviewing.accept_cases(exam, {examinee.pk: stamp}, reason, user)
        said = _("Accepted the marks of %(examinee)s.")
    elif action == "reopen":
        reviewing.reopen_case(examinee, reason, user)
        said = _("Reopened the case of %(examinee)s.")
    elif action == "back":
        reviewing.hand_back(get_object_or_404(theirs, pk=assignment), reason, user)
        said = _("Handed the script of %(examinee)s back to its rater.")
    else:
        reviewing.do_without(get_object_or_404(theirs, pk=assignment), reason, user)
        said = _("That marking of %(examinee)s is no longer awaited.")
    messages.success(request, said % {"examinee": examinee})
    kept = {name: request.GET[name] for name in ("show", "page") if name in request.GET}
    return reverse("evenmark:review", args=[exam.pk], query=kept)

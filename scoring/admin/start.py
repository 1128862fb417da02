"""An exam's Analysis tab, the way to it from the overview, and starting a run."""

from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_htmx.http import HttpResponseClientRefresh

from assessment.admin.stages import Standing, render_stage, stage
from assessment.models import Exam
from assessment.services.grading import is_released
from assessment.services.marks import counted_markings
from evenmark.admin.pages import faults_shown_on, find, page_of, posted
from evenmark.admin.site import site
from evenmark.models import Job
from evenmark.rendering import render, render_to_string
from evenmark.services.jobs import recover_jobs
from scoring.admin.forms import MODEL_LABELS, OptionsForm
from scoring.engine.options import Options
from scoring.models import Run
from scoring.reports.texts import listed
from scoring.services.options import chosen_options, chosen_run, known_allocation
from scoring.services.rescoring import is_behind
from scoring.services.runs import latest_run, request_scoring, run_options, start_run

STATES = {
    "no_marks": gettext_lazy("There is nothing to score yet. Scoring starts as marks arrive."),
    "active": gettext_lazy("Scoring is under way."),
    "behind": gettext_lazy("The marks have changed, and will be scored again shortly."),
    "released": gettext_lazy(
        "The marks have changed since the last run. Grades are released, so none starts by itself."
    ),
    "ready": gettext_lazy("The results are ready."),
    "no_grades": gettext_lazy("The last run gave no grades."),
    "unscored": gettext_lazy("The marks as they stand have not been scored."),
}


def scoring_state(exam: Exam) -> dict[str, Any]:
    """Where scoring stands: a key of `STATES` and its sentence, and the runs that it is about."""
    latest, newest = latest_run(exam), exam.runs.first()
    active = exam.runs.filter(job__state__in=Job.ACTIVE).first()
    if not counted_markings(exam).exists():
        state = "no_marks"
    elif active:
        state = "active"
    elif latest and latest.converged and not latest.is_stale:
        state = "ready"
    elif newest and not newest.is_stale:
        state = "no_grades"
    elif is_behind(exam):
        state = "behind"
    else:
        state = "released" if latest and is_released(exam) else "unscored"
    runs = {"latest": latest, "newest": newest, "active": active}
    return {"exam": exam, "state": state, "sentence": STATES[state], **runs}


@stage(80, gettext_lazy("Analysis"), "runs")
def standing(exam: Exam) -> Standing:
    now = scoring_state(exam)
    return Standing(now["state"] == "ready", str(now["sentence"]))


@site.panel(Exam)
def results_panel(request: HttpRequest, exam: Exam) -> str:
    now = scoring_state(exam)
    if now["state"] == "no_marks":
        return ""
    return render_to_string("scoring/admin/results_panel.html", now, request)


@site.page("exams/<int:exam_id>/runs/state/", "scoring_state")
def poll(request: HttpRequest, exam_id: int) -> HttpResponse:
    """The section that leads to the results, for a page that is waiting for them."""
    now = scoring_state(find(request, Exam, exam_id))
    if now["state"] not in ("active", "behind"):
        return HttpResponseClientRefresh()
    recover_jobs()
    return render(request, "scoring/admin/scoring_state.html", now)


@site.page("exams/<int:exam_id>/runs/", "runs")
def runs_page(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    page = page_of(request, exam.runs.all())
    return render_stage(
        request,
        exam,
        "runs",
        "scoring/admin/runs.html",
        _("Analysis"),
        now=render_to_string("scoring/admin/results_panel.html", scoring_state(exam), request),
        has_marks=counted_markings(exam).exists(),
        page=page,
        rows=[(run, describe_run(run)) for run in page],
        form=_form(request, exam),
        chosen=chosen_run(exam),
        has_choices=chosen_options(exam) != Options(),
    )


@site.page("exams/<int:exam_id>/score/", "score", "GET POST")
def score(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    form = _form(request, exam)
    if form.is_valid():
        with faults_shown_on(form):
            return redirect(start_run(exam, form.options(), request.user))
    return render_stage(
        request, exam, "runs", "scoring/admin/score.html", _("Score the exam"), form=form
    )


@site.page("exams/<int:exam_id>/score/now/", "score_now", "POST")
def score_now(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    if run := request_scoring(exam):
        return redirect(run)
    messages.info(request, str(STATES["no_marks"]))
    return redirect("evenmark:runs", exam.pk)


def describe_run(run: Run) -> str:
    """Who started it, if nobody did, and how its options differ from the defaults."""
    options, usual = run_options(run), Options()
    differences = {
        "model": MODEL_LABELS[options.model],
        "dimensions": _("Dimensions: %(number)s") % {"number": options.dimensions},
        "random_allocation": _("Dealt at random"),
        "reference_rater": _("Against %(rater)s") % {"rater": options.reference_rater},
        "max_draws": _("Draws: up to %(number)s") % {"number": f"{options.max_draws:,}"},
        "seed": _("Seed %(number)s") % {"number": options.seed},
    }
    chosen = [
        str(text)
        for name, text in differences.items()
        if getattr(options, name) != getattr(usual, name)
    ]
    if run.anchor_name:
        chosen.append(_("Anchored to %(anchor)s") % {"anchor": run.anchor_name})
    if run.freed_raters:
        chosen.append(_("Freed: %(raters)s") % {"raters": listed(run.freed_raters)})
    return "; ".join([_("Automatic")] * run.automatic + chosen) or _("Default options")


def _form(request: HttpRequest, exam: Exam) -> OptionsForm:
    """Starts from the last choices, so that scoring again changes nothing unasked."""
    form = OptionsForm(posted(request), initial=asdict(chosen_options(exam)))
    if (known := known_allocation(exam)) is not None:
        form.fix_allocation(known)
    if (chosen := chosen_run(exam)) and chosen.anchor_name:
        form.fix_model()
    return form

"""The scoring section of an exam's page, and starting a run."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from assessment.models import Exam
from evenmark.admin.pages import faults_shown_on, find, page_of, posted
from evenmark.admin.site import site
from scoring.admin.forms import MODEL_LABELS, OptionsForm
from scoring.engine.options import Options
from scoring.models import Run
from scoring.services.runs import run_options, start_run


@site.panel(Exam)
def runs_panel(request: HttpRequest, exam: Exam) -> str:
    page, latest = page_of(request, exam.runs.all()), exam.runs.first()
    context = {
        "exam": exam,
        "latest": latest,
        "page": page,
        "rows": [(run, describe(run_options(run))) for run in page],
        "form": _form(request, latest),
        "has_choices": latest and run_options(latest) != Options(),
    }
    return render_to_string("scoring/admin/runs_panel.html", context, request)


@site.page("exams/<int:exam_id>/score/", "score", "GET POST")
def score(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    form = _form(request, exam.runs.first())
    if form.is_valid():
        with faults_shown_on(form):
            return redirect(start_run(exam, form.options(), request.user))
    return site.render(
        request,
        "scoring/admin/score.html",
        _("Score the exam"),
        trail=[exam.course, exam],
        form=form,
    )


def describe(options: Options) -> str:
    """How the options differ from the defaults, in a few words."""
    usual = Options()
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
    return "; ".join(chosen) or _("Default options")


def _form(request: HttpRequest, latest: Run | None) -> OptionsForm:
    """Starts from the last run's options, so that scoring again changes nothing unasked."""
    return OptionsForm(posted(request), initial=latest.options if latest else {})

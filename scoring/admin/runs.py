"""A run's page: its progress while it lasts, and then its results."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext
from django_htmx.http import HttpResponseClientRefresh

from evenmark.admin.pages import find, search_text
from evenmark.admin.progress import progress_of
from evenmark.admin.site import site
from evenmark.rendering import render
from evenmark.services.jobs import recover_jobs
from scoring.admin.run_tabs import find_result, register_run_tab, render_run
from scoring.admin.superseded import leads_to_newer
from scoring.models import Run
from scoring.reports.account import explain
from scoring.reports.examinees.profile import Profile
from scoring.reports.page import report_context
from scoring.services.labels import labelled
from scoring.services.runs import cancel_run, run_result

STAGES = {
    "dimensions": gettext_lazy("Finding how many abilities the criteria measure"),
    "warmup": gettext_lazy("Warming up"),
    "sampling": gettext_lazy("Measuring each rater"),
    "scoring": gettext_lazy("Working out the scores"),
}

register_run_tab(10, gettext_lazy("Summary"), "run")


@site.page("runs/<int:run_id>/", "run")
@leads_to_newer()
def run_page(request: HttpRequest, run_id: int) -> HttpResponse:
    run = find(request, Run, run_id)
    if run.job.is_active:
        title = pgettext("heading", "Scoring")
        return _render(request, run, "progress", title, **progress_of(run.job, STAGES))
    result = run_result(run)
    if result is None:
        return _render(request, run, "no_result", _("No results"))
    title = _("Results") if run.converged else _("No grades: the fit did not settle")
    return _render(request, run, "results", title, **report_context(labelled(run.exam, result)))


@site.page("runs/<int:run_id>/progress/", "run_progress")
@leads_to_newer()
def progress(request: HttpRequest, run_id: int) -> HttpResponse:
    run = find(request, Run, run_id)
    if not run.job.is_active:
        return HttpResponseClientRefresh()
    # The worker does this every minute, but somebody who is watching need not wait for that.
    recover_jobs()
    return render(request, "evenmark/admin/progress_bar.html", progress_of(run.job, STAGES))


@site.page("runs/<int:run_id>/cancel/", "cancel_run", "POST")
@leads_to_newer()
def cancel(request: HttpRequest, run_id: int) -> HttpResponse:
    run = find(request, Run, run_id)
    if not cancel_run(run, request.user):
        messages.info(request, _("The run had already ended."))
    return redirect(run)


@site.page("runs/<int:run_id>/examinee/", "account")
@leads_to_newer("account")
def account(request: HttpRequest, run_id: int) -> HttpResponse:
    """One examinee alone, on a page that can be printed or shown to them."""
    run, result = find_result(request, run_id)
    code = search_text(request, "id")
    if code not in result.scores.examinees:
        messages.error(request, _("This run has no examinee “%(id)s”.") % {"id": code})
        return redirect(run)
    return _render(
        request,
        run,
        "account",
        _("The score of %(examinee)s") % {"examinee": code},
        trail=[run.exam.course, run.exam, run],
        code=code,
        account=explain(result, result.scores.examinees.index(code)),
        profile=Profile(labelled(run.exam, result), result.scores.examinees.index(code)),
    )


def _render(request: HttpRequest, run: Run, page: str, title: str, **context: Any) -> HttpResponse:
    return render_run(request, run, "run", f"scoring/admin/{page}.html", title, **context)

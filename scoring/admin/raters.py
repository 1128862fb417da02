"""The Raters tab of a run, and each rater's page."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Marking, Rater, Script
from evenmark.admin.pages import search_text
from evenmark.admin.site import site
from scoring.admin.run_tabs import find_result, register_run_tab, render_run
from scoring.admin.superseded import leads_to_newer
from scoring.models import RaterFeedback
from scoring.reports.page import report_context
from scoring.reports.raters.chapter import RatersChapter
from scoring.reports.raters.sheet import SurpriseRow
from scoring.reports.raters.tables import rater_table_names

FILES = {
    "rater_bias": gettext_lazy("Bias by criterion and task"),
    "rater_levels": gettext_lazy("Use of the levels"),
    "unexpected_marks": gettext_lazy("Unexpected marks"),
    "rater_drift": gettext_lazy("Severity over time"),
    "rater_links": gettext_lazy("Shared scripts"),
}

register_run_tab(20, gettext_lazy("Raters"), "run_raters")


@site.page("runs/<int:run_id>/raters/", "run_raters")
@leads_to_newer("run_raters")
def raters_page(request: HttpRequest, run_id: int) -> HttpResponse:
    run, result = find_result(request, run_id)
    return render_run(
        request,
        run,
        "run_raters",
        "scoring/admin/raters.html",
        _("Raters"),
        trail=[run.exam.course, run.exam, run],
        raters=RatersChapter(result, reverse("evenmark:run_rater", args=[run.pk]) + "?id="),
        files=[(f"{name}.csv", FILES[name]) for name in rater_table_names(result) if run.converged],
        **report_context(result),
    )


@site.page("runs/<int:run_id>/rater/", "run_rater")
@leads_to_newer("run_rater")
def rater_page(request: HttpRequest, run_id: int) -> HttpResponse:
    (run, result), code = find_result(request, run_id), search_text(request, "id")
    if code not in result.raters.raters:
        messages.error(request, _("This run has no rater “%(id)s”.") % {"id": code})
        return redirect("evenmark:run_raters", run.pk)
    sheet = RatersChapter(result).sheet(result.raters.raters.index(code))
    # The rater may have been renamed or removed since the run.
    rater = run.exam.raters.filter(code=code).first()
    return render_run(
        request,
        run,
        "run_raters",
        "scoring/admin/rater.html",
        _("The marking of %(rater)s") % {"rater": rater or code},
        trail=[run.exam.course, run.exam, run],
        rater=rater,
        sheet=replace(sheet, surprises=_linked(sheet.surprises, rater)) if rater else sheet,
        shared=RaterFeedback.objects.filter(rater=rater).defer("portrait").first(),
    )


def _linked(rows: Sequence[SurpriseRow], rater: Rater) -> list[SurpriseRow]:
    """With links to whatever still exists of each mark's marking and script."""
    chosen = {"examinee__code__in": {row.examinee for row in rows}, "task__exam": rater.exam_id}
    key = ("examinee__code", "task__name", "pk")
    links: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for label, page, found in (
        (_("Marking"), "marking", Marking.objects.filter(rater=rater, **chosen)),
        (_("Script"), "script", Script.objects.filter(**chosen).exclude(handed_in_at=None)),
    ):
        for examinee, task, pk in found.order_by("pk").values_list(*key):
            links[examinee, task].append((label, reverse(f"evenmark:{page}", args=[pk])))
    marks = reverse("evenmark:marks", args=[rater.exam_id])

    def linked(row: SurpriseRow) -> SurpriseRow:
        everybody = _("Everybody’s marks"), f"{marks}?{urlencode({'examinee': row.examinee})}"
        return row._replace(links=(*links[row.examinee, row.task], everybody))

    return [linked(row) for row in rows]

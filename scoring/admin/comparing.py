"""A run beside any other that the instructor may see."""

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.grade_words import result_name
from assessment.services.grading import grading_rule
from evenmark.admin.pages import download, search_text
from evenmark.admin.site import site
from evenmark.tables import csv_bytes, xlsx_bytes
from scoring.admin.anchor_forms import by_exam
from scoring.admin.run_tabs import find_result, register_run_tab, render_run
from scoring.admin.start import describe_run
from scoring.admin.superseded import leads_to_newer
from scoring.engine.results import Result
from scoring.models import Run
from scoring.reports.comparing.page import Comparison
from scoring.reports.comparing.pairing import Pairing
from scoring.reports.comparing.sides import Side
from scoring.services.anchors import finished_runs
from scoring.services.runs import run_result

register_run_tab(50, gettext_lazy("Compare"), "run_compare")


@site.page("runs/<int:run_id>/compare/", "run_compare")
@leads_to_newer("run_compare")
def compare(request: HttpRequest, run_id: int) -> HttpResponse | FileResponse:
    """With the run `?with=`, or else the exam's previous one. `?file=` downloads it."""
    run, result = find_result(request, run_id)
    others = sorted(
        finished_runs(request.user).exclude(pk=run.pk), key=lambda r: r.exam_id != run.exam_id
    )
    asked, own = search_text(request, "with"), [r for r in others if r.exam_id == run.exam_id]
    if asked:
        other = next((each for each in others if str(each.pk) == asked), None)
    else:
        other = next((each for each in own if each.number < run.number), own[-1] if own else None)
    theirs = run_result(other) if other else None
    comparison = _comparison((run, result), (other, theirs)) if other and theirs else None
    if kind := search_text(request, "file"):
        return _file(comparison, kind)
    if asked and not comparison:
        messages.error(request, _("That run is no longer kept, or has no results. Choose another."))
    return render_run(
        request,
        run,
        "run_compare",
        "scoring/admin/compare.html",
        _("Compare two runs"),
        choices=by_exam((r.exam, str(r.pk), f"{r} · {describe_run(r)}") for r in others),
        other=str(other.pk) if other else "",
        comparison=comparison,
    )


def _comparison(*runs: tuple[Run, Result]) -> Comparison:
    """The earlier run comes first, whichever page it is seen from."""
    exams = {run.exam_id: run.exam for run, _result in runs}
    names, sides = {exam.name for exam in exams.values()}, []
    for run, result in sorted(runs, key=lambda each: each[0].pk):
        exam = run.exam.name if len(names) > 1 else f"{run.exam.course} · {run.exam.name}"
        name = _("%(exam)s, %(run)s") % {"exam": exam, "run": run} if len(exams) > 1 else str(run)
        sides.append(Side.of_result(name, result, grading_rule(run.exam), result_name))
    return Comparison(Pairing(*sides))


def _file(comparison: Comparison | None, kind: str) -> FileResponse:
    if comparison is None or kind not in ("xlsx", "csv", "html"):
        raise Http404
    name = f"{comparison.title}.{kind}"
    if kind == "html":
        return download(name, comparison.standalone().encode())
    tables = list(comparison.tables().values())
    return download(name, xlsx_bytes(tables) if kind == "xlsx" else csv_bytes(tables[0]))

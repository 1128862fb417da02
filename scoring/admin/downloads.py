"""A run's results as files."""

from django.http import FileResponse, Http404, HttpRequest
from django.utils.translation import gettext as _

from evenmark.admin.pages import download, find
from evenmark.admin.site import site
from evenmark.tables import csv_bytes, xlsx_bytes
from scoring.admin.superseded import leads_to_newer
from scoring.models import Run
from scoring.reports.page import standalone_report
from scoring.reports.tables import result_tables
from scoring.services.labels import labelled
from scoring.services.runs import run_result


@site.page("runs/<int:run_id>/files/<str:name>", "run_file")
@leads_to_newer()
def run_file(request: HttpRequest, run_id: int, name: str) -> FileResponse:
    """`report.html`, `results.xlsx`, or any of the result's tables as `<table>.csv`."""
    run = find(request, Run, run_id)
    result = run_result(run)
    if result is None:
        raise Http404
    result = labelled(run.exam, result)
    # A file leaves the page's warning behind, so its name carries one.
    label = _("%(exam)s - %(run)s (out of date)") if run.is_stale else "%(exam)s - %(run)s"
    title = label % {"exam": run.exam.name, "run": run}
    file_name = f"{title} - {name}"
    if name == "report.html":
        return download(file_name, standalone_report(result, title).encode())
    if not run.converged:
        raise Http404
    tables = {f"{key}.csv": table for key, table in result_tables(result).items()}
    if name == "results.xlsx":
        return download(file_name, xlsx_bytes(list(tables.values())))
    if name not in tables:
        raise Http404
    return download(file_name, csv_bytes(tables[name]))

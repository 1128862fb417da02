"""The raters as the review sees them: whom to exclude, and what to send those with no account."""

from django.db.models import Count, Q
from django.http import FileResponse, HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from assessment.admin.stages import render_stage
from assessment.models import Exam
from assessment.services.rubrics import exam_rubric
from assessment.services.spread import SCRIPT_KEY
from evenmark.admin.pages import download, find, page_of, search_text
from evenmark.admin.site import site
from evenmark.tables import Table, xlsx_bytes
from scoring.reports.raters.flags import labels_of
from scoring.services.reviewing import asked_by_file
from scoring.services.runs import latest_run, run_result


@site.page("exams/<int:exam_id>/review/raters/", "review_raters")
def raters_page(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    raters = exam.raters.annotate(
        marked=Count("markings"), left_out=Count("markings", filter=Q(markings__excluded=True))
    )
    if wanted := search_text(request):
        raters = raters.filter(Q(code__icontains=wanted) | Q(name__icontains=wanted))
    page, run = page_of(request, raters.order_by("-excluded", "code")), latest_run(exam)
    result = run_result(run) if run else None
    labels = {}
    if result:
        labels = {code: labels_of(result.raters, n) for n, code in enumerate(result.raters.raters)}
    return render_stage(
        request,
        exam,
        "review",
        "scoring/admin/review_raters.html",
        _("Exclude a rater"),
        page=page,
        run=run,
        rows=[(rater, labels.get(rater.code, [])) for rater in page],
    )


@site.page("exams/<int:exam_id>/review/asked.xlsx", "review_sheet")
def sheet(request: HttpRequest, exam_id: int) -> FileResponse:
    """A row for each marking asked of a rater with no account, to fill in and upload."""
    exam = find(request, Exam, exam_id)
    rubric, asked = exam_rubric(exam), asked_by_file(exam)
    columns = {"examinee": "script__examinee__code", "rater": "rater__code"}
    if len(rubric.tasks) > 1:
        columns["task"] = "script__task__name"
    rows = asked.order_by("rater__code", *SCRIPT_KEY).values_list(*columns.values())
    header = (*columns, *(each.name for each in rubric.criteria))
    name = _("%(exam)s - to mark") % {"exam": exam.name}
    return download(f"{name}.xlsx", xlsx_bytes([Table(_("To mark"), header, list(rows))]))

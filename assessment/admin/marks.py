"""An exam's marks as they stand, and one marking's revisions."""

from collections.abc import Sequence

from django.db.models import Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from assessment.models import Criterion, Exam, Marking, Revision
from evenmark.admin.pages import find, page_of, search_text
from evenmark.admin.site import site


@site.page("exams/<int:exam_id>/marks/", "marks")
def marks(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    markings = Marking.objects.filter(examinee__exam=exam)
    has_times = markings.exclude(time="").exists()
    if wanted := search_text(request):
        markings = markings.filter(
            Q(examinee__code__icontains=wanted) | Q(rater__code__icontains=wanted)
        )
    if "examinee" in request.GET:
        markings = markings.filter(examinee__code=search_text(request, "examinee"))
    page = page_of(
        request,
        markings.select_related("examinee", "rater", "task")
        .prefetch_related(Prefetch("revisions", Revision.objects.order_by("-number")))
        .order_by("examinee__code", "task__position", "rater__code", "time"),
    )
    criteria = list(Criterion.objects.filter(rubric__exam=exam))
    latest = [(marking, marking.revisions.all()[0]) for marking in page]
    return site.render(
        request,
        "assessment/admin/marks.html",
        _("Marks"),
        trail=[exam.course, exam],
        page=page,
        criteria=criteria,
        has_tasks=exam.tasks.exclude(name="").exists(),
        has_times=has_times,
        rows=[(marking, revision, _cells(revision, criteria)) for marking, revision in latest],
    )


@site.page("markings/<int:marking_id>/", "marking")
def marking_page(request: HttpRequest, marking_id: int) -> HttpResponse:
    marking = find(request, Marking, marking_id)
    exam, criteria = marking.task.exam, list(marking.task.criteria.all())
    revisions = marking.revisions.order_by("-number").prefetch_related("upload__files")
    return site.render(
        request,
        "assessment/admin/marking.html",
        _("%(rater)s’s marks for %(examinee)s")
        % {"rater": marking.rater, "examinee": marking.examinee},
        trail=[exam.course, exam],
        marking=marking,
        criteria=criteria,
        rows=[(revision, _cells(revision, criteria)) for revision in revisions],
    )


def _cells(revision: Revision, criteria: Sequence[Criterion]) -> list[float | None]:
    return [revision.marks.get(str(criterion.pk)) for criterion in criteria]

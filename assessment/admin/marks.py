"""An exam's marks as they stand, and one marking's revisions."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from assessment.admin.stages import render_stage
from assessment.models import Criterion, Exam, Examinee, Marking, Revision
from assessment.services.exclusions import exclusion_of
from evenmark.admin.pages import find, page_of, search_text
from evenmark.admin.site import site


class Shown(NamedTuple):
    """A revision, laid out on its task's criteria."""

    marking: Marking
    revision: Revision
    marks: list[float | None]
    comments: list[tuple[str, str]]
    """Each with its criterion's name, or "" for the whole script."""

    @property
    def counts(self) -> bool:
        marking = self.marking
        left_out = marking.excluded or marking.rater.excluded
        return not left_out and marking.examinee.state == Examinee.State.SITTING


def with_revisions(markings: QuerySet[Marking]) -> QuerySet[Marking]:
    """Ready for `shown`."""
    revisions = Prefetch("revisions", Revision.objects.order_by("-number"))
    related = markings.select_related("examinee", "rater", "task")
    return related.prefetch_related(revisions, "task__criteria")


def shown(marking: Marking, revision: Revision | None = None) -> Shown:
    """The latest revision, unless another is given."""
    revision = revision or marking.revisions.all()[0]
    criteria: Iterable[Criterion] = marking.task.criteria.all()
    names = {str(each.pk): each.name for each in criteria}
    comments = [
        (name, revision.comments[key])
        for key, name in (names | {"": ""}).items()
        if key in revision.comments
    ]
    return Shown(marking, revision, [revision.marks.get(key) for key in names], comments)


@site.page("exams/<int:exam_id>/marks/", "marks")
def marks(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    everything = markings = Marking.objects.filter(examinee__exam=exam)
    if wanted := search_text(request):
        names = ("examinee__code", "examinee__name", "rater__code", "rater__name")
        matches = (Q(**{f"{name}__icontains": wanted}) for name in names)
        markings = markings.filter(Q(*matches, _connector=Q.OR))
    if "examinee" in request.GET:
        markings = markings.filter(examinee__code=search_text(request, "examinee"))
    excluded = Q(excluded=True) | Q(rater__excluded=True)
    if "excluded" in request.GET:
        markings = markings.filter(excluded)
    order = ("examinee__code", "task__position", "rater__code", "time")
    page = page_of(request, with_revisions(markings).order_by(*order))
    # Tasks that are marked on other criteria get a table of their own.
    tables: dict[tuple[str, ...], list[Shown]] = {}
    for marking in page:
        criteria = tuple(each.name for each in marking.task.criteria.all())
        tables.setdefault(criteria, []).append(shown(marking))
    return render_stage(
        request,
        exam,
        "exam",
        "assessment/admin/marks.html",
        _("Marks"),
        page=page,
        tables=list(tables.items()),
        has_marks=everything.exists(),
        has_tasks=exam.tasks.count() > 1,
        has_times=everything.exclude(time="").exists(),
        excluded=everything.filter(excluded).count(),
    )


@site.page("markings/<int:marking_id>/", "marking")
def marking_page(request: HttpRequest, marking_id: int) -> HttpResponse:
    found = Marking.objects.filter(pk=find(request, Marking, marking_id).pk)
    marking = with_revisions(found).prefetch_related("revisions__upload__files").get()
    return render_stage(
        request,
        marking.task.exam,
        "exam",
        "assessment/admin/marking.html",
        _("%(rater)s’s marks for %(examinee)s")
        % {"rater": marking.rater, "examinee": marking.examinee},
        marking=marking,
        exclusion=exclusion_of(marking) or exclusion_of(marking.rater),
        criteria=marking.task.criteria.all(),
        rows=[shown(marking, revision) for revision in marking.revisions.all()],
    )

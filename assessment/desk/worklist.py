"""What a rater has to mark: their section of the desk, and their list for an exam."""

import unicodedata

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from assessment.models import Assignment, Rater, Task
from assessment.services.practice import offer_practice
from assessment.services.worklist import (
    LIVE,
    PRACTICE,
    examinee_shown,
    matching,
    next_assignment,
    with_unsent,
    worklist,
)
from evenmark.admin.pages import page_of, search_text
from evenmark.admin.site import site
from evenmark.models import Membership
from evenmark.rendering import render_to_string
from evenmark.services.access import owned


@site.panel(Membership)
def scripts_to_mark(request: HttpRequest, membership: Membership) -> str:
    raters = Rater.objects.filter(
        user=membership.user_id, exam__course=membership.course_id, excluded=False
    )
    offer_practice(raters)
    rows = with_unsent(raters).select_related("exam").order_by("-exam_id")
    shown = [row for row in rows if row.given or row.practice_left]
    if not shown:
        return ""
    return render_to_string("assessment/desk/marking/panel.html", {"raters": shown})


@site.desk_page("exams/<int:exam_id>/marking/", "worklist")
def worklist_page(request: HttpRequest, exam_id: int) -> HttpResponse:
    rater = _arriving(request, exam_id)
    exam, rows = rater.exam, worklist(rater)
    is_live = rows.filter(LIVE).exclude(PRACTICE).exists()
    if typed := search_text(request):
        # With an input method on, a candidate's number arrives in full-width digits.
        plain = unicodedata.normalize("NFKC", typed)
        exact = rows.filter(matching(exam, typed, whole=True) | matching(exam, plain, whole=True))
        rows = rows.filter(matching(exam, typed) | matching(exam, plain))
        if len(hits := exact[:2]) == 1:
            return redirect("evenmark:mark", hits[0].pk)
    related = rows.select_related("script__task", "script__examinee", "draft")
    page = page_of(request, related.defer("script__text", "script__task__prompt"))
    return site.render(
        request,
        "assessment/desk/marking/list.html",
        _("Your marking: %(exam)s") % {"exam": exam},
        exam=exam,
        rater=with_unsent(Rater.objects.filter(pk=rater.pk)).get(),
        page=page,
        rows=[(row, examinee_shown(row, exam)) for row in page],
        is_live=is_live,
        has_tasks=exam.tasks.count() > 1,
        last=last_marked(rater),
    )


@site.desk_page("exams/<int:exam_id>/marking/next/", "mark_next")
def mark_next(request: HttpRequest, exam_id: int) -> HttpResponse:
    return redirect(next_address(_arriving(request, exam_id)))


def next_address(rater: Rater, after: Assignment | None = None) -> str:
    """The next script; or the list, when none is left or the next candidate could be anybody."""
    following = next_assignment(rater)
    if following is None or following == after or is_in_person(following):
        return reverse("evenmark:worklist", args=[rater.exam_id])
    return reverse("evenmark:mark", args=[following.pk])


def is_in_person(assignment: Assignment) -> bool:
    script = assignment.script
    return script.task.hand_in == Task.HandIn.LIVE and script.examinee_id is not None


def last_marked(rater: Rater) -> tuple[int, str] | None:
    """The id and name of the script that the rater finished last, for a quick way back."""
    done = rater.assignments.filter(state=Assignment.State.DONE, finished_at__isnull=False)
    last = done.select_related("script__task").order_by("-finished_at").first()
    if last is None or rater.excluded:
        return None
    return last.pk, examinee_shown(last, rater.exam) or last.script.label


def _arriving(request: HttpRequest, exam_id: int) -> Rater:
    own = owned(Rater, request.user).filter(exam=exam_id).select_related("exam")
    rater = get_object_or_404(own.order_by("pk")[:1])
    offer_practice([rater])
    return rater

"""The Grades tab, and its files."""

from typing import Any

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from assessment.admin.stages import Standing, render_stage, stage
from assessment.grade_words import describe_rule
from assessment.grading import PLACED, TIED
from assessment.lti.passback.states import deliveries_of, passback_standing
from assessment.models import Delivery, Exam, Release
from assessment.services.appeals import appeals_of, appeals_to_answer
from assessment.services.bases import held_back
from assessment.services.disclosure import disclosure_of
from assessment.services.frames import Frame
from assessment.services.grading import grading_rule, is_released
from assessment.services.marks import counted_markings
from evenmark.admin.pages import download, find, page_of, search_text
from evenmark.admin.site import site
from evenmark.models import Job
from evenmark.rendering import render_to_string
from evenmark.tables import csv_bytes, xlsx_bytes
from scoring.admin.grade_lists import GradeList, tally
from scoring.reports.texts import listed
from scoring.services.regrading import find_due, regrading_jobs, request_regrading

APPEALS_LISTED = 10


@stage(70, gettext_lazy("Grades"), "grades")
def standing(exam: Exam) -> Standing:
    if not is_released(exam):
        if counted_markings(exam).exists():
            return Standing(False, _("Not released. Look over the grades, then release them."))
        return Standing(False, _("Grades appear as marks arrive. Nothing is released."))
    if waiting := appeals_to_answer(exam).count():
        wording = ngettext(
            "%(count)d request for a review is waiting for you.",
            "%(count)d requests for a review are waiting for you.",
            waiting,
        )
        return Standing(False, wording % {"count": waiting})
    if failed := deliveries_of(exam).filter(state=Delivery.State.FAILED).count():
        wording = ngettext(
            "Released, but %(count)d grade could not be sent to the LMS.",
            "Released, but %(count)d grades could not be sent to the LMS.",
            failed,
        )
        return Standing(False, wording % {"count": failed})
    return Standing(True, _("Released. %(shown)s") % {"shown": disclosure_of(exam)})


@site.panel(Exam)
def appeals_waiting(request: HttpRequest, exam: Exam) -> str:
    waiting = appeals_to_answer(exam).select_related("examinee")
    if not (count := waiting.count()):
        return ""
    context = {"waiting": waiting[:APPEALS_LISTED], "waiting_count": count}
    return render_to_string("scoring/admin/appeals_waiting.html", context, request)


@site.page("exams/<int:exam_id>/grades/", "grades")
def grades(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    listing, wanted = GradeList.of(exam), search_text(request).casefold()
    placed = sum(row.grade.result == PLACED for row in listing.rows)
    rows, lms = [row for row in listing.rows if row.matches(wanted)], passback_standing(exam)
    if (state := request.GET.get("lms")) in Delivery.State.values:
        chosen = set(deliveries_of(exam).filter(state=state).values_list("examinee", flat=True))
        rows = [row for row in rows if row.grade.examinee_id in chosen]
    page = page_of(request, rows)
    shown = deliveries_of(exam).filter(examinee__in=[row.grade.examinee_id for row in page])
    deliveries = {each.examinee_id: each for each in shown} if lms and lms.has_news else {}
    return render_stage(
        request,
        exam,
        "grades",
        "scoring/admin/grades.html",
        _("Grades"),
        listing=listing,
        has_grades=any(row.rank for row in listing.rows[:1]),
        rule=describe_rule(listing.rule),
        shown=disclosure_of(exam),
        tally=tally(listing.rows),
        cut=listing.cut and listing.rule.written(listing.cut.grade),
        tied=any(row.grade.result == TIED for row in listing.rows),
        excess=max(0, placed - (listing.rule.places or 0)),
        page=page,
        rows=[(row, deliveries.get(row.grade.examinee_id)) for row in page],
        lms=lms,
        waiting=appeals_waiting(request, exam),
        has_appeals=appeals_of(exam).exists(),
        **_since_release(exam, listing.release) if listing.release else {},
    )


def _since_release(exam: Exam, release: Release) -> dict[str, Any]:
    """What the released grades do not yet reflect."""
    due, jobs = find_due(exam), regrading_jobs(exam)
    if due is None:
        return {}
    failed = jobs.filter(state=Job.State.FAILED).first()
    if due.bases and not jobs.filter(state__in=Job.ACTIVE).exists():
        request_regrading(exam)
    misfits = exam.examinees.filter(pk__in=sorted(due.misfits)[:1000])
    return {
        "behind": len(due.bases),
        "failure": failed.error if failed and due.bases else "",
        "held": len(held_back(exam)),
        "misfits": listed(map(str, misfits)) if misfits else "",
        "changed": release.rule != grading_rule(exam)
        or due.frame.scoring_terms() != Frame.of(exam).scoring_terms(),
    }


@site.page("exams/<int:exam_id>/grades/files/<str:name>", "grades_file")
def grades_file(request: HttpRequest, exam_id: int, name: str) -> FileResponse:
    """`grades.csv` or `grades.xlsx`."""
    exam = find(request, Exam, exam_id)
    if name not in ("grades.csv", "grades.xlsx"):
        raise Http404
    listing = GradeList.of(exam)
    # A file leaves the page's warnings behind, so its name carries them.
    if listing.release:
        label = "%(exam)s"
    elif listing.obstacle:
        label = _("%(exam)s (not released, raw scores)")
    else:
        label = _("%(exam)s (not released)")
    table = listing.table()
    content = csv_bytes(table) if name == "grades.csv" else xlsx_bytes([table])
    return download(f"{label % {'exam': exam.name}} - {name}", content)

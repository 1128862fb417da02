"""Previewing a release or a withdrawal, and carrying it out."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from assessment.admin.set_grades import ReasonForm, reason_field
from assessment.admin.stages import render_stage
from assessment.grade_words import describe_grade, describe_rule
from assessment.grading import NOTHING, RAW, Rule
from assessment.models import Exam, Grade, Release
from assessment.services.bases import released_grades
from assessment.services.disclosure import disclosure_of
from assessment.services.grades import moves
from assessment.services.grading import grading_rule
from assessment.services.points import scale_fault
from assessment.services.releases import withdraw_release
from evenmark.admin.pages import faults_shown_on, find, page_of, posted
from evenmark.admin.site import site
from scoring.admin.grade_lists import GradeList, Row, ranked_rows, tally
from scoring.admin.unfinished import unfinished
from scoring.services.releasing import Preview, preview_release, release_grades


class ReleaseForm(forms.Form):
    token = forms.CharField()
    """The template writes it, so that it is always that of the preview on the page."""


class Move(NamedTuple):
    row: Row
    before: str
    after: str


@site.page("exams/<int:exam_id>/release/", "release", "GET POST")
def release(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    form = ReleaseForm(posted(request))
    if exam.releases.exists():
        form.fields["reason"] = reason_field()
    if form.is_valid():
        with faults_shown_on(form):
            given = form.cleaned_data
            release_grades(exam, given["token"], request.user, given.get("reason", ""))
            messages.success(request, _("The grades are released."))
            return redirect("evenmark:grades", exam.pk)
    preview = preview_release(exam)
    draft = preview.draft
    rows = ranked_rows(exam, draft.grades.values(), draft.rule)
    return render_stage(
        request,
        exam,
        "grades",
        "scoring/admin/release.html",
        _("Release afresh") if preview.replaced else _("Release the grades"),
        form=form,
        preview=preview,
        scale_fault=scale_fault(exam),
        has_grades=any(row.rank for row in rows[:1]),
        rule=describe_rule(grading_rule(exam)),
        shown=disclosure_of(exam),
        tally=tally(rows),
        unfinished=unfinished(exam, preview, rows),
        **_comparison(request, exam, preview, rows),
    )


def _comparison(
    request: HttpRequest, exam: Exam, preview: Preview, rows: list[Row]
) -> dict[str, Any]:
    """Against the released grades, if there are any and `?against=raw` does not ask otherwise."""
    rule = preview.draft.rule
    corrected = rule.score != RAW
    against_raw = not preview.replaced or (corrected and request.GET.get("against") == RAW)
    before: Mapping[int, Grade]
    if preview.replaced and not against_raw:
        released = released_grades(exam).defer("marks", "revisions")
        before, old_rule = {each.examinee_id: each for each in released}, preview.replaced.rule
    else:
        before, old_rule = preview.uncorrected().grades, rule
    moved = [row for row in rows if moves(before.get(row.grade.examinee_id), row.grade)]

    def keeps_result(row: Row) -> bool:
        old = before.get(row.grade.examinee_id)
        return old is not None and (old.status, old.result) == (row.grade.status, row.grade.result)

    new_results = [row for row in moved if not keeps_result(row)]
    by_result = against_raw and rule.kind != NOTHING
    page = page_of(request, new_results if by_result else sorted(moved, key=keeps_result))
    return {
        "corrected": corrected,
        "against_raw": against_raw,
        "has_results": rule.kind != NOTHING,
        "moved": len(moved),
        "new_results": len(new_results),
        "page": page,
        "moves": [_move(row, before.get(row.grade.examinee_id), old_rule) for row in page],
    }


def _move(row: Row, before: Grade | None, old_rule: Rule) -> Move:
    return Move(row, describe_grade(before, old_rule), describe_grade(row.grade, row.rule))


@site.page("releases/<int:release_id>/withdraw/", "withdraw_release", "GET POST")
def withdraw(request: HttpRequest, release_id: int) -> HttpResponse:
    row = find(request, Release, release_id)
    exam, form = row.exam, ReasonForm(posted(request))
    if not row.current:
        messages.info(request, _("That release has been withdrawn or replaced already."))
        return redirect("evenmark:grades", exam.pk)
    if form.is_valid():
        with faults_shown_on(form):
            withdraw_release(row, form.cleaned_data["reason"], request.user)
            messages.success(request, _("The grades are withdrawn."))
            return redirect("evenmark:grades", exam.pk)
    page = page_of(request, [each for each in GradeList.of(exam).rows if each.rank])
    return render_stage(
        request,
        exam,
        "grades",
        "scoring/admin/withdraw_release.html",
        _("Withdraw the grades"),
        form=form,
        page=page,
        moves=[Move(each, describe_grade(each.grade, row.rule), _("No grade")) for each in page],
    )

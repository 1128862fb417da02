"""A student's result, and their request for a review."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.grade_words import describe_boundaries, describe_grade, result_name
from assessment.grading import plain
from assessment.models import Appeal, Examinee, Grade
from assessment.services.appeals import ask_for_review, grade_before_review
from assessment.services.bases import open_markings
from assessment.services.disclosure import Disclosure, disclosure_of
from assessment.services.feedback import feedback_of, working_of
from assessment.services.grading import LONGEST_REASON
from evenmark.admin.pages import faults_shown_on, find_own, posted
from evenmark.admin.site import site
from evenmark.models import Membership
from evenmark.rendering import render_to_string
from evenmark.services.access import owned


class AppealForm(forms.Form):
    reason = forms.CharField(
        label=gettext_lazy("Why should it be reviewed?"),
        help_text=gettext_lazy("Your instructor reads this. The rater does not."),
        max_length=LONGEST_REASON,
        widget=forms.Textarea({"rows": 4}),
    )
    understood = forms.BooleanField(
        label=gettext_lazy("I understand that my grade can go down as well as up")
    )


def _own_grades(request: HttpRequest) -> QuerySet[Grade]:
    grades = owned(Grade, request.user).filter(current=True)
    return grades.select_related("examinee__exam", "release").defer("release__calibration")


@site.panel(Membership)
def results_panel(request: HttpRequest, membership: Membership) -> str:
    grades = _own_grades(request).filter(examinee__exam__course=membership.course_id)
    results = [
        (grade.examinee, _headline(grade) if shown.shows_grade else "")
        for grade in grades.order_by("-release")
        if (shown := disclosure_of(grade.examinee.exam)).shows_anything
    ]
    if not results:
        return ""
    return render_to_string("assessment/desk/results_panel.html", {"results": results}, request)


@site.desk_page("results/<int:examinee_id>/", "result", "GET POST")
def result(request: HttpRequest, examinee_id: int) -> HttpResponse:
    examinee = find_own(request, Examinee, examinee_id)
    grade, shown = (
        _own_grades(request).filter(examinee=examinee).first(),
        disclosure_of(examinee.exam),
    )
    # Even the name of an exam that is still being set up is not theirs to see.
    if examinee.exam.opens_at is None and grade is None and not examinee.grades.exists():
        raise Http404
    form = AppealForm(posted(request))
    if form.is_valid():
        with faults_shown_on(form):
            ask_for_review(examinee, form.cleaned_data["reason"], request.user)
            messages.success(request, _("Your request has gone to your instructor."))
            return redirect("evenmark:result", examinee.pk)
    context = _allowed(grade, shown) if grade and shown.shows_anything else {}
    return site.render(request, "assessment/desk/result.html", examinee.exam, form=form, **context)


def _headline(grade: Grade) -> str:
    if _is_being_marked(grade):
        return _("Still being marked")
    return describe_grade(grade, grade.release.rule)


def _is_being_marked(grade: Grade) -> bool:
    waiting = open_markings(grade.examinee.exam).filter(script__examinee=grade.examinee)
    return grade.status == Grade.Status.INCOMPLETE and waiting.exists()


def _allowed(grade: Grade, shown: Disclosure) -> dict[str, Any]:
    """The template is given nothing that the exam hides, and never the grade's row."""
    rule, context = grade.release.rule, dict[str, Any](has_result=True)
    if shown.shows_grade:
        context["status"] = "marking" if _is_being_marked(grade) else grade.status
        context |= _review(grade, shown)
    if grade.value is None:
        return context | {"shows_comments": not shown.shows_grade}
    if shown.shows_grade:
        context |= {
            "grade": rule.written(grade.value),
            "out_of": "" if rule.percent or not grade.highest else plain(rule.top(grade.highest)),
            "result": result_name(grade.result),
            "boundaries": describe_boundaries(rule),
        }
    if shown.shows_marks or shown.shows_comments:
        tasks = feedback_of(grade, marks=shown.shows_marks, comments=shown.shows_comments)
        context |= {"tasks": tasks, "has_comments": any(task.has_comments for task in tasks)}
    return context | {
        "shows_marks": shown.shows_marks,
        "shows_comments": shown.shows_comments,
        "was_set": bool(grade.set_reason) and (shown.shows_marks or shown.shows_statement),
        "statement": working_of(grade) if shown.shows_statement else None,
    }


def _review(grade: Grade, shown: Disclosure) -> dict[str, Any]:
    appeal = Appeal.objects.filter(examinee=grade.examinee).first()
    if appeal is None:
        offered = shown.takes_appeals and grade.value is not None
        return {"offered": offered, "may_ask": shown.appeals_are_open, "until": shown.appeals_until}
    context = {"review": appeal.state, "reason": appeal.reason, "reply": appeal.reply}
    if appeal.outcome:
        versions = {"before": grade_before_review(appeal), "after": appeal.outcome}
        context |= {key: describe_grade(each, each.release.rule) for key, each in versions.items()}
    return context

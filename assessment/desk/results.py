"""A student's result, and their request for a review."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.grade_words import describe_grade
from assessment.models import Examinee, Grade
from assessment.services.appeals import ask_for_review
from assessment.services.disclosure import disclosure_of
from assessment.services.grading import LONGEST_REASON
from assessment.services.results import disclosed, is_being_marked, own_grades
from evenmark.admin.pages import faults_shown_on, find_own, posted
from evenmark.admin.site import site
from evenmark.models import Membership
from evenmark.rendering import render_to_string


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


@site.panel(Membership)
def results_panel(request: HttpRequest, membership: Membership) -> str:
    grades = own_grades(request.user).filter(examinee__exam__course=membership.course_id)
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
        own_grades(request.user).filter(examinee=examinee).first(),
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
    context = disclosed(grade, shown) if grade and shown.shows_anything else {}
    return site.render(request, "assessment/desk/result.html", examinee.exam, form=form, **context)


def _headline(grade: Grade) -> str:
    if is_being_marked(grade):
        return _("Still being marked")
    return describe_grade(grade, grade.release.rule)

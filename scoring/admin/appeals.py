"""Answering students' requests for a review."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.admin.stages import render_stage
from assessment.grade_words import describe_grade
from assessment.models import Appeal, Assignment, Exam, Rater, Script, SetGrade
from assessment.services.appeals import (
    appeals_of,
    appeals_to_answer,
    decline_appeal,
    grade_before_review,
    grant_appeal,
    scripts_to_decide,
)
from assessment.services.assignments import eligible_raters
from assessment.services.grading import LONGEST_REASON
from evenmark.admin.pages import faults_shown_on, find, page_of, posted
from evenmark.admin.site import site
from scoring.services.next_rater import best_next_rater


class AnswerForm(forms.Form):
    """A fresh rater for each script that awaits one, with the best of them chosen."""

    def __init__(self, data: Any, scripts: list[Script]) -> None:
        super().__init__(data)
        self.scripts = {f"script{script.pk}": script for script in scripts}
        self.lacks_raters = False
        for name, script in self.scripts.items():
            fresh = [rater.pk for rater in eligible_raters(script)]
            self.lacks_raters |= not fresh
            label = _("Fresh rater for “%(task)s”") if script.task.name else _("Fresh rater")
            self.fields[name] = forms.ModelChoiceField(
                Rater.objects.filter(pk__in=fresh).order_by("code"),
                label=label % {"task": script.task.name},
                empty_label=_("Do not mark this again"),
                initial=best_next_rater(script),
                required=False,
            )
        self.fields["reply"] = forms.CharField(
            label=gettext_lazy("Reply to the student"),
            help_text=gettext_lazy("The student reads this. It is needed if you decline."),
            max_length=LONGEST_REASON,
            required=False,
            widget=forms.Textarea({"rows": 3}),
        )

    def raters(self) -> dict[Script, Rater]:
        chosen = self.cleaned_data
        return {script: chosen[name] for name, script in self.scripts.items() if chosen[name]}


@site.page("exams/<int:exam_id>/reviews-asked/", "appeals")
def appeals(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    waiting = Exists(appeals_to_answer(exam).filter(pk=OuterRef("pk")))
    rows = appeals_of(exam).annotate(waiting=waiting).select_related("examinee")
    page = page_of(request, rows.order_by("-waiting", "pk"))
    title = _("Requests for a review")
    return render_stage(request, exam, "grades", "scoring/admin/appeals.html", title, page=page)


@site.page("reviews-asked/<int:appeal_id>/", "appeal", "GET POST")
def appeal_page(request: HttpRequest, appeal_id: int) -> HttpResponse:
    appeal = find(request, Appeal, appeal_id)
    examinee = appeal.examinee
    form = AnswerForm(posted(request), list(scripts_to_decide(appeal)))
    if form.is_valid():
        with faults_shown_on(form):
            if "decline" in request.POST:
                decline_appeal(appeal, form.cleaned_data["reply"], request.user)
                messages.success(request, _("The request is declined."))
            else:
                grant_appeal(appeal, form.raters(), form.cleaned_data["reply"], request.user)
                messages.success(request, _("The review is granted."))
            return redirect("evenmark:appeals", examinee.exam_id)
    before = grade_before_review(appeal)
    given = Assignment.objects.filter(script__examinee=examinee, origin=Assignment.Origin.APPEAL)
    return render_stage(
        request,
        examinee.exam,
        "grades",
        "scoring/admin/appeal.html",
        _("Review for %(examinee)s") % {"examinee": examinee},
        appeal=appeal,
        form=form,
        waiting=appeals_to_answer(examinee.exam).filter(pk=appeal.pk).exists(),
        before=describe_grade(before, before.release.rule),
        after=appeal.outcome and describe_grade(appeal.outcome, appeal.outcome.release.rule),
        is_set=SetGrade.objects.filter(examinee=examinee).exists(),
        assignments=given.select_related("rater", "script__task"),
    )

"""Excluding a marking or a rater, and undoing that."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from assessment.admin.dealing import tell
from assessment.admin.set_grades import ReasonForm
from assessment.admin.stages import render_stage
from assessment.models import Exam, Marking, Rater
from assessment.services.exclusions import exclude_marking, exclude_rater, exclusion_of
from assessment.services.grading import is_released
from assessment.services.spread import open_assignments
from evenmark.admin.pages import faults_shown_on, find, next_page, posted
from evenmark.admin.site import site


class ExclusionForm(ReasonForm):
    undo = forms.BooleanField(required=False, widget=forms.HiddenInput)
    """What the page offered, so that a second click cannot do the opposite."""


@site.page("markings/<int:marking_id>/exclusion/", "exclude_marking", "GET POST")
def marking_exclusion(request: HttpRequest, marking_id: int) -> HttpResponse:
    marking = find(request, Marking, marking_id)
    form = ExclusionForm(posted(request), initial={"undo": marking.excluded})
    back = next_page(request.GET) or reverse("evenmark:marking", args=[marking.pk])
    if form.is_valid():
        with faults_shown_on(form):
            undo = form.cleaned_data["undo"]
            exclude_marking(marking, form.cleaned_data["reason"], request.user, excluded=not undo)
            said = _("The marking counts again.") if undo else _("The marking is excluded.")
            messages.success(request, said)
            return redirect(back)
    title = (
        _("Count %(rater)s’s marking of %(examinee)s again?")
        if marking.excluded
        else _("Exclude %(rater)s’s marking of %(examinee)s?")
    ) % {"rater": marking.rater, "examinee": marking.examinee}
    return _render(request, marking.task.exam, marking, title, form=form, back=back)


@site.page("raters/<int:rater_id>/exclusion/", "exclude_rater", "GET POST")
def rater_exclusion(request: HttpRequest, rater_id: int) -> HttpResponse:
    rater = find(request, Rater, rater_id)
    form = ExclusionForm(posted(request), initial={"undo": rater.excluded})
    back = next_page(request.GET) or reverse("evenmark:marks", args=[rater.exam_id])
    if form.is_valid():
        with faults_shown_on(form):
            undo, reason = form.cleaned_data["undo"], form.cleaned_data["reason"]
            outcome = exclude_rater(rater, reason, request.user, excluded=not undo)
            said = _("%(rater)s’s markings count again.") if undo else _("%(rater)s is excluded.")
            messages.success(request, said % {"rater": rater})
            if outcome.count or outcome.obstacles:
                tell(request, outcome)
            return redirect(back)
    title = _("Count %(rater)s again?") if rater.excluded else _("Exclude %(rater)s?")
    counts = {
        "markings": rater.markings.filter(excluded=False).count(),
        "to_mark": open_assignments(rater.exam).filter(rater=rater).count(),
    }
    title %= {"rater": rater}
    return _render(request, rater.exam, rater, title, form=form, back=back, counts=counts)


def _render(
    request: HttpRequest, exam: Exam, row: Marking | Rater, title: str, **context: Any
) -> HttpResponse:
    context |= {"row": row, "exclusion": exclusion_of(row), "released": is_released(exam)}
    return render_stage(
        request, exam, "review", "assessment/admin/exclusion.html", title, **context
    )

"""A course's list of exams, and an exam's overview, settings and deletion."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.admin.stages import STAGES, render_stage
from assessment.admin.task_forms import add_reason
from assessment.models import Exam, Examinee, Marking, Rater
from assessment.services.exam_settings import Settings, change_settings, start_exam
from assessment.services.exams import delete_exam
from assessment.services.grading import is_released
from assessment.services.tasks import losses_of
from evenmark.admin.pages import faults_shown_on, find, page_of, posted
from evenmark.admin.site import site
from evenmark.admin.widgets import LocalTimeInput
from evenmark.models import Course
from evenmark.rendering import render_to_string


def _time_field(label: Any, help_text: Any) -> forms.DateTimeField:
    return forms.DateTimeField(
        label=label, help_text=help_text, widget=LocalTimeInput, required=False
    )


class SettingsForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name of the exam"), max_length=200)
    opens_at = _time_field(
        gettext_lazy("Opens"),
        gettext_lazy("Students see no task before then, or while it is blank."),
    )
    closes_at = _time_field(
        gettext_lazy("Closes"), gettext_lazy("You can give somebody more time on the People page.")
    )
    blind = forms.BooleanField(
        label=gettext_lazy("Mark blind"),
        help_text=gettext_lazy("Raters are not told whose script they mark."),
        required=False,
        initial=True,
    )

    def __init__(self, data: Any, exam: Exam | None) -> None:
        super().__init__(data, initial=vars(Settings.of(exam)) if exam else None)
        for name in ("opens_at", "closes_at"):
            field = self.fields[name]
            field.label = f"{field.label} ({timezone.get_current_timezone_name()})"
        if exam and (exam.tasks_to_choose or exam.tasks.filter(optional=True).exists()):
            self.fields["tasks_to_choose"] = forms.IntegerField(
                label=_("Optional tasks to answer"),
                help_text=_("For “answer one of three”, put 1. With 0, each examinee decides."),
                min_value=0,
            )
            add_reason(self, exam, _("Needed only if you change the number to answer."))

    def settings(self) -> Settings:
        return Settings(**{name: v for name, v in self.cleaned_data.items() if name != "reason"})


@site.panel(Course, first=True)
def exams_panel(request: HttpRequest, course: Course) -> str:
    exams = course.exams.annotate(examinee_count=_count(Examinee), rater_count=_count(Rater))
    waiting = course.uploads.filter(imported_at=None).prefetch_related("files")
    context = {"course": course, "page": page_of(request, exams), "waiting": waiting}
    return render_to_string("assessment/admin/exams_panel.html", context, request)


@site.page("courses/<int:course_id>/exams/new/", "new_exam", "GET POST")
def new_exam(request: HttpRequest, course_id: int) -> HttpResponse:
    course = find(request, Course, course_id)
    form = SettingsForm(posted(request), None)
    if form.is_valid():
        with faults_shown_on(form):
            return redirect(start_exam(course, form.settings(), request.user))
    return site.render(
        request, "evenmark/admin/form.html", _("Make an exam"), trail=[course], form=form
    )


@site.page("exams/<int:exam_id>/", "exam")
def exam_page(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    steps = [(each, each.standing(exam)) for each in STAGES]
    markings = Marking.objects.filter(task__exam=exam).count()
    unfinished = [each for each, standing in steps if not standing.done]
    if markings:
        # One latecomer must not hold the instructor at an earlier stage while marking goes on.
        unfinished.sort(key=lambda each: each.page in ("people", "scripts"))
    return render_stage(
        request,
        exam,
        "exam",
        "assessment/admin/exam.html",
        exam,
        trail=[exam.course],
        markings=markings,
        steps=steps,
        next_stage=next(iter(unfinished), None),
        panels=site.panels(request, exam),
    )


@site.page("exams/<int:exam_id>/settings/", "exam_settings", "GET POST")
def settings_page(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    form = SettingsForm(posted(request), exam)
    if form.is_valid():
        with faults_shown_on(form):
            change_settings(
                exam, form.settings(), request.user, form.cleaned_data.get("reason", "")
            )
            messages.success(request, _("Saved the settings."))
            return redirect(exam)
    trail = [exam.course, exam]
    return site.render(request, "evenmark/admin/form.html", _("Settings"), trail=trail, form=form)


@site.page("exams/<int:exam_id>/delete/", "delete_exam", "GET POST")
def delete(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    form = forms.Form(posted(request))
    if form.is_valid():
        with faults_shown_on(form):
            delete_exam(exam, request.user)
            messages.success(request, _("Deleted “%(name)s”.") % {"name": exam.name})
        return redirect(exam.course)
    return site.render(
        request,
        "assessment/admin/delete.html",
        _("Delete the exam?"),
        trail=[exam.course, exam],
        exam=exam,
        losses=losses_of(exam.tasks.all()),
        released=is_released(exam),
    )


def _count(model: type[Examinee] | type[Rater]) -> Subquery:
    # Two joins in one query would multiply examinees by raters.
    rows = model.objects.filter(exam=OuterRef("pk")).values("exam")
    return Subquery(rows.annotate(count=Count("pk")).values("count"))

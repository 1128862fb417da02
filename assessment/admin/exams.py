"""A course's list of exams, and an exam's own pages."""

from django import forms
from django.contrib import messages
from django.db.models import Count, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Exam, Examinee, Marking, Rater
from assessment.services.exams import delete_exam, rename_exam
from assessment.services.rubrics import exam_rubric, is_inferred
from evenmark.admin.pages import faults_shown_on, find, page_of, posted
from evenmark.admin.site import site
from evenmark.models import Course


class ExamForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name of the exam"), max_length=200)


@site.panel(Course)
def exams_panel(request: HttpRequest, course: Course) -> str:
    exams = course.exams.annotate(examinee_count=_count(Examinee), rater_count=_count(Rater))
    waiting = course.uploads.filter(imported_at=None).prefetch_related("files")
    context = {"course": course, "page": page_of(request, exams), "waiting": waiting}
    return render_to_string("assessment/admin/exams_panel.html", context, request)


@site.page("exams/<int:exam_id>/", "exam")
def exam_page(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    return site.render(
        request,
        "assessment/admin/exam.html",
        exam,
        trail=[exam.course],
        exam=exam,
        markings=Marking.objects.filter(task__exam=exam).count(),
        rubric=exam_rubric(exam),
        inferred=is_inferred(exam),
        panels=site.panels(request, exam),
    )


@site.page("exams/<int:exam_id>/rename/", "rename_exam", "GET POST")
def rename(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    form = ExamForm(posted(request), initial={"name": exam.name})
    if form.is_valid():
        with faults_shown_on(form, "name"):
            rename_exam(exam, form.cleaned_data["name"], request.user)
            return redirect(exam)
    trail = [exam.course, exam]
    return site.render(
        request, "evenmark/admin/form.html", _("Rename the exam"), trail=trail, form=form
    )


@site.page("exams/<int:exam_id>/delete/", "delete_exam", "GET POST")
def delete(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    form = forms.Form(posted(request))
    if form.is_valid():
        with faults_shown_on(form):
            delete_exam(exam, request.user)
            messages.success(request, _("Deleted “%(name)s”.") % {"name": exam.name})
        return redirect(exam.course)
    trail = [exam.course, exam]
    return site.render(
        request, "assessment/admin/delete.html", _("Delete the exam?"), trail=trail, exam=exam
    )


def _count(model: type[Examinee] | type[Rater]) -> Subquery:
    # Two joins in one query would multiply examinees by raters.
    rows = model.objects.filter(exam=OuterRef("pk")).values("exam")
    return Subquery(rows.annotate(count=Count("pk")).values("count"))

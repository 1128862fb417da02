"""Choosing files of marks."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Exam, Upload
from assessment.services.uploads import create_upload, discard_upload
from evenmark.admin.pages import faults_shown_on, find, posted
from evenmark.admin.site import site
from evenmark.models import Course
from evenmark.services.uploads import check_upload_size
from evenmark.tables import Source


class SeveralFilesInput(forms.FileInput):
    allow_multiple_selected = True


class SeveralFilesField(forms.FileField):
    widget = SeveralFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(each, initial) for each in data] if data else clean_one(None) or []


class UploadForm(forms.Form):
    marks = SeveralFilesField(
        label=gettext_lazy("Files of marks"),
        help_text=gettext_lazy(
            "Excel, CSV, TSV or a Facets specification. If each rater has a file, choose them all."
        ),
        allow_empty_file=True,
        error_messages={"required": gettext_lazy("Choose a file of marks.")},
    )
    rubric = forms.FileField(
        label=gettext_lazy("Rubric file (optional)"),
        help_text=gettext_lazy(
            "Gives each criterion’s scale and weight, so that slips are caught."
        ),
        required=False,
    )


@site.page("courses/<int:course_id>/upload/", "upload", "GET POST")
def upload_new_exam(request: HttpRequest, course_id: int) -> HttpResponse:
    return _upload(request, find(request, Course, course_id), None)


@site.page("exams/<int:exam_id>/upload/", "upload_more", "GET POST")
def upload_more_marks(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    return _upload(request, exam.course, exam)


@site.page("uploads/<int:upload_id>/discard/", "discard", "POST")
def discard(request: HttpRequest, upload_id: int) -> HttpResponse:
    upload = find(request, Upload, upload_id)
    discard_upload(upload)
    if upload.exam_id:
        return redirect("evenmark:upload_more", upload.exam_id)
    return redirect("evenmark:upload", upload.course_id)


def _upload(request: HttpRequest, course: Course, exam: Exam | None) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None, use_required_attribute=not exam)
    form.fields["marks"].required = not (exam and "rubric" in request.FILES)
    if form.is_valid():
        files, rubric = form.cleaned_data["marks"], form.cleaned_data["rubric"]
        with faults_shown_on(form):
            check_upload_size(sum(file.size for file in [*files, rubric] if file))
            sources = [_source(file) for file in files]
            rubric_source = _source(rubric) if rubric else None
            return redirect(create_upload(course, exam, sources, rubric_source, request.user))
    return site.render(
        request,
        "assessment/admin/upload.html",
        _("Add marks") if exam else _("Upload marks"),
        trail=[course, exam] if exam else [course],
        exam=exam,
        form=form,
    )


def _source(file: "UploadedFile[bytes]") -> Source:
    return Source(file.name or "", file.read())

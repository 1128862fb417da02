"""A course's library of rubrics, and copying, importing, exporting and deleting one."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, F, QuerySet, Sum
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.formats.rubrics.writing import grid_workbook
from assessment.models import Rubric
from assessment.services.grids import grid_of
from assessment.services.library import copy_rubric, delete_rubric, import_rubrics
from evenmark.admin.pages import (
    download,
    faults_as_messages,
    faults_shown_on,
    find,
    page_of,
    posted,
    search_text,
)
from evenmark.admin.site import site
from evenmark.errors import InputError
from evenmark.models import Course
from evenmark.services.uploads import check_upload_size
from evenmark.tables import Source

MOST_NOTES = 20


class RubricFileForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("Spreadsheet, or Canvas’s rubric CSV"), allow_empty_file=True
    )

    def source(self) -> Source:
        file = self.cleaned_data["file"]
        check_upload_size(file.size)
        return Source(file.name, file.read())


def with_totals(rubrics: QuerySet[Rubric]) -> Any:
    points = Sum(F("criteria__maximum") * F("criteria__weight"))
    return rubrics.annotate(size=Count("criteria"), points=points).order_by("name", "pk")


def list_url(rubric: Rubric) -> str:
    """The page that lists the rubric."""
    if rubric.exam_id:
        return reverse("evenmark:tasks", args=[rubric.exam_id])
    return reverse("evenmark:rubrics", args=[rubric.course_id])


@site.page("courses/<int:course_id>/rubrics/", "rubrics", "GET POST")
def library(request: HttpRequest, course_id: int) -> HttpResponse:
    course = find(request, Course, course_id)
    form = RubricFileForm(posted(request), request.FILES or None)
    if form.is_valid():
        try:
            return _import(request, course, form.source())
        except InputError as error:
            form.add_error("file", forms.ValidationError(str(error).splitlines()))
    rubrics = Rubric.objects.filter(course=course, exam=None, name__icontains=search_text(request))
    page = page_of(request, with_totals(rubrics))
    template = "assessment/admin/library.html"
    return site.render(
        request, template, _("Rubrics"), trail=[course], course=course, page=page, form=form
    )


@site.page("rubrics/<int:rubric_id>/copy/", "copy_rubric", "POST")
def copy(request: HttpRequest, rubric_id: int) -> HttpResponse:
    rubric = find(request, Rubric, rubric_id)
    with faults_as_messages(request):
        rubric = copy_rubric(rubric, request.user)
        messages.success(request, _("This is the copy, in the course’s library."))
    return redirect(rubric)


@site.page("rubrics/<int:rubric_id>/export/", "export_rubric")
def export(request: HttpRequest, rubric_id: int) -> FileResponse:
    rubric = find(request, Rubric, rubric_id)
    return download(f"{rubric}.xlsx", grid_workbook(grid_of(rubric)))


@site.page("rubrics/<int:rubric_id>/delete/", "delete_rubric", "GET POST")
def delete(request: HttpRequest, rubric_id: int) -> HttpResponse:
    rubric, form = find(request, Rubric, rubric_id), forms.Form(posted(request))
    back = list_url(rubric)
    if form.is_valid():
        with faults_shown_on(form):
            delete_rubric(rubric, request.user)
            messages.success(request, _("Deleted “%(name)s”.") % {"name": rubric.name})
            return redirect(back)
    return site.render(
        request,
        "assessment/admin/delete_rubric.html",
        _("Delete the rubric?"),
        trail=[rubric.course, *filter(None, [rubric.exam]), rubric],
        rubric=rubric,
        form=form,
        back=back,
    )


def _import(request: HttpRequest, course: Course, source: Source) -> HttpResponse:
    found = import_rubrics(course, source, request.user)
    names = ", ".join(f"“{rubric}”" for rubric, _grid in found)
    messages.success(
        request, _("Now in the library, for you to check: %(names)s.") % {"names": names}
    )
    notes = [f"{rubric}: {note}" for rubric, grid in found for note in grid.notes]
    for note in notes[:MOST_NOTES]:
        messages.warning(request, note)
    return redirect(found[0][0])

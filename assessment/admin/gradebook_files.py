"""Checking and downloading a file for Moodle's or Canvas's gradebook."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.admin.stages import render_stage
from assessment.formats import gradebooks
from assessment.formats.gradebooks import CANVAS, CANVAS_ID, EMAIL, LOGIN, MOODLE, NUMBER
from assessment.grading import plain
from assessment.models import Exam
from assessment.services.disclosure import disclosure_of
from assessment.services.gradebook import LARGEST_TOP, SMALLEST_TOP, Gradebook
from evenmark.admin.pages import download, find, page_of
from evenmark.admin.site import site
from evenmark.errors import InputError
from evenmark.tables import csv_bytes

WAYS = {
    MOODLE: {
        EMAIL: gettext_lazy("E-mail address"),
        NUMBER: gettext_lazy("Their number here is their ID number in Moodle"),
        LOGIN: gettext_lazy("Their number here is their username in Moodle"),
    },
    CANVAS: {
        NUMBER: gettext_lazy("Their number here is their SIS ID in Canvas"),
        LOGIN: gettext_lazy("Their number here is their login in Canvas"),
        CANVAS_ID: gettext_lazy("Their number here is Canvas’s own ID"),
        EMAIL: gettext_lazy("Their e-mail address is their login in Canvas"),
    },
}
MOODLE_FIELDS = {NUMBER: "useridnumber", LOGIN: "username", EMAIL: "useremail"}
SAMPLE_ROWS = 4


class FileForm(forms.Form):
    match = forms.ChoiceField(
        label=gettext_lazy("How are students found?"), widget=forms.RadioSelect
    )
    out_of = forms.DecimalField(
        label=gettext_lazy("The column’s maximum"),
        help_text=gettext_lazy(
            "To fill a column that has another, give that. The grades are scaled."
        ),
        min_value=SMALLEST_TOP,
        max_value=LARGEST_TOP,
        decimal_places=2,
    )

    def __init__(self, lms: str, given: dict[str, Any]) -> None:
        super().__init__(given)
        self.fields["match"].choices = WAYS[lms].items()  # type: ignore[attr-defined]


@site.page("exams/<int:exam_id>/grades/gradebook/<str:lms>/", "gradebook_file")
def gradebook_file(request: HttpRequest, exam_id: int, lms: str) -> HttpResponseBase:
    """With `?download`, the file itself, unless the choices differ from those last `shown`."""
    exam = find(request, Exam, exam_id)
    if lms not in WAYS:
        raise Http404
    try:
        book = Gradebook.of(exam)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(exam)
    match = request.GET.get("match") or gradebooks.best_match(lms, book.entries)
    form = FileForm(lms, {"match": match, "out_of": request.GET.get("out_of") or plain(book.top)})
    context: dict[str, Any] = {"form": form, "lms": lms, "book": book}
    if form.is_valid():
        top = form.cleaned_data["out_of"]
        export = book.export(lms, match, top)
        unseen = export.unmatched and request.GET.get("shown", match) != match
        if "download" in request.GET and export.included and not unseen:
            return download(f"{exam.name} - {lms}.csv", csv_bytes(export.table))
        context |= {
            "export": export,
            "match": match,
            "top": plain(top),
            "sample": export.table.rows[:SAMPLE_ROWS],
            "page": page_of(request, export.unmatched),
            "moodle_field": MOODLE_FIELDS.get(match),
            "without_grade": len(book.entries) - len(gradebooks.entries_for(lms, book.entries)),
        }
    return render_stage(
        request,
        exam,
        "grades",
        "assessment/admin/gradebook_file.html",
        _("A file for %(lms)s’s gradebook") % {"lms": lms.title()},
        hidden=not disclosure_of(exam).shows_grade,
        **context,
    )

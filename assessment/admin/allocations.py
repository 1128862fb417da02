"""Dealing from a file, and downloading who marks what."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.admin.dealing import render_dealing, tell
from assessment.formats.faults import listing
from assessment.models import Exam
from assessment.services.allocations import allocation_table, deal_by_file
from assessment.services.dealing import Outcome
from evenmark.admin.pages import download, faults_shown_on, find, posted
from evenmark.admin.site import site
from evenmark.services.uploads import check_upload_size
from evenmark.tables import Source, csv_bytes


class FileForm(forms.Form):
    file = forms.FileField(label=gettext_lazy("Excel, CSV or TSV file"), allow_empty_file=True)


@site.page("exams/<int:exam_id>/marking/file/", "deal_by_file", "GET POST")
def file_page(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    form = FileForm(posted(request), request.FILES or None)
    if form.is_valid():
        with faults_shown_on(form):
            file = form.cleaned_data["file"]
            check_upload_size(file.size)
            outcome = deal_by_file(exam, Source(file.name, file.read()), request.user)
            tell(request, Outcome(outcome.dealt, []))
            if outcome.unready:
                why = _(
                    "No script is ready for: %(examinees)s. Upload the file again when theirs "
                    "are in; nothing is dealt twice."
                )
                messages.warning(request, why % {"examinees": listing(outcome.unready, str)})
            return redirect("evenmark:progress", exam.pk)
    return render_dealing(request, exam, "file", _("Deal from a file"), form=form)


@site.page("exams/<int:exam_id>/marking/dealing.csv", "dealing_file")
def dealing_file(request: HttpRequest, exam_id: int) -> HttpResponseBase:
    exam = find(request, Exam, exam_id)
    return download(f"{exam.name} dealing.csv", csv_bytes(allocation_table(exam)))

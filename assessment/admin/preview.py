"""The preview of an upload: how it was read, its questions and faults, and the import."""

import hashlib
import json
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.admin.reading import ReadingForm, take_answers
from assessment.admin.samples import raw_samples, read_samples
from assessment.formats import Ambiguous
from assessment.formats.faults import listing
from assessment.models import Upload
from assessment.services.grading import LONGEST_REASON
from assessment.services.imports import Plan, carry_out, plan_import, suggested_name
from assessment.services.uploads import upload_choices, upload_sources
from evenmark.admin.pages import faults_shown_on, find, posted
from evenmark.admin.site import site
from evenmark.errors import InputError


class ImportForm(forms.Form):
    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    name = forms.CharField(label=gettext_lazy("Name of the exam"), max_length=200)
    consent = forms.BooleanField(label=gettext_lazy("Make the changes listed above"))
    reason = forms.CharField(
        label=gettext_lazy("Reason for changing the tasks or weights"), max_length=LONGEST_REASON
    )
    same_people = forms.BooleanField(
        label=gettext_lazy("They are the same people as in the course’s other exams"),
        required=False,
    )

    def __init__(self, data: Any, plan: Plan) -> None:
        # What is imported must be what was shown, whatever has happened in another tab since.
        basis = json.dumps(
            [plan.marks_version, plan.is_released, plan.upload.choices], sort_keys=True
        )
        seen = hashlib.sha256(basis.encode()).hexdigest()
        self.is_outdated = data is not None and data.get("seen") != seen
        name = (data or {}).get("name") or suggested_name(plan.upload)
        super().__init__(None if self.is_outdated else data, initial={"seen": seen, "name": name})
        if plan.upload.exam_id:
            del self.fields["name"]
        if not plan.needs_consent:
            del self.fields["consent"]
        if plan.regrades:
            self.fields["reason"].label = _("Reason for changing released grades")
        elif not plan.needs_reason:
            del self.fields["reason"]
        if plan.reused:
            self.fields["same_people"].help_text = _(
                "Other exams also have %(codes)s. Tick this to let their accounts see their "
                "results here too. Leave it if the numbers were given out afresh."
            ) % {"codes": listing(plan.reused)}
        else:
            del self.fields["same_people"]


@site.page("uploads/<int:upload_id>/", "preview", "GET POST")
def preview(request: HttpRequest, upload_id: int) -> HttpResponse:
    upload = find(request, Upload, upload_id)
    if upload.exam and upload.imported_at:
        return redirect(upload.exam)
    if take_answers(request, upload):
        messages.warning(request, _("You changed how the files are read. Check them, then import."))
        return redirect(upload)
    try:
        plan = plan_import(upload)
    except Ambiguous as question:
        return _render_unread(request, upload, question=question)
    except InputError as error:
        return _render_unread(request, upload, faults=str(error).splitlines())
    form = ImportForm(posted(request), plan)
    if form.is_outdated:
        messages.warning(request, _("Something changed after that preview. Check this one."))
    if form.is_valid():
        answers = {name: value for name, value in form.cleaned_data.items() if name != "seen"}
        with faults_shown_on(form):
            exam = carry_out(plan, request.user, **answers)
            messages.success(request, _("Imported %(files)s.") % {"files": upload})
            return redirect(exam)
    return _render(
        request, upload, plan=plan, form=form, samples=read_samples(plan.reading.previews)
    )


def _render_unread(request: HttpRequest, upload: Upload, **context: Any) -> HttpResponse:
    sources = upload_sources(upload, is_rubric=False)
    samples = raw_samples(sources, upload_choices(upload).encoding)
    return _render(request, upload, samples=samples, **context)


def _render(request: HttpRequest, upload: Upload, **context: Any) -> HttpResponse:
    return site.render(
        request,
        "assessment/admin/preview.html",
        _("Check the marks"),
        trail=[upload.course, upload.exam] if upload.exam else [upload.course],
        upload=upload,
        reading_form=ReadingForm(upload_choices(upload)),
        **context,
    )

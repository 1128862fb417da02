"""Choosing a file of questions, and the preview of what importing it would do."""

from dataclasses import fields
from pathlib import PurePath
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.admin.pages import faults_shown_on, find, posted
from evenmark.admin.site import site
from evenmark.errors import InputError
from evenmark.models import Course
from evenmark.services.uploads import ENCODINGS, check_upload_size
from evenmark.tables import Source
from itembank.admin.import_summary import summary_of
from itembank.admin.shell import CategoryField
from itembank.models import Bank, BankImport
from itembank.services.categories import category_tree
from itembank.services.imports import (
    ImportChoices,
    Outcome,
    Plan,
    carry_out,
    hold_file,
    plan_import,
)


class FileForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("File of questions"),
        help_text=gettext_lazy(
            "Moodle XML, GIFT, Aiken, a QTI file or package, Excel, CSV or JSON Lines."
        ),
        error_messages={"required": gettext_lazy("Choose a file of questions.")},
    )


class PreviewForm(forms.Form):
    previewed = forms.CharField(widget=forms.HiddenInput, required=False)
    name = forms.CharField(label=gettext_lazy("Name of the new bank"), max_length=200)
    file_categories = forms.BooleanField(
        label=gettext_lazy("Keep the file’s categories"), required=False
    )
    move_known = forms.BooleanField(
        label=gettext_lazy("File the items that the bank already has in the same way"),
        required=False,
    )
    edits_as_new = forms.BooleanField(
        label=gettext_lazy("Add the edited questions as new items instead"), required=False
    )
    encoding = forms.ChoiceField(
        label=gettext_lazy("Encoding"),
        help_text=gettext_lazy("Choose one if the text looks garbled."),
        choices=[("", gettext_lazy("Work it out")), *ENCODINGS.items()],
        required=False,
    )

    def __init__(self, data: Any, upload: BankImport) -> None:
        start = {"name": PurePath(upload.name).stem[:200], "file_categories": "on"}
        self.answers = start if data is None else data.dict()
        super().__init__(self.answers)
        if upload.bank:
            del self.fields["name"]
            self.fields["destination"] = CategoryField(
                category_tree(upload.bank), _("The top of the bank"), label=_("Put new items in")
            )
        self.is_valid()

    def choices(self) -> ImportChoices:
        names = {field.name for field in fields(ImportChoices)}
        return ImportChoices(**{k: v for k, v in self.cleaned_data.items() if k in names})


@site.page("courses/<int:course_id>/banks/import/", "import_bank", "GET POST")
def import_new_bank(request: HttpRequest, course_id: int) -> HttpResponse:
    return _choose_file(request, find(request, Course, course_id), None)


@site.page("banks/<int:bank_id>/import/", "import_items", "GET POST")
def import_items(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank = find(request, Bank, bank_id)
    return _choose_file(request, bank.course, bank)


@site.page("bank-imports/<int:import_id>/", "bank_preview", "GET POST")
def preview(request: HttpRequest, import_id: int) -> HttpResponse:
    upload = find(request, BankImport, import_id)
    form = PreviewForm(posted(request), upload)
    context: dict[str, Any] = {"upload": upload, "form": form}
    try:
        plan = plan_import(upload, form.choices())
    except InputError as error:
        context["refusal"] = str(error)
    else:
        stamp = f"{plan.revision}:{plan.choices.encoding}"
        if "import" in request.POST and form.is_valid():
            with faults_shown_on(form):
                if form.cleaned_data["previewed"] != stamp:
                    raise InputError(_("The preview was out of date. Look it over again."))
                return _import(request, plan, form.cleaned_data.get("name", ""))
        form.answers["previewed"] = stamp
        context |= summary_of(plan)
    trail = [upload.course, upload.bank] if upload.bank else [upload.course]
    title = _("Preview of %(file)s") % {"file": upload.name}
    return site.render(request, "itembank/admin/preview.html", title, trail=trail, **context)


@site.page("bank-imports/<int:import_id>/discard/", "discard_import", "POST")
def discard(request: HttpRequest, import_id: int) -> HttpResponse:
    upload = find(request, BankImport, import_id)
    upload.delete()
    if upload.bank_id:
        return redirect("evenmark:import_items", upload.bank_id)
    return redirect("evenmark:import_bank", upload.course_id)


def _import(request: HttpRequest, plan: Plan, name: str) -> HttpResponse:
    bank = carry_out(plan, request.user, name)
    new, edited = len(plan.having(Outcome.NEW)), len(plan.having(Outcome.EDITED))
    counts = {"new": new, "edited": edited, "same": len(plan.entries) - new - edited}
    said = _("Imported: %(new)s new, %(edited)s edited, %(same)s already in the bank.")
    messages.success(request, said % {key: f"{count:,}" for key, count in counts.items()})
    return redirect(bank)


def _choose_file(request: HttpRequest, course: Course, bank: Bank | None) -> HttpResponse:
    form = FileForm(posted(request), request.FILES or None)
    if bank is None and course.banks.exists():
        form.fields["bank"] = forms.ModelChoiceField(
            course.banks.all(), label=_("Import into"), empty_label=_("A new bank"), required=False
        )
    if form.is_valid():
        file = form.cleaned_data["file"]
        with faults_shown_on(form):
            check_upload_size(file.size)
            into = form.cleaned_data.get("bank", bank)
            return redirect(hold_file(course, into, Source(file.name, file.read())))
    return site.render(
        request,
        "itembank/admin/import.html",
        _("Import questions"),
        trail=[course, bank] if bank else [course],
        form=form,
    )

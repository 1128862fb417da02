"""Uploading a roster and checking its preview, and copying another exam's people."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.admin.people.shell import EXAMINEES, RATERS, kind_in, render_people
from assessment.formats.roster import read_roster
from assessment.models import Exam, Roster
from assessment.services.identities import ROLES
from assessment.services.roster_plans import Change, in_other_exams, plan_roster
from assessment.services.rosters import copy_people, hold_roster, import_roster
from evenmark.admin.pages import faults_shown_on, find, page_of, posted
from evenmark.admin.site import site
from evenmark.errors import InputError
from evenmark.services.uploads import ENCODINGS, check_upload_size
from evenmark.tables import Source


class RosterForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("Roster file"),
        help_text=gettext_lazy(
            "Excel or CSV. Moodle’s table of participants and Canvas’s gradebook work as they are."
        ),
        required=False,
    )
    pasted = forms.CharField(
        label=gettext_lazy("Or paste a list"),
        help_text=gettext_lazy("One candidate number on each line, or rows from a spreadsheet."),
        widget=forms.Textarea({"rows": 6}),
        required=False,
        strip=False,
    )

    def source(self) -> Source:
        file, pasted = self.cleaned_data["file"], self.cleaned_data["pasted"]
        if bool(file) == bool(pasted.strip()):
            raise InputError(_("Choose a file or paste a list, but not both."))
        if not file:
            return Source(_("The pasted list"), pasted.encode())
        check_upload_size(file.size)
        return Source(file.name, file.read())


class ReadingForm(forms.Form):
    kind = forms.ChoiceField(
        label=gettext_lazy("Rows without a role are"),
        choices=[
            ("", gettext_lazy("As the headings suggest")),
            (EXAMINEES.name, gettext_lazy("Examinees")),
            (RATERS.name, gettext_lazy("Raters")),
        ],
        required=False,
    )
    encoding = forms.ChoiceField(
        label=gettext_lazy("Encoding, if the names look wrong"),
        choices=[("", gettext_lazy("Automatic")), *ENCODINGS.items()],
        required=False,
    )


class CopyForm(forms.Form):
    source = forms.ModelChoiceField(
        Exam.objects.none(), label=gettext_lazy("Copy from"), empty_label=None
    )


@site.page("exams/<int:exam_id>/roster/", "upload_roster", "GET POST")
def upload_roster(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam, kind = find(request, Exam, exam_id), kind_in(request.GET)
    form = RosterForm(posted(request), request.FILES or None)
    if form.is_valid():
        with faults_shown_on(form):
            preview = reverse("evenmark:roster", args=[hold_roster(exam, form.source()).pk])
            query = f"?{urlencode({'kind': kind.name})}" if kind is RATERS else ""
            return redirect(preview + query)
    title = _("Add raters from a roster") if kind is RATERS else _("Add people from a roster")
    return render_people(request, exam, "upload", title, form=form, back=kind.address(exam))


@site.page("rosters/<int:roster_id>/", "roster", "GET POST")
def preview(request: HttpRequest, roster_id: int) -> HttpResponse:
    roster = find(request, Roster, roster_id)
    exam, form = roster.exam, ReadingForm(request.GET)
    if "discard" in request.POST:
        roster.delete()
        return redirect("evenmark:upload_roster", exam.pk)
    form.is_valid()
    of_raters = {RATERS.name: True, EXAMINEES.name: False}.get(form.cleaned_data.get("kind", ""))
    context: dict[str, Any] = {"roster": roster, "form": form}
    try:
        source = Source(roster.name, bytes(roster.content))
        reading = read_roster(source, of_raters, form.cleaned_data.get("encoding", ""))
        if "import" in request.POST:
            with transaction.atomic():
                apart = request.POST.get("same") == "no"
                made = import_roster(exam, reading.entries, roster.name, request.user, apart=apart)
                roster.delete()
            return _imported(request, exam, made)
        changes = plan_roster(exam, reading.entries)
        context |= {"notes": reading.notes, **_summary(request, exam, changes)}
    except InputError as error:
        context["faults"] = str(error).splitlines()
    return render_people(request, exam, "preview", _("Check the roster"), **context)


@site.page("exams/<int:exam_id>/people/copy/", "copy_people", "GET POST")
def copy(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam, form = find(request, Exam, exam_id), CopyForm(posted(request))
    others = exam.course.exams.exclude(pk=exam.pk)
    form.fields["source"].queryset = others  # type: ignore[attr-defined]
    if form.is_valid():
        with faults_shown_on(form):
            changes = copy_people(exam, form.cleaned_data["source"], request.user)
            return _imported(request, exam, changes)
    title, back = _("Copy the people of another exam"), EXAMINEES.address(exam)
    return render_people(request, exam, "copy", title, form=form, others=others, back=back)


def _summary(request: HttpRequest, exam: Exam, changes: list[Change]) -> dict[str, Any]:
    new = [change for change in changes if change.is_new]
    changed = [change for change in changes if change.matters and not change.is_new]
    same = [change for change in changes if not change.matters]
    elsewhere = {model: in_other_exams(exam, model, "code") for model in ROLES}
    unlisted = sum(
        kind.rows(exam).count() - sum(not change.is_new for change in listed)
        for kind in (EXAMINEES, RATERS)
        if (listed := [change for change in changes if isinstance(change.row, kind.model)])
    )
    return {
        "page": page_of(request, changed + new + same),
        "new_raters": sum(change.entry.is_rater for change in new),
        "new_examinees": sum(not change.entry.is_rater for change in new),
        "changed": len(changed),
        "same": len(same),
        "unlisted": unlisted,
        "known": sum(change.row.code in elsewhere[type(change.row)] for change in new),
        "has_raters": any(change.entry.is_rater for change in changes),
    }


def _imported(request: HttpRequest, exam: Exam, changes: list[Change]) -> HttpResponse:
    added = sum(change.is_new for change in changes)
    counts = {"added": added, "changed": len(changes) - added}
    messages.success(request, _("People added: %(added)d. Updated: %(changed)d.") % counts)
    only_raters = changes and all(change.entry.is_rater for change in changes)
    return redirect((RATERS if only_raters else EXAMINEES).address(exam))

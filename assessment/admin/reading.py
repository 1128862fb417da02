"""Telling Evenmark how to read an upload."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from assessment.formats import ReadChoices
from assessment.formats.choices import LAYOUT_LABELS, PARTS_LABELS, ROLE_LABELS
from assessment.models import Upload
from assessment.services.uploads import choose_reading, upload_choices
from evenmark.admin.pages import find
from evenmark.admin.site import site
from evenmark.errors import InputError
from evenmark.services.uploads import ENCODINGS
from evenmark.text import storable

AUTOMATIC = ("", _("Work it out"))


def _translated(labels: Mapping[Any, str]) -> list[tuple[str, Any]]:
    return [(value, _(label)) for value, label in labels.items()]


class ReadingForm(forms.Form):
    """Only shown: `ReadChoices` checks the answers, along with those to the reader's questions."""

    encoding = forms.ChoiceField(
        label=_("Encoding"),
        help_text=_("Choose one if names look garbled."),
        choices=[AUTOMATIC, *ENCODINGS.items()],
    )
    layout = forms.ChoiceField(label=_("Layout"), choices=[AUTOMATIC, *_translated(LAYOUT_LABELS)])
    parts = forms.ChoiceField(
        label=_("What each file or sheet stands for"),
        choices=[AUTOMATIC, *_translated(PARTS_LABELS)],
    )
    heading = forms.CharField(
        label=_("A column that is misread"), help_text=_("Its heading, as the file has it.")
    )
    role = forms.ChoiceField(label=_("What that column holds"), choices=_translated(ROLE_LABELS))

    def __init__(self, choices: ReadChoices) -> None:
        initial = {**asdict(choices), "role": "ignored"}
        super().__init__(initial=initial, use_required_attribute=False)


def take_answers(request: HttpRequest, upload: Upload) -> bool:
    """Keep what the request says about reading the upload. Returns whether it said anything new."""
    data = request.POST
    choices = before = upload_choices(upload)
    answers = [(name, data[name]) for name in asdict(choices) if name in data and name != "roles"]
    answers += [("roles", value) for value in data.getlist("roles") if value]
    if heading := data.get("heading", "").strip():
        answers.append(("roles", f"{heading}={data.get('role', '')}"))
    try:
        for name, value in answers:
            choices = choices.answer(name, storable(value))
    except InputError as error:
        messages.error(request, str(error))
        return True
    if choices != before:
        choose_reading(upload, choices)
    return choices != before


@site.page("uploads/<int:upload_id>/reading/", "reading", "POST")
def read_again(request: HttpRequest, upload_id: int) -> HttpResponse:
    upload = find(request, Upload, upload_id)
    if "forget" in request.POST:
        choose_reading(upload, ReadChoices())
    else:
        take_answers(request, upload)
    return redirect(upload)

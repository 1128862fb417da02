"""The editor's forms, and the item that they make of the one they began with."""

import math
import re
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from evenmark.errors import InputError
from itembank.engine.questions import TYPED_ANSWERS
from itembank.items import Choice, Item, ItemType
from itembank.typed_text import html_from, lines_of, typed_from

MOST_CHOICES = 150
ROWS_AT_FIRST = {ItemType.CHOICE: 4, ItemType.SHORT_ANSWER: 1, ItemType.NUMERICAL: 1}
TRUE_FALSE = (Choice("True", 1.0), Choice("False"))
NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
ROUNDING = 0.011


def _box(label: Any, rows: int, **more: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": rows, "data-rich": True})
    return forms.CharField(label=label, widget=widget, **{"required": False, **more})


class ItemForm(forms.Form):
    based_on = forms.IntegerField(widget=forms.HiddenInput)
    stem = _box(pgettext_lazy("the text of an item", "Question"), 5, required=True)
    multiple = forms.BooleanField(
        label=gettext_lazy("Students may tick several choices"), required=False
    )
    is_true = forms.TypedChoiceField(
        label=gettext_lazy("The statement is"),
        choices=[(1, gettext_lazy("True")), (0, gettext_lazy("False"))],
        coerce=int,
    )
    feedback = _box(gettext_lazy("Feedback for everybody"), 2)
    name = forms.CharField(label=gettext_lazy("Name (optional)"), required=False)
    points = forms.FloatField(label=gettext_lazy("Points"), min_value=0)
    tags = forms.CharField(label=gettext_lazy("Tags, with commas between them"), required=False)

    def __init__(self, data: Any, before: Item, version: int) -> None:
        initial = {
            "based_on": version,
            "stem": typed_from(before.stem),
            "multiple": before.multiple,
            "is_true": int(not before.choices or before.choices[0].credit > 0),
            "feedback": typed_from(before.feedback),
            "name": before.name,
            "points": _figure(before.points),
            "tags": ", ".join(before.tags),
        }
        super().__init__(data, initial=initial)
        if before.type != ItemType.CHOICE:
            del self.fields["multiple"]
        if before.type != ItemType.TRUE_FALSE:
            del self.fields["is_true"]


class ChoiceForm(forms.Form):
    text = _box(gettext_lazy("Answer"), 1)
    percent = forms.FloatField(
        label=gettext_lazy("Credit, %"), min_value=-100, max_value=100, required=False
    )
    tolerance = forms.FloatField(label=gettext_lazy("Give or take"), min_value=0, required=False)
    feedback = _box(gettext_lazy("Feedback"), 1)


def choice_forms(data: Any, before: Item) -> "forms.BaseFormSet[ChoiceForm]":
    """A row for each choice that the item has, in order, and then blank ones."""
    initial: list[dict[str, Any]] = [
        {
            "text": each.text if before.type in TYPED_ANSWERS else typed_from(each.text),
            "percent": _figure(round(100 * each.credit, 3)),
            "tolerance": _figure(each.tolerance),
            "feedback": typed_from(each.feedback),
        }
        for each in before.choices
    ]
    blanks = 0 if before.choices else ROWS_AT_FIRST.get(before.type, 0)
    if blanks and before.type in TYPED_ANSWERS:
        initial, blanks = [{"percent": 100}], 0
    rows = forms.formset_factory(ChoiceForm, extra=blanks, max_num=MOST_CHOICES, validate_max=True)
    return rows(data, initial=initial, prefix="choice")


def edited_item(before: Item, form: ItemForm, rows: "forms.BaseFormSet[ChoiceForm]") -> Item:
    """Whatever the editor has no box for, or the instructor left alone, stays as it was."""
    given = form.cleaned_data
    earlier = [*before.choices, *[Choice("")] * len(rows)]
    choices = [
        _choice(before.type, row.cleaned_data, old)
        for at, (row, old) in enumerate(zip(rows, earlier, strict=False))
        if getattr(row, "cleaned_data", {}).get("text")
        or (at < len(before.choices) and not old.text)
    ]
    if before.type == ItemType.TRUE_FALSE and given.get("is_true") != form.initial["is_true"]:
        credits = (1.0, 0.0) if given.get("is_true") else (0.0, 1.0)
        choices = [replace(c, credit=credit) for c, credit in zip(choices, credits, strict=False)]
    tags = tuple(
        dict.fromkeys(filter(None, map(str.strip, re.split("[,、]", given.get("tags", "")))))
    )
    return replace(
        before,
        stem=html_from(given.get("stem", ""), before.stem),
        name=given.get("name", "") if "name" in form.changed_data else before.name,
        choices=before.choices if before.type == ItemType.ESSAY else tuple(choices),
        multiple=given.get("multiple", before.multiple),
        feedback=html_from(given.get("feedback", ""), before.feedback),
        points=given.get("points", before.points),
        tags=tags if "tags" in form.changed_data else before.tags,
    )


def check_answers(item: Item) -> None:
    """Refuse what an LMS would refuse, or could not mark."""
    credits = [each.credit for each in item.choices if each.credit > 0]
    if item.type == ItemType.ESSAY:
        return
    if item.type in (ItemType.CHOICE, ItemType.TRUE_FALSE) and len(item.choices) < 2:
        raise InputError(_("Give at least two choices."))
    if item.multiple and not math.isclose(sum(credits), 1, abs_tol=ROUNDING):
        raise InputError(_("The credits of the right choices must add up to 100%."))
    if not item.multiple and 1 not in credits:
        raise InputError(_("Give the right answer a credit of 100%."))
    for each in item.choices if item.type == ItemType.NUMERICAL else ():
        if each.text != "*" and not NUMBER.fullmatch(each.text):
            raise InputError(_("“%(text)s” is not a number such as 3.14.") % {"text": each.text})


def _choice(type: ItemType, given: dict[str, Any], old: Choice) -> Choice:
    text, percent = given.get("text", ""), given.get("percent") or 0
    return Choice(
        lines_of(text) if type in TYPED_ANSWERS else html_from(text, old.text),
        old.credit if percent == round(100 * old.credit, 3) else percent / 100,
        html_from(given.get("feedback", ""), old.feedback),
        given.get("tolerance") or 0.0,
    )


def _figure(number: float) -> float:
    return int(number) if float(number).is_integer() else number

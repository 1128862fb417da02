"""The form for a practice script with its agreed marks."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.formats.numbers import show
from assessment.models import AgreedMarks, Criterion, Task
from assessment.services.rubrics import plain_criterion
from assessment.services.scales import criteria_of, read_mark
from evenmark.admin.pages import faults_shown_on


class PracticeForm(forms.Form):
    text = forms.CharField(
        label=gettext_lazy("Text of the script"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 10, "dir": "auto"}),
    )
    reason = forms.CharField(
        label=gettext_lazy("Why these marks, overall"),
        required=False,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )

    def __init__(self, data: Any, task: Task, agreed: AgreedMarks | None) -> None:
        super().__init__(data)
        self.criteria = criteria_of(task)
        marks, reasons = (agreed.marks, agreed.reasons) if agreed else ({}, {})
        self.initial = {"text": agreed.script.text if agreed else "", "reason": reasons.get("")}
        for each in self.criteria:
            key = str(each.pk)
            self.fields[f"mark-{key}"] = _mark_field(each)
            self.fields[f"reason-{key}"] = forms.CharField(
                label=_("Why, for %(criterion)s") % {"criterion": each},
                required=False,
                widget=forms.Textarea({"rows": 2, "dir": "auto"}),
            )
            self.initial[f"mark-{key}"] = show(marks[key]) if key in marks else ""
            self.initial[f"reason-{key}"] = reasons.get(key)
        self.fields["remove"] = forms.TypedMultipleChoiceField(
            label=_("Remove these files"),
            choices=[(file.pk, file.name) for file in agreed.script.files.all()] if agreed else (),
            coerce=int,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )

    def clean(self) -> None:
        for each in self.criteria:
            if (name := f"mark-{each.pk}") in self.cleaned_data:
                with faults_shown_on(self, name):
                    read_mark(each, self.cleaned_data[name])

    def pairs(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"mark-{each.pk}"], self[f"reason-{each.pk}"]) for each in self.criteria]

    def by_criterion(self, part: str) -> dict[str, str]:
        return {str(each.pk): self.cleaned_data[f"{part}-{each.pk}"] for each in self.criteria}


def _mark_field(criterion: Criterion) -> forms.Field:
    if plain_criterion(criterion).levels:
        levels = [(show(each.points), each.name) for each in criterion.levels.all()]
        choices = [(points, f"{points} {name}".strip()) for points, name in levels]
        return forms.ChoiceField(label=criterion.name, choices=[("", "–"), *choices])
    scale = {"name": criterion, "lowest": show(criterion.minimum), "top": show(criterion.maximum)}
    return forms.CharField(label=_("%(name)s (%(lowest)s to %(top)s)") % scale, max_length=20)

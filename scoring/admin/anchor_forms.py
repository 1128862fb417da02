"""Choosing an anchor, the raters to free from it, and a run to compare with."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy

from assessment.models import Exam, Release
from evenmark.models import User
from evenmark.services.uploads import check_upload_size
from evenmark.tables import Source
from scoring.engine.anchoring.values import Anchor, Anchoring
from scoring.models import Run
from scoring.services.anchors import (
    anchor_named,
    calibrated_releases,
    finished_runs,
    uploaded_anchor,
)
from scoring.services.runs import run_result

MOST_BOXES = 100
Choices = list[tuple[str, Any]]


def by_exam(rows: Iterable[tuple[Exam, str, str]]) -> Choices:
    """Options for a select box, from each one's exam, value and label."""
    groups: dict[Exam, Choices] = defaultdict(list)
    for exam, value, label in rows:
        groups[exam].append((value, f"{exam.name} · {label}"))
    return [(f"{exam.course} · {exam.name}", options) for exam, options in groups.items()]


class AnchorForm(forms.Form):
    source = forms.ChoiceField(
        label=gettext_lazy("A release or a run of an exam that you teach"), required=False
    )
    file = forms.FileField(
        label=gettext_lazy("Or a calibration.json"),
        help_text=gettext_lazy("From a run’s Anchoring tab, or from the folder of evenmark score."),
        required=False,
        max_length=200,
        widget=forms.FileInput({"accept": ".json"}),
    )

    def __init__(self, user: User, exam: Exam, *data: Any) -> None:
        super().__init__(*data)
        self._rows: dict[str, Run | Release] = {
            **{f"release-{each.pk}": each for each in calibrated_releases(user)},
            **{f"run-{each.pk}": each for each in finished_runs(user).filter(converged=True)},
        }
        # The exam's own runs are seldom what is wanted, so they come last.
        rows = sorted(self._rows.items(), key=lambda r: (r[1].exam_id == exam.pk, -r[1].exam_id))
        choices = by_exam((row.exam, value, str(row)) for value, row in rows)
        source: Any = self.fields["source"]
        source.choices = [("", "—"), *choices]

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["source"]) == bool(self.cleaned_data["file"]):
            raise forms.ValidationError(gettext("Choose either from the list, or a file."))

    def anchor(self) -> Anchor:
        if file := self.cleaned_data["file"]:
            check_upload_size(file.size)
            return uploaded_anchor(Source(file.name, file.read()))
        row = self._rows[self.cleaned_data["source"]]
        if isinstance(row, Release):
            return anchor_named(row, row.calibration)
        result = run_result(row)
        return anchor_named(row, result.calibration if result else None)


class FreeingForm(forms.Form):
    raters = forms.MultipleChoiceField(
        label=gettext_lazy("Raters to measure afresh"),
        help_text=gettext_lazy(
            "Free a rater who has changed, or a different person who has an earlier rater’s name."
        ),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, found: Anchoring, data: Any) -> None:
        """Of very many raters, only the freed and the displaced are offered."""
        super().__init__(data, initial={"raters": found.freed})
        held = zip(found.raters.names, found.raters.is_displaced, strict=True)
        few = len(found.raters.names) <= MOST_BOXES
        self._offered = sorted({*found.freed, *(name for name, moved in held if moved or few)})
        raters: Any = self.fields["raters"]
        raters.choices = [(name, name) for name in self._offered]

    def freed(self, anchor: Anchor) -> tuple[str, ...]:
        """Those who have no marks just now stay as they were."""
        return (*self.cleaned_data["raters"], *set(anchor.freed).difference(self._offered))

"""The forms of the Grading tab."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assessment import grading
from assessment.admin.set_grades import reason_field
from assessment.grading import Band, Rule, plain
from evenmark.admin.widgets import LocalTimeInput

BAND = re.compile(r"(.+?)\s*(?:[,:=、]|\s)\s*(-?\d{1,9}(?:\.\d{1,9})?)\s*%?")
TWO_NUMBERS = re.compile(r"[\s:]\d[\d.]*%?(?:,|\s*(?:[-–~〜]|to)\s*|(?<=\d\d)\s+)\d[\d.]*\s*%?$")
"""“B 69,5” and “B 70 - 79” would otherwise be read as bands from 5 and from 79."""


class RuleForm(forms.Form):
    score = forms.ChoiceField(
        label=_("Which score counts"),
        widget=forms.RadioSelect,
        choices=[
            (grading.ADJUSTED, _("Adjusted: the marks, corrected for strict and kind raters")),
            (grading.RAW, _("Raw: the marks as they were given")),
            (grading.MODEL, _("Model: the best estimate of what an average rater would give")),
        ],
    )
    unit = forms.ChoiceField(
        label=_("Grades are in"),
        widget=forms.RadioSelect,
        choices=[
            ("points", _("Points of the rubric")),
            ("percent", _("Percent of the most that each examinee could get")),
        ],
    )
    direction = forms.ChoiceField(
        label=_("Round"),
        choices=[
            (grading.NEAREST, _("To the nearest (halves go up)")),
            (grading.DOWN, _("Down")),
            (grading.UP, _("Up")),
        ],
    )
    step = forms.ChoiceField(
        label=_("In steps of"), choices=[(plain(step), plain(step)) for step in grading.STEPS]
    )
    kind = forms.ChoiceField(
        label=_("Result"),
        widget=forms.RadioSelect,
        choices=[
            (grading.NOTHING, _("Only the grade")),
            (grading.PASS_MARK, _("Pass or fail")),
            (grading.BANDS, _("Grade bands, such as A, B and C")),
            (grading.PLACES, _("A number of places")),
        ],
    )
    pass_mark = forms.DecimalField(
        label=_("Pass mark"),
        help_text=_("The lowest grade that passes, in points or percent as chosen above."),
        max_digits=12,
        decimal_places=2,
        required=False,
    )
    bands = forms.CharField(
        label=_("Bands"),
        help_text=_(
            "One on each line: its name, then its lowest grade, as in “A: 80”. End with one from "
            "0 to give everybody a band."
        ),
        max_length=5000,
        required=False,
        widget=forms.Textarea({"rows": 5}),
    )
    places = forms.IntegerField(
        label=_("Number of places"),
        help_text=_(
            "If equal grades compete for the last place, all are shown as tied for you to decide. "
            "Finer rounding gives fewer ties."
        ),
        min_value=1,
        max_value=10**7,
        required=False,
    )

    def __init__(self, data: Any, rule: Rule, needs_reason: bool) -> None:
        initial = rule.to_json() | {
            "unit": "percent" if rule.percent else "points",
            "bands": "\n".join(f"{band.name}: {plain(band.lowest)}" for band in rule.bands),
        }
        super().__init__(data, initial=initial)
        if needs_reason:
            self.fields["reason"] = reason_field(required=False)
            self.fields["reason"].label = gettext("Marking has begun, so a change needs a reason")

    def clean(self) -> dict[str, Any]:
        """Only the chosen kind's field counts. The others are hidden, and so are their faults."""
        chosen = self.cleaned_data.get("kind")
        for name in set(grading.KINDS[1:]) - {chosen}:
            self.errors.pop(name, None)
            self.cleaned_data[name] = None
        if chosen in self.cleaned_data and self.cleaned_data[chosen] in (None, ""):
            self.add_error(chosen, self.fields[chosen].error_messages["required"])
        return self.cleaned_data

    def clean_bands(self) -> tuple[Band, ...] | None:
        bands = []
        for typed in unicodedata.normalize("NFKC", self.cleaned_data["bands"]).splitlines():
            if not (line := " ".join(typed.split())):
                continue
            found = BAND.fullmatch(line)
            if found is None or TWO_NUMBERS.search(line):
                raise forms.ValidationError(
                    gettext("“%(line)s” is not a name and then one lowest grade, as in “B: 69.5”."),
                    params={"line": line},
                )
            bands.append(Band(found[1], Decimal(found[2])))
        return tuple(sorted(bands, key=lambda band: -band.lowest)) or None

    def rule(self) -> Rule:
        given = self.cleaned_data
        return Rule(
            **{name: given[name] for name in ("score", "direction", "kind", "pass_mark", "places")},
            percent=given["unit"] == "percent",
            step=Decimal(given["step"]),
            bands=given["bands"] or (),
        )


class DisclosureForm(forms.Form):
    shows_grade = forms.BooleanField(label=_("Their grade and result"), required=False)
    shows_marks = forms.BooleanField(
        label=_("Their marks by criterion, averaged over their raters"), required=False
    )
    shows_comments = forms.BooleanField(
        label=_("The raters’ comments, without names"), required=False
    )
    shows_statement = forms.BooleanField(
        label=_("How the grade was worked out: raw score, correction and rounding"), required=False
    )
    takes_appeals = forms.BooleanField(label=_("They may ask for a review, once"), required=False)
    appeals_until = forms.DateTimeField(
        label=_("Last time to ask"),
        required=False,
        widget=LocalTimeInput,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["appeals_until"].help_text = gettext(
            "In %(zone)s time. Leave it blank for no limit."
        ) % {"zone": timezone.get_current_timezone_name()}

"""The choices for a run. Each has a safe default, so the empty form is valid."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.engine.options import DEFAULT_MODEL, MAX_DIMENSIONS, MODELS, Options

MODEL_LABELS = {
    DEFAULT_MODEL: _("Evenmark’s model (recommended)"),
    "yagi-uto": _("Yagi and Uto"),
    "uto-ueno": _("Uto and Ueno (one dimension)"),
    "mgrm": _("Multidimensional graded response (ignores raters)"),
    "grm": _("Graded response (ignores raters, one dimension)"),
}
DEFAULTS = Options()


class OptionsForm(forms.Form):
    random_allocation = forms.BooleanField(
        label=_("Scripts were dealt to raters at random"),
        help_text=_(
            "Lets Evenmark compare raters who share no scripts. Leave it off if raters marked "
            "their own classes, or a weak class would be taken for a harsh rater."
        ),
        required=False,
    )
    reference_rater = forms.CharField(
        label=_("Reference rater"),
        help_text=_("Compare the others with this rater. Left blank, with the average rater."),
        required=False,
        empty_value=None,
    )
    model = forms.ChoiceField(
        label=_("Model"), choices=[(name, MODEL_LABELS[name]) for name in MODELS], required=False
    )
    dimensions = forms.TypedChoiceField(
        label=_("Dimensions"),
        help_text=_("How many separate abilities the criteria measure."),
        choices=[("", _("Choose from the marks"))] + [(n, n) for n in range(1, MAX_DIMENSIONS + 1)],
        coerce=int,
        empty_value=None,
        required=False,
    )
    max_draws = forms.TypedChoiceField(
        label=_("If the fit is slow to settle"),
        choices=[
            (DEFAULTS.max_draws, _("Stop at the usual limit")),
            (4 * DEFAULTS.max_draws, _("Try four times as long")),
        ],
        coerce=int,
        required=False,
    )
    seed = forms.IntegerField(
        label=_("Random seed"),
        help_text=_("The same marks, options and seed give the same result."),
        initial=DEFAULTS.seed,
        min_value=0,
        max_value=2**31 - 1,
        required=False,
    )

    def fix_allocation(self, at_random: bool) -> None:
        """Show how the scripts were dealt, where Evenmark knows, in place of asking."""
        field = self.fields["random_allocation"]
        field.disabled, self.initial["random_allocation"] = True, at_random
        field.help_text = (
            _("Evenmark dealt them itself.")
            if at_random
            else _(
                "Some scripts were dealt by section, file or hand, or conflicts of interest or "
                "late and redealt scripts steered the deal, which is not at random."
            )
        )

    def fix_model(self) -> None:
        """An anchored run has its anchor's model, and no draws."""
        for name in ("model", "dimensions", "max_draws"):
            del self.fields[name]

    def options(self) -> Options:
        given: dict[str, Any] = self.cleaned_data
        return Options(**{name: value for name, value in given.items() if value not in (None, "")})

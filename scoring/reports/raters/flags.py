"""The raters' flags as short labels. They describe the marks, and not the person."""

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from scoring.engine.results import Raters


def flag_label(flag: str) -> str:
    return {
        "severe": _("Harder"),
        "lenient": _("Kinder"),
        "inconsistent": _("Less consistent"),
        "central": _("Narrow range"),
        "halo": _("Criteria move together"),
        "drift": _("Changed over time"),
    }[flag]


def labels_of(raters: Raters, rater: int) -> list[str]:
    """A rater who is set aside has a flag too, but being set aside says it better."""
    if raters.set_aside[rater]:
        return [pgettext("a rater’s marks", "Set aside")]
    return [flag_label(flag) for flag in raters.flags[rater]]

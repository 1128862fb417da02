"""An item's statistics in plain words, and its curve."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from evenmark.charts.axes import Axis
from evenmark.charts.plots import Plot, dots, line
from evenmark.wording import paragraph
from itembank.bands import Bands
from itembank.models import ItemStatistics
from itembank.models.statistics import Finding
from itembank.response import chance_right

SENTENCES = {
    Finding.WRONG_KEY: gettext_lazy("The stronger students tend to give another answer."),
    Finding.OUTVOTED: gettext_lazy("Even the strongest students mostly give another answer."),
    Finding.FEW_ANSWERS: gettext_lazy("That is too few to say how well it tells strong from weak."),
    Finding.ALL_ALIKE: gettext_lazy("They all did alike, so it does not tell strong from weak."),
    Finding.POOR: gettext_lazy("It hardly tells strong students from weak ones."),
    Finding.FAIR: gettext_lazy("It tells strong students from weak ones moderately well."),
    Finding.GOOD: gettext_lazy("It tells strong students from weak ones well."),
}
ROUGH_BELOW = 100
ABILITIES = np.linspace(-3, 3, 61)


@dataclass(frozen=True)
class OptionRow:
    text: str
    is_keyed: bool
    shares: list[int | None]
    """Percentages of each third, and then of all."""


def whole_percent(share: float) -> int:
    """Only all is 100, and only none is 0."""
    return round(100 * share) if share in (0, 1) else min(max(round(100 * share), 1), 99)


def described(figures: ItemStatistics) -> dict[str, Any]:
    """The context of `statistics/figures.html`."""
    headline = ngettext(
        "%(percent)d%% of %(n)s student got it right.",
        "%(percent)d%% of %(n)s students got it right.",
        figures.answers,
    )
    return {
        "figures": figures,
        "headline": headline
        % {"percent": whole_percent(figures.share_right), "n": f"{figures.answers:,}"},
        "sentence": SENTENCES[Finding(figures.finding)],
        "is_rough": figures.is_usable and figures.answers < ROUGH_BELOW,
        "chart": _chart(figures),
        "options": _options(figures.thirds) if figures.thirds else [],
    }


def _chart(figures: ItemStatistics) -> Plot | None:
    if not figures.thirds:
        return None
    x = Axis(_("Ability (0 is the average student)"), (-3, -2, -1, 0, 1, 2, 3))
    y = Axis(_("Right answers (%)"), (0, 25, 50, 75, 100))
    bands: Bands = figures.thirds
    shares = 100 * np.array(bands["right"]) / bands["students"]
    layers = [dots(x, y, np.array(bands["ability"]), shares, "warm", crowded=False)]
    said = _("The dots are the weakest, middle and strongest thirds of those who answered.")
    if figures.difficulty is not None and figures.discrimination is not None:
        chances = chance_right(ABILITIES, figures.difficulty, figures.discrimination)
        layers.insert(0, line(x, y, ABILITIES, 100 * chances, "cool"))
        steepness = _("The steeper the line, the better the item tells students apart.")
        said = paragraph([steepness, said])
    return Plot(_("Who gets it right"), said, x, y, layers)


def _options(bands: Bands) -> list[OptionRow]:
    def shares(counts: list[int]) -> list[int | None]:
        pairs = zip([*counts, sum(counts)], [*bands["known"], sum(bands["known"])], strict=True)
        return [whole_percent(count / known) if known else None for count, known in pairs]

    options = bands["options"] if any(bands["known"]) else []
    return [OptionRow(each["text"], each["is_keyed"], shares(each["students"])) for each in options]

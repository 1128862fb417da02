"""Two runs side by side: the examinees and the raters whom they share, matched by name."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from assessment.grading import ADJUSTED, RAW
from evenmark.arrays import Booleans, Floats, Integers
from scoring.reports.comparing.sides import Side
from scoring.reports.facts import SHORT_SCALE
from scoring.reports.texts import number, rounded

_SURE = 2.576 / 1.645
"""From the half-width of a 90% interval to that of a 99% one."""
CHANGE_THAT_MATTERS = 0.05
"""As a share of a script's range, or of a criterion's."""


@dataclass(frozen=True, eq=False)
class Pairing:
    """Arrays of examinees or raters have a row for each run."""

    first: Side
    second: Side

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.first, self.second

    @property
    def converged(self) -> bool:
        return self.first.converged and self.second.converged

    @cached_property
    def kind(self) -> str:
        """The score that is compared: the one that counts, if both have it."""
        counted = {side.rule.score for side in self.sides}
        return RAW if not self.converged else counted.pop() if len(counted) == 1 else ADJUSTED

    @property
    def in_percent(self) -> bool:
        """Points on different scales cannot be subtracted."""
        return self.first.score_range != self.second.score_range

    @property
    def on_one_scale(self) -> bool:
        """One is anchored to the other, or both to a third."""
        return self.first.scale_id == self.second.scale_id != ""

    @property
    def decimals(self) -> int:
        return 2 if self.first.span < SHORT_SCALE and not self.in_percent else 1

    def written(self, value: float, *, signed: bool = False) -> str:
        return number(value, self.decimals, signed=signed)

    def scores_of(self, side: Side) -> Floats:
        """Of all its examinees. An incomplete one's model score is never a grade."""
        scores = side.scores[self.kind] + 0 * side.scores[RAW]
        return (
            100 * (scores - side.score_range[0]) / (side.span or 1) if self.in_percent else scores
        )

    @cached_property
    def examinees(self) -> tuple[str, ...]:
        """Those of either run."""
        return tuple(sorted({*self.first.examinees, *self.second.examinees}))

    @cached_property
    def _places(self) -> Integers:
        """Past the end of a run's own list, where it lacks the examinee."""
        known = [{name: n for n, name in enumerate(side.examinees)} for side in self.sides]
        return np.array([[own.get(name, -1) for name in self.examinees] for own in known])

    @cached_property
    def scores(self) -> Floats:
        pairs = zip(self.sides, self._places, strict=True)
        return np.array([np.append(self.scores_of(side), np.nan)[at] for side, at in pairs])

    @cached_property
    def change(self) -> Floats:
        return np.asarray(self.scores[1] - self.scores[0]).round(6)

    @cached_property
    def is_shared(self) -> Booleans:
        return np.isfinite(self.change)

    @cached_property
    def has_moved(self) -> Booleans:
        """By enough to show."""
        return np.abs(rounded(self.change, self.decimals)) > 0

    @cached_property
    def ranks(self) -> Floats:
        """Among those with both scores, to the two decimals that are shown. Equals share one."""
        ranks = np.full(self.scores.shape, np.nan)
        for own, scores in zip(ranks, -rounded(self.scores[:, self.is_shared]), strict=True):
            own[self.is_shared] = np.searchsorted(np.sort(scores), scores) + 1
        return ranks

    @cached_property
    def results(self) -> list[list[str]]:
        pairs = zip(self.sides, self._places, strict=True)
        return [np.array([*side.results, ""])[at].tolist() for side, at in pairs]

    @cached_property
    def has_new_result(self) -> Booleans:
        return np.array([bool(a and b and a != b) for a, b in zip(*self.results, strict=True)])

    @cached_property
    def raters(self) -> tuple[str, ...]:
        return tuple(sorted({*self.first.raters, *self.second.raters}))

    @cached_property
    def rater_figures(self) -> Floats:
        """Shaped (figure, run, rater), for the figures of a `RaterRow`."""
        rows = [[s.raters.get(name, (np.nan,) * 3) for name in self.raters] for s in self.sides]
        return np.array(rows, float).transpose(2, 0, 1)

    @cached_property
    def rater_change(self) -> Floats:
        """Where the runs measure against different raters, it is less the middle change.

        Blank if their points differ, or fewer than two raters are in both.
        """
        change = np.diff(self.rater_figures[1], axis=0)[0]
        if self.in_percent or np.isfinite(change).sum() < 2:
            return np.asarray(change * np.nan)
        is_direct = self.on_one_scale and not any(s.options["reference_rater"] for s in self.sides)
        return np.asarray(change if is_direct else change - np.nanmedian(change))

    @cached_property
    def rater_has_changed(self) -> Booleans:
        least = CHANGE_THAT_MATTERS * self.first.span / max(len(self.first.tasks), 1)
        chance = _SURE * np.hypot(*self.rater_figures[2])
        return np.asarray(np.abs(self.rater_change) >= np.maximum(chance, least))

    @cached_property
    def criteria(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.first.criteria, *self.second.criteria]))

    @cached_property
    def criterion_figures(self) -> Floats:
        """Shaped (figure, run, criterion): the mean mark and the loading."""
        rows = [
            [s.criteria[n][1:] if n in s.criteria else (np.nan, np.nan) for n in self.criteria]
            for s in self.sides
        ]
        return np.array(rows, float).transpose(2, 0, 1)

"""One run, as a comparison sees it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from assessment.grading import ADJUSTED, RAW, Rule
from assessment.ratings import Criterion
from evenmark.arrays import Floats
from evenmark.tables import Cell, Table
from scoring.engine.results import Result
from scoring.reports.tables import result_tables, summary

TABLES = ("examinees", "raters", "criteria", "corrections")
OPTIONS = ("model", "random_allocation", "reference_rater", "seed", "max_draws")


class RaterRow(NamedTuple):
    markings: float
    points: float
    margin: float
    """Half the width of the 90% interval."""


class CriterionRow(NamedTuple):
    terms: Criterion
    mean_mark: float
    loading: float
    """The length of its loadings, which no rotation changes."""


@dataclass(frozen=True, eq=False)
class Side:
    """A missing figure is NaN. `rule` is the exam's, and `highest` each examinee's top score."""

    name: str
    converged: bool
    options: dict[str, Any]
    scale_id: str
    score_range: tuple[float, float]
    tasks: dict[str, tuple[float, bool, tuple[str, ...]]]
    criteria: dict[str, CriterionRow]
    raters: dict[str, RaterRow]
    examinees: tuple[str, ...]
    scores: dict[str, Floats]
    totals: dict[tuple[str, str, str], float]
    """What each rater gave, by examinee, task and rater."""
    rule: Rule
    highest: Floats
    worded: Callable[[str], str] = str
    """Gives a result its name."""

    @classmethod
    def of_result(cls, name: str, result: Result, rule: Rule, worded: Callable[[str], str]) -> Self:
        side = cls.of(name, summary(result), result_tables(result))
        return replace(side, rule=rule, highest=result.scores.highest, worded=worded)

    @classmethod
    def of(
        cls,
        name: str,
        figures: Mapping[str, Any],
        tables: Mapping[str, Table],
    ) -> Self:
        """Raises KeyError, TypeError or ValueError if they are not what a run writes."""
        people, raters, criteria, lines = (_columns(tables[each]) for each in TABLES)
        examinees, anchor = _texts(people["examinee"]), figures["anchor"] or {}
        lowest, top = _floats(figures["score_range"]).tolist()
        loadings = [_floats(each) for key, each in criteria.items() if key.startswith("loading_")]
        tasks = lines["task"] if len(figures["tasks"]) > 1 else [""] * len(lines["rater"])
        keys = zip(*map(_texts, (lines["examinee"], tasks, lines["rater"])), strict=True)
        return cls(
            name,
            bool(figures["converged"]),
            {
                **{each: figures["options"][each] for each in OPTIONS},
                "dimensions": figures["dimensions"],
                "anchor": anchor and anchor["name"],
                "freed": _texts(anchor["freed"]) if anchor else (),
            },
            str(figures["scale_id"] or ""),
            (lowest, top),
            {
                str(each["name"]): (each["weight"], each["optional"], _texts(each["criteria"]))
                for each in figures["tasks"]
            },
            {
                str(each["name"]): _criterion(each, length)
                for each, length in zip(
                    figures["criteria"], np.linalg.norm(loadings, axis=0).tolist(), strict=True
                )
            },
            _raters(raters, figures["options"]["reference_rater"]),
            examinees,
            _scores(people),
            dict(zip(keys, _floats(lines["total_given"]).tolist(), strict=True)),
            Rule(),
            np.full(len(examinees), top),
        )

    @property
    def span(self) -> float:
        return self.score_range[1] - self.score_range[0]

    @cached_property
    def results(self) -> list[str]:
        """Each examinee's result under the rule; "" if it gives none, or they have no grade."""
        rule = self.rule
        columns = (self.scores[rule.score], self.scores[RAW], self.highest)
        grades = [
            None if np.isnan(score + raw) else rule.grade(score, highest)
            for score, raw, highest in zip(*(each.tolist() for each in columns), strict=True)
        ]
        cut = rule.cut(each for each in grades if each is not None)
        return ["" if each is None else self.worded(rule.result(each, cut)) for each in grades]


def _raters(columns: Mapping[str, Sequence[Cell]], reference: str | None) -> dict[str, RaterRow]:
    """A rater who was compared with nobody stands at exactly 0, which is no estimate."""
    ids, groups = _texts(columns["rater"]), _floats(columns["linked_group"])
    points, lower, upper = (
        _floats(columns[f"severity_points{end}"]) for end in ("", "_lower", "_upper")
    )
    is_measured = upper > lower
    is_measured |= np.array([each == reference for each in ids]) & np.isin(
        groups, groups[is_measured]
    )
    points = np.where(is_measured, points, np.nan)
    rows = map(RaterRow, _floats(columns["markings"]), points, (upper - lower) / 2)
    return dict(zip(ids, rows, strict=True))


def _scores(columns: Mapping[str, Sequence[Cell]]) -> dict[str, Floats]:
    """A score that only stands in for marks that were set aside is no grade."""
    blank = np.where(np.array(columns["status"]) == "set aside", np.nan, 0)
    corrected = {kind: _floats(columns[f"{kind}_score"]) + blank for kind in (ADJUSTED, "model")}
    return {RAW: _floats(columns["raw_score"]), **corrected}


def _criterion(stored: Mapping[str, Any], loading: float) -> CriterionRow:
    keys = ("minimum", "maximum", "weight", "mean_mark")
    lowest, highest, weight, mean = _floats([stored[key] for key in keys]).tolist()
    terms = Criterion(str(stored["name"]), lowest, highest, weight, tuple(stored["levels"]))
    return CriterionRow(terms, mean, loading)


def _columns(table: Table) -> dict[str, Sequence[Cell]]:
    return dict(zip(table.header, zip(*table.rows, strict=True), strict=True))


def _texts(cells: Sequence[Cell]) -> tuple[str, ...]:
    return tuple(map(str, cells))


def _floats(cells: Sequence[Cell]) -> Floats:
    values = np.array([np.nan if each in (None, "") else each for each in cells], float)
    if np.any(np.abs(values) > 1e15):
        raise ValueError("No run writes such a number.")
    return values

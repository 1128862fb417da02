"""Find the criteria that measure nothing or run backwards, from correlations of the marks.

Loadings cannot show either. Their prior is positive, so such a criterion gets a small loading, or
a dimension of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evenmark.arrays import Booleans, Floats, Integers, sums_by
from scoring.engine.marks import Marks, run_numbers, run_starts
from scoring.engine.measurements import (
    APART,
    BACKWARDS,
    CONSTANT,
    NOISE,
    UNRELATED,
    CriterionCheck,
)

_FEWEST_EXAMINEES = 15
_NEARLY_ALL = 0.95
_CLEAR, _CLEAR_AMONG_MANY, _LIKELY = 2.5, 3.0, 2.0
"""In standard errors."""
_NEGLIGIBLE = 0.1
_PRIOR_MARKS = 2
"""Shrinks a rater's own mean, so that one who marked little is not left with nothing."""


class Correlation(NamedTuple):
    value: Floats
    error: Floats

    @property
    def z(self) -> Floats:
        """Zero where nothing is known."""
        return np.asarray(np.nan_to_num(self.value / self.error))

    @property
    def at_most(self) -> Floats:
        return self.value + _LIKELY * self.error


def _correlation(products: Floats, pairs: Floats) -> Correlation:
    """From sums with a row for each examinee, who is the unit of the standard error."""
    examinees = np.sum(pairs > 0, 0)
    total = np.where(examinees >= _FEWEST_EXAMINEES, pairs.sum(0), np.nan)
    value = products.sum(0) / total
    error = np.sqrt(np.sum((products - value * pairs) ** 2, 0)) / total
    # A standard error that is itself estimated from few people is too often too small.
    return Correlation(value, np.maximum(error * (1 + 3 / np.maximum(examinees, 1)), 1e-9))


@dataclass(frozen=True, eq=False)
class _Pairs:
    """Sums over pairs of standardised marks. A *part* is what one rater gave one script."""

    marks: Marks

    @cached_property
    def _part(self) -> Integers:
        return run_numbers(self.marks.script, self.marks.rater)

    @cached_property
    def _tables(self) -> tuple[Floats, Floats]:
        """Shaped (part, criterion): the marks, free of their raters' means, and 1 where given."""
        marks, criteria = self.marks, len(self.marks.rubric.criteria)
        item = marks.task * np.int64(criteria) + marks.criterion
        own = np.unique(marks.rater * (item.max() + 1) + item, return_inverse=True)[1]
        rest = marks.score - sums_by(item, marks.score)[item] / np.bincount(item)[item]
        rest -= (sums_by(own, rest) / (np.bincount(own) + _PRIOR_MARKS))[own]
        cell, size = (
            self._part * np.int64(criteria) + marks.criterion,
            (self._part[-1] + 1) * criteria,
        )
        counts = np.bincount(cell, minlength=size).reshape(-1, criteria)
        values = sums_by(cell, rest, size).reshape(-1, criteria) / np.maximum(counts, 1)
        given = (counts > 0).astype(float)
        variance = np.sum(values**2, 0) / np.maximum(given.sum(0), 1)
        return values / np.sqrt(variance + 1e-18), given

    def _sums(self, table: Floats, owner: Integers) -> Floats:
        return np.add.reduceat(table, run_starts(owner[run_starts(self._part)]))

    @cached_property
    def _by_examinee(self) -> list[Floats]:
        return [self._sums(table, self.marks.examinee) for table in self._tables]

    @cached_property
    def _is_double_marked(self) -> bool:
        raters = self._sums(self._tables[1], self.marks.script)
        return bool(np.mean(raters[raters > 0] > 1) >= 0.5)

    def agreement(self) -> Correlation:
        marks = self.marks
        firsts = run_starts(marks.examinee[marks.script_starts])
        products, pairs = (
            self._sums(table, marks.script) ** 2 - self._sums(table**2, marks.script)
            for table in self._tables
        )
        return _correlation(np.add.reduceat(products, firsts), np.add.reduceat(pairs, firsts))

    def relations(self, criterion: int, others: Booleans) -> Correlation:
        """With each of the others and, last, with all of them together.

        Where scripts have several raters, a rater's own pairs are left out: halo alone links them.
        """
        found = []
        for table, sums in zip(self._tables, self._by_examinee, strict=True):
            each = sums[:, [criterion]] * sums[:, others]
            if self._is_double_marked:
                each -= self._sums(table[:, [criterion]] * table[:, others], self.marks.examinee)
            found.append(np.column_stack([each, each.sum(1)]))
        return _correlation(*found)


def check_criteria(marks: Marks, level_counts: Sequence[Integers]) -> tuple[CriterionCheck, ...]:
    """`level_counts` has, for each criterion, how many marks were at each level."""
    pairs, index = _Pairs(marks), np.arange(len(level_counts))
    verdicts = np.full(len(index), "", object)
    for j, counts in enumerate(level_counts):
        if counts.sum() >= _FEWEST_EXAMINEES and counts.max() >= _NEARLY_ALL * counts.sum():
            verdicts[j] = CONSTANT
    while True:
        # The worst goes first, since a sound criterion runs against a backward one too.
        sound = verdicts == ""
        relations = [pairs.relations(j, sound & (index != j)) for j in index.tolist()]
        against = np.array([_against(each) for each in relations]) * sound
        if against.max() <= 0:
            break
        verdicts[np.isclose(against, against.max())] = BACKWARDS

    relation = Correlation(*(np.array([each[n][-1] for each in relations]) for n in range(2)))
    agreement = pairs.agreement()
    for j in np.flatnonzero(sound).tolist():
        if relation.z[j] > _CLEAR or relations[j].z.max() > _CLEAR_AMONG_MANY:
            continue
        usual_relation, usual_agreement = (
            _median(each.value[sound & (index != j)]) for each in (relation, agreement)
        )
        is_unrelated = relation.at_most[j] < max(usual_relation / 2, _NEGLIGIBLE)
        bar = max(usual_agreement / (1 if is_unrelated else 2), _NEGLIGIBLE)
        if agreement.z[j] > _CLEAR:
            verdicts[j] = APART if is_unrelated else ""
        elif agreement.at_most[j] < bar:
            verdicts[j] = NOISE
        elif is_unrelated:
            verdicts[j] = UNRELATED
    figures = (relation.value.clip(-1, 1).tolist(), agreement.value.clip(-1, 1).tolist())
    return tuple(map(CriterionCheck, *figures, verdicts.tolist()))


def _against(relations: Correlation) -> float:
    """Above zero if the criterion clearly runs against the others, and more so the more it does."""
    z, values = relations.z, np.nan_to_num(relations.value)
    is_clear = (z < -_CLEAR_AMONG_MANY) & (values < -_NEGLIGIBLE)
    is_clear[-1] = z[-1] < -_CLEAR and values[-1] < -_NEGLIGIBLE
    return float(-np.sum(values[:-1] * np.abs(values[:-1])) * is_clear.any())


def _median(values: Floats) -> float:
    known = values[np.isfinite(values)]
    return float(np.median(known)) if len(known) else 0.0

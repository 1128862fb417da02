"""The plain-words account of how an examinee's score was corrected.

The wording is chosen here for all examinees at once, as phrases with `%(name)s` places.
`explain` fills them in for one examinee; report.js does the same in the browser.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from evenmark.arrays import Booleans
from scoring.engine.results import Result
from scoring.reports.facts import (
    awaits_sound_marks,
    by_set_aside,
    groups_divide_examinees,
    marked_only_by_set_aside,
    models_raters,
)
from scoring.reports.ledger import Ledger
from scoring.reports.texts import Texts, fill, names, numbers, phrases


class Line(NamedTuple):
    label: str
    points: str


@dataclass(frozen=True)
class Account:
    """Show it with scoring/report/account.html. The last of `lines` is the sum of the others."""

    headline: str
    lines: tuple[Line, ...]
    notes: tuple[str, ...]


def explain(result: Result, examinee_index: int) -> Account:
    return Accounts(result)[examinee_index]


class Accounts:
    """Every examinee's account, by index."""

    def __init__(self, result: Result) -> None:
        scores, corrections = result.scores, result.scores.corrections
        self.ledger = ledger = Ledger.of(scores)
        self.fields = {
            "examinee": names(scores.examinees),
            "raw": numbers(ledger.raw),
            "adjusted": numbers(ledger.adjusted),
            "change": numbers(ledger.change, signed=True),
            "distance": numbers(np.abs(ledger.change)),
            "kept": numbers(ledger.kept_in_scale, signed=True),
            "lowest": numbers(scores.lowest, trim=True),
            "highest": numbers(scores.highest, trim=True),
            "model": numbers(scores.model),
            "lower": numbers(scores.model_lower),
            "upper": numbers(scores.model_upper),
            "group": numbers(np.where(scores.linked_group, scores.linked_group, np.nan), 0),
        }
        self.correction_fields = {
            "rater": Texts(result.raters.raters, corrections.rater),
            "task": Texts([task.name for task in result.rubric.tasks], corrections.task),
            "given": numbers(corrections.given, trim=True),
            "points": numbers(ledger.points, signed=True),
        }
        self.headline = _headlines(result, ledger)
        self.opening = [(phrases((np.isfinite(ledger.raw), _("Raw score"))), "raw")]
        self.corrections = _corrections(result, ledger)
        self.closing = [
            (_limits(ledger), "kept"),
            (phrases((np.isfinite(ledger.adjusted), _("Adjusted score"))), "adjusted"),
        ]
        self.notes = _notes(result, ledger)

    def __getitem__(self, index: int) -> Account:
        def lines(parts: list[tuple[Texts, str]]) -> list[Line]:
            return [
                Line(fill(label[index], self.fields, index), self.fields[points][index])
                for label, points in parts
                if label[index]
            ]

        fields = self.correction_fields
        corrections = [
            Line(fill(self.corrections[row], fields, row), fields["points"][row])
            for row in range(*self.ledger.starts[index : index + 2])
        ]
        return Account(
            fill(self.headline[index], self.fields, index),
            (*lines(self.opening), *corrections, *lines(self.closing)),
            tuple(fill(note[index], self.fields, index) for note in self.notes if note[index]),
        )

    def as_json(self) -> dict[str, Any]:
        """All but `fields`, which the table of scores carries."""
        return {
            "headline": self.headline.as_json(),
            "opening": [(label.as_json(), points) for label, points in self.opening],
            "corrections": self.corrections.as_json(),
            "correctionFields": {
                name: texts.as_json() for name, texts in self.correction_fields.items()
            },
            "starts": self.ledger.starts.tolist(),
            "closing": [(label.as_json(), points) for label, points in self.closing],
            "notes": [note.as_json() for note in self.notes],
        }


def _headlines(result: Result, ledger: Ledger) -> Texts:
    scores = result.scores
    return phrases(
        (scores.linked_group == 0, _("%(examinee)s has no marks, and so no score.")),
        (
            ~scores.complete,
            _(
                "%(examinee)s has no mark for a required criterion or task. A missing mark is "
                "never counted as zero, so there is no score until it is added."
            ),
        ),
        (
            not result.convergence.converged,
            _(
                "%(examinee)s has a raw score of %(raw)s. The calculation did not settle, so "
                "there is no adjusted score."
            ),
        ),
        (
            not models_raters(result),
            _("%(examinee)s keeps %(raw)s points: this model treats all raters as alike."),
        ),
        (
            awaits_sound_marks(result),
            _(
                "%(examinee)s has work whose only marks were set aside. The scores here are not a "
                "grade: have that work marked again."
            ),
        ),
        (
            _has_any(result, by_set_aside(result)) & (ledger.change != 0),
            _(
                "%(examinee)s goes from %(raw)s to %(adjusted)s points. Marks that were set aside "
                "do not count, and the others are corrected for their raters."
            ),
        ),
        (
            ledger.change > 0,
            _(
                "%(examinee)s goes up by %(distance)s points, from %(raw)s to %(adjusted)s, "
                "because average raters would be expected to give this work more."
            ),
        ),
        (
            ledger.change < 0,
            _(
                "%(examinee)s goes down by %(distance)s points, from %(raw)s to %(adjusted)s, "
                "because average raters would be expected to give this work less."
            ),
        ),
        (True, _("%(examinee)s keeps %(raw)s points.")),
    )


def _corrections(result: Result, ledger: Ledger) -> Texts:
    if len(result.rubric.tasks) > 1:
        gave = _("%(rater)s gave %(given)s for %(task)s")
    else:
        gave = _("%(rater)s gave %(given)s")
    harder = _("%(gave)s, and tends to mark such work harder than average")
    kinder = _("%(gave)s, and tends to mark such work more kindly than average")
    only = _("%(gave)s, which was set aside, and stands in until somebody else marks this work")
    aside = _("%(gave)s, which was set aside in favour of the other marks for this work")
    is_adjusted = np.isfinite(ledger.points)
    # A single hundredth may be nothing but rounding.
    return phrases(
        (marked_only_by_set_aside(result) & is_adjusted, only % {"gave": gave}),
        (by_set_aside(result) & is_adjusted, aside % {"gave": gave}),
        (ledger.points > 0.015, harder % {"gave": gave}),
        (ledger.points < -0.015, kinder % {"gave": gave}),
        (True, gave),
    )


def _limits(ledger: Ledger) -> Texts:
    return phrases(
        (ledger.kept_in_scale < 0, _("No score can be above %(highest)s")),
        (ledger.kept_in_scale > 0, _("No score can be below %(lowest)s")),
    )


def _notes(result: Result, ledger: Ledger) -> list[Texts]:
    scores = result.scores
    adjusted = np.isfinite(ledger.adjusted)
    is_corrected = adjusted & models_raters(result) & _has_any(result, ~by_set_aside(result))
    shared = _("Each rater's correction counts in proportion to their share of the raw score.")
    grouped = _(
        "These raters are compared only with the average rater of linked group %(group)s. "
        "Nothing shows how that group's standard compares with the others'."
    )
    model = _(
        "The model score is %(model)s: the total to expect from an average rater. "
        "It is very likely (90%%) to lie between %(lower)s and %(upper)s."
    )
    aside = _(
        "A rater's marks are set aside when, over all the scripts, they do not follow the work as "
        "colleagues' do. They then count in no adjusted or model grade."
    )
    return [
        phrases(
            (adjusted & _has_any(result, by_set_aside(result)), aside),
            (is_corrected & (np.diff(ledger.starts) > 1), shared),
        ),
        phrases((is_corrected & groups_divide_examinees(result), grouped)),
        phrases((np.isfinite(scores.model) & ~awaits_sound_marks(result), model)),
    ]


def _has_any(result: Result, chosen: Booleans) -> Booleans:
    """For each examinee, whether one of their corrections is among those chosen."""
    scores = result.scores
    return np.bincount(scores.corrections.examinee[chosen], minlength=len(scores.examinees)) > 0

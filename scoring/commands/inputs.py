"""Everything that a run reads, checked before the fit so that no fault costs a wait."""

from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from assessment.formats import Reading, read_asked, read_ratings, read_rubric
from assessment.ratings import Mark
from evenmark.errors import InputError
from evenmark.tables import Source
from evenmark.wording import gettext as _
from scoring.commands.anchors import read_anchor, with_anchors_rubric
from scoring.commands.arguments import read_choices
from scoring.engine.anchoring.values import Anchor
from scoring.reports.texts import listed


@dataclass(frozen=True)
class Inputs:
    reading: Reading
    asked: list[Mark] | None
    anchor: Anchor | None

    @classmethod
    def read(cls, arguments: Namespace) -> Self:
        choices, anchor = read_choices(arguments), read_anchor(arguments)
        rubric = arguments.rubric and read_rubric(Source.from_path(arguments.rubric), choices)
        sources = [Source.from_path(path) for path in arguments.ratings]
        reading = read_ratings(sources, rubric, choices)
        if anchor and not rubric:
            reading = with_anchors_rubric(reading, anchor)
        raters, reference = reading.ratings.raters, arguments.reference_rater
        if reference is not None and reference not in raters:
            raise InputError(
                _("--reference-rater names “%(name)s”, but the raters are %(raters)s.")
                % {"name": reference, "raters": listed(raters)}
            )
        if not arguments.predict:
            return cls(reading, None, anchor)
        asked = read_asked(Source.from_path(arguments.predict), choices, reading.ratings)
        return cls(reading, asked, anchor)

    @property
    def strangers(self) -> list[str]:
        """Ids to predict for that the marks lack. They are allowed, but may be misspelt."""
        ratings, asked = self.reading.ratings, self.asked or []
        return [
            *sorted({mark.examinee for mark in asked}.difference(ratings.examinees)),
            *sorted({mark.rater for mark in asked}.difference(ratings.raters)),
        ]


def input_paths(arguments: Namespace) -> list[Path]:
    return [path for path in (*arguments.ratings, arguments.rubric, arguments.predict) if path]

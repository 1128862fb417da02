"""What reading files of marks yields: the marks, and what a preview shows of how they were read."""

from dataclasses import dataclass, field

import numpy as np

from assessment.formats.choices import Layout, Role
from assessment.ratings import Ratings

PREVIEW_ROWS = 8


@dataclass(frozen=True)
class ColumnUse:
    """One column's heading and role, and for an ignored one the reason ("a total")."""

    heading: str
    role: Role
    reason: str = ""


@dataclass(frozen=True)
class Preview:
    """One file or sheet: its columns, and its first rows as text, one cell for each column."""

    name: str
    layout: Layout
    encoding: str
    columns: tuple[ColumnUse, ...]
    first_rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Reading:
    """The marks of all files. `notes` name, in sentences, everything left out or assumed."""

    ratings: Ratings
    previews: tuple[Preview, ...]
    notes: tuple[str, ...]
    states: dict[str, str] = field(default_factory=dict)
    """By examinee, the word "absent" or "excused" where it stands in place of all their marks."""

    @property
    def layout(self) -> Layout:
        return self.previews[0].layout

    @property
    def counts(self) -> dict[str, int]:
        ratings = self.ratings
        return {
            "marks": int(np.isfinite(ratings.score).sum()),
            "examinees": len(ratings.examinees),
            "raters": len(ratings.raters),
            "criteria": len(ratings.rubric.criteria),
            "tasks": len(ratings.rubric.tasks),
        }

"""Readers for files of marks and rubrics, without Django. Every fault is an `InputError`."""

from assessment.formats.asked import read_asked
from assessment.formats.choices import Ambiguous, Answer, Layout, ReadChoices, Role
from assessment.formats.marks import read_ratings
from assessment.formats.reading import ColumnUse, Preview, Reading
from assessment.formats.rubrics.reading import read_grids, read_rubric
from assessment.formats.times import time_order

__all__ = [
    "Ambiguous",
    "Answer",
    "ColumnUse",
    "Layout",
    "Preview",
    "ReadChoices",
    "Reading",
    "Role",
    "read_asked",
    "read_grids",
    "read_ratings",
    "read_rubric",
    "time_order",
]

"""Readers for files of marks and rubrics, without Django. Every fault is an `InputError`."""

from assessment.formats.choices import Ambiguous, Answer, Layout, ReadChoices, Role
from assessment.formats.reading import ColumnUse, Preview, Reading

__all__ = [
    "Ambiguous",
    "Answer",
    "ColumnUse",
    "Layout",
    "Preview",
    "ReadChoices",
    "Reading",
    "Role",
]

"""The questions that a file of marks can raise, and the user's answers to them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple, Self

from evenmark.errors import InputError
from evenmark.wording import gettext, gettext_noop


class Layout(StrEnum):
    """What the columns of marks stand for."""

    LONG = "long"
    CRITERIA = "criteria-as-columns"
    RATERS = "raters-as-columns"
    EXAMINEES = "examinees-as-columns"
    FACETS = "facets"


class Role(StrEnum):
    """What one column of a table, or one facet of a Facets file, holds."""

    EXAMINEE = gettext_noop("examinee")
    RATER = gettext_noop("rater")
    CRITERION = gettext_noop("criterion")
    TASK = gettext_noop("task")
    TIME = gettext_noop("time")
    MARKS = gettext_noop("marks")
    IGNORED = "ignored"


LAYOUT_LABELS = {
    Layout.LONG: gettext_noop("One mark in each row"),
    Layout.CRITERIA: gettext_noop("One column for each criterion"),
    Layout.RATERS: gettext_noop("One column for each rater"),
    Layout.EXAMINEES: gettext_noop("One column for each examinee"),
    Layout.FACETS: gettext_noop("A Facets specification file"),
}
ROLE_LABELS = {
    Role.EXAMINEE: gettext_noop("Who was marked"),
    Role.RATER: gettext_noop("Who gave the marks"),
    Role.CRITERION: gettext_noop("The criterion"),
    Role.TASK: gettext_noop("The task"),
    Role.TIME: gettext_noop("When it was marked"),
    Role.MARKS: gettext_noop("Marks"),
    Role.IGNORED: gettext_noop("Something to leave out"),
}
# What the files, or a workbook's sheets, stand for when no column says so.
PARTS_LABELS = {
    "raters": gettext_noop("Each is one rater's marks"),
    "tasks": gettext_noop("Each is one task"),
    "criteria": gettext_noop("Each is one criterion"),
    "rows": gettext_noop("They are parts of one table"),
}
DECIMAL_LABELS = {
    "point": gettext_noop("1,250 is 1250 and 1.250 is 1¼"),
    "comma": gettext_noop("1,250 is 1¼ and 1.250 is 1250"),
}
CASE_LABELS = {
    "same": gettext_noop("They are the same person"),
    "different": gettext_noop("They are different people"),
}
DATE_LABELS = {
    "day-first": gettext_noop("Day, then month"),
    "month-first": gettext_noop("Month, then day"),
}


@dataclass(frozen=True)
class ReadChoices:
    """Answers that settle how files are read; "" leaves a matter to the reader.

    `ReadChoices(**json)` undoes `dataclasses.asdict`. `roles` maps a column's heading to a `Role`.
    """

    layout: str = ""
    encoding: str = ""
    sheet: str = ""
    parts: str = ""
    decimal: str = ""
    dates: str = ""
    case: str = ""
    roles: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        given: list[tuple[str, str, dict[Any, str]]] = [
            ("layout", self.layout, LAYOUT_LABELS),
            ("parts", self.parts, PARTS_LABELS),
            ("decimal", self.decimal, DECIMAL_LABELS),
            ("dates", self.dates, DATE_LABELS),
            ("case", self.case, CASE_LABELS),
            *(("a column's role", role, ROLE_LABELS) for role in self.roles.values()),
        ]
        for name, value, allowed in given:
            if value and value not in allowed:
                raise InputError(f"“{value}” is no choice for {name}. Use {', '.join(allowed)}.")

    def answer(self, name: str, value: str) -> Self:
        """These choices and one more. An answer for `roles` is written HEADING=ROLE."""
        if name != "roles":
            changes: dict[str, Any] = {name: value}
            return replace(self, **changes)
        heading, equals, role = value.rpartition("=")
        if not equals:
            raise InputError(f"Write a column's role as HEADING=ROLE, not “{value}”.")
        return replace(self, roles={**self.roles, heading: role})


class Answer(NamedTuple):
    """A value for `ReadChoices.answer`, and what it means in plain words."""

    value: str
    label: str


class Ambiguous(InputError):
    """A file that can be read in several ways. `choices.answer(field, value)` settles it."""

    def __init__(self, question: str, field: str, answers: Sequence[Answer]) -> None:
        super().__init__(question, field, answers)
        self.question = question
        self.field = field
        self.answers = tuple(answers)

    def __str__(self) -> str:
        return self.question


def ambiguous(question: str, field: str, labels: Mapping[str, str]) -> Ambiguous:
    return Ambiguous(
        question, field, [Answer(str(value), gettext(text)) for value, text in labels.items()]
    )


DEFAULT_CHOICES = ReadChoices()

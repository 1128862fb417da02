"""Which of a table's remaining columns hold marks, going by their headings and their cells."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from assessment.formats import numbers, words
from assessment.formats.choices import Role
from assessment.formats.derived import find_derived
from assessment.formats.faults import quote
from assessment.formats.roles import Roles
from evenmark.arrays import Floats
from evenmark.errors import InputError
from evenmark.tables.column import count_distinct
from evenmark.tables.sheet import column_letters
from evenmark.wording import gettext

MARKS_OR_NOT = (Role.MARKS, Role.IGNORED)
LETTER_GRADES = frozenset([*"sabcdef○◯〇◎△×優良可", "不可", *(a + b for a in "abcd" for b in "+-")])
LEVEL_NAMES = re.compile(
    "(very)?(good|poor|weak|strong)|excellent|outstanding|exemplary|fair|average|proficient"
    "|(un)?satisfactory|(in)?adequate|competent|developing|emerging|beginning|distinction|merit"
    "|pass|fail|(exceeds|meets|below)(expectations)?|良い|普通|悪い|秀"
)
# "3/5", "60%", "3 pts" and "3 - Good", once folded.
DRESSED_NUMBER = re.compile(r"[0-9.,]+((/|outof)[0-9.,]+|%|pts?|points?|marks?|[-:=(][^0-9].*)")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
DAY_AND_MONTH = re.compile(
    rf"(?:[0-9]{{4}}-)?([0-9]{{1,2}})[-月]([0-9]{{1,2}}|{'|'.join(MONTHS)})日?"
)


@dataclass
class Candidates:
    """The open columns' cells as `numbers.parse` gives them. `sure` ones are certainly marks."""

    roles: Roles
    values: dict[int, Floats]
    sure: set[int]

    @classmethod
    def of(cls, roles: Roles, criteria: Collection[str]) -> "Candidates":
        columns, names = roles.open, roles.table.names
        block = roles.table.rows.columns(columns)
        values = numbers.parse_all(block.texts)[block.codes.T]
        sure = {at for at in columns if at in roles.chosen or words.fold(names[at]) in criteria}
        return cls(roles, dict(zip(columns, values, strict=True)), sure)

    @property
    def unsure(self) -> list[int]:
        return [at for at in self.values if at not in self.sure]

    def ignore(self, column: int, reason: str) -> None:
        self.roles.ignored[column] = reason
        del self.values[column]

    def has_numbers(self, column: int) -> bool:
        return bool(np.isfinite(self.values[column]).any())

    def is_text(self, column: int) -> bool:
        return not self.has_numbers(column) and bool(np.isinf(self.values[column]).any())

    def spells_marks(self, column: int) -> bool:
        """Whether a column's text is marks of a kind, which must not be left out as remarks."""
        texts = self.roles.table.rows.columns(column).texts
        folded = [words.fold(text) for text in texts if np.isinf(numbers.parse(text))]
        return _were_fractions(folded) or all(
            text in LETTER_GRADES or LEVEL_NAMES.fullmatch(text) or DRESSED_NUMBER.fullmatch(text)
            for text in folded
        )

    def scores(self) -> list[int]:
        """The columns headed "score" or the like."""
        return [at for at in self.values if self.roles.table.words[at] in words.SCORES]

    def drop_named(self) -> None:
        """Leave out totals, grades and comments; but a lone "Total" or "Grade" is the mark."""
        reasons = {at: words.why_not_marks(self.roles.table.headings[at]) for at in self.unsure}
        for at in [at for at in reasons if self.roles.table.words[at] in words.INITIALS]:
            if not np.any(self.values[at][np.isfinite(self.values[at])] % 0.5):
                del reasons[at]
        if not any(self.has_numbers(at) for at in self.values if not reasons.get(at)):
            kinds = list(words.NOT_MARKS)[:2]
            lone = [at for at in reasons if reasons[at] in kinds and self.has_numbers(at)]
            if len(lone) > 1 and not self.scores():
                raise self.roles.ask_for(Role.MARKS, lone)
            if lone and not self.scores():
                del reasons[lone[0]]
        for at, reason in reasons.items():
            if reason:
                self.ignore(at, gettext(reason))

    def drop_unheaded(self) -> None:
        """Numbers under no heading may be marks that slipped along their row."""
        table = self.roles.table
        for at in [at for at in self.unsure if not table.headings[at]]:
            leading = not any(table.headings[:at]) and Role.EXAMINEE in self.roles.keys
            distinct = len(set(self.values[at].tolist())) == len(table.rows)
            if _counts_rows(self.values[at]) or (leading and distinct):
                self.ignore(at, gettext("it numbers the rows"))
            elif not self.has_numbers(at):
                self.ignore(at, "text")
            else:
                index = int(np.isfinite(self.values[at]).argmax())
                raise InputError(
                    gettext(
                        "%(place)s, row %(number)s: %(text)s is in column %(column)s, which has no "
                        "heading. Give it one, or put quotes round a cell that holds a comma."
                    )
                    % {
                        "place": table.rows.place,
                        "number": table.rows.row_numbers[index],
                        "text": quote(table.rows.row(index)[at]),
                        "column": column_letters(at),
                    }
                )

    def drop_text(self) -> None:
        for at in sorted(set(self.unsure) - set(self.scores())):
            cells = self.values[at]
            if not np.isinf(cells).any():
                continue
            if self.is_text(at):
                if self.spells_marks(at):
                    shown = quote(self.roles.table.rows.columns(at)[np.isinf(cells).argmax()])
                    doubt = gettext(
                        "has text such as %(shown)s, but marks must be plain numbers"
                    ) % {"shown": shown}
                    raise self.roles.ask(at, doubt, MARKS_OR_NOT)
                self.ignore(at, "text")
            elif np.isinf(cells).sum() > np.isfinite(cells).sum():
                raise self.roles.ask(at, gettext("has some numbers, but mostly text"), MARKS_OR_NOT)

    def drop_empty(self) -> None:
        for at in self.unsure:
            if np.isnan(self.values[at]).all():
                self.ignore(at, "empty")

    def drop_derived(self) -> None:
        columns = [at for at in self.values if self.has_numbers(at)]
        if len(columns) < 3:
            return
        found = find_derived(np.column_stack([self.values[at] for at in columns]))
        for at in {columns[index] for index in found.certain} - self.sure:
            self.ignore(at, gettext("worked out from the other columns"))
        for at in sorted({columns[index] for index in found.likely} - self.sure):
            raise self.roles.ask(
                at, gettext("is mostly the sum of the other columns"), MARKS_OR_NOT
            )

    def question_strangers(self) -> None:
        """Ask about numbers that are unlike the other marks."""
        marks = {at: v[np.isfinite(v)] for at, v in self.values.items() if self.has_numbers(at)}
        tops = sorted(cells.max() for cells in marks.values())
        for at in [at for at in self.unsure if at in marks and len(marks) > 1]:
            towers = tops[-2] > 0 and marks[at].max() == tops[-1]
            if _counts_rows(self.values[at]) or (towers and np.median(marks[at]) > 5 * tops[-2]):
                could_be = [
                    role for role in (Role.EXAMINEE, Role.RATER) if role not in self.roles.keys
                ]
                raise self.roles.ask(
                    at, gettext("is unlike the other marks"), (*MARKS_OR_NOT, *could_be)
                )

    def question_keys(self) -> None:
        """Ask about a "Task" or a "Tutor" that tells no rows apart, and may be marks itself."""
        tops = sorted(
            v[np.isfinite(v)].max() for at, v in self.values.items() if self.has_numbers(at)
        )
        headings = (self.roles.table.words[at] for at in self.values)
        criteria = self.sure - set(self.roles.chosen) or any(
            map(words.CRITERION_HEADING.fullmatch, headings)
        )
        for role in (Role.TASK, Role.TIME, Role.CRITERION, *([] if criteria else [Role.RATER])):
            at, *more = self.roles.keys.get(role, [-1])
            if at < 0 or more or at in self.roles.chosen or not tops:
                continue
            cells = numbers.parse_all(self.roles.key(role).texts)
            if np.isinf(cells).any() or words.names_an_id(self.roles.table.words[at]):
                continue
            others = [self.roles.key(other) for other in self.roles.keys if other is not role]
            needed = not others or count_distinct(others) < len(self.roles.table.rows)
            if len(cells) > 1 and np.nan_to_num(cells).max() <= 2 * tops[-1] and not needed:
                raise self.roles.ask(
                    at, gettext("has numbers like the marks"), (role, *MARKS_OR_NOT)
                )


def _were_fractions(texts: list[str]) -> bool:
    """Whether these are the dates that Excel makes of "3/5" and "4/5", in either order."""
    dates = [date.groups() for text in texts if (date := DAY_AND_MONTH.fullmatch(text))]
    if len(dates) < max(len(texts), 2):
        return False
    pairs = [sorted(MONTHS.index(n) + 1 if n in MONTHS else int(n) for n in date) for date in dates]
    return len({out_of for _, out_of in pairs}) == 1


def _counts_rows(cells: Floats) -> bool:
    ordered = np.sort(cells)
    consecutive = bool(np.isfinite(ordered).all() and (np.diff(ordered) == 1).all())
    return consecutive and len(cells) > 10

"""One sheet's rows as items."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from evenmark.wording import gettext as _
from itembank.formats.answers import TRUTHS, folded, truth_of
from itembank.formats.gathering import Broken, quoted
from itembank.formats.kinds import kind_named
from itembank.formats.records import Record, item_of
from itembank.formats.table import cells
from itembank.formats.table.headings import layout_of, word_of
from itembank.formats.table.keys import AnswerKey
from itembank.items import Image, Item

Row = Sequence[str]

POINTS = re.compile(r"([\d.,．]+(?:e[-+]?\d+)?) ?(?:点|points?|pts?|marks?)?", re.I)
WITH_TOLERANCE = re.compile(r"([-+−]?[\d.]+) ?(?:±|\+/-) ?([\d.]+)")
LISTS = {"tags": cells.SEPARATORS, "credits": (";", "\n"), "tolerances": (";", "\n")}
NUMBERED = re.compile("number|番号")
# A column with one of these headings holds something else if none of its cells fits.
FITS: dict[str, Callable[[str], object]] = {
    "type": lambda cell: kind_named(cell) is not None,
    "points": POINTS.fullmatch,
    "html": lambda cell: truth_of(cell) is not None,
    "multiple": lambda cell: truth_of(cell) is not None,
}


class RowReader:
    """Knows a sheet's columns, and the habits that show only across all of its rows."""

    def __init__(
        self,
        headings: Row,
        rows: Sequence[Row],
        files: Mapping[str, Image],
        notes: list[str],
    ) -> None:
        # A blank heading may be part of a merged one, but not over a blank column.
        headings = [
            heading or ("" if any(row[column] for row in rows) else "?")
            for column, heading in enumerate(headings)
        ]
        self.layout = layout = layout_of(headings)
        self.files, self.notes = files, notes
        for role, fits in FITS.items():
            column = layout.single.get(role)
            if column is not None and not any(map(fits, {row[column] for row in rows})):
                layout.extra[layout.single.pop(role)] = headings[column]
        answer, levels = layout.single.get("answer"), layout.several["level"]
        self.key = AnswerKey(
            () if answer is None else ((self._choices(row), row[answer]) for row in rows),
            layout.first_number,
            answer is not None and bool(NUMBERED.search(word_of(headings[answer]))),
        )
        if self.key.first_number < layout.first_number:
            notes.append(_("Answers were counted from 0, so that 1 is the second choice."))
        if answer is None:
            notes.append(_("No column is headed Answer or 正解, so no answer is marked as right."))
        self.paths: dict[str, Sequence[str]] = {}
        if len(levels) == 1 and not word_of(headings[levels[0]])[-1].isdigit():
            self.paths = cells.paths_of({row[levels[0]] for row in rows} - {""})

    def item(self, row: Row, path: Sequence[str]) -> Item:
        """The row's item. `path` is for a sheet with no category column."""
        layout = self.layout
        given = {role: row[column] for role, column in layout.single.items() if row[column]}
        record: Record = {
            key: given[key] for key in ("id", "stem", "name", "feedback") if key in given
        }
        if "stem" not in given:
            raise Broken(_("It has no question text."))
        if "answer" in layout.single and len(given) == 1 and sum(map(bool, row)) == 1:
            raise Broken(
                _("%(stem)s has no answer. If it is an essay, add a Type.")
                % {"stem": quoted(given["stem"])}
            )
        levels = [row[column] for column in layout.several["level"]] or list(path)
        record["path"] = list(self.paths.get(levels[0], levels)) if self.paths else levels
        record["extra"] = {name: row[at] for at, name in layout.extra.items() if row[at]}
        for role in ("html", "multiple"):
            if role in given:
                record[role] = bool(truth_of(given[role]))
        for role, separators in LISTS.items():
            if role in given:
                record[role] = cells.listed(given[role], separators)
        if "points" in given:
            points = POINTS.fullmatch(given["points"])
            record["points"] = points[1] if points else given["points"]
        self._add_type(record, given)
        self._add_answers(record, row, given.get("answer", ""))
        if "files" not in given:
            return item_of(record)
        images = [self.files.get(key) for key in given["files"].split()]
        if None in images:
            raise Broken(_("One of its files is missing from the sheet “Files”, or is damaged."))
        return replace(item_of(record), images=tuple(filter(None, images)))

    def _add_type(self, record: Record, given: dict[str, str]) -> None:
        kind = kind_named(given["type"]) if "type" in given else ""
        if kind is None:
            self.notes.append(
                _("Questions of the type %(type)s cannot be edited.")
                % {"type": quoted(given["type"])}
            )
            answer, kind = given.pop("answer", ""), "other"
            record["original"] = {"format": "table", "type": given["type"], "text": answer}
        record["type"] = given["type"] if kind and kind != "other" else kind

    def _add_answers(self, record: Record, row: Row, answer: str) -> None:
        texts, kind = self._choices(row), kind_named(record["type"]) or ""
        wrong = [row[column] for column in self.layout.several["wrong"] if row[column]]
        if kind == "truefalse" and folded(answer) in TRUTHS:
            texts, wrong = [], []
        if wrong and answer and not any(texts):
            texts, right = [answer], [0]
        elif answer and any(texts):
            right = self.key.right(texts, answer)
        else:
            right = []
        texts += wrong
        kept = [position for position, text in enumerate(texts) if text]
        if kept:
            unkeyed = "credits" in record or kind in ("other", "essay")
            if not right and "answer" in self.layout.single and not unkeyed:
                raise Broken(_("It has choices but no answer."))
            record["choices"] = [texts[position] for position in kept]
            record["answer"] = [kept.index(position) for position in right]
        elif kind in ("", "numerical") and (ranged := WITH_TOLERANCE.fullmatch(answer)):
            record["answer"], record["tolerances"], kept = [ranged[1]], [ranged[2]], [0]
        else:
            record["answer"] = cells.listed(answer, cells.ANSWER_SEPARATORS)
            is_truth = kind == "truefalse" or (not kind and folded(answer) in TRUTHS)
            kept = list(range(2 if is_truth else len(record["answer"])))
        if len(record.get("tolerances", ())) == 1:
            record["tolerances"] *= len(kept)
        if feedback := [row[column] for column in self.layout.several["choice_feedback"]]:
            record["choice_feedback"] = [feedback[at] if at < len(feedback) else "" for at in kept]

    def _choices(self, row: Row) -> list[str]:
        texts = [row[column] for column in self.layout.several["choice"]]
        if "choices" in self.layout.single and not any(texts):
            return cells.choices_in(row[self.layout.single["choices"]])
        return texts

"""What importing a file of answers would store: the preview, and the import itself, read this."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from django.utils import timezone
from django.utils.translation import gettext_noop

from evenmark.tables import Source, limits
from itembank.content import digest_of, unpack_lightly
from itembank.formats.results.cells import Cells, Column, Marked, Marks, read_plain_columns
from itembank.formats.results.finding import Candidate, Finder, Found
from itembank.formats.results.places import places_in_quiz
from itembank.formats.results.reading import MOST_ANSWERS, read_results
from itembank.formats.results.values import Asked, Layout, Results
from itembank.models import Bank, BankItem, ItemVersion

PLAIN = (Layout.WIDE, Layout.LONG)
MOODLE = (Layout.MOODLE_GRADES, Layout.MOODLE_RESPONSES)


@dataclass(frozen=True)
class AnswerChoices:
    """What a file cannot say for itself."""

    items: Mapping[int, str] = field(default_factory=dict)
    """From a question's number in the file, from 1, to an item's id, name or some of its words."""
    left_out: frozenset[int] = frozenset()
    in_order: Sequence[int] = ()
    """The quiz's items. A heading such as Q7 takes the seventh, wherever its column stands."""
    cells: Cells | None = None
    blank_is_wrong: bool = False
    other_students: bool = False
    """Its ids may be those of other people in earlier files."""
    taken_at: datetime | None = None
    """None goes by the file or, if that has no time, takes the latest versions."""
    encoding: str = ""


class Fault(StrEnum):
    """Why a question is not imported."""

    LEFT_OUT = "left_out"
    NO_ITEM = "no_item"
    SEVERAL_ITEMS = "several_items"
    REPEATED = "repeated"
    UNREADABLE = "unreadable"
    IN_DOUBT = "in_doubt"


@dataclass
class Match:
    """One question of the file."""

    number: int
    asked: Asked
    found: Found
    fitting: list[int]
    """Every item that it might be."""
    candidate: Candidate | None = None
    fault: Fault | None = None
    cells: Cells | None = None
    marks: Marks = field(default_factory=dict)
    unread: list[tuple[int, str]] = field(default_factory=list)
    """The row and text of each cell that made no sense."""
    differing: int = 0
    """Answers that the file marks otherwise than the bank's key does."""

    @cached_property
    def answers(self) -> list[tuple[int, Marked]]:
        """Each with its row of the sheet."""
        return [(row, self.marks[given]) for row, given in self.asked.cells_with(self.marks)]

    @property
    def answer_count(self) -> int:
        return len(self.answers)

    @property
    def unread_rows(self) -> list[int]:
        return [row for row, _text in self.unread]


@dataclass(frozen=True, eq=False)
class AnswerPlan:
    bank: Bank
    name: str
    choices: AnswerChoices
    results: Results
    matches: list[Match]
    taken_at: datetime | None

    @cached_property
    def imported(self) -> list[tuple[Match, Candidate]]:
        return [(m, m.candidate) for m in self.matches if m.candidate and m.answers]

    @property
    def faulty(self) -> list[Match]:
        """The questions that cannot be imported, though nobody chose to leave them out."""
        return [each for each in self.matches if each.fault not in (None, Fault.LEFT_OUT)]

    def answers(self) -> Iterator[tuple[int, Candidate, Marked]]:
        for match, candidate in self.imported:
            yield from ((row, candidate, marked) for row, marked in match.answers)

    @cached_property
    def answer_count(self) -> int:
        return sum(match.answer_count for match, _candidate in self.imported)

    @cached_property
    def identities(self) -> dict[int, str]:
        """By row. A student who is not named is known only by their place in this very file."""
        students, rows = self.results.students, sorted({row for row, *_ in self.answers()})
        prefix = f"{self._content_digest} " if self.choices.other_students else ""
        return {r: prefix + (students[r] or f"{self._content_digest} {r}") for r in rows}

    @cached_property
    def student_count(self) -> int:
        return len(set(self.identities.values()))

    @cached_property
    def _content_digest(self) -> str:
        """Of the file's cells, so that it is the same however the file is saved or matched."""
        cells = sorted(
            digest_of(str(each.cells_with(set(filter(any, each.values)))).encode())
            for each in self.results.questions
        )
        return digest_of(str((self.results.students, cells)).encode())

    @cached_property
    def digest(self) -> str:
        """Of all that would be stored, apart from who is taken for whom."""
        students = self.results.students
        rows = [str((students[r], c.key, c.version, *marked)) for r, c, marked in self.answers()]
        return digest_of("".join(sorted(rows)).encode())


def plan_answers(bank: Bank, source: Source, choices: AnswerChoices) -> AnswerPlan:
    """Raises `InputError` for a file that cannot be read at all."""
    results = read_results(source, choices.encoding)
    taken_at, finder = choices.taken_at or results.taken_at, Finder(_candidates(bank))
    if taken_at and timezone.is_naive(taken_at):
        taken_at = timezone.make_aware(taken_at)
    matches = []
    questions = [each for each in results.questions if not each.is_aside or finder.names(each)]
    order = choices.in_order
    places = places_in_quiz(questions, len(order), choices.left_out, results.layout in MOODLE)
    for number, asked in enumerate(questions, 1):
        if choices.items.get(number):
            fits, found = finder.by_words(choices.items[number]), Found.USER
        elif number in places:
            fits, found = finder.by_key(order[places[number]]), Found.ORDER
        else:
            fits, found = finder.find(asked, results.layout in PLAIN)
        matches.append(match := Match(number, asked, found, sorted({each.key for each in fits})))
        if number in choices.left_out:
            match.fault = Fault.LEFT_OUT
        elif len(match.fitting) != 1:
            match.fault = Fault.SEVERAL_ITEMS if fits else Fault.NO_ITEM
        else:
            match.candidate = _version_answered(fits, taken_at)
    _refuse_repeats(matches, results)
    _read_cells(
        [(m, Column(m.asked, m.candidate.item)) for m in matches if m.candidate], results, choices
    )
    plan = AnswerPlan(bank, source.name, choices, results, matches, taken_at)
    limits.check(source.name, gettext_noop("answers"), plan.answer_count, MOST_ANSWERS)
    return plan


def _candidates(bank: Bank) -> list[Candidate]:
    rows = ItemVersion.objects.filter(item__bank=bank).order_by("item", "number")
    about = ("item", "number", "created_at", "item__state", "item__outside_id", "item__own_id")
    return [
        Candidate(
            item,
            number,
            written_at,
            state == BankItem.State.RETIRED,
            replace(unpack_lightly(content), id=outside_id or own_id),
        )
        for item, number, written_at, state, outside_id, own_id, content in rows.values_list(
            *about, "content"
        )
    ]


def _version_answered(versions: list[Candidate], taken_at: datetime | None) -> Candidate:
    """The one in use at the time; the first, if the item came to the bank only afterwards."""
    earlier = [each for each in versions if taken_at is None or each.written_at <= taken_at]
    return earlier[-1] if earlier else versions[0]


def _refuse_repeats(matches: list[Match], results: Results) -> None:
    """Two questions may be one item only if no student had both, as with random questions."""
    taken: dict[int, set[str | int]] = {}
    times = Counter(each.candidate.key for each in matches if each.candidate)
    for match in sorted(matches, key=lambda each: each.found is not Found.USER):
        if match.candidate and times[match.candidate.key] > 1:
            filled = Column(match.asked, match.candidate.item).filled
            own = {results.students[row] or row for row, _given in match.asked.cells_with(filled)}
            if taken.setdefault(match.candidate.key, set()).isdisjoint(own):
                taken[match.candidate.key] |= own
            else:
                match.candidate, match.fault = None, Fault.REPEATED


def _read_cells(
    pairs: list[tuple[Match, Column]], results: Results, choices: AnswerChoices
) -> None:
    columns = [column for _match, column in pairs]
    if results.layout in PLAIN:
        read = read_plain_columns(columns, choices.cells)
    else:
        kind = Cells.SCORES if results.layout is Layout.MOODLE_GRADES else Cells.ANSWERS
        read = [(column, column.readings([kind])) for column in columns]
    for (match, _column), (column, readings) in zip(pairs, read, strict=True):
        if len(readings) != 1:
            match.fault = Fault.IN_DOUBT if readings else Fault.UNREADABLE
            continue
        [(match.cells, match.marks)] = readings.items()
        asked, unread = match.asked, column.filled.keys() - match.marks.keys()
        match.differing = sum(
            column.filled[g] for g, m in match.marks.items() if column.differs(g, m)
        )
        for row, given in asked.cells_with(unread):
            match.unread.append((int(results.row_numbers[row]), given.text or given.score))
        if choices.blank_is_wrong:
            match.marks |= {each: Marked(0.0) for each in asked.values if each not in column.filled}

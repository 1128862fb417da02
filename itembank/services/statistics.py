"""Handing a bank's answers to whoever calibrates them, and keeping what comes back."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from evenmark.arrays import Booleans, Floats, Integers
from evenmark.tables import Cell, Table
from itembank.bands import answer_text, count_bands, favourite_of_the_strong
from itembank.carrying import is_right
from itembank.formats.answers import folded
from itembank.formats.results.cells import Marked
from itembank.models import Answer, Bank, Calibration, ItemStatistics
from itembank.models.statistics import ENOUGH_ANSWERS, Finding
from itembank.services.banks import in_use, lock_bank
from itembank.services.categories import category_tree
from itembank.services.counting import History, answered, counted_answers, histories
from itembank.services.estimates import request_estimates

POOR_BELOW, GOOD_FROM = 0.6, 1.0
"""Discriminations."""
COLUMNS = (
    *("id", "question", "category", "answers", "share_right", "difficulty", "difficulty_sd"),
    *("discrimination", "discrimination_sd", "finding", "likelier_answer", "group"),
)


@dataclass(frozen=True, eq=False)
class AnswerSet:
    """The answers that count. The arrays have an entry for each, in order of item."""

    revision: int
    items: list[tuple[int, History, list[Marked]]]
    student: Integers
    item: Integers
    right: Booleans
    response: Integers
    """The place among its item's answers of the first that is the same; −1 if it is not known."""

    @property
    def trusted(self) -> Booleans:
        return np.array([history.key_is_right for _pk, history, _given in self.items])


class Figures(NamedTuple):
    """What a calibration found for one item."""

    curve: Mapping[str, float] | None
    """Difficulty and discrimination with their SDs, or None if the key looks wrong."""
    likelier: int
    """A response, or −1."""
    group: int
    seems_flat: bool = False
    """Its own answers hardly rise with ability, whatever its curve has from the other items."""


def answer_set(bank: Bank) -> AnswerSet:
    """Takes no lock. The revision is read first, so a change meanwhile can only void the fit."""
    revision = Calibration.objects.get(bank=bank).revision
    known = histories(answered(bank.items.all()))
    counted = dict(sorted(counted_answers(Answer.objects.filter(item__bank=bank), known).items()))
    items = [(pk, known[pk], list(own.values())) for pk, own in counted.items()]
    students = np.array([student for own in counted.values() for student in own], np.int64)
    # In order of appearance, so that the site's secret key has no say in the result.
    first, student = np.unique(students, return_index=True, return_inverse=True)[1:]
    latest = [(history.latest, given) for _pk, history, given in items]
    return AnswerSet(
        revision,
        items,
        student=np.argsort(np.argsort(first))[student],
        item=np.repeat(np.arange(len(items)), list(map(len, counted.values()))),
        right=np.array([is_right(item, each.credit) for item, own in latest for each in own]),
        response=np.array([code for _item, own in latest for code in _responses(own)]),
    )


def _responses(answers: list[Marked]) -> Iterator[int]:
    first: dict[object, int] = {(): -1}
    for at, each in enumerate(answers):
        yield first.setdefault(folded(each.typed) or each.chosen, at)


def statistics_rows(
    answers: AnswerSet, figures: list[Figures], ability: Floats
) -> list[ItemStatistics]:
    """Unsaved. `ability` is each answer's student's, as their other answers show it."""
    rows, start = [], 0
    has_others = np.bincount(answers.student)[answers.student] > 1
    for (pk, history, given), found in zip(answers.items, figures, strict=True):
        own, item = slice(start, start := start + len(given)), history.latest
        compared = int(has_others[own].sum())
        is_named = found.curve is None and found.likelier >= 0
        rows.append(
            row := ItemStatistics(
                item_id=pk,
                answers=len(given),
                share_right=float(answers.right[own].mean()),
                key_looks_wrong=found.curve is None,
                likelier=answer_text(item, given[found.likelier]) if is_named else "",
                group=found.group,
                bands=count_bands(item, given, answers.right[own], ability[own]),
                **found.curve or {},
            )
        )
        if row.is_usable and compared >= ENOUGH_ANSWERS and not history.key_is_right:
            row.likelier = favourite_of_the_strong(row.bands)
        row.finding = _finding(row, found.seems_flat, compared)
    return rows


def _finding(row: ItemStatistics, seems_flat: bool, compared: int) -> Finding:
    """`compared` students answered another item too. Only they can be told strong or weak."""
    if row.discrimination is None:
        return Finding.WRONG_KEY
    if row.likelier:
        return Finding.OUTVOTED
    if row.is_usable and row.share_right in (0, 1):
        return Finding.ALL_ALIKE
    if compared < ENOUGH_ANSWERS:
        return Finding.FEW_ANSWERS
    shown = round(row.discrimination, 1)
    if seems_flat or shown < POOR_BELOW:
        return Finding.POOR
    return Finding.FAIR if shown < GOOD_FROM else Finding.GOOD


@transaction.atomic
def save_statistics(bank: Bank, answers: AnswerSet, rows: list[ItemStatistics]) -> None:
    """Replace the bank's statistics, unless some of these answers have since ceased to count."""
    current = Calibration.objects.filter(bank=lock_bank(bank), revision=answers.revision)
    if current.update(
        finished_at=timezone.now(),
        students=len(np.unique(answers.student)),
        answers=len(answers.student),
        groups=max((row.group for row in rows), default=0),
    ):
        ItemStatistics.objects.filter(item__bank=bank).delete()
        ItemStatistics.objects.bulk_create(rows)
        request_estimates(bank)


def bank_statistics(bank: Bank) -> QuerySet[ItemStatistics]:
    """Those of the items that are not retired."""
    return ItemStatistics.objects.filter(item__in=in_use(bank))


def statistics_table(bank: Bank, rows: QuerySet[ItemStatistics]) -> Table:
    """With English headings, as Evenmark's other tables. A curve that is not usable is blank."""
    tree = category_tree(bank)

    def cells(row: ItemStatistics) -> list[Cell]:
        curve = (row.difficulty, row.difficulty_sd, row.discrimination, row.discrimination_sd)
        return [
            *(row.item.export_id, row.item.excerpt, tree.label(row.item.category_id)),
            *(row.answers, round(row.share_right, 3)),
            *(round(each or 0, 3) if row.is_usable else None for each in curve),
            *(row.finding, row.likelier, row.group),
        ]

    listed = rows.select_related("item").defer("bands", "item__search_text")
    return Table("statistics", COLUMNS, list(map(cells, listed)))

"""The items that students may be given now. Every page of practice asks here."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from django.db.models import QuerySet

from evenmark.arrays import Booleans, Integers
from itembank.adaptive import UNKNOWN, Curves
from itembank.models import (
    Bank,
    BankEstimates,
    BankIndex,
    BankItem,
    Calibration,
    FormItem,
    ItemStatistics,
)
from itembank.outline import Outline
from itembank.services.holding import held_items
from itembank.services.knowledge import duplicates_of
from itembank.services.opening import practicable, without_key
from itembank.services.parameters import item_parameters

UNFILED = 0
OFFERS_KEPT = 64

Stamp = tuple[object, ...]


@dataclass(frozen=True, eq=False)
class Offer:
    """Each array has a row for each item that is open and approved, and neither of those below."""

    ids: Integers
    """In rising order."""
    categories: Integers
    curves: Curves
    held_back: Mapping[int, int | None]
    """From each item that would be on offer but for an exam, to its category."""
    doubted: Mapping[int, int | None]
    """Likewise for those whose key looks wrong, which could tell a student that right is wrong."""

    def __contains__(self, item: int) -> bool:
        return bool(self.rows_of([item]))

    def rows_of(self, items: Iterable[int]) -> dict[int, int]:
        """By id, for those of the items that are on offer."""
        wanted = np.fromiter(items, np.int64)
        rows = self.ids.searchsorted(wanted)
        found = np.append(self.ids, -1)[rows] == wanted
        return dict(zip(wanted[found].tolist(), rows[found].tolist(), strict=True))

    def within(self, tree: Outline, topic: int | None) -> Booleans:
        """The rows at or below a category, or with None all."""
        if topic is None:
            return np.ones(len(self.ids), bool)
        return np.isin(self.categories, list(tree.walk(topic)))


def current_offer(bank: Bank) -> Offer:
    """A process keeps it for as long as nothing that it rests on has changed."""
    calibrated = Calibration.objects.filter(bank=bank).exclude(finished_at=None)
    fitted = (
        *calibrated.values_list("finished_at", "revision"),
        *BankEstimates.objects.filter(bank=bank).values_list("stamp"),
    )
    return _offer(bank, _standing(bank), fitted)


def _standing(bank: Bank) -> Stamp:
    """Differs after any change to what is open, approved, held, or a copy of what is held."""
    banks = Bank.objects.filter(course=bank.course_id).order_by("pk")
    stamps = banks.values_list("created_at", "revision", "opening_stamp")
    places = FormItem.objects.filter(assembly__bank__in=banks, assembly__holds_items=True)
    if not (placed := frozenset(places.values_list("item", flat=True))):
        return tuple(stamps.filter(pk=bank.pk))
    indexes = BankIndex.objects.filter(bank__in=banks).order_by("pk")
    return (placed, *stamps, *indexes.values_list("stamp"))


@lru_cache(maxsize=OFFERS_KEPT)
def _offer(bank: Bank, standing: Stamp, fitted: Stamp) -> Offer:
    ids, categories, held_back = _sorted_out(bank, standing)
    suspects = ItemStatistics.objects.filter(item__bank=bank, key_looks_wrong=True)
    out = np.isin(ids, list(suspects.values_list("item", flat=True)))
    doubted = dict(zip(ids[out].tolist(), categories[out].tolist(), strict=True))
    ids, known = ids[~out], item_parameters(bank)
    curves = Curves.of([known.get(pk, UNKNOWN) for pk in ids.tolist()])
    return Offer(ids, categories[~out], curves, held_back, doubted)


@lru_cache(maxsize=OFFERS_KEPT)
def _sorted_out(bank: Bank, standing: Stamp) -> tuple[Integers, Integers, Mapping[int, int | None]]:
    """The ids and categories on offer, and what is held back."""
    items = practicable(bank).filter(opening__isnull=False)
    places = dict(items.order_by("pk").values_list("pk", "category"))
    held_back = {pk: places.pop(pk) for pk in _held(bank, items) & places.keys()}
    for pk in without_key(bank, items):
        places.pop(pk, None)
    categories = (category or UNFILED for category in places.values())
    return np.fromiter(places, np.int64), np.fromiter(categories, np.int64), held_back


def _held(bank: Bank, items: QuerySet[BankItem]) -> set[int]:
    """The bank's held items and whatever may be a copy of one, however distant."""
    others = Bank.objects.filter(course=bank.course_id).exclude(assemblies=None)
    wordings: set[tuple[str, ...]] = set()
    digests: set[str] = set()
    for each in {bank, *others}:
        # Of every version, as the exam may have been exported before an edit.
        for digest, *wording in held_items(each).values_list(
            "versions__digest", "excerpt", "answer"
        ):
            digests.add(digest)
            wordings.add(tuple(wording))
    if not wordings:
        return set()
    # Duplicates are sought only within a bank, but a copy in another still reads the same.
    rows = bank.items.values_list("pk", "digest", "excerpt", "answer")
    held = newest = {row[0] for row in rows if row[1] in digests or row[2:] in wordings}
    while newest:
        newest = set().union(*duplicates_of(bank, newest).values()) - held
        held = held | newest
    return held and held | _unindexed(bank, items)


def _unindexed(bank: Bank, items: QuerySet[BankItem]) -> set[int]:
    """Nobody knows yet whether these, as they now read, are reworded copies."""
    indexed = BankIndex.objects.filter(bank=bank).values_list("digests", flat=True).first() or {}
    return {pk for pk, now in items.values_list("pk", "digest") if indexed.get(str(pk)) != now}

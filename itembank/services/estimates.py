"""Reading the stored estimates of difficulty, quickly enough for a web process."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import F
from numpy.typing import NDArray

from evenmark.services.jobs import start_job
from itembank.engine.difficulty import Described, DifficultyModel
from itembank.items import Item, ItemType
from itembank.models import Bank, BankEstimates, BankItem, ItemStatistics
from itembank.response import Parameters
from itembank.services.analyses import analyse_draft
from itembank.services.banks import lock_bank
from itembank.shares import USUAL_DISCRIMINATION

ESTIMATE_JOB = "itembank.estimate"
BANKS_CACHED = 8
ROW = np.dtype(
    [("item", "<i8"), ("digest", "S32"), ("difficulty", "<f8"), ("sd", "<f8"), ("imported", "<f8")]
)
"""`imported` is the share that came with the item, or NaN where its wording had to do."""


@dataclass(frozen=True)
class Estimate:
    """The share who will get an item right, its 90% interval, and what they rest on."""

    share: float
    low: float
    high: float
    calibrated_items: int
    imported_items: int
    correlation: float

    @property
    def known_items(self) -> int:
        return self.calibrated_items + self.imported_items


@dataclass(frozen=True)
class _Stored:
    model: DifficultyModel | None
    counts: tuple[int, int]
    parameters: Mapping[int, Parameters]
    imported: Mapping[int, float]


@transaction.atomic
def request_estimates(bank: Bank) -> None:
    """Call when items or their statistics have changed. A job under way runs again when it ends."""
    bank = lock_bank(bank)
    row, _ = BankEstimates.objects.defer("model", "rows").get_or_create(bank=bank)
    previous = row.job
    job = previous if previous and previous.is_active else start_job(ESTIMATE_JOB, bank.course)
    BankEstimates.objects.filter(bank=bank).update(job=job, requests=F("requests") + 1)
    if previous and previous != job:
        previous.delete()


def estimated_parameters(bank: Bank) -> Mapping[int, Parameters]:
    """By item id, for the items in use that were not calibrated at the latest fit."""
    return _stored(bank).parameters


def imported_share(item: BankItem) -> float | None:
    """The share right that came in the item's file, unless answers given here have replaced it."""
    return _stored(item.bank).imported.get(item.pk)


def estimate_of(bank: Bank, item: Item, own: BankItem | None) -> Estimate | None:
    """For an item as it is now worded and filed. `own` is its row, if it has one.

    There is none until it has its answers, nor if its difficulty is known: the model has learnt
    from it, and would only tell it back. Nor while its key looks wrong, as its answers say more.
    """
    stored = _stored(bank)
    if stored.model is None or not _is_answerable(item):
        return None
    figures = own and ItemStatistics.objects.defer("bands").filter(item=own).first()
    if (own and own.pk in stored.imported) or (figures and figures.says_enough):
        return None
    found = stored.model.estimate([Described(analyse_draft(item), item.path)])
    share, low, high = (float(each[0]) for each in (found.share, found.low, found.high))
    return Estimate(share, low, high, *stored.counts, float(stored.model.correlation))


def _is_answerable(item: Item) -> bool:
    earns = [each.credit > 0 for each in item.choices]
    lacks_wrong_choice = item.type == ItemType.CHOICE and all(earns)
    return bool(item.stem) and any(earns) and not lacks_wrong_choice


def rows_of(estimates: BankEstimates) -> NDArray[Any]:
    return np.frombuffer(estimates.rows, ROW)


def _stored(bank: Bank) -> _Stored:
    stamps = BankEstimates.objects.filter(bank=bank).values_list("stamp", flat=True)
    stamp = stamps.first()
    return _loaded(bank.pk, stamp) if stamp else _Stored(None, (0, 0), {}, {})


@lru_cache(maxsize=BANKS_CACHED)
def _loaded(bank: int, stamp: str) -> _Stored:
    stored = BankEstimates.objects.get(bank=bank)
    try:
        model = DifficultyModel.from_bytes(bytes(stored.model)) if stored.model else None
    except ValueError:  # An earlier version of Evenmark made it.
        model = None
        request_estimates(stored.bank)
    rows = rows_of(stored).tolist()
    return _Stored(
        model,
        (stored.calibrated, stored.imported),
        {item: Parameters(b, USUAL_DISCRIMINATION, sd, False) for item, _, b, sd, _ in rows},
        {item: share for item, *_, share in rows if share >= 0},
    )

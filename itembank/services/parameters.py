"""What is known of how hard a bank's items are."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from itembank.models import Bank, BankItem, ItemStatistics
from itembank.response import Parameters
from itembank.services.estimates import estimated_parameters

STEEPEST = 4.0
"""Twin items in one quiz seem to discriminate without limit, as each foretells the other."""


def item_parameters(bank: Bank, among: QuerySet[BankItem] | None = None) -> dict[int, Parameters]:
    """By item id. An item of which nothing is known, and nothing can be estimated, is left out."""
    estimated = estimated_parameters(bank)
    if among is not None:
        ids = among.values_list("pk", flat=True)
        estimated = {pk: estimated[pk] for pk in ids if pk in estimated}
    return {**estimated, **calibrated_parameters(bank, among)}


def calibrated_parameters(
    bank: Bank, among: QuerySet[BankItem] | None = None
) -> dict[int, Parameters]:
    """Only those that rest on enough answers, under a key that does not look wrong."""
    usable = ItemStatistics.objects.usable().filter(
        item__in=bank.items.all() if among is None else among
    )
    rows: Iterable[Any] = usable.values_list(
        "item", "difficulty", "discrimination", "difficulty_sd"
    )
    return {item: Parameters(b, min(a, STEEPEST), sd, calibrated=True) for item, b, a, sd in rows}

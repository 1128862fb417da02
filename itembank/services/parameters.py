"""What is known of how hard a bank's items are."""

from collections.abc import Iterable
from typing import Any

from itembank.models import Bank, ItemStatistics
from itembank.response import Parameters
from itembank.services.estimates import estimated_parameters


def item_parameters(bank: Bank) -> dict[int, Parameters]:
    """By item id. An item of which nothing is known, and nothing can be estimated, is left out."""
    return {**estimated_parameters(bank), **calibrated_parameters(bank)}


def calibrated_parameters(bank: Bank) -> dict[int, Parameters]:
    """Only those that rest on enough answers, under a key that does not look wrong."""
    usable = ItemStatistics.objects.usable().filter(item__bank=bank)
    rows: Iterable[Any] = usable.values_list(
        "item", "difficulty", "discrimination", "difficulty_sd"
    )
    return {item: Parameters(b, a, sd, calibrated=True) for item, b, a, sd in rows}

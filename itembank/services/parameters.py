"""What is known of how hard a bank's items are."""

from itembank.models import Bank, ItemStatistics
from itembank.response import Parameters


def item_parameters(bank: Bank) -> dict[int, Parameters]:
    """By item id. An item of which nothing is known is left out."""
    rows = ItemStatistics.objects.usable().filter(item__bank=bank).values_list(
        "item", "difficulty", "discrimination", "difficulty_sd"
    )
    return {item: Parameters(b, a, sd, calibrated=True) for item, b, a, sd in rows}

"""An item's likely difficulty in words, for its page and for the editor."""

from typing import Any

from itembank.engine.difficulty import LEAST_FOR_WORDING
from itembank.items import Item
from itembank.models import Bank, BankItem
from itembank.services.estimates import estimate_of, imported_share

STEP = 5
"""An interval's ends are not known to the nearest per cent."""


def estimate_context(bank: Bank, item: Item, own: BankItem | None) -> dict[str, Any]:
    share = own and imported_share(own)
    if isinstance(share, float):
        return {"imported": str(round(100 * share))}
    if (found := estimate_of(bank, item, own)) is None:
        return {}
    low = min(STEP * round(100 * found.low / STEP), 100 - STEP)
    return {
        "found": found,
        "share": round(100 * found.share),
        "low": low,
        "high": max(STEP * round(100 * found.high / STEP), low + STEP),
        "is_few": found.known_items < LEAST_FOR_WORDING,
    }

"""What the preview shows of a plan."""

from base64 import b64encode
from collections import Counter
from typing import Any

from itembank.admin.display import Shown, shown, shown_content
from itembank.admin.files import IMAGE_TYPES
from itembank.items import Item
from itembank.models.items import TYPE_LABELS
from itembank.outline import SEPARATOR
from itembank.services.imports import Outcome, Plan
from itembank.services.items import contents

SAMPLES, EDITS_SHOWN, CATEGORIES_SHOWN = 3, 20, 12
LARGEST_INLINE_IMAGE = 1_000_000


def summary_of(plan: Plan) -> dict[str, Any]:
    new, edited = plan.having(Outcome.NEW), plan.having(Outcome.EDITED)
    edits = [(entry.row, entry.draft.item) for entry in edited[:EDITS_SHOWN] if entry.row]
    bank = plan.upload.bank
    before = contents(bank, (row.pk for row, _ in edits)) if bank else {}
    places = Counter(SEPARATOR.join(entry.path) for entry in new)
    types = Counter(entry.draft.item.type for entry in plan.entries)
    return {
        "plan": plan,
        "counts": {outcome.value: len(plan.having(outcome)) for outcome in Outcome},
        "types": [(TYPE_LABELS[type], count) for type, count in types.most_common()],
        "has_categories": any(entry.draft.item.path for entry in plan.entries),
        "has_paths": any(entry.path for entry in plan.entries),
        "has_known": len(new) < len(plan.entries),
        "places": list(places.items())[:CATEGORIES_SHOWN],
        "more_places": max(len(places) - CATEGORIES_SHOWN, 0),
        "samples": [_shown(entry.draft.item) for entry in new[:SAMPLES]],
        "edits": [(shown_content(row.bank_id, before[row.pk]), _shown(now)) for row, now in edits],
    }


def _shown(item: Item) -> Shown:
    """Its images are not stored yet, so the page itself carries them."""
    files = {image.name: image.content for image in item.images}

    def address(name: str) -> str:
        kind = IMAGE_TYPES.get(name.rpartition(".")[2].lower())
        if kind is None or name not in files or len(files[name]) > LARGEST_INLINE_IMAGE:
            return "data:,"
        return f"data:{kind};base64,{b64encode(files[name]).decode()}"

    return shown(item, address)

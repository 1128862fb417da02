"""The parts of the editor that follow the typing, other than the preview."""

from django.http import HttpRequest, JsonResponse

from evenmark.rendering import render_to_string
from itembank.admin.estimates import estimate_context
from itembank.items import Item, ItemType
from itembank.markup import plain_text
from itembank.models import Bank, BankItem
from itembank.services.similar import banks_to_search
from itembank.services.writing import help_with
from itembank.typed_text import typed_from

PARTS = ("repeats", "offers", "estimate", "alike", "spoken")


def writing_help(
    request: HttpRequest, bank: Bank, row: BankItem | None, item: Item
) -> JsonResponse:
    """The HTML of each part, by the id of its place."""
    everywhere = request.POST["help"] == "everywhere"
    found = help_with(item, banks_to_search(bank, request.user, everywhere=everywhere), row)
    context = {
        "found": found,
        "estimate": estimate_context(bank, item, row),
        "everywhere": everywhere,
        "is_begun": bool(item.stem),
        "lacks_answer": item.type == ItemType.CHOICE and all(c.credit <= 0 for c in item.choices),
        "offers": [(typed_from(c.html), plain_text(c.html), c.source) for c in found.choices],
    }
    templates = {part: f"itembank/admin/writing/{part}.html" for part in PARTS}
    return JsonResponse(
        {part: render_to_string(name, context).strip() for part, name in templates.items()}
    )

"""The parts of the editor that follow the typing, other than the preview."""

from django.http import HttpRequest, JsonResponse
from django.template.loader import render_to_string

from evenmark.services.access import scoped
from itembank.items import Item, ItemType
from itembank.markup import plain_text
from itembank.models import Bank, BankItem
from itembank.services.writing import analyse_draft, help_with
from itembank.typed_text import typed_from

PARTS = ("repeats", "offers", "alike", "spoken")


def writing_help(
    request: HttpRequest, bank: Bank, row: BankItem | None, item: Item
) -> JsonResponse:
    """The HTML of each part, by the id of its place."""
    everywhere = request.POST["help"] == "everywhere"
    banks, draft = scoped(Bank, request.user), analyse_draft(item)
    found = help_with(item, draft, banks if everywhere else banks.filter(pk=bank.pk), row)
    context = {
        "found": found,
        "everywhere": everywhere,
        "is_begun": bool(draft.stem.text),
        "lacks_answer": item.type == ItemType.CHOICE and not draft.right.text,
        "offers": [(typed_from(c.html), plain_text(c.html), c.source) for c in found.choices],
    }
    templates = {part: f"itembank/admin/writing/{part}.html" for part in PARTS}
    return JsonResponse(
        {part: render_to_string(name, context).strip() for part, name in templates.items()}
    )

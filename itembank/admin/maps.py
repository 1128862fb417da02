"""The map of a bank, on which similar items lie close together."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from evenmark.admin.pages import find
from evenmark.admin.site import site
from evenmark.rendering import render
from itembank.admin.proposals import node_url
from itembank.admin.shell import bank_tab
from itembank.models import Bank, BankItem, Proposal
from itembank.services.banks import in_use
from itembank.services.categories import own_outline
from itembank.services.proposals import current_proposal, proposed_outline

GOLDEN_ANGLE = 137.5


@site.page("banks/<int:bank_id>/map/", "bank_map")
def bank_map(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank = find(request, Bank, bank_id)
    proposal = current_proposal(bank)
    return bank_tab(request, bank, "bank_map", **_map(bank, proposal) if proposal else {})


@site.page("items/<int:item_id>/brief/", "item_brief")
def brief(request: HttpRequest, item_id: int) -> HttpResponse:
    """What the map says of the item under the pointer."""
    return render(request, "itembank/admin/brief.html", {"item": find(request, BankItem, item_id)})


def _map(bank: Bank, proposal: Proposal) -> dict[str, Any]:
    """Coloured by top-level category: the bank's own, once the proposal has been accepted."""
    is_own = proposal.accepted
    outline = own_outline(bank, retired=False) if is_own else proposed_outline(proposal)
    url = _category_url if is_own else partial(node_url, proposal)
    tops, totals = outline.children()[None], outline.totals()
    regions = {key: region for region, top in enumerate(tops) for key in outline.walk(top)}
    alive = set(in_use(bank).values_list("pk", flat=True))
    points = [
        [item, x, y, regions.get(outline.places.get(item, 0), -1), outline.places.get(item)]
        for item, x, y in proposal.points
        if item in alive
    ]
    legend = [
        {
            "name": outline.nodes[key].name,
            "count": totals[key],
            "url": url(key),
            "colour": f"hsl({round(200 + GOLDEN_ANGLE * n) % 360} 65% {(42, 55, 34)[n % 3]}%)",
        }
        for n, key in enumerate(tops)
    ]
    return {
        "legend": legend,
        "is_own": is_own,
        "unmapped": len(alive) - len(points),
        "chart": {
            "points": points,
            "regions": legend,
            "names": {key: node.name for key, node in outline.nodes.items()},
            "itemUrl": reverse("evenmark:item", args=[0]),
        },
    }


def _category_url(key: int) -> str:
    return reverse("evenmark:category", args=[key])

"""The queues of duplicates and of suggested places."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evenmark.admin.pages import faults_as_messages, find, page_of
from evenmark.admin.site import site
from itembank.admin.display import shown_content
from itembank.admin.shell import bank_tab, chosen_items
from itembank.models import Bank, DuplicatePair
from itembank.services.banks import in_use
from itembank.services.categories import category_tree
from itembank.services.items import contents
from itembank.services.review import (
    exact_copies,
    open_pairs,
    retire_exact_copies,
    settle_pair,
    suggestions,
    take_suggestions,
)

PAIRS_IN_A_PAGE = 10
SURE = 0.8


@site.page("banks/<int:bank_id>/duplicates/", "duplicates", "GET POST")
def duplicates(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank = find(request, Bank, bank_id)
    if request.method == "POST":
        count = retire_exact_copies(bank, request.user)
        said = ngettext("Retired %(n)d copy.", "Retired %(n)d copies.", count)
        messages.success(request, said % {"n": count})
        return redirect("evenmark:duplicates", bank.pk)
    pairs = open_pairs(bank).select_related("first", "second")
    page = Paginator(pairs, PAIRS_IN_A_PAGE).get_page(request.GET.get("page"))
    stored = contents(bank, (item for pair in page for item in (pair.first_id, pair.second_id)))
    tree = category_tree(bank)
    rows = [
        (
            pair,
            [
                (side, item, shown_content(bank.pk, stored[item.pk]), tree.label(item.category_id))
                for side, item in (("first", pair.first), ("second", pair.second))
            ],
        )
        for pair in page
    ]
    return bank_tab(
        request, bank, "duplicates", page=page, rows=rows, exact=exact_copies(bank).count()
    )


@site.page("duplicates/<int:pair_id>/", "settle_pair", "POST")
def settle(request: HttpRequest, pair_id: int) -> HttpResponse:
    pair = find(request, DuplicatePair, pair_id)
    others = {"first": pair.second_id, "second": pair.first_id}
    retire = others.get(request.POST.get("keep", ""))
    with faults_as_messages(request):
        settle_pair(pair, retire, request.user)
        retired = _("The other is retired. You can find it again under Items, by its state.")
        messages.success(request, retired if retire else _("Both are kept."))
    response = redirect("evenmark:duplicates", pair.first.bank_id)
    if (page := request.POST.get("page", "")).isdecimal():
        response["Location"] += f"?page={page}"
    return response


@site.page("banks/<int:bank_id>/suggestions/", "suggestions", "GET POST")
def suggested_places(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank = find(request, Bank, bank_id)
    waiting = suggestions(bank)
    sure = waiting.filter(confidence__gte=SURE)
    if request.method == "POST":
        with faults_as_messages(request):
            taken = sure if "sure" in request.POST else waiting.filter(pk__in=chosen_items(request))
            count = take_suggestions(bank, taken, request.user)
            said = ngettext("Filed %(n)s item.", "Filed %(n)s items.", count)
            messages.success(request, said % {"n": f"{count:,}"})
        return redirect("evenmark:suggestions", bank.pk)
    page, tree = page_of(request, waiting.defer("search_text")), category_tree(bank)
    return bank_tab(
        request,
        bank,
        "suggestions",
        page=page,
        rows=[(item, tree.label(item.suggested_category_id)) for item in page],
        sure=sure.count(),
        sure_percent=round(100 * SURE),
        has_unfiled=in_use(bank).filter(category=None).exists(),
    )

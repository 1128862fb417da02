"""One form's items, and pinning and swapping them."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.admin.pages import faults_as_messages, find, search_text
from evenmark.admin.site import site
from itembank.admin.assembly.overview import assembly_page
from itembank.admin.shell import chosen_items
from itembank.engine.assembly.demands import Candidate
from itembank.engine.assembly.merit import measure_forms
from itembank.models import Assembly, BankItem, FormItem
from itembank.outline import SEPARATOR
from itembank.services.assembled import assembled_forms, form_name
from itembank.services.blueprints import candidates
from itembank.services.categories import category_tree
from itembank.services.swapping import accept_edit, replacements_for, set_pinned, swap_item

TROUBLES = {
    "retired": gettext_lazy("Retired since it was picked."),
    "draft": gettext_lazy("No longer approved."),
    "edited": gettext_lazy("Edited since it was picked."),
    "miskeyed": gettext_lazy("Its key looks wrong."),
}


@site.page("tests/<int:assembly_id>/forms/<int:number>/", "assembled_form")
def form_page(request: HttpRequest, assembly_id: int, number: int) -> HttpResponse:
    assembly = find(request, Assembly, assembly_id)
    forms = assembled_forms(assembly, category_tree(assembly.bank))
    if not 1 <= number <= len(forms):
        raise Http404
    places = forms[number - 1].places
    items = assembly.bank.items.defer("search_text").in_bulk([int(p.item.id) for p in places])
    elsewhere: dict[str, list[int]] = {place.item.id: [] for place in places}
    for form in forms:
        for place in form.places if form.number != number else ():
            elsewhere.get(place.item.id, []).append(form.number)
    rows = [
        {
            "place": place,
            "trouble": TROUBLES.get(place.trouble),
            "elsewhere": elsewhere[place.item.id],
            **_described(items[int(place.item.id)], place.item),
        }
        for place in places
    ]
    return assembly_page(
        request,
        assembly,
        "form",
        form_name(number),
        number=number,
        forms=forms,
        rows=rows,
        has_scores=any(place.item.parameters for place in places),
        is_open=assembly.holds_items and not assembly.is_busy,
    )


@site.page("test-items/<int:formitem_id>/", "change_place", "POST")
def change(request: HttpRequest, formitem_id: int) -> HttpResponse:
    place, action = find(request, FormItem, formitem_id), request.POST.get("action")
    with faults_as_messages(request):
        if action == "keep":
            accept_edit(place, request.user)
        elif action in ("pin", "unpin"):
            set_pinned(place, action == "pin", request.user)
        return redirect(f"{place.get_absolute_url()}#place-{place.pk}")
    return redirect(place)


@site.page("test-items/<int:formitem_id>/swap/", "swap_item", "GET POST")
def swap(request: HttpRequest, formitem_id: int) -> HttpResponse:
    place = find(request, FormItem, formitem_id)
    if request.method == "POST":
        with faults_as_messages(request):
            swap_item(place, chosen_items(request)[0], request.user)
            messages.success(request, _("Swapped. The new item is pinned."))
            return redirect(place)
        return redirect(request.get_full_path())
    assembly, bank, words = place.assembly, place.assembly.bank, search_text(request)
    items = [place.item, *replacements_for(place, words)]
    shown = bank.items.filter(pk__in=[item.pk for item in items])
    known = {int(each.id): each for each in candidates(bank, shown, category_tree(bank))}
    used = assembly.places.filter(item__in=shown).exclude(pk=place.pk).values_list("item", "form")
    leaving, *offers = (
        {
            "elsewhere": [form for pk, form in used if pk == item.pk],
            **_described(item, known[item.pk]),
        }
        for item in items
    )
    return assembly_page(
        request,
        assembly,
        "swap",
        _("Swap an item of form %(number)d") % {"number": place.form},
        place=place,
        leaving=leaving,
        offers=offers,
        words=words,
        has_scores=any(each.parameters for each in known.values()),
    )


def _described(item: BankItem, candidate: Candidate) -> dict[str, object]:
    [alone] = measure_forms([[candidate]])
    share = None if candidate.doubtful else alone.expected_score
    return {
        "item": item,
        "category": SEPARATOR.join(candidate.path),
        "percent": None if share is None else round(100 * share),
        "is_predicted": alone.predicted,
    }

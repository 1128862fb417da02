"""An item's page, with its similar items, and its earlier versions."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from evenmark.admin.pages import faults_as_messages, find, page_of
from evenmark.admin.site import site
from itembank.admin.display import shown_content
from itembank.admin.drills import DRILL_ACTIONS, drill_state, open_or_close
from itembank.admin.estimates import estimate_context
from itembank.admin.shell import bank_page
from itembank.content import unpack_lightly
from itembank.models import BankItem, ItemVersion
from itembank.services.categories import category_tree
from itembank.services.items import save_item, set_state, whole_item
from itembank.services.review import suggestions, take_suggestions
from itembank.services.similar import banks_to_search, similar_items


@site.page("items/<int:item_id>/", "item", "GET POST")
def item_page(request: HttpRequest, item_id: int) -> HttpResponse:
    item = find(request, BankItem, item_id)
    bank = item.bank
    if request.method == "POST":
        action = request.POST.get("action")
        if action in BankItem.State.values:
            set_state(bank, bank.items.filter(pk=item.pk), BankItem.State(action), request.user)
        elif action in DRILL_ACTIONS:
            open_or_close(request, bank, bank.items.filter(pk=item.pk), action)
        elif action == "file":
            take_suggestions(bank, suggestions(bank).filter(pk=item.pk), request.user)
        return redirect(item)
    everywhere = "everywhere" in request.GET
    content = item.versions.get(number=item.version).content
    tree = category_tree(bank)
    return bank_page(
        request,
        bank,
        "item",
        item,
        item=item,
        shown=shown_content(bank.pk, content),
        extra=content["extra"],
        category=tree.label(item.category_id),
        suggested=tree.label(item.suggested_category_id),
        hits=similar_items(item, banks_to_search(bank, request.user, everywhere=everywhere)),
        everywhere=everywhere,
        estimate=estimate_context(
            bank, replace(unpack_lightly(content), path=tree.path(item.category_id)), item
        ),
        drill_state=drill_state(item),
        panels=site.panels(request, item),
    )


@site.page("items/<int:item_id>/versions/", "versions")
def versions(request: HttpRequest, item_id: int) -> HttpResponse:
    item = find(request, BankItem, item_id)
    page = page_of(request, item.versions.all())
    return bank_page(
        request,
        item.bank,
        "versions",
        _("Versions"),
        trail=[item.bank.course, item.bank, item],
        item=item,
        page=page,
        rows=[(version, shown_content(item.bank_id, version.content)) for version in page],
    )


@site.page("versions/<int:version_id>/restore/", "restore_version", "POST")
def restore(request: HttpRequest, version_id: int) -> HttpResponse:
    version = find(request, ItemVersion, version_id)
    item = version.item
    with faults_as_messages(request):
        save_item(item.bank, item, whole_item(version), item.version, request.user)
        messages.success(request, _("Version %(n)d is in use again.") % {"n": version.number})
    return redirect(item)

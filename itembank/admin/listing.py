"""A bank's list of items: narrowing it, searching it, and changing many items at once."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from evenmark.admin.pages import faults_as_messages, find, page_of, search_text
from evenmark.admin.site import site
from itembank.admin.drills import DRILL_ACTIONS, open_or_close
from itembank.admin.shell import CategoryField, bank_tab, chosen_items, cleaned
from itembank.models import Bank, BankItem, ItemTag
from itembank.models.items import TYPE_LABELS
from itembank.outline import Outline
from itembank.services.categories import category_tree, changing_categories
from itembank.services.items import having_words, set_state
from itembank.services.similar import banks_to_search, search_items

UNFILED = "none"


class FilterForm(forms.Form):
    category = forms.ChoiceField(label=gettext_lazy("Category"), required=False)
    state = forms.ChoiceField(
        label=gettext_lazy("State"),
        required=False,
        choices=[("", gettext_lazy("Drafts and approved")), *BankItem.State.choices],
    )
    type = forms.ChoiceField(
        label=gettext_lazy("Type"),
        required=False,
        choices=[("", gettext_lazy("Any type")), *TYPE_LABELS.items()],
    )
    tag = forms.ChoiceField(label=gettext_lazy("Tag"), required=False)
    drill = forms.ChoiceField(
        label=gettext_lazy("Student practice"),
        required=False,
        choices=[
            ("", gettext_lazy("Open or closed")),
            ("open", gettext_lazy("Open for practice")),
            ("closed", gettext_lazy("Closed to practice")),
        ],
    )
    everywhere = forms.BooleanField(label=gettext_lazy("Search all my banks"), required=False)

    def __init__(self, data: Any, bank: Bank, tree: Outline) -> None:
        super().__init__(data)
        self.tree = tree
        tags = ItemTag.objects.filter(item__bank=bank).values_list("name", "name")
        self.tags = list(tags.distinct().order_by("name"))
        categories = [(str(key), tree.label(key)) for key in tree.walk()]
        offered = {
            "category": [("", _("Any category")), (UNFILED, _("Not filed")), *categories],
            "tag": [("", _("Any tag")), *self.tags],
        }
        for name, choices in offered.items():
            label = self.fields[name].label
            self.fields[name] = forms.ChoiceField(label=label, choices=choices, required=False)
        self.is_valid()

    def narrow(self, items: QuerySet[BankItem]) -> QuerySet[BankItem]:
        """A filter that names something which is gone finds nothing, rather than everything."""
        if self.errors:
            return items.none()
        asked = self.cleaned_data
        if asked["category"] == UNFILED:
            items = items.filter(category=None)
        elif asked["category"]:
            items = items.filter(category__in=list(self.tree.walk(int(asked["category"]))))
        if asked["drill"]:
            items = items.filter(opening__isnull=asked["drill"] == "closed")
        lookups = {"state": asked["state"], "type": asked["type"], "tags__name": asked["tag"]}
        items = items.filter(**{name: value for name, value in lookups.items() if value})
        return items if asked["state"] else items.exclude(state=BankItem.State.RETIRED)


class MoveForm(forms.Form):
    def __init__(self, data: Any, tree: Outline) -> None:
        super().__init__(data)
        self.fields["target"] = CategoryField(tree, _("No category"), label=_("Move to"))


@site.page("banks/<int:bank_id>/", "bank", "GET POST")
def items_page(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank = find(request, Bank, bank_id)
    tree, text = category_tree(bank), search_text(request)
    form = FilterForm(request.GET, bank, tree)
    everywhere = bool(text and form.cleaned_data["everywhere"])
    banks = banks_to_search(bank, request.user, everywhere=everywhere)
    narrowed = form.narrow(BankItem.objects.filter(bank__in=banks))
    items = having_words(narrowed, text)
    if request.method == "POST":
        with faults_as_messages(request):
            _change(request, bank, items.filter(bank=bank))
        return redirect(request.get_full_path())
    items = items.select_related("opening")
    page = page_of(request, items.select_related("bank", "category").defer("search_text"))
    hits = search_items(text, banks) if text and page.number == 1 else []
    found = [hit.item.pk for hit in hits]
    unlisted = set(narrowed.filter(pk__in=found).values_list("pk", flat=True))
    unlisted -= set(items.filter(pk__in=found).values_list("pk", flat=True))
    return bank_tab(
        request,
        bank,
        "bank",
        is_empty=not bank.items.exists(),
        is_narrowed=bool(text) or form.has_changed(),
        is_unorganised=not tree.nodes and not bank.proposals.exists(),
        text=text,
        everywhere=everywhere,
        form=form,
        move=MoveForm(None, tree),
        page=page,
        hits=[hit for hit in hits if hit.item.pk in unlisted],
    )


def _change(request: HttpRequest, bank: Bank, listed: QuerySet[BankItem]) -> None:
    if "whole_list" not in request.POST:
        listed = bank.items.filter(pk__in=chosen_items(request))
    action = request.POST.get("action")
    if action in DRILL_ACTIONS:
        open_or_close(request, bank, listed, action)
        return
    if action in BankItem.State.values:
        count = set_state(bank, listed, BankItem.State(action), request.user)
    else:
        with changing_categories(bank, request.user, _("Moved items")) as outline:
            target = cleaned(MoveForm(request.POST, outline))["target"]
            outline.file(moved := list(listed.values_list("pk", flat=True)), target, pin=True)
        count = len(moved)
    said = ngettext("Changed %(n)s item.", "Changed %(n)s items.", count)
    messages.success(request, said % {"n": f"{count:,}"})

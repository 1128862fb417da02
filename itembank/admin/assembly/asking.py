"""A bank's list of tests, and the page on which one is asked for."""

from collections import Counter
from typing import Any

from django import forms
from django.db.models import Count, F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from evenmark.admin.pages import faults_shown_on, find, page_of, posted
from evenmark.admin.site import site
from itembank.admin.shell import bank_page, bank_tab
from itembank.engine.assembly.demands import MOST_FORMS, MOST_LENGTH
from itembank.engine.options import MOST_SEED
from itembank.models import Assembly, Bank, BankItem
from itembank.services.assemblies import create_assembly, reassemble
from itembank.services.blueprints import Blueprint, new_seed, usable_items
from itembank.services.categories import category_tree

SPARE_ROWS, MOST_ROWS, USUAL_LENGTH = 3, 300, 20


class BlueprintForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=200)
    forms_wanted = forms.IntegerField(
        label=gettext_lazy("Number of forms"),
        help_text=gettext_lazy("Versions of the test, with different items but equally hard."),
        min_value=1,
        max_value=MOST_FORMS,
    )
    length = forms.IntegerField(
        label=gettext_lazy("Items in each form"), min_value=1, max_value=MOST_LENGTH
    )
    share = forms.BooleanField(
        label=gettext_lazy("Let forms share items, if there are too few to go round"),
        required=False,
    )
    allow_related = forms.BooleanField(
        label=gettext_lazy("Allow items on the same knowledge in one form"),
        help_text=gettext_lazy("For drills. Duplicates are still kept apart."),
        required=False,
    )
    seed = forms.IntegerField(
        label=gettext_lazy("Seed"),
        help_text=gettext_lazy("The same seed picks the same forms. Leave it blank for new ones."),
        min_value=0,
        max_value=MOST_SEED,
        required=False,
    )

    def blueprint(self, quotas: list[tuple[int, int]]) -> Blueprint:
        asked = self.cleaned_data
        seed = new_seed() if asked["seed"] is None else asked["seed"]
        return Blueprint(
            asked["forms_wanted"],
            asked["length"],
            quotas,
            asked["share"],
            asked["allow_related"],
            seed,
        )


class QuotaForm(forms.Form):
    count = forms.IntegerField(
        label=pgettext_lazy("how many", "Items"), min_value=0, max_value=MOST_LENGTH, required=False
    )

    def __init__(self, *arguments: Any, choices: list[tuple[Any, str]], **more: Any) -> None:
        super().__init__(*arguments, **more)
        self.fields["category"] = forms.TypedChoiceField(
            label=_("Category"), choices=choices, coerce=int, empty_value=None, required=False
        )

    def clean(self) -> None:
        category, count = self.cleaned_data.get("category"), self.cleaned_data.get("count")
        if category and count is None and not self.errors:
            self.add_error("count", _("Say how many items come from this category."))
        if count is not None and not category and not self.errors:
            self.add_error("category", _("Choose a category, or clear the number."))


QuotaRows = forms.formset_factory(
    QuotaForm, extra=SPARE_ROWS, max_num=MOST_ROWS, absolute_max=MOST_ROWS
)


@site.page("banks/<int:bank_id>/tests/", "assemblies")
def assemblies(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank = find(request, Bank, bank_id)
    edited = ~Q(places__version=F("places__item__version"))
    unusable = Q(places__item__state__in=[BankItem.State.DRAFT, BankItem.State.RETIRED])
    rows = bank.assemblies.select_related("job").annotate(
        changed=Count("places", filter=edited | unusable)
    )
    page = page_of(request, rows.order_by("-pk"))
    return bank_tab(request, bank, "assemblies", page=page, usable=usable_items(bank).count())


@site.page("banks/<int:bank_id>/tests/new/", "new_assembly", "GET POST")
def new(request: HttpRequest, bank_id: int) -> HttpResponse:
    return _ask(request, find(request, Bank, bank_id), None)


@site.page("tests/<int:assembly_id>/again/", "reassemble", "GET POST")
def again(request: HttpRequest, assembly_id: int) -> HttpResponse:
    assembly = find(request, Assembly, assembly_id)
    return _ask(request, assembly.bank, assembly)


def _ask(request: HttpRequest, bank: Bank, assembly: Assembly | None) -> HttpResponse:
    choices, usable = _category_choices(bank), usable_items(bank).count()
    if assembly:
        name, before = assembly.name, Blueprint.unpacked(assembly.asked)
    else:
        name, before = "", Blueprint(2, max(1, min(USUAL_LENGTH, usable // 4)))
    initial = {**before.packed(), "name": name, "forms_wanted": before.forms, "seed": None}
    data = posted(request)
    form = BlueprintForm(data, initial=initial)
    if data is None:
        known = dict(choices)
        quotas = [{"category": key, "count": n} for key, n in before.quotas if key in known]
        rows = QuotaRows(initial=quotas, form_kwargs={"choices": choices})
    else:
        rows = QuotaRows(data, form_kwargs={"choices": choices})
    if data is not None and "more" in data:
        form = BlueprintForm(initial={field.name: field.value() for field in form})
        kept = [{field.name: field.value() for field in row} for row in rows]
        rows = QuotaRows(initial=kept, form_kwargs={"choices": choices})
    elif form.is_valid() and rows.is_valid():
        wanted = [
            (row["category"], row["count"]) for row in rows.cleaned_data if row.get("category")
        ]
        asked = (form.cleaned_data["name"], form.blueprint(wanted), request.user)
        with faults_shown_on(form):
            return redirect(
                reassemble(assembly, *asked) if assembly else create_assembly(bank, *asked)
            )
    return bank_page(
        request,
        bank,
        "assembly/ask",
        _("Assemble again") if assembly else _("Assemble a test"),
        trail=[bank.course, bank, *filter(None, [assembly])],
        form=form,
        rows=rows,
        assembly=assembly,
        usable=usable,
        has_categories=len(choices) > 1,
        pins=assembly.places.filter(pinned=True).count() if assembly else 0,
    )


def _category_choices(bank: Bank) -> list[tuple[Any, str]]:
    """Each with the number of approved items at or below it."""
    tree, totals = category_tree(bank), Counter[int]()
    filed = usable_items(bank).filter(category__in=tree.nodes).order_by()
    for category, count in filed.values_list("category").annotate(Count("pk")):
        totals.update(dict.fromkeys(tree.lineage(category), count))
    named = [(key, f"{tree.label(key)} ({totals[key]:,})") for key in tree.walk()]
    return [("", _("Choose a category")), *named]

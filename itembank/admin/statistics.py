"""A bank's Statistics tab, and the statistics on an item's page."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.admin.pages import download, faults_as_messages, find, page_of, search_text
from evenmark.admin.progress import progress_of
from evenmark.admin.site import site
from evenmark.models import Job
from evenmark.rendering import render_to_string
from evenmark.tables import csv_bytes
from itembank.admin.figures import described, whole_percent
from itembank.admin.listing import FilterForm
from itembank.admin.shell import bank_tab, cleaned
from itembank.models import Bank, BankItem, Calibration, ItemStatistics
from itembank.models.statistics import Finding
from itembank.services.answers import request_calibration
from itembank.services.categories import category_tree
from itembank.services.items import having_words
from itembank.services.rulings import confirm_key, keep_earlier_answers, uncounted_answers
from itembank.services.statistics import bank_statistics, statistics_table

STAGES = {
    "keys": gettext_lazy("Checking the keys"),
    **dict.fromkeys(["warmup", "sampling"], gettext_lazy("Working out the statistics")),
}
COLUMNS = {
    "answers": gettext_lazy("Answers"),
    "share_right": gettext_lazy("Got it right"),
    "difficulty": gettext_lazy("Difficulty"),
    "discrimination": gettext_lazy("Discrimination"),
}
RULINGS = {"key": confirm_key, "wording": keep_earlier_answers}


class StatisticsFilter(FilterForm):
    finding = forms.ChoiceField(
        label=gettext_lazy("Finding"),
        required=False,
        choices=[("", gettext_lazy("Any finding")), *Finding.choices],
    )
    field_order = ["finding"]


class RulingForm(forms.Form):
    about = forms.ChoiceField(choices=[(each, each) for each in RULINGS])
    version = forms.IntegerField(min_value=1, max_value=2**31 - 1)


@site.page("banks/<int:bank_id>/statistics/", "statistics", "GET POST")
def statistics_page(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank = find(request, Bank, bank_id)
    if request.method == "POST":
        request_calibration(bank)
        return redirect(request.path)
    form = StatisticsFilter(request.GET, bank, category_tree(bank))
    rows = _listed(request, bank, form).select_related("item").defer("bands", "item__search_text")
    page, order = page_of(request, rows), request.GET.get("sort", "")
    return bank_tab(
        request,
        bank,
        "statistics",
        **_state_of(bank),
        form=form,
        text=search_text(request),
        is_narrowed=bool(search_text(request)) or form.has_changed(),
        page=page,
        rows=[(each, whole_percent(each.share_right)) for each in page],
        columns=[_heading(name, order) for name in COLUMNS],
        doubted=bank_statistics(bank).filter(key_looks_wrong=True).count(),
        has_imports=bank.answer_imports.exists(),
    )


@site.page("banks/<int:bank_id>/statistics/progress/", "statistics_progress")
def progress(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank = find(request, Bank, bank_id)
    state = _state_of(bank)
    if not state["progress"]:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return site.render(request, "itembank/admin/statistics/progress.html", "", bank=bank, **state)


@site.page("banks/<int:bank_id>/statistics/download/", "download_statistics")
def download_statistics(request: HttpRequest, bank_id: int) -> Any:
    bank = find(request, Bank, bank_id)
    rows = _listed(request, bank, StatisticsFilter(request.GET, bank, category_tree(bank)))
    return download(f"{bank.name} statistics.csv", csv_bytes(statistics_table(bank, rows)))


@site.page("items/<int:item_id>/ruling/", "rule_on_item", "POST")
def rule_on_item(request: HttpRequest, item_id: int) -> HttpResponse:
    item = find(request, BankItem, item_id)
    with faults_as_messages(request):
        said = cleaned(RulingForm(request.POST))
        RULINGS[said["about"]](item, said["version"], request.user)
        messages.success(request, _("Its statistics are being worked out again."))
    return redirect(item)


@site.panel(BankItem)
def item_statistics(request: HttpRequest, item: BankItem) -> str:
    figures = ItemStatistics.objects.filter(item=item).first()
    context = {
        **_state_of(item.bank),
        **(described(figures) if figures else {}),
        "item": item,
        "bank": item.bank,
        "has_answers": bool(figures) or item.given_answers.exists(),
        "uncounted": uncounted_answers(item),
    }
    return render_to_string("itembank/admin/statistics/item.html", context, request)


def _state_of(bank: Bank) -> dict[str, Any]:
    state = Calibration.objects.filter(bank=bank).select_related("job").first()
    job = state.job if state else None
    return {
        "state": state,
        "progress": progress_of(job, STAGES) if job and job.is_active else None,
        "failure": job.error if job and job.state == Job.State.FAILED else "",
    }


def _listed(request: HttpRequest, bank: Bank, form: StatisticsFilter) -> QuerySet[ItemStatistics]:
    """Unless the user sorts them, the items that most need a look come first."""
    items = having_words(form.narrow(bank.items.all()), search_text(request))
    rows = ItemStatistics.objects.filter(item__in=items)
    if finding := form.cleaned_data.get("finding"):
        rows = rows.filter(finding=finding)
    order = request.GET.get("sort", "")
    if (name := order.removeprefix("-")) not in COLUMNS:
        return rows.worst_first()
    direction = F(name).desc if order.startswith("-") else F(name).asc
    return rows.order_by(direction(nulls_last=True), "pk")


def _heading(name: str, order: str) -> dict[str, Any]:
    return {
        "label": COLUMNS[name],
        "next": f"-{name}" if order == name else name,
        "sorted": {name: "ascending", f"-{name}": "descending"}.get(order, ""),
        "is_detail": name != "share_right",
    }

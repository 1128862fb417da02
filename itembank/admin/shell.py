"""What a bank's pages share: the tabs, and ways to name categories and items in a form."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.admin.progress import progress_of
from evenmark.admin.site import site
from evenmark.errors import InputError
from evenmark.models import Job
from itembank.models import Bank
from itembank.outline import Outline
from itembank.services.review import open_pairs, suggestions

STAGES = {
    "reading": gettext_lazy("Reading the items"),
    "neighbours": gettext_lazy("Finding similar items"),
    "groups": gettext_lazy("Grouping items that test the same knowledge"),
    "tree": gettext_lazy("Building and naming the categories"),
    "duplicates": gettext_lazy("Looking for duplicates"),
    "map": gettext_lazy("Drawing the map"),
    "filing": gettext_lazy("Suggesting places"),
}


def bank_page(
    request: HttpRequest, bank: Bank, template: str, title: object, /, **context: Any
) -> HttpResponse:
    """A page beneath the bank's own."""
    shared = {"bank": bank, "trail": [bank.course, bank], "indexing": indexing_of(bank)}
    return site.render(request, f"itembank/admin/{template}.html", title, **shared | context)


def bank_tab(request: HttpRequest, bank: Bank, tab: str, /, **context: Any) -> HttpResponse:
    """One of the bank's own pages. `tab` names both its URL and its template."""
    tabs = [
        ("bank", _("Items"), 0),
        ("categories", _("Categories"), 0),
        ("proposal", _("Organise"), 0),
        ("suggestions", _("Suggested places"), suggestions(bank).count()),
        ("duplicates", _("Duplicates"), open_pairs(bank).count()),
        ("bank_map", _("Map"), 0),
        ("statistics", _("Statistics"), 0),
        ("assemblies", _("Tests"), 0),
        ("bank_drills", _("Student practice"), 0),
    ]
    links = [(f"evenmark:{name}", label, count, name == tab) for name, label, count in tabs]
    return bank_page(request, bank, tab, bank, trail=[bank.course], tabs=links, **context)


def indexing_of(bank: Bank) -> dict[str, Any] | None:
    """How the indexing stands, unless it has finished."""
    # One query, since a new job may have replaced the one that `bank` names.
    job = Job.objects.filter(pk__in=Bank.objects.filter(pk=bank.pk).values("index_job")).first()
    if job is None or job.state == Job.State.DONE:
        return None
    return {"job": job, **progress_of(job, STAGES)}


class CategoryField(forms.TypedChoiceField):
    """One of an outline's nodes. With a `blank` label, None may be chosen too."""

    def __init__(self, outline: Outline, blank: str = "", without: int | None = None, **more: Any):
        barred = set() if without is None else set(outline.walk(without))
        choices = [(key, outline.label(key)) for key in outline.walk() if key not in barred]
        first = ("", blank or _("Choose a category"))
        super().__init__(
            choices=[first, *choices], coerce=int, empty_value=None, required=not blank, **more
        )


def chosen_items(request: HttpRequest) -> list[int]:
    """The ticked rows of a list."""
    ticked = [int(n) for n in request.POST.getlist("item") if n.isdecimal() and len(n) < 18]
    if not ticked:
        raise InputError(_("Tick some items first."))
    return ticked


def cleaned(form: forms.Form) -> dict[str, Any]:
    """For a form that is not shown again: its values, or its first fault as a refusal."""
    if not form.is_valid():
        name, faults = next(iter(form.errors.items()))
        raise InputError(f"{form[name].label}: {faults[0]!s}")
    return form.cleaned_data

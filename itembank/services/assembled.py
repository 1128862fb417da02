"""A test's forms as they stand now: to compare them, and to export them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from evenmark.errors import InputError
from evenmark.models import User
from itembank.engine.assembly.demands import Candidate
from itembank.engine.assembly.merit import Measures, measure_forms
from itembank.formats import EXPORT_FORMATS
from itembank.models import Assembly, BankExport, BankItem
from itembank.outline import Outline
from itembank.services.blueprints import candidates
from itembank.services.exports import keep_export, write_items


class Place(NamedTuple):
    pk: int
    item: Candidate
    pinned: bool
    trouble: str
    """Empty, or `retired`, `draft` or `edited` since it was picked, or `miskeyed`."""


@dataclass(frozen=True)
class Form:
    number: int
    places: list[Place]
    measures: Measures

    @property
    def troubled(self) -> int:
        return sum(bool(place.trouble) for place in self.places)

    @property
    def pins(self) -> int:
        return sum(place.pinned for place in self.places)


def assembled_forms(assembly: Assembly, tree: Outline) -> list[Form]:
    """With the items' present categories and statistics."""
    fields = ("pk", "form", "item", "pinned", "version", "item__version", "item__state")
    rows, bank = list(assembly.places.values_list(*fields)), assembly.bank
    placed = bank.items.filter(pk__in={row[2] for row in rows})
    items = {int(each.id): each for each in candidates(bank, placed, tree)}
    forms = defaultdict(list)
    for pk, form, item, pinned, version, latest, state in rows:
        troubles = {
            state: state != BankItem.State.APPROVED,
            "edited": version != latest,
            "miskeyed": items[item].doubtful,
        }
        trouble = next((name for name, applies in troubles.items() if applies), "")
        forms[form].append(Place(pk, items[item], pinned, trouble))
    measures = measure_forms([[place.item for place in places] for places in forms.values()])
    return [Form(*form, each) for form, each in zip(forms.items(), measures, strict=True)]


def export_forms(assembly: Assembly, form: int | None, format: str, author: User) -> BankExport:
    """One form, or with None all. Each is a category, from which an LMS's quiz can take it."""
    places = assembly.places.select_related("item")
    chosen = list(places if form is None else places.filter(form=form))
    if not chosen:
        raise InputError(_("This test has no such form."))
    for place in chosen:
        if place.item.state == BankItem.State.RETIRED:
            why = _("“%(item)s” in form %(form)d is retired. Swap it, or assemble again.")
            raise InputError(why % {"item": place.item, "form": place.form})
    rows, bank = [place.item for place in chosen], assembly.bank
    paths = [(assembly.name, form_name(place.form)) for place in chosen]
    title = assembly.name if form is None else f"{assembly.name} - {form_name(form)}"
    written = write_items(bank, rows, paths, format)
    name = title + EXPORT_FORMATS[format].extension
    return keep_export(bank, name, rows, written, author, assembly=assembly, fingerprints={})


def form_name(number: int) -> str:
    return _("Form %(number)d") % {"number": number}

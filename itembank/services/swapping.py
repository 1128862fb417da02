"""Changing one place of a form: pinning its item, swapping it, or accepting an edit."""

from collections import Counter
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action
from itembank.engine.assembly.replacements import replacements
from itembank.engine.knowledge import Knowledge
from itembank.models import Assembly, BankItem, FormItem, ItemVersion
from itembank.services.assemblies import lock_assembly
from itembank.services.blueprints import Blueprint, candidates, usable_items
from itembank.services.categories import category_tree
from itembank.services.items import having_words
from itembank.services.knowledge import duplicates_of, same_knowledge

PINNED = register_action(
    "form.pinned", gettext_lazy("Pinned “%(item)s” in form %(form)s of “%(subject)s”")
)
UNPINNED = register_action(
    "form.unpinned", gettext_lazy("Unpinned “%(item)s” in form %(form)s of “%(subject)s”")
)
SWAPPED = register_action(
    "form.swapped",
    gettext_lazy("Put “%(item)s” in place of “%(before)s” in form %(form)s of “%(subject)s”"),
)
EDIT_ACCEPTED = register_action(
    "form.edit_accepted",
    gettext_lazy("Kept the edited “%(item)s” in form %(form)s of “%(subject)s”"),
)
SHOWN, WEIGHED = 8, 1000


@transaction.atomic
def set_pinned(place: FormItem, pinned: bool, author: User) -> None:
    place = _lock_place(place)
    if place.pinned != pinned:
        place.pinned = pinned
        _save(place, PINNED if pinned else UNPINNED, author)


@transaction.atomic
def accept_edit(place: FormItem, author: User) -> None:
    """The instructor has seen that the item was edited, and still wants it."""
    place = _lock_place(place)
    if place.version == place.item.version:
        return
    alike = _clashing(place.assembly, [place.item_id])
    if clash := place.assembly.places.filter(form=place.form, item__in=alike).first():
        why = _("It now seems to test the same knowledge as “%(other)s”. Swap one of them.")
        raise InputError(why % {"other": clash.item})
    place.version = place.item.version
    _save(place, EDIT_ACCEPTED, author)


@transaction.atomic
def swap_item(place: FormItem, item: int, author: User) -> None:
    """The new item is pinned, since the instructor chose it."""
    place = _lock_place(place)
    assembly, before = place.assembly, str(place.item)
    knowledge = Knowledge.from_bytes(bytes(assembly.knowledge))
    fitting = _fitting(place, assembly.bank.items.filter(pk=item), knowledge)
    if not fitting:
        raise InputError(_("That item cannot take this place. Choose one of the replacements."))
    place.item, place.version, place.pinned = fitting[0], fitting[0].version, True
    _save(place, SWAPPED, author, before=before)
    copies = dict(zip(knowledge.ids, knowledge.copies.tolist(), strict=True))
    uses = Counter(copies[str(pk)] for pk in assembly.places.values_list("item", flat=True))
    assembly.shared = sum(times > 1 for times in uses.values())
    assembly.save(update_fields=["shared"])


def replacements_for(place: FormItem, words: str = "") -> list[BankItem]:
    """The few best items that could take the place, of those that have all of these words."""
    items = having_words(place.assembly.bank.items.all(), words)
    return _fitting(place, items, Knowledge.from_bytes(bytes(place.assembly.knowledge)))


def _clashing(assembly: Assembly, items: Iterable[int]) -> set[int]:
    """The items that may not share a form with these, as they are worded now."""
    related = duplicates_of if Blueprint.unpacked(assembly.met).allow_related else same_knowledge
    return set().union(*related(assembly.bank, items).values())


def _fitting(place: FormItem, items: QuerySet[BankItem], knowledge: Knowledge) -> list[BankItem]:
    assembly, bank = place.assembly, place.assembly.bank
    tree, blueprint = category_tree(bank), Blueprint.unpacked(assembly.met)
    # What was written or edited since has not been compared with the rest of the form.
    is_newer = Exists(
        ItemVersion.objects.filter(item=OuterRef("pk"), created_at__gt=assembly.assembled_at)
    )
    staying = assembly.places.filter(form=place.form).exclude(pk=place.pk)
    edited = bank.items.filter(is_newer, pk__in=staying.values("item"))
    items &= usable_items(bank)
    if edited:
        items = items.exclude(pk__in=_clashing(assembly, [each.pk for each in edited]))
    chosen = {key for key, _count in blueprint.quotas}

    def quota_of(category: int | None) -> int | None:
        return next((key for key in tree.lineage(category)[::-1] if key in chosen), None)

    home, category = quota_of(place.item.category_id), place.item.category_id
    within = Q(category__in=[key for key in tree.nodes if quota_of(key) == home])
    items = items.filter(within | Q(category=None) if home is None else within)
    ids = items.filter(~is_newer).values_list("pk", flat=True)
    weighed = list(ids.filter(category=category)[:WEIGHED])
    weighed += ids.exclude(category=category)[: WEIGHED - len(weighed)]
    found = candidates(bank, bank.items.filter(pk__in=[place.item_id, *weighed]), tree)
    offers, compared = {each.id: each for each in found}, set(knowledge.ids)
    leaving = offers.pop(str(place.item_id))
    forms: list[list[str]] = [[] for _form in range(blueprint.forms)]
    for form, item in assembly.places.values_list("form", "item"):
        forms[form - 1].append(str(item))
    known = [each for each in offers.values() if each.id in compared]
    best = replacements(leaving, place.form - 1, forms, known, blueprint.demands(tree), knowledge)
    rows = bank.items.in_bulk(shown := [int(each.id) for each in best[:SHOWN]])
    return [rows[pk] for pk in shown]


def _lock_place(place: FormItem) -> FormItem:
    current = lock_assembly(place.assembly).places.filter(pk=place.pk).first()
    if current is None:
        raise InputError(_("The forms have been assembled again meanwhile."))
    return current


def _save(place: FormItem, action: str, author: User, **details: str) -> None:
    place.save()
    assembly, item = place.assembly, str(place.item)
    record(assembly.bank.course, author, action, assembly, item=item, form=place.form, **details)

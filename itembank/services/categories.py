"""The instructor's own category tree, which is read and changed as an `Outline`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action
from itembank.models import Bank, BankItem, Category
from itembank.outline import Node, Outline
from itembank.services.banks import batches, in_use, lock_bank, note_change

CHANGED = register_action("categories.changed", gettext_lazy("In “%(subject)s”: %(change)s"))


def category_tree(bank: Bank) -> Outline:
    """The categories without their items."""
    rows = bank.categories.values_list("pk", "name", "parent", "corrected")
    return Outline({pk: Node(name, parent, corrected) for pk, name, parent, corrected in rows})


def own_outline(bank: Bank, *, retired: bool = True) -> Outline:
    items = bank.items.all() if retired else in_use(bank)
    rows = list(items.exclude(category=None).values_list("pk", "category", "pinned"))
    outline = category_tree(bank)
    for item, category, pinned in rows:
        if category in outline.nodes:  # Somebody may have deleted it between the two queries.
            outline.file([item], category, pin=pinned)
    return outline


@contextmanager
def changing_categories(bank: Bank, author: User, change: str) -> Iterator[Outline]:
    """Yield the bank's outline, and store what the block makes of it."""
    with transaction.atomic():
        outline = own_outline(lock_bank(bank))
        yield outline
        store_outline(bank, outline)
        record(bank.course, author, CHANGED, bank, change=change)


def file_items(bank: Bank, items: Iterable[int], category: int | None, author: User) -> None:
    """Put these of the bank's items where later proposals leave them. None unfiles them."""
    with changing_categories(bank, author, _("Moved items")) as outline:
        check_category(outline, category)
        outline.file(items, category, pin=True)


def check_category(outline: Outline, category: int | None) -> None:
    if category is not None and category not in outline.nodes:
        raise InputError(_("This bank has no such category. Somebody may have just deleted it."))


def store_outline(bank: Bank, outline: Outline) -> dict[int | None, int | None]:
    """Make the bank match the outline. Returns the category that each node became."""
    before = own_outline(bank)
    stored = _store_nodes(bank, outline, before)
    moves = defaultdict(list)
    for item in before.places.keys() | outline.places.keys():
        place = (stored[outline.places.get(item)], item in outline.pinned)
        if place != (before.places.get(item), item in before.pinned):
            moves[place].append(item)
    for (category, pinned), items in moves.items():
        for batch in batches(items):
            BankItem.objects.filter(pk__in=batch).update(
                category=category, pinned=pinned, suggested_category=None
            )
    for batch in batches(before.nodes.keys() - outline.nodes.keys()):
        bank.categories.filter(pk__in=batch).delete()
    note_change(bank)
    return stored


def _store_nodes(bank: Bank, outline: Outline, before: Outline) -> dict[int | None, int | None]:
    stored: dict[int | None, int | None] = {None: None}
    below = outline.children()
    level = below[None]
    while level:
        rows = {}
        for key in level:
            node = outline.nodes[key]
            row = Category(
                bank=bank, name=node.name, parent_id=stored[node.parent], corrected=node.corrected
            )
            if key not in before.nodes:
                rows[key] = row
                continue
            stored[key] = row.pk = key
            if node != before.nodes[key]:
                row.save()
        Category.objects.bulk_create(rows.values())
        stored |= {key: row.pk for key, row in rows.items()}
        level = [child for key in level for child in below[key]]
    return stored

"""Writing a bank's items to a file, all of them or those that have changed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action, signature
from evenmark.tables import Table, csv_bytes
from itembank.content import Content, fingerprint, unpack
from itembank.formats import EXPORT_FORMATS, write_bank
from itembank.items import Export, ItemType
from itembank.models import Bank, BankExport, BankItem
from itembank.outline import Outline, Path
from itembank.services.banks import in_use
from itembank.services.categories import category_tree
from itembank.services.items import contents, files_of

EXPORTED = register_action(
    "bank.exported", gettext_lazy("Exported %(file)s from “%(subject)s” (items: %(count)s)")
)
CATEGORY_TABLE = "categories"
EXPORTS_KEPT = 10


@dataclass(frozen=True)
class ExportChoices:
    format: str
    changed_only: bool = False
    since: BankExport | None = None
    """What counts as unchanged: this export, or else each item as it was imported."""
    category: int | None = None
    approved_only: bool = False


def export_bank(bank: Bank, choices: ExportChoices, author: User) -> BankExport:
    """Make the file and keep it, with all that its format could not carry."""
    rows = list(in_use(bank).defer("search_text"))
    tree = category_tree(bank)
    now = {row.pk: fingerprint(row.digest, tree.path(row.category_id)) for row in rows}
    received = {str(row.pk): row.imported_as for row in rows}
    if choices.since:
        received |= choices.since.fingerprints
    chosen = [
        row
        for row in rows
        if not (choices.changed_only and now[row.pk] == received[str(row.pk)])
        and not (choices.approved_only and row.state != BankItem.State.APPROVED)
        and choices.category in (None, *tree.lineage(row.category_id))
    ]
    if not chosen:
        nothing_new = _("None of these items has changed, so there is nothing to export.")
        raise InputError(nothing_new if choices.changed_only else _("No item fits these choices."))
    if choices.format == CATEGORY_TABLE:
        name, written = f"{bank.name} - categories.csv", _category_table(bank, chosen, tree)
    else:
        extension = EXPORT_FORMATS[choices.format].extension.lstrip(".")
        paths = [tree.path(row.category_id) for row in chosen]
        name, written = f"{bank.name}.{extension}", write_items(bank, chosen, paths, choices.format)
    received |= {str(row.pk): now[row.pk] for row in _sent(chosen, written)}
    return keep_export(bank, name, chosen, written, author, fingerprints=received)


def keep_export(
    bank: Bank, name: str, chosen: list[BankItem], written: Export, author: User, **fields: Any
) -> BankExport:
    """The bank's own exports and each test's are counted apart, and the oldest make room."""
    sent = _sent(chosen, written)
    earlier = bank.exports.filter(assembly=fields.get("assembly"))
    with transaction.atomic():
        record(bank.course, author, EXPORTED, bank, file=name, count=len(sent))
        stale = list(earlier.values_list("pk", flat=True)[EXPORTS_KEPT - 1 :])
        bank.exports.filter(pk__in=stale).delete()
        return BankExport.objects.create(
            bank=bank,
            name=name,
            item_count=len(sent),
            content=written.content,
            losses=[[chosen[loss.item].pk, loss.what, loss.whole_item] for loss in written.losses],
            **fields,
            **signature(author),
        )


def write_items(bank: Bank, rows: list[BankItem], paths: Sequence[Path], format: str) -> Export:
    """The items' latest versions, each under its path."""
    stored = contents(bank, (row.pk for row in rows))
    files = files_of(bank, stored.values())
    items = [
        replace(
            unpack(stored[row.pk], files),
            id=row.outside_id if _goes_unchanged(stored[row.pk], format) else row.export_id,
            path=path,
        )
        for row, path in zip(rows, paths, strict=True)
    ]
    return write_bank(items, format)


def _sent(rows: list[BankItem], written: Export) -> list[BankItem]:
    missing = {loss.item for loss in written.losses if loss.whole_item}
    return [row for position, row in enumerate(rows) if position not in missing]


def _goes_unchanged(content: Content, format: str) -> bool:
    """Whether it is of a type that cannot be edited, on its way back to its own format."""
    original = content["original"] or {"format": ""}
    return content["type"] == ItemType.OTHER and str(original["format"]).startswith(format)


def _category_table(bank: Bank, rows: list[BankItem], tree: Outline) -> Export:
    stored = contents(bank, (row.pk for row in rows))
    paths = [tree.path(row.category_id) for row in rows]
    depth = max(map(len, paths))
    header = ["id", "name", "question", "category", *(f"level {n + 1}" for n in range(depth))]
    cells = [
        [
            *(row.export_id, stored[row.pk]["name"], row.excerpt),
            "/".join(name.replace("/", "//") for name in path),
            *path,
            *[""] * (depth - len(path)),
        ]
        for row, path in zip(rows, paths, strict=True)
    ]
    return Export(csv_bytes(Table("Categories", header, cells)))

"""Working out what a file would do to a bank, and then doing it."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from enum import StrEnum

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.errors import InputError
from evenmark.models import Course, User
from evenmark.services.audit import record, register_action
from evenmark.services.uploads import check_upload_size
from evenmark.tables import Source
from itembank.content import Content, fingerprint, unpack, unpack_lightly
from itembank.formats import read_bank
from itembank.items import BankReading, Item
from itembank.matching import Known, match_items
from itembank.merging import Version, merged
from itembank.models import Bank, BankImport, BankItem, ItemVersion
from itembank.outline import Outline, Path
from itembank.services.banks import batches, create_bank, lock_bank
from itembank.services.categories import category_tree, own_outline, store_outline
from itembank.services.items import Draft, contents, files_of, update_rows, write_versions

IMPORTED = register_action(
    "bank.imported",
    gettext_lazy("Imported %(file)s into “%(subject)s”: %(new)s new, %(edited)s edited"),
)


class Outcome(StrEnum):
    NEW = "new"
    EDITED = "edited"
    SAME = "same"
    OLDER = "older"
    """The file has an earlier version, and the bank keeps its later one."""


@dataclass(frozen=True)
class ImportChoices:
    encoding: str = ""
    destination: int | None = None
    """The category at or below which every new item goes."""
    file_categories: bool = True
    """Make the file's categories, inside the destination."""
    move_known: bool = False
    """Also move the items that the bank already has."""
    edits_as_new: bool = False


@dataclass(frozen=True)
class Entry:
    draft: Draft
    outcome: Outcome
    row: BankItem | None
    path: Path
    """Where it goes, if it is new or is moved."""
    copy: Draft | None = None
    """What the file has, where `draft` joins that with edits that were made here."""


@dataclass(frozen=True)
class Plan:
    upload: BankImport
    choices: ImportChoices
    reading: BankReading
    revision: int
    entries: list[Entry] = field(default_factory=list)

    def having(self, outcome: Outcome) -> list[Entry]:
        return [entry for entry in self.entries if entry.outcome == outcome]


def hold_file(course: Course, bank: Bank | None, source: Source) -> BankImport:
    check_upload_size(len(source.content))
    return BankImport.objects.create(
        course=course, bank=bank, name=source.name, content=source.content
    )


def plan_import(upload: BankImport, choices: ImportChoices) -> Plan:
    reading = read_bank(Source(upload.name, bytes(upload.content)), choices.encoding or None)
    bank = upload.bank and Bank.objects.get(pk=upload.bank.pk)
    plan = Plan(upload, choices, reading, bank.revision if bank else 0)
    drafts = [Draft.of(item) for item in reading.items]
    matches = _matches(bank, drafts, upload.name) if bank else {}
    merges = _merges(bank, drafts, matches, reading.format) if bank else {}
    top = category_tree(bank).path(choices.destination) if bank else ()
    for position, draft in enumerate(drafts):
        row, outcome = matches.get(position, (None, Outcome.NEW))
        copy = None
        if row and row.pk in merges:
            merge, from_latest = merges[row.pk]
            if merge.digest == row.digest:
                outcome = Outcome.SAME if from_latest else Outcome.OLDER
            if outcome == Outcome.EDITED and choices.edits_as_new:
                row, outcome = None, Outcome.NEW
            else:
                copy = None if from_latest or merge.digest == draft.digest else draft
                draft = merge
        inner = draft.item.path if choices.file_categories else ()
        # A file that was exported from the destination already has it in its paths.
        path = inner if inner[: len(top)] == top else (*top, *inner)
        plan.entries.append(Entry(draft, outcome, row, path, copy))
    return plan


@transaction.atomic
def carry_out(plan: Plan, author: User, name: str = "") -> Bank:
    """Import the questions that could be read. `name` is for a bank that the file starts."""
    upload = plan.upload
    if not plan.entries:
        raise InputError(_("The file has no question that can be imported."))
    if not BankImport.objects.filter(pk=upload.pk).delete()[0]:
        raise InputError(_("This file has been imported already."))
    bank = lock_bank(upload.bank) if upload.bank else create_bank(upload.course, name, author)
    if bank.revision != plan.revision:
        raise InputError(_("The bank has changed since this preview. Look it over again."))
    known = contents(bank, (entry.row.pk for entry in plan.entries if entry.row))
    outline = own_outline(bank)
    rows, versions, joined, confirmed = [], [], [], []
    for entry in plan.entries:
        row, draft = entry.row or BankItem(bank=bank), entry.copy or entry.draft
        rows.append(row)
        if entry.outcome == Outcome.OLDER:
            continue
        row.source = upload.name
        if draft.item.id != row.own_id:
            row.outside_id = row.outside_id or draft.item.id
        stays = entry.row and not plan.choices.move_known and draft.item.path
        row.imported_as = fingerprint(draft.digest, draft.item.path if stays else entry.path)
        if entry.outcome == Outcome.SAME:
            confirmed.append(row)
            _refresh_settings(row, known[row.pk], draft)
        else:
            versions.append((row, draft))
            if entry.copy:
                joined.append((row, entry.draft))
    write_versions(bank, versions, author, upload.name)
    # The file's own copy is a version too, so that it is known when the file comes again.
    write_versions(bank, joined, author)
    update_rows(confirmed, ["source", "outside_id", "imported_as"])
    _file(plan, rows, outline)
    store_outline(bank, outline)
    new, edited = len(plan.having(Outcome.NEW)), len(plan.having(Outcome.EDITED))
    record(bank.course, author, IMPORTED, bank, file=upload.name, new=new, edited=edited)
    return bank


def _file(plan: Plan, rows: list[BankItem], outline: Outline) -> None:
    for entry, row in zip(plan.entries, rows, strict=True):
        if entry.path and (entry.row is None or plan.choices.move_known):
            outline.file([row.pk], outline.reach(entry.path))


def _matches(bank: Bank, drafts: list[Draft], source: str) -> dict[int, tuple[BankItem, Outcome]]:
    rows = {row.pk: row for row in bank.items.all()}
    digests = defaultdict(set)
    for pk, digest in ItemVersion.objects.filter(item__bank=bank).values_list("item", "digest"):
        digests[pk].add(digest)

    def load(ids: list[int]) -> dict[int, Item]:
        return {pk: unpack_lightly(content) for pk, content in contents(bank, ids).items()}

    def outcome(digest: str, pk: int) -> Outcome:
        if digest == rows[pk].digest:
            return Outcome.SAME
        return Outcome.OLDER if digest in digests[pk] else Outcome.EDITED

    known = [
        Known(pk, row.outside_id, row.own_id, frozenset(digests[pk]), row.source)
        for pk, row in rows.items()
    ]
    items = [replace(unpack_lightly(each.content), id=each.item.id) for each in drafts]
    asked = [draft.digest for draft in drafts]
    return {
        position: (rows[pk], outcome(asked[position], pk))
        for position, pk in match_items(items, asked, source, known, load).items()
    }


def _merges(
    bank: Bank, drafts: list[Draft], matches: dict[int, tuple[BankItem, Outcome]], format: str
) -> dict[int, tuple[Draft, bool]]:
    """For each item that the file has otherwise, the parts of its `Merge`."""
    copies = {
        row.pk: drafts[at].item for at, (row, how) in matches.items() if how == Outcome.EDITED
    }
    rows = ItemVersion.objects.values_list("item", "content", "source")
    stored = [each for batch in batches(copies) for each in rows.filter(item__in=batch)]
    files = files_of(bank, (content for _pk, content, _source in stored))
    versions = defaultdict(list)
    for pk, content, source in stored:
        versions[pk].append(Version(unpack(content, files), bool(source)))
    merges = merged(copies, versions, format)
    return {pk: (Draft.of(each.item), each.from_latest) for pk, each in merges.items()}


def _refresh_settings(row: BankItem, content: Content, draft: Draft) -> None:
    """Settings that only the LMS shows make no new version, but the latest ones go back out."""
    original = draft.content["original"]
    if original and original != content["original"]:
        row.versions.filter(number=row.version).update(content=content | {"original": original})

"""Reading items, and giving them new versions and states."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action, signature
from itembank.content import Content, content_digest, digest_of, folded, pack, unpack
from itembank.engine.questions import question_of
from itembank.items import Item
from itembank.models import Bank, BankItem, ItemFile, ItemTag, ItemVersion
from itembank.services.answers import note_new_versions
from itembank.services.banks import batches, lock_bank, note_change

SAVED = register_action(
    "item.saved", gettext_lazy("Saved version %(number)s of “%(item)s” in “%(subject)s”")
)
STATE_SET = register_action(
    "items.state",
    gettext_lazy("Marked items of “%(subject)s” as %(state)s (%(count)s)"),
    state=BankItem.State,
)
EXCERPT_LENGTH, ANSWER_LENGTH = 200, 80
MOST_WORDS = 20
REWRITTEN = (
    *("version", "type", "digest", "excerpt", "answer", "search_text"),
    *("outside_id", "source", "imported_as"),
)


class EditConflict(InputError):
    """The item has a newer version than the one that was edited."""


@dataclass(frozen=True)
class Draft:
    """An item with its stored form, which is worked out once."""

    item: Item
    content: Content
    digest: str

    @classmethod
    def of(cls, item: Item) -> "Draft":
        content = pack(item)
        return cls(item, content, content_digest(content))


def latest_versions(bank: Bank) -> QuerySet[ItemVersion]:
    return ItemVersion.objects.filter(item__bank=bank, number=F("item__version")).order_by()


def contents(bank: Bank, ids: Iterable[int]) -> dict[int, Content]:
    """What these items say now."""
    rows = latest_versions(bank).values_list("item", "content")
    return {pk: each for batch in batches(ids) for pk, each in rows.filter(item__in=batch)}


def named_items(bank: Bank, ids: Sequence[int]) -> QuerySet[BankItem]:
    """Raises InputError unless all are the bank's."""
    items = bank.items.filter(pk__in=ids)
    if strangers := set(ids) - set(items.values_list("pk", flat=True)):
        raise InputError(_("Item %(id)s is not in this bank.") % {"id": min(strangers)})
    return items


def having_words(items: QuerySet[BankItem], text: str) -> QuerySet[BankItem]:
    """Those with every word of the text, whatever its case or width."""
    for word in folded(text).split()[:MOST_WORDS]:
        items = items.filter(search_text__contains=word)
    return items


def files_of(bank: Bank, shown: Iterable[Content]) -> dict[str, bytes]:
    digests = {digest for content in shown for digest in content["images"].values()}
    rows = bank.files.values_list("digest", "content")
    return {
        digest: bytes(content)
        for batch in batches(digests)
        for digest, content in rows.filter(digest__in=batch)
    }


def whole_item(version: ItemVersion) -> Item:
    """The version with its images."""
    return unpack(version.content, files_of(version.item.bank, [version.content]))


def write_versions(
    bank: Bank, drafts: Sequence[tuple[BankItem, Draft]], author: User, source: str = ""
) -> None:
    """Save each row, new or not, with its draft as its latest version."""
    known = [row for row, _draft in drafts if row.pk]
    for row, draft in drafts:
        row.version += bool(row.pk)
        _summarise(row, draft)
    BankItem.objects.bulk_create([row for row, _draft in drafts if not row.pk])
    update_rows(known, REWRITTEN)
    for batch in batches(row.pk for row in known):
        ItemTag.objects.filter(item__in=batch).delete()
    signed = {**signature(author), "source": source}
    ItemVersion.objects.bulk_create(
        ItemVersion(item=row, number=row.version, content=new.content, digest=new.digest, **signed)
        for row, new in drafts
    )
    note_new_versions(bank, [row.pk for row in known])
    ItemTag.objects.bulk_create(
        ItemTag(item=row, name=tag) for row, draft in drafts for tag in set(draft.item.tags)
    )
    files = {image.content for _row, draft in drafts for image in draft.item.images}
    ItemFile.objects.bulk_create(
        (ItemFile(bank=bank, digest=digest_of(file), content=file) for file in files),
        ignore_conflicts=True,
    )


def update_rows(rows: Sequence[BankItem], fields: Sequence[str]) -> None:
    # An upsert, because bulk_update builds a CASE for each row and is ten times slower.
    BankItem.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["pk"], update_fields=fields
    )


@transaction.atomic
def save_item(
    bank: Bank, row: BankItem | None, item: Item, based_on: int, author: User
) -> BankItem:
    """Add an item, or a version of one if anything differs from the version it is based on."""
    lock_bank(bank)
    row = bank.items.get(pk=row.pk) if row else BankItem(bank=bank)
    if row.pk and row.version != based_on:
        raise EditConflict(
            _("Somebody changed this item meanwhile. Save again to replace their version.")
        )
    draft = Draft.of(item)
    if draft.digest != row.digest:
        write_versions(bank, [(row, draft)], author)
        record(bank.course, author, SAVED, bank, item=str(row), number=row.version)
        note_change(bank)
    return row


@transaction.atomic
def set_state(bank: Bank, items: QuerySet[BankItem], state: BankItem.State, author: User) -> int:
    count = items.filter(bank=lock_bank(bank)).exclude(state=state).update(state=state)
    if count:
        record(bank.course, author, STATE_SET, bank, state=state.value, count=count)
        note_change(bank)
    return count


def _summarise(row: BankItem, draft: Draft) -> None:
    item, question = draft.item, question_of(draft.item)
    stem = " ".join(question.stem.split()) or item.name or _("(no text)")
    words = [row.export_id, item.name, stem, *question.right, *question.wrong, *item.tags]
    row.type, row.digest = item.type.value, draft.digest
    row.excerpt = _cut(stem, EXCERPT_LENGTH)
    row.answer = _cut("; ".join(question.right), ANSWER_LENGTH)
    row.search_text = folded(" ".join(words))


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"

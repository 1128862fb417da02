"""A bank's items: writing, editing and filing them, and their versions."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import FileResponse, Http404
from django.utils.translation import gettext as _
from django_filters import CharFilter, ChoiceFilter
from rest_framework import serializers

from evenmark.api import (
    FILE,
    Bulk,
    Call,
    FilterSet,
    FlagFilter,
    Id,
    IdFilter,
    Listing,
    Serializer,
    api,
)
from evenmark.api.errors import Conflict
from evenmark.errors import InputError
from itembank.admin.files import served_file
from itembank.api import item_shapes as shapes
from itembank.api.item_shapes import ItemSerializer, check_item, with_content, with_sent
from itembank.content import unpack_lightly
from itembank.items import Item, ItemType
from itembank.models import Bank, BankItem, Category, ItemVersion
from itembank.models.items import TYPE_LABELS
from itembank.services.banks import lock_bank
from itembank.services.categories import category_tree, file_items
from itembank.services.items import having_words, named_items, save_item, set_state, whole_item

Items = QuerySet[BankItem]


class ItemFilters(FilterSet):
    state = ChoiceFilter(choices=BankItem.State.choices)
    type = ChoiceFilter(choices=[(str(name), label) for name, label in TYPE_LABELS.items()])
    category = IdFilter(method="within", help_text="At or below this category.")
    unfiled = FlagFilter("category", "isnull")
    tag = CharFilter("tags__name", max_length=1000)
    export_id = CharFilter(method="known_as", max_length=1000)
    search = CharFilter(method="with_words", max_length=1000, help_text="Has all of these words.")

    class Meta:
        model = BankItem
        fields: list[str] = []

    def within(self, items: Items, name: str, key: int) -> Items:
        top = Category.objects.filter(pk=key, bank__in=items.values("bank")[:1]).first()
        return items.filter(category__in=list(category_tree(top.bank).walk(key)) if top else [])

    def known_as(self, items: Items, name: str, key: str) -> Items:
        return items.filter(outside_id=key) | items.filter(outside_id="", own_id=key)

    def with_words(self, items: Items, name: str, text: str) -> Items:
        return having_words(items, text)


class ItemChangesSerializer(Serializer):
    items = Bulk(child=Id(), allow_empty=False)
    state = serializers.ChoiceField(BankItem.State.choices, required=False)
    category = Id(allow_null=True, required=False, help_text="Null unfiles them.")


class ItemFileNameSerializer(Serializer):
    name = serializers.CharField(max_length=1000, trim_whitespace=False)


@api.list("banks/<int:bank_id>/items/", ItemSerializer, filters=ItemFilters)
def list_items(call: Call, bank_id: int) -> Listing:
    """List a bank's items, the retired ones too."""
    return Listing(call.find(Bank, bank_id).items.defer("search_text"), with_content)


@api.post("banks/<int:bank_id>/items/", ItemSerializer, body=shapes.NewItemSerializer, status=201)
def create_item(call: Call, bank_id: int) -> BankItem:
    """Write an item."""
    bank = call.find(Bank, bank_id)
    check_item(item := with_sent(Item("", ItemType(call.sent["type"]), ""), call.sent))
    with transaction.atomic():
        row = save_item(bank, None, item, 0, call.user)
        _place(call, bank, [row.pk])
    return read_item(call, row.pk)


@api.post("banks/<int:bank_id>/items/change/", None, body=ItemChangesSerializer)
def change_items(call: Call, bank_id: int) -> None:
    """Give many items a state, a category or both. If any id is not the bank's, none changes."""
    bank = call.find(Bank, bank_id)
    named_items(bank, ids := call.sent["items"])
    _place(call, bank, ids)


@api.get("items/<int:item_id>/", ItemSerializer)
def read_item(call: Call, item_id: int) -> BankItem:
    """Read an item."""
    return with_content([call.find(BankItem, item_id)])[0]


@api.patch("items/<int:item_id>/", ItemSerializer, body=shapes.ChangedItemSerializer)
def change_item(call: Call, item_id: int) -> BankItem:
    """Edit, file, approve or retire an item. If `version` is not its latest, the answer is 409."""
    row, sent = call.find(BankItem, item_id), call.sent
    with transaction.atomic():
        bank = lock_bank(row.bank)
        row.refresh_from_db()
        if sent.get("version", row.version) != row.version:
            why = _("Somebody changed this item meanwhile. It is now at version %(number)d.")
            raise Conflict(why % {"number": row.version})
        if sent.keys() & set(shapes.CONTENT):
            save_item(bank, row, _edited(row, sent), row.version, call.user)
        _place(call, bank, [row.pk])
    return read_item(call, item_id)


@api.get("items/<int:item_id>/file/", FILE, query=ItemFileNameSerializer)
def read_item_file(call: Call, item_id: int) -> FileResponse:
    """Download one of the `files` of an item's latest version."""
    row, name = call.find(BankItem, item_id), call.query["name"]
    digests = row.versions.get(number=row.version).content["images"]
    if name not in digests:
        raise Http404
    return served_file(row.bank.files.get(digest=digests[name]), name.rpartition(".")[2].lower())


@api.list("items/<int:item_id>/versions/", shapes.ItemVersionSerializer)
def list_item_versions(call: Call, item_id: int) -> Listing:
    """List an item's versions, the latest first."""

    def unpacked(versions: list[ItemVersion]) -> list[ItemVersion]:
        for each in versions:
            vars(each).update(unpacked=unpack_lightly(each.content))
        return versions

    return Listing(call.find(BankItem, item_id).versions.all(), unpacked)


@api.post("item-versions/<int:version_id>/restore/", ItemSerializer)
def restore_item_version(call: Call, version_id: int) -> BankItem:
    """Make a copy of an earlier version the latest."""
    version = call.find(ItemVersion, version_id)
    row = version.item
    save_item(row.bank, row, whole_item(version), row.version, call.user)
    return read_item(call, row.pk)


def _edited(row: BankItem, sent: dict[str, Any]) -> Item:
    if "version" not in sent:
        raise serializers.ValidationError({"version": _("Say which version you edited.")})
    if not row.is_editable:
        raise InputError(_("Evenmark cannot edit this type of question."))
    before = whole_item(row.versions.get(number=row.version))
    check_item(item := with_sent(before, sent), before)
    return item


@transaction.atomic
def _place(call: Call, bank: Bank, ids: list[int]) -> None:
    """Apply the state and the category, where they were sent."""
    items, sent = bank.items.filter(pk__in=ids), call.sent
    if "category" in sent and items.exclude(category=sent["category"]).exists():
        file_items(bank, ids, sent["category"], call.user)
    if "state" in sent:
        set_state(bank, items, BankItem.State(sent["state"]), call.user)

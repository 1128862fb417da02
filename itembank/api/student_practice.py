"""Opening items for practice, and how the class does."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers

from evenmark.api import Bulk, Call, Id, Listing, Serializer, api
from evenmark.errors import InputError
from itembank.models import Bank, BankItem
from itembank.services.categories import category_tree
from itembank.services.drill_progress import ClassProgress, class_progress
from itembank.services.items import named_items
from itembank.services.offering import current_offer
from itembank.services.opening import Opened, close_items, items_under, open_items

ROUTE = "banks/<int:bank_id>/student-practice/"


class ClassProgressSerializer(Serializer):
    category = serializers.IntegerField(source="topic", allow_null=True, help_text="Null: all.")
    name = serializers.CharField(allow_blank=True)
    items = serializers.IntegerField(help_text="Approved, and of a type that can be practised.")
    open = serializers.IntegerField(help_text="Given to students now.")
    held_back = serializers.IntegerField(help_text="Opened, but kept back for an exam.")
    key_looks_wrong = serializers.IntegerField(help_text="Opened, but kept back for that.")
    answers = serializers.IntegerField(help_text="Students' first tries.")
    right = serializers.IntegerField()


class OpeningSerializer(Serializer):
    """Give one of the three."""

    items = Bulk(child=Id(), required=False)
    category = Id(required=False, help_text="Its items now, with those of its subcategories.")
    everything = serializers.BooleanField(required=False)


class OpenedSerializer(Serializer):
    count = serializers.IntegerField()
    drafts = serializers.IntegerField(help_text="Left closed.")
    unmarkable = serializers.IntegerField(help_text="Left closed, such as essays.")


class ClosedSerializer(Serializer):
    count = serializers.IntegerField()


class OpenItemSerializer(Serializer):
    item = serializers.IntegerField()
    offered = serializers.BooleanField(help_text="Whether students are given it now.")
    held_back = serializers.BooleanField()
    key_looks_wrong = serializers.BooleanField()


@api.list(ROUTE, ClassProgressSerializer)
def list_class_progress(call: Call, bank_id: int) -> list[ClassProgress]:
    """List what is open and how the class does: first in the whole bank, then by category."""
    bank = call.find(Bank, bank_id)
    return list(class_progress(bank, current_offer(bank), category_tree(bank)).values())


@api.list(f"{ROUTE}items/", OpenItemSerializer)
def list_open_items(call: Call, bank_id: int) -> Listing:
    """List the items that have been opened for practice."""
    offer = current_offer(bank := call.find(Bank, bank_id))
    return Listing(
        bank.open_items.order_by("item").values_list("item", flat=True),
        lambda items: [
            {
                "item": pk,
                "offered": pk in offer,
                "held_back": pk in offer.held_back,
                "key_looks_wrong": pk in offer.doubted,
            }
            for pk in items
        ],
    )


@api.post(f"{ROUTE}open/", OpenedSerializer, body=OpeningSerializer)
def open_for_practice(call: Call, bank_id: int) -> Opened:
    """Open approved items for students' practice."""
    bank = call.find(Bank, bank_id)
    return open_items(bank, _named(bank, call.sent), call.user)


@api.post(f"{ROUTE}close/", ClosedSerializer, body=OpeningSerializer)
def close_to_practice(call: Call, bank_id: int) -> dict[str, int]:
    """Close items to students' practice."""
    bank = call.find(Bank, bank_id)
    return {"count": close_items(bank, _named(bank, call.sent), call.user)}


def _named(bank: Bank, sent: dict[str, Any]) -> QuerySet[BankItem]:
    if sum(value is not False for value in sent.values()) != 1:
        raise InputError(_("Give exactly one of “items”, “category” and “everything”."))
    if "items" in sent:
        return named_items(bank, sent["items"])
    return items_under(bank, sent.get("category"))

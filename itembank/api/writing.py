"""Help with an item that is being written, and an item's likely difficulty."""

from dataclasses import replace
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from evenmark.api import Call, Id, Serializer, api
from itembank.api.item_shapes import ItemDraftSerializer, with_sent
from itembank.api.similar_items import HitSerializer, WhereSerializer
from itembank.content import unpack_lightly
from itembank.items import Item, ItemType
from itembank.models import Bank, BankItem
from itembank.services.categories import category_tree, check_category
from itembank.services.estimates import estimate_of, imported_share
from itembank.services.similar import banks_to_search
from itembank.services.writing import help_with


class HelpRequestSerializer(ItemDraftSerializer, WhereSerializer):
    item = Id(allow_null=True, default=None, help_text="The item that this is an edit of.")


class OfferedChoiceSerializer(Serializer):
    text = serializers.CharField(source="html", help_text="HTML, which is not sanitised.")
    item = serializers.IntegerField(source="source.pk", help_text="Where it is from.")


class EstimateSerializer(Serializer):
    share = serializers.FloatField(help_text="Of students who will get it right, from 0 to 1.")
    low = serializers.FloatField(help_text="With `high`, a 90% interval.")
    high = serializers.FloatField()
    calibrated_items = serializers.IntegerField(help_text="Those it learnt from by their answers.")
    imported_items = serializers.IntegerField(help_text="Those it learnt from by a file’s column.")
    correlation = serializers.FloatField(help_text="On known items; 0 if wording tells nothing.")


class WritingHelpSerializer(Serializer):
    duplicates = HitSerializer(many=True)
    similar = HitSerializer(many=True)
    choices = OfferedChoiceSerializer(many=True)
    estimate = EstimateSerializer(allow_null=True)


class ItemDifficultySerializer(Serializer):
    imported_share = serializers.FloatField(allow_null=True)
    estimate = EstimateSerializer(allow_null=True)


@api.post("banks/<int:bank_id>/writing-help/", WritingHelpSerializer, body=HelpRequestSerializer)
def help_to_write(call: Call, bank_id: int) -> dict[str, Any]:
    """Find a draft's duplicates, similar items, wrong choices and difficulty. Nothing is saved."""
    bank, sent = call.find(Bank, bank_id), call.sent
    own = get_object_or_404(bank.items, pk=sent["item"]) if sent["item"] else None
    check_category(tree := category_tree(bank), sent["category"])
    blank = Item("", ItemType(sent["type"]), "", path=tree.path(sent["category"]))
    item = with_sent(replace(blank, images=_latest(own).images) if own else blank, sent)
    found = help_with(item, banks_to_search(bank, call.user, everywhere=sent["everywhere"]), own)
    return vars(found) | {"estimate": estimate_of(bank, item, own)}


@api.get("items/<int:item_id>/difficulty/", ItemDifficultySerializer)
def read_item_difficulty(call: Call, item_id: int) -> dict[str, Any]:
    """Read how many will probably get an item right.

    There is no estimate for an item that lacks answers, is calibrated or came with its share,
    nor while fewer than five of the bank's items have a known difficulty.
    """
    row = call.find(BankItem, item_id)
    item = replace(_latest(row), path=category_tree(row.bank).path(row.category_id))
    return {"imported_share": imported_share(row), "estimate": estimate_of(row.bank, item, row)}


def _latest(row: BankItem) -> Item:
    return unpack_lightly(row.versions.get(number=row.version).content)

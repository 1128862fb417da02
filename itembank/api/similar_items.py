"""Similar items, search, and duplicates."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers

from evenmark.api import Call, Id, ModelSerializer, Serializer, api
from evenmark.api.errors import Conflict
from evenmark.errors import InputError
from itembank.api.item_shapes import ItemSummarySerializer
from itembank.models import Bank, BankItem, DuplicatePair
from itembank.services import review
from itembank.services.similar import Hit, banks_to_search, search_items, similar_items


class HitSerializer(Serializer):
    item = ItemSummarySerializer()
    similarity = serializers.FloatField(help_text="From 0 to 1.")


class SimilarItemSerializer(HitSerializer):
    same_knowledge = serializers.BooleanField(source="match")
    terms = serializers.ListField(child=serializers.CharField(), help_text="Those they share.")


class WhereSerializer(Serializer):
    everywhere = serializers.BooleanField(default=False, help_text="Look in all of your banks.")


class ItemSearchSerializer(WhereSerializer):
    text = serializers.CharField(max_length=1000)


class DuplicatePairSerializer(ModelSerializer):
    first = ItemSummarySerializer()
    second = ItemSummarySerializer()

    class Meta:
        model = DuplicatePair
        fields = ["id", "first", "second", "similarity"]


class SettlementSerializer(Serializer):
    retire = Id(allow_null=True, help_text="One of the two items, or null to keep both.")


@api.list("items/<int:item_id>/similar/", SimilarItemSerializer, query=WhereSerializer)
def list_similar_items(call: Call, item_id: int) -> list[Hit]:
    """List the ten items most like one. Until it has been indexed, the answer is 409."""
    item = call.find(BankItem, item_id)
    hits = similar_items(item, banks_to_search(item.bank, call.user, **call.query))
    if hits is None:
        raise Conflict(_("This item is retired, or has not been indexed yet."))
    return hits


@api.list("banks/<int:bank_id>/search/", HitSerializer, query=ItemSearchSerializer)
def search_bank(call: Call, bank_id: int) -> list[Hit]:
    """List the twenty items nearest to some text, whether or not they have all of its words."""
    bank = call.find(Bank, bank_id)
    banks = banks_to_search(bank, call.user, everywhere=call.query["everywhere"])
    return search_items(call.query["text"], banks)


@api.list("banks/<int:bank_id>/duplicates/", DuplicatePairSerializer)
def list_duplicates(call: Call, bank_id: int) -> QuerySet[DuplicatePair]:
    """List the pairs of near-identical items that await a decision, the most alike first."""
    return review.open_pairs(call.find(Bank, bank_id)).select_related("first", "second")


@api.post("duplicates/<int:pair_id>/settle/", None, body=SettlementSerializer)
def settle_duplicates(call: Call, pair_id: int) -> None:
    """Retire one of a pair, or keep both."""
    pair = call.find(DuplicatePair, pair_id)
    if call.sent["retire"] not in (None, pair.first_id, pair.second_id):
        raise InputError(_("That item is not one of this pair."))
    review.settle_pair(pair, call.sent["retire"], call.user)

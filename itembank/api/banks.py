"""Item banks."""

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from rest_framework import serializers

from evenmark.api import Call, FilterSet, IdFilter, ModelSerializer, SearchFilter, Serializer, api
from evenmark.api.errors import check_agreed
from evenmark.models import Course
from evenmark.services.access import scoped
from itembank.models import Bank, BankItem
from itembank.services import banks


class BankSerializer(ModelSerializer):
    item_count = serializers.IntegerField(help_text="Drafts and approved items.")
    index_job = serializers.IntegerField(
        source="index_job_id",
        allow_null=True,
        help_text="The latest job to bring search, similar items and duplicates up to date.",
    )

    class Meta:
        model = Bank
        fields = ["id", "course", "name", "item_count", "revision", "index_job", "created_at"]


class BankNameSerializer(Serializer):
    name = serializers.CharField(max_length=200)


class BankLossesSerializer(Serializer):
    items = serializers.IntegerField(
        default=0, help_text="How many items, the retired too, you agree to lose."
    )


class BankFilters(FilterSet):
    course = IdFilter()
    search = SearchFilter("name")

    class Meta:
        model = Bank
        fields: list[str] = []


def counted_banks(call: Call) -> QuerySet[Bank]:
    in_use = Count("items", filter=~Q(items__state=BankItem.State.RETIRED))
    return scoped(Bank, call.user).annotate(item_count=in_use)


@api.list("banks/", BankSerializer, filters=BankFilters)
def list_banks(call: Call) -> QuerySet[Bank]:
    """List the item banks of your courses."""
    return counted_banks(call)


@api.post("courses/<int:course_id>/banks/", BankSerializer, body=BankNameSerializer, status=201)
def create_bank(call: Call, course_id: int) -> Bank:
    """Start an empty bank."""
    bank = banks.create_bank(call.find(Course, course_id), call.sent["name"], call.user)
    return counted_banks(call).get(pk=bank.pk)


@api.get("banks/<int:bank_id>/", BankSerializer)
def read_bank(call: Call, bank_id: int) -> Bank:
    """Read a bank."""
    return counted_banks(call).get(pk=call.find(Bank, bank_id).pk)


@api.patch("banks/<int:bank_id>/", BankSerializer, body=BankNameSerializer)
def change_bank(call: Call, bank_id: int) -> Bank:
    """Rename a bank."""
    bank = call.find(Bank, bank_id)
    if "name" in call.sent:
        banks.rename_bank(bank, call.sent["name"], call.user)
    return read_bank(call, bank_id)


@api.delete("banks/<int:bank_id>/", query=BankLossesSerializer)
def delete_bank(call: Call, bank_id: int) -> None:
    """Delete a bank with its items, their versions and their answers. Say how many items."""
    bank = call.find(Bank, bank_id)
    with transaction.atomic():
        check_agreed(call.query, items=banks.lock_bank(bank).items.count())
        banks.delete_bank(bank, call.user)

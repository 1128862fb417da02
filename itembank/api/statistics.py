"""What students' answers show of items."""

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django_filters import ChoiceFilter
from rest_framework import serializers

from evenmark.admin.pages import download
from evenmark.api import FILE, Call, FilterSet, JobSerializer, ModelSerializer, Serializer, api
from evenmark.tables import csv_bytes
from itembank.models import Bank, BankItem, Calibration, ItemStatistics
from itembank.models.statistics import Finding
from itembank.services import rulings
from itembank.services.answers import request_calibration
from itembank.services.statistics import bank_statistics, statistics_table


class ItemStatisticsSerializer(ModelSerializer):
    is_usable = serializers.BooleanField(help_text="Its curve rests on enough answers to use.")

    class Meta:
        model = ItemStatistics
        fields = ["item", "answers", "share_right", "finding", "is_usable", "difficulty"]
        fields += ["difficulty_sd", "discrimination", "discrimination_sd", "key_looks_wrong"]
        fields += ["likelier", "group"]
        read_only_fields = fields


def _counts() -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), default=list)


class OptionCountsSerializer(Serializer):
    text = serializers.CharField()
    is_keyed = serializers.BooleanField()
    students = _counts()


class ThirdsSerializer(Serializer):
    """Each list runs from the weakest third of the students to the strongest."""

    students = _counts()
    right = _counts()
    known = _counts()
    options = OptionCountsSerializer(many=True, default=list)


class ItemStatisticsDetailSerializer(ItemStatisticsSerializer):
    thirds = ThirdsSerializer(help_text="Empty while there are too few answers.")

    class Meta(ItemStatisticsSerializer.Meta):
        fields = [*ItemStatisticsSerializer.Meta.fields, "thirds"]


class ItemCalibrationSerializer(ModelSerializer):
    job = JobSerializer(allow_null=True)

    class Meta:
        model = Calibration
        fields = ["bank", "students", "answers", "groups", "finished_at", "due_at", "job"]
        read_only_fields = fields


class ItemRulingSerializer(Serializer):
    version = serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, help_text="The item's latest, which you looked at."
    )


class StatisticsFilters(FilterSet):
    finding = ChoiceFilter(choices=Finding.choices)

    class Meta:
        model = ItemStatistics
        fields: list[str] = []


@api.list("banks/<int:bank_id>/statistics/", ItemStatisticsSerializer, filters=StatisticsFilters)
def list_item_statistics(call: Call, bank_id: int) -> QuerySet[ItemStatistics]:
    """List the statistics of the items that have answers and are not retired."""
    return bank_statistics(call.find(Bank, bank_id)).defer("bands").order_by("pk")


@api.get("banks/<int:bank_id>/statistics/file/", FILE)
def download_item_statistics(call: Call, bank_id: int) -> HttpResponseBase:
    """The same as a CSV file."""
    bank = call.find(Bank, bank_id)
    table = statistics_table(bank, bank_statistics(bank).order_by("pk"))
    return download(f"{bank.name} statistics.csv", csv_bytes(table))


@api.get("items/<int:item_id>/statistics/", ItemStatisticsDetailSerializer)
def read_item_statistics(call: Call, item_id: int) -> ItemStatistics:
    """Read an item's statistics, with who gave which answer. 404 while it has none."""
    return get_object_or_404(ItemStatistics, item=call.find(BankItem, item_id))


@api.get("banks/<int:bank_id>/calibration/", ItemCalibrationSerializer)
def read_calibration(call: Call, bank_id: int) -> Calibration:
    """The statistics are up to date when `due_at` is null and `job` is done."""
    bank = call.find(Bank, bank_id)
    return Calibration.objects.filter(bank=bank).first() or Calibration(bank=bank)


@api.post("banks/<int:bank_id>/calibration/", ItemCalibrationSerializer)
def calibrate_now(call: Call, bank_id: int) -> Calibration:
    """Count the answers given in practice now, or try again after a failure."""
    request_calibration(bank := call.find(Bank, bank_id))
    return Calibration.objects.get(bank=bank)


@api.post("items/<int:item_id>/confirm-key/", None, body=ItemRulingSerializer)
def confirm_item_key(call: Call, item_id: int) -> None:
    """Say that a key which looks wrong is right, so that the item is calibrated."""
    rulings.confirm_key(call.find(BankItem, item_id), call.sent["version"], call.user)


@api.post("items/<int:item_id>/keep-answers/", None, body=ItemRulingSerializer)
def keep_item_answers(call: Call, item_id: int) -> None:
    """Say that a reworded item is the same question, so that its earlier answers count."""
    rulings.keep_earlier_answers(call.find(BankItem, item_id), call.sent["version"], call.user)

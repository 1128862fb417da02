"""Exporting a bank's items to a file."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from evenmark.admin.pages import download
from evenmark.api import FILE, Call, Id, ModelSerializer, Serializer, address, api
from itembank.formats import EXPORT_FORMATS
from itembank.models import Bank, BankExport
from itembank.services.categories import category_tree, check_category
from itembank.services.exports import CATEGORY_TABLE, ExportChoices, export_bank


class ExportChoicesSerializer(Serializer):
    format = serializers.ChoiceField([*EXPORT_FORMATS, CATEGORY_TABLE])
    category = Id(allow_null=True, default=None, help_text="Only items at or below it.")
    approved_only = serializers.BooleanField(default=False)
    changed_only = serializers.BooleanField(default=False, help_text="Since they were imported.")
    since = Id(allow_null=True, default=None, help_text="Only those changed since this export.")


class ListedBankExportSerializer(ModelSerializer):
    file = serializers.SerializerMethodField(help_text="Where to download it.")

    class Meta:
        model = BankExport
        fields = ["id", "bank", "name", "item_count", "created_at", "file"]

    def get_file(self, export: BankExport) -> str:
        return address("read_bank_export_file", export)


class ExportLossSerializer(Serializer):
    item = serializers.IntegerField()
    what = serializers.CharField()
    whole_item = serializers.BooleanField()

    def to_representation(self, loss: Any) -> dict[str, Any]:
        return dict(zip(self.fields, loss, strict=True))


class BankExportSerializer(ListedBankExportSerializer):
    losses = ExportLossSerializer(many=True, help_text="What the format could not carry.")

    class Meta:
        model = BankExport
        fields = [*ListedBankExportSerializer.Meta.fields, "losses"]


@api.list("banks/<int:bank_id>/exports/", ListedBankExportSerializer)
def list_bank_exports(call: Call, bank_id: int) -> QuerySet[BankExport]:
    """List a bank's latest exports."""
    return call.find(Bank, bank_id).exports.filter(assembly=None)


@api.post(
    "banks/<int:bank_id>/exports/", BankExportSerializer, body=ExportChoicesSerializer, status=201
)
def create_bank_export(call: Call, bank_id: int) -> BankExport:
    """Write the bank's drafts and approved items to a file, and learn what it lacks."""
    bank = call.find(Bank, bank_id)
    asked = dict(call.sent)
    check_category(category_tree(bank), asked["category"])
    if asked["since"]:
        since = get_object_or_404(list_bank_exports(call, bank_id), pk=asked["since"])
        asked |= {"since": since, "changed_only": True}
    return export_bank(bank, ExportChoices(**asked), call.user)


@api.get("bank-exports/<int:export_id>/", BankExportSerializer)
def read_bank_export(call: Call, export_id: int) -> BankExport:
    """Read what an export holds and lacks."""
    return call.find(BankExport, export_id)


@api.get("bank-exports/<int:export_id>/file/", FILE)
def read_bank_export_file(call: Call, export_id: int) -> FileResponse:
    """Download an export."""
    made = call.find(BankExport, export_id)
    return download(made.name, bytes(made.content))

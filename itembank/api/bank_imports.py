"""Importing a file of questions: its plan first, and then the import itself."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers

from evenmark.api import Call, Id, ModelSerializer, Serializer, api
from evenmark.api.errors import Conflict
from evenmark.errors import InputError
from evenmark.models import Course
from evenmark.services.uploads import ENCODINGS
from evenmark.tables import Source
from itembank.api.banks import BankSerializer, read_bank
from itembank.models import Bank, BankImport
from itembank.outline import Outline
from itembank.services.categories import category_tree, check_category
from itembank.services.imports import (
    ImportChoices,
    Outcome,
    Plan,
    carry_out,
    hold_file,
    plan_import,
)


class ImportChoicesSerializer(Serializer):
    encoding = serializers.ChoiceField(list(ENCODINGS), required=False)
    destination = Id(required=False, help_text="The category under which new items go.")
    file_categories = serializers.BooleanField(default=True, help_text="Keep the file’s own.")
    move_known = serializers.BooleanField(default=False, help_text="Refile known items too.")
    edits_as_new = serializers.BooleanField(default=False)


class BankFileSerializer(ImportChoicesSerializer):
    file = serializers.FileField(max_length=255)
    bank = Id(required=False, help_text="Leave it out to start a bank.")


class CarryOutSerializer(ImportChoicesSerializer):
    revision = serializers.IntegerField(min_value=0, help_text="That of the plan you looked at.")
    name = serializers.CharField(max_length=200, required=False, help_text="For a new bank.")


class BankImportSerializer(ModelSerializer):
    class Meta:
        model = BankImport
        fields = ["id", "course", "bank", "name", "created_at"]


class UnreadQuestionSerializer(Serializer):
    place = serializers.CharField()
    cause = serializers.CharField()


class ImportPlanSerializer(Serializer):
    id = serializers.IntegerField()
    revision = serializers.IntegerField()
    format = serializers.CharField()
    new = serializers.IntegerField()
    edited = serializers.IntegerField()
    same = serializers.IntegerField()
    older = serializers.IntegerField(help_text="The bank keeps its later version of these.")
    faults = UnreadQuestionSerializer(many=True, help_text="Questions that will be left out.")
    notes = serializers.ListField(child=serializers.CharField())


@api.list("courses/<int:course_id>/bank-imports/", BankImportSerializer)
def list_bank_imports(call: Call, course_id: int) -> QuerySet[BankImport]:
    """List the files of questions that wait to be imported."""
    return call.find(Course, course_id).bank_imports.defer("content")


@api.post(
    "courses/<int:course_id>/bank-imports/",
    ImportPlanSerializer,
    body=BankFileSerializer,
    status=201,
)
def upload_bank_file(call: Call, course_id: int) -> dict[str, Any]:
    """Send a file of questions, and learn what importing it would do. No bank changes yet."""
    course, sent = call.find(Course, course_id), call.sent
    bank = get_object_or_404(course.banks, pk=sent["bank"]) if "bank" in sent else None
    upload = hold_file(course, bank, Source(sent["file"].name, sent["file"].read()))
    try:
        return _summary(_plan(upload, sent))
    except InputError:
        upload.delete()
        raise


@api.get("bank-imports/<int:import_id>/", ImportPlanSerializer, query=ImportChoicesSerializer)
def read_import_plan(call: Call, import_id: int) -> dict[str, Any]:
    """Work out the plan again, with these choices."""
    return _summary(_plan(call.find(BankImport, import_id), call.query))


@api.post("bank-imports/<int:import_id>/carry-out/", BankSerializer, body=CarryOutSerializer)
def carry_out_import(call: Call, import_id: int) -> Bank:
    """Import the file, with the plan's choices. If the bank has changed, the answer is 409."""
    upload, sent = call.find(BankImport, import_id), call.sent
    if bool(upload.bank_id) == ("name" in sent):
        raise serializers.ValidationError(
            {"name": _("A new bank needs a name, and no other takes one.")}
        )
    plan = _plan(upload, sent)
    if plan.revision != sent["revision"]:
        raise Conflict(_("The bank has changed since this preview. Look it over again."))
    return read_bank(call, carry_out(plan, call.user, sent.get("name", "")).pk)


@api.delete("bank-imports/<int:import_id>/")
def discard_bank_import(call: Call, import_id: int) -> None:
    """Discard a file without importing it."""
    call.find(BankImport, import_id).delete()


def _plan(upload: BankImport, sent: dict[str, Any]) -> Plan:
    names = sent.keys() & ImportChoicesSerializer().fields.keys()
    choices = ImportChoices(**{name: sent[name] for name in names})
    check_category(category_tree(upload.bank) if upload.bank else Outline(), choices.destination)
    return plan_import(upload, choices)


def _summary(plan: Plan) -> dict[str, Any]:
    counts = {outcome.value: len(plan.having(outcome)) for outcome in Outcome}
    return vars(plan.reading) | counts | {"id": plan.upload.pk, "revision": plan.revision}

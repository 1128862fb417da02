"""What the routes of test assembly take and give."""

from typing import Any

from rest_framework import serializers

from evenmark.api import (
    Bulk,
    Figure,
    Id,
    ModelSerializer,
    Serializer,
)
from itembank.engine.assembly.demands import MOST_FORMS, MOST_LENGTH
from itembank.engine.options import MOST_SEED
from itembank.formats import EXPORT_FORMATS
from itembank.models import Assembly, BankItem


class QuotaSerializer(Serializer):
    category = Id()
    count = serializers.IntegerField(
        min_value=0, max_value=MOST_LENGTH, help_text="In each form, subcategories included."
    )


class BlueprintSerializer(Serializer):
    forms = serializers.IntegerField(min_value=1, max_value=MOST_FORMS)
    length = serializers.IntegerField(min_value=1, max_value=MOST_LENGTH)
    quotas = Bulk(child=QuotaSerializer(), default=list)
    share = serializers.BooleanField(
        default=True, help_text="Share items between forms if there are too few to go round."
    )
    allow_related = serializers.BooleanField(
        default=False, help_text="Keep only duplicates apart within a form."
    )
    seed = serializers.IntegerField(min_value=0, max_value=MOST_SEED, required=False)

    def to_representation(self, packed: dict[str, Any]) -> Any:
        quotas = [{"category": key, "count": count} for key, count in packed.get("quotas", ())]
        return super().to_representation({**packed, "quotas": quotas}) if packed else None


class NewAssemblySerializer(BlueprintSerializer):
    name = serializers.CharField(max_length=200)


class AssemblySerializer(ModelSerializer):
    asked = BlueprintSerializer(allow_null=True, help_text="The latest request.")
    met = BlueprintSerializer(allow_null=True, help_text="The request that the forms meet.")

    class Meta:
        model = Assembly
        fields = ["id", "bank", "name", "holds_items", "job", "asked", "met", "assembled_at"]
        fields += ["shared", "hurried"]


class HoldingSerializer(Serializer):
    holds_items = serializers.BooleanField(help_text="False says that the exam is over.")


class PlaceSerializer(Serializer):
    id = serializers.IntegerField(source="pk")
    item = serializers.IntegerField(source="item.id")
    pinned = serializers.BooleanField()
    trouble = serializers.CharField(help_text="Empty, or edited, draft, retired or miskeyed.")


class AssembledFormSerializer(Serializer):
    number = serializers.IntegerField()
    expected_score = Figure(source="measures.expected_score")
    information = Figure(source="measures.mean_information")
    reliability = Figure(source="measures.reliability")
    calibrated = serializers.IntegerField(source="measures.calibrated")
    places = PlaceSerializer(many=True)


class PinSerializer(Serializer):
    pinned = serializers.BooleanField()


class ReplacementSerializer(ModelSerializer):
    class Meta:
        model = BankItem
        fields = ["id", "excerpt", "category"]


class WordsSerializer(Serializer):
    search = serializers.CharField(max_length=1000, default="", allow_blank=True)


class SwapSerializer(Serializer):
    item = Id()


class FormsToExportSerializer(Serializer):
    format = serializers.ChoiceField(list(EXPORT_FORMATS))
    form = serializers.IntegerField(
        min_value=1, max_value=MOST_FORMS, required=False, help_text="Leave it out for all forms."
    )

"""An item in a body and in an answer."""

from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from evenmark.api import Bulk, Id, ModelSerializer, Serializer
from evenmark.errors import InputError
from itembank.admin.editor import EDITABLE
from itembank.admin.item_forms import MOST_CHOICES, check_answers
from itembank.content import unpack_lightly
from itembank.formats.answers import is_false_first
from itembank.items import Choice, Item, ItemType
from itembank.markup import plain_text
from itembank.models import BankItem, ItemVersion

MOST_TAGS, LONGEST_TEXT = 100, 1_000_000
CONTENT = ("stem", "name", "choices", "multiple", "feedback", "points", "tags")


def _text(**options: Any) -> serializers.CharField:
    """Untrimmed, so that sending back what was read makes no new version."""
    options.setdefault("allow_blank", True)
    return serializers.CharField(trim_whitespace=False, max_length=LONGEST_TEXT, **options)


class ItemChoiceSerializer(Serializer):
    text = _text(help_text="HTML for an option; plain text for a short answer or a number.")
    credit = serializers.FloatField(min_value=-1, max_value=1, default=0.0)
    feedback = _text(default="")
    tolerance = serializers.FloatField(min_value=0, default=0.0)


class ItemTextSerializer(Serializer):
    """Its HTML is kept as it is sent. Sanitise it before showing it."""

    stem = _text(allow_blank=False)
    name = _text(default="")
    choices = Bulk(
        child=ItemChoiceSerializer(),
        max_length=MOST_CHOICES,
        default=list,
        help_text="Options or accepted answers. A true/false item has two: true, then false.",
    )
    multiple = serializers.BooleanField(default=False)
    feedback = _text(default="")
    points = serializers.FloatField(min_value=0, default=1.0)
    tags = Bulk(child=serializers.CharField(max_length=1000), max_length=MOST_TAGS, default=list)


class ItemContentSerializer(ItemTextSerializer):
    stem = _text()
    type = serializers.ChoiceField(list(map(str, ItemType)))
    files = serializers.SerializerMethodField(help_text="Its HTML has each as `images/NAME`.")
    extra = serializers.DictField(child=_text(), help_text="Further columns of its file.")

    def get_files(self, item: Item) -> list[str]:
        return [image.name for image in item.images]


class ItemDraftSerializer(ItemTextSerializer):
    type = serializers.ChoiceField(list(map(str, EDITABLE)), default=ItemType.CHOICE.value)
    category = Id(allow_null=True, default=None)


class NewItemSerializer(ItemDraftSerializer):
    state = serializers.ChoiceField(BankItem.State.choices, default=BankItem.State.DRAFT.value)


class ChangedItemSerializer(ItemTextSerializer):
    version = Id(help_text="The version that you edited. A change to the content needs it.")
    category = Id(allow_null=True)
    state = serializers.ChoiceField(BankItem.State.choices)


class ItemSummarySerializer(ModelSerializer):
    export_id = serializers.CharField(help_text="The id that it has in files and in an LMS.")

    class Meta:
        model = BankItem
        fields = ["id", "bank", "export_id", "state", "category", "version", "excerpt", "answer"]


class ItemSerializer(ItemSummarySerializer):
    content = ItemContentSerializer()

    class Meta:
        model = BankItem
        fields = [*ItemSummarySerializer.Meta.fields, "suggested_category", "confidence", "content"]


class ItemVersionSerializer(ModelSerializer):
    content = ItemContentSerializer(source="unpacked")

    class Meta:
        model = ItemVersion
        fields = ["id", "number", "source", "author_name", "created_at", "content"]


def with_content(rows: list[BankItem]) -> list[BankItem]:
    """Rows of one bank, each with the content of the version that it names."""
    versions = ItemVersion.objects.filter(item__in=rows, number__in={row.version for row in rows})
    stored = {(v.item_id, v.number): v.content for v in versions}
    for row in rows:
        vars(row).update(content=unpack_lightly(stored[row.pk, row.version]))
    return rows


def with_sent(before: Item, sent: dict[str, Any]) -> Item:
    """What was not sent stays as it was, the item's files and its LMS's own settings included."""
    changes = {name: sent[name] for name in CONTENT if name in sent}
    if "choices" in changes:
        choices = tuple(Choice(**each) for each in changes["choices"])
        is_reversed = is_false_first(before.type, [plain_text(each.text) for each in choices])
        changes["choices"] = choices[::-1] if is_reversed else choices
    if "tags" in changes:
        changes["tags"] = tuple(dict.fromkeys(changes["tags"]))
    return replace(before, **changes)


def check_item(item: Item, before: Item | None = None) -> None:
    """The editor's checks, and what its form does not let anybody send."""
    if not item.stem.strip() and (before is None or before.stem.strip()):
        raise InputError(_("Write the question."))
    if before and (item.choices, item.multiple) == (before.choices, before.multiple):
        return
    if item.multiple and item.type != ItemType.CHOICE:
        raise InputError(_("Only a multiple-choice item can let students tick several choices."))
    if item.type == ItemType.ESSAY and item.choices:
        raise InputError(_("An essay has no choices."))
    if item.type == ItemType.TRUE_FALSE and sorted(c.credit for c in item.choices) != [0, 1]:
        raise InputError(_("A true/false item has two choices, with the credits 1 and 0."))
    if not all(each.text.strip() for each in item.choices):
        raise InputError(_("Every choice needs some text."))
    check_answers(item)

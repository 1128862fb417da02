"""A bank's own categories."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import Count
from django.utils.translation import gettext as _
from rest_framework import serializers

from evenmark.api import Call, Id, Serializer, api
from itembank.models import Bank, Category
from itembank.outline import Outline
from itembank.services.banks import in_use
from itembank.services.categories import category_tree, changing_categories, check_category


class CategorySerializer(Serializer):
    id = serializers.IntegerField()
    parent = serializers.IntegerField(allow_null=True)  # type: ignore[assignment]
    name = serializers.CharField()
    path = serializers.ListField(child=serializers.CharField())
    item_count = serializers.IntegerField(help_text="In it and not below it, without the retired.")


class NewCategorySerializer(Serializer):
    name = serializers.CharField(max_length=255)
    parent = Id(allow_null=True, default=None)  # type: ignore[assignment]


class CategoryMergeSerializer(Serializer):
    into = Id()


@api.list("banks/<int:bank_id>/categories/", CategorySerializer)
def list_categories(call: Call, bank_id: int) -> list[dict[str, Any]]:
    """List a bank's categories, parents first."""
    return list(_categories(call.find(Bank, bank_id)).values())


@api.post(
    "banks/<int:bank_id>/categories/", CategorySerializer, body=NewCategorySerializer, status=201
)
def create_category(call: Call, bank_id: int) -> dict[str, Any]:
    """Add a category."""
    bank = call.find(Bank, bank_id)
    name, parent = call.sent["name"], call.sent["parent"]
    with _changing(call, bank, _("Added the category “%(name)s”") % {"name": name}, parent) as tree:
        tree.add(name, parent)
    return _categories(bank)[bank.categories.get(name=name, parent=parent).pk]


@api.get("categories/<int:category_id>/", CategorySerializer)
def read_category(call: Call, category_id: int) -> dict[str, Any]:
    """Read a category."""
    return _categories(call.find(Category, category_id).bank)[category_id]


@api.patch("categories/<int:category_id>/", CategorySerializer, body=NewCategorySerializer)
def change_category(call: Call, category_id: int) -> dict[str, Any]:
    """Rename a category, or move it. A null `parent` is the top level."""
    row = call.find(Category, category_id)
    name, parent = call.sent.get("name", row.name), call.sent.get("parent", row.parent_id)
    change = _("Renamed or moved the category “%(name)s”") % {"name": row.name}
    if (name, parent) != (row.name, row.parent_id):
        with _changing(call, row.bank, change, row.pk, parent) as tree:
            tree.move(row.pk, parent, name)
    return read_category(call, category_id)


@api.post("categories/<int:category_id>/merge/", CategorySerializer, body=CategoryMergeSerializer)
def merge_category(call: Call, category_id: int) -> dict[str, Any]:
    """Give a category's items and children to another, and delete it."""
    row = call.find(Category, category_id)
    tree, into = category_tree(row.bank), call.sent["into"]
    check_category(tree, into)
    change = _("Merged “%(name)s” into “%(target)s”") % {
        "name": row.name,
        "target": tree.label(into),
    }
    with _changing(call, row.bank, change, row.pk, into) as tree:
        tree.merge(row.pk, into)
    return read_category(call, into)


@api.delete("categories/<int:category_id>/")
def delete_category(call: Call, category_id: int) -> None:
    """Delete a category and those below it. Their items go to its parent."""
    row = call.find(Category, category_id)
    change = _("Deleted the category “%(name)s”") % {"name": row.name}
    with _changing(call, row.bank, change, row.pk) as tree:
        tree.remove(row.pk)


@contextmanager
def _changing(call: Call, bank: Bank, change: str, *needed: int | None) -> Iterator[Outline]:
    with changing_categories(bank, call.user, change) as outline:
        for key in needed:
            check_category(outline, key)
        yield outline


def _categories(bank: Bank) -> dict[int, dict[str, Any]]:
    counts = dict(in_use(bank).order_by().values_list("category").annotate(Count("pk")))
    return described_nodes(category_tree(bank), counts)


def described_nodes(tree: Outline, counts: dict[int, int]) -> dict[int, dict[str, Any]]:
    return {
        key: vars(tree.nodes[key])
        | {"id": key, "path": tree.path(key), "item_count": counts.get(key, 0)}
        for key in tree.walk()
    }

"""Showing and correcting a tree, which is done alike for a proposed one and the bank's own."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.admin.pages import page_of
from evenmark.errors import InputError
from itembank.admin.shell import CategoryField, chosen_items, cleaned
from itembank.models import Bank, BankItem
from itembank.outline import Outline
from itembank.services.banks import batches

Changing = Callable[[str], AbstractContextManager[Outline]]
"""Takes the change in words, and yields the outline to make it in."""

OPEN_UP_TO = 40
"""A tree of more categories than this starts folded."""


@dataclass(frozen=True)
class Branch:
    name: str
    url: str
    count: int
    corrected: bool
    terms: list[str]
    samples: list[BankItem]
    children: list["Branch"]


class NameForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=255)


class TargetForm(forms.Form):
    def __init__(self, data: Any, action: str, outline: Outline, key: int) -> None:
        super().__init__(data, auto_id=f"{action}-%s")
        fields: dict[str, dict[str, Any]] = {
            "move": {
                "label": _("Put it inside"),
                "blank": _("The top level"),
                "without": key,
                "initial": outline.nodes[key].parent,
            },
            "merge": {"label": _("Merge it into"), "without": key},
            "file": {"label": _("Move the ticked items to")},
        }
        self.fields["target"] = CategoryField(outline, **fields[action])


def tree_context(bank: Bank, outline: Outline, url: Callable[[int], str]) -> dict[str, Any]:
    below, totals = outline.children(), outline.totals()
    samples = _samples(outline)
    rows = bank.items.only("excerpt", "bank")
    wanted = batches(item for items in samples.values() for item in items)
    items = {row.pk: row for batch in wanted for row in rows.filter(pk__in=batch)}

    def branch(key: int) -> Branch:
        node = outline.nodes[key]
        shown = list({items[each].excerpt: items[each] for each in samples.get(key, ())}.values())
        children = [branch(child) for child in below[key]]
        return Branch(
            node.name, url(key), totals[key], node.corrected, node.terms, shown[:2], children
        )

    return {
        "branches": [branch(key) for key in below[None]],
        "category_count": len(outline.nodes),
        "unfolded": len(outline.nodes) <= OPEN_UP_TO,
    }


def node_context(request: HttpRequest, bank: Bank, outline: Outline, key: int) -> dict[str, Any]:
    page = page_of(request, sorted(outline.items(key)))
    items = bank.items.defer("search_text").in_bulk(list(page))
    return {
        "node": outline.nodes[key],
        "above": outline.label(outline.nodes[key].parent),
        "is_leaf": not outline.children()[key],
        "rename": NameForm(initial={"name": outline.nodes[key].name}, auto_id="rename-%s"),
        "add": NameForm(auto_id="add-%s"),
        **{action: TargetForm(None, action, outline, key) for action in ("move", "merge", "file")},
        "page": page,
        "rows": [(items[item], outline.nodes[outline.places[item]].name) for item in page],
    }


def correct(request: HttpRequest, seen: Outline, key: int, changing: Changing) -> str:
    """Make the correction that the node's page posted. Returns it in words."""
    action, name = request.POST.get("action", ""), seen.nodes[key].name
    target, new_name = None, ""
    if action in ("rename", "add"):
        new_name = cleaned(NameForm(request.POST))["name"]
    elif action in ("move", "merge", "file"):
        target = cleaned(TargetForm(request.POST, action, seen, key))["target"]
    wordings = {
        "rename": _("Renamed “%(name)s” to “%(new)s”"),
        "add": _("Added “%(new)s” inside “%(name)s”"),
        "move": _("Moved “%(name)s” to “%(target)s”"),
        "merge": _("Merged “%(name)s” into “%(target)s”"),
        "file": _("Moved items from “%(name)s” to “%(target)s”"),
        "delete": _("Deleted the category “%(name)s”"),
    }
    if action not in wordings:
        raise InputError(_("Choose what to do with the category."))
    names = {"name": name, "new": new_name, "target": seen.label(target) or _("The top level")}
    with changing(said := wordings[action] % names) as outline:
        if not {key, target or key} <= outline.nodes.keys():
            raise InputError(_("Somebody has just changed these categories. Look again."))
        if action == "rename":
            outline.rename(key, new_name)
        elif action == "add":
            outline.add(new_name, key)
        elif action == "move":
            outline.move(key, target)
        elif action == "merge":
            outline.merge(key, target or key)
        elif action == "file":
            outline.file(set(chosen_items(request)) & outline.places.keys(), target, pin=True)
        else:
            outline.remove(key)
    return said


def _samples(outline: Outline) -> dict[int, list[int]]:
    """A few items of each category that has key terms: typical ones, if they are still there."""
    members: dict[int, list[int]] = {}
    for item, key in outline.places.items():
        if outline.nodes[key].terms:
            members.setdefault(key, []).append(item)
    samples = {}
    for key, items in members.items():
        typical = [each for each in outline.nodes[key].samples if outline.places.get(each) == key]
        samples[key] = list(dict.fromkeys([*typical, *items[:3]]))[:3]
    return samples

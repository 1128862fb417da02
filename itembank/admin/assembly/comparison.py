"""How a test's forms compare, in sentences, a table of categories and a chart."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evenmark.charts.axes import Axis
from evenmark.charts.lines import STYLES, LineChart, Series
from evenmark.wording import paragraph
from itembank.engine.assembly.merit import ABILITIES
from itembank.models import Assembly
from itembank.outline import SEPARATOR, Outline, Path
from itembank.services.assembled import Form, form_name
from itembank.services.blueprints import Blueprint

EVEN_SHARE, EVEN_ITEMS = 0.02, 0.2
"""Forms are equally hard if their expected scores are within this share, or this many items."""


class CategoryRow(NamedTuple):
    label: str
    quota: int | None
    counts: list[int]

    @property
    def is_met(self) -> bool:
        return self.quota is None or set(self.counts) == {self.quota}


def findings(assembly: Assembly, blueprint: Blueprint, forms: list[Form]) -> Iterator[str]:
    if blueprint.allow_related:
        yield _("Items on the same knowledge are allowed in one form, but duplicates are not.")
    else:
        yield _("Within a form, no two items seem to test the same knowledge.")
    if len(forms) > 1 and not assembly.shared:
        yield _("The forms have no item in common.")
    calibrated = sum(form.measures.calibrated for form in forms)
    places = sum(len(form.places) for form in forms)
    scores = [score for form in forms if (score := form.measures.expected_score) is not None]
    if len(scores) < len(forms):
        yield _(
            "Too little is known of these items to say how hard each form is. "
            "Import students’ answers, and then assemble again."
        )
        return
    yield _difficulty(scores, blueprint.length)
    if calibrated < places:
        why = _(
            "That is a rough guide: %(percent)d%% of the items have statistics from students’ "
            "answers in Evenmark. For the rest, difficulty is estimated or taken as average."
        )
        yield why % {"percent": 100 * calibrated // places}


def _difficulty(scores: list[float], length: int) -> str:
    values = {"low": min(scores), "high": max(scores), "mean": np.mean(scores), "length": length}
    if len(scores) == 1:
        return _("A class should get %(mean).1f of %(length)d right, on average.") % values
    if max(scores) - min(scores) <= max(EVEN_SHARE * length, EVEN_ITEMS):
        said = _(
            "The forms should be equally hard, with an average of %(mean).1f out of %(length)d."
        )
        return said % values
    said = _(
        "The forms differ in difficulty: a class should average %(high).1f of %(length)d on form "
        "%(easiest)d, but %(low).1f on form %(hardest)d."
    )
    return said % {**values, "easiest": np.argmax(scores) + 1, "hardest": np.argmin(scores) + 1}


def cautions(
    assembly: Assembly, blueprint: Blueprint, forms: list[Form], rows: list[CategoryRow]
) -> Iterator[str]:
    if assembly.shared:
        said = ngettext(
            "%(n)d item stands in more than one form.",
            "%(n)d items stand in more than one form.",
            assembly.shared,
        )
        remedy = _("To avoid that, approve more items, or ask for fewer or shorter forms.")
        yield paragraph([said % {"n": assembly.shared}, remedy])
    if troubled := sum(form.troubled for form in forms):
        said = ngettext(
            "%(n)d item has changed since it was picked, or its key looks wrong. See its form.",
            "%(n)d items have changed since they were picked, or their keys look wrong. "
            "See their forms.",
            troubled,
        )
        yield said % {"n": troubled}
    quotas = [row for row in rows if row.quota is not None]
    if len(quotas) < len(blueprint.quotas) or not all(row.is_met for row in quotas):
        yield _(
            "The categories have changed, so the forms no longer have the numbers that you asked "
            "for. Assemble again to restore them."
        )
    if assembly.hurried:
        yield _("Time ran out while these forms were being improved, so better ones may exist.")


def category_rows(blueprint: Blueprint, forms: list[Form], tree: Outline) -> list[CategoryRow]:
    """The categories that were asked for, and those at the first level where the forms divide."""
    quotas = blueprint.demands(tree).quotas
    paths = {place.item.path for form in forms for place in form.places}
    deepest = max(map(len, paths))
    depth = next((n for n in range(1, deepest) if len({p[:n] for p in paths if p}) > 1), deepest)
    shown = {path[:depth] for path in paths} | quotas.keys()
    counts = [Counter(p for each in form.places for p in _above(each.item.path)) for form in forms]
    ordered = [path for path in (*map(tree.path, tree.walk()), ()) if path in shown]
    return [
        CategoryRow(
            SEPARATOR.join(path) or _("Not filed"),
            quotas.get(path),
            [each[path] for each in counts],
        )
        for path in (ordered if any(shown) else [])
    ]


def _above(path: Path) -> list[Path]:
    """The path and those of its ancestors. The empty one stands for the unfiled items only."""
    return [path[:depth] for depth in range(1, len(path) + 1)] or [()]


def information_chart(forms: list[Form]) -> LineChart | None:
    curves = {
        form_name(form.number): form.measures.information
        for form in forms
        if form.measures.information is not None
    }
    if not curves:
        return None
    every = np.array(list(curves.values()))
    if len(curves) > STYLES:
        curves = {_("Highest of any form"): every.max(0), _("Lowest of any form"): every.min(0)}
    return LineChart(
        _("How precisely each form measures"),
        _("Higher is more precise. Where the lines lie together, the forms are equally good."),
        Axis(_("From weak students to strong, with the average at 0"), tuple(range(-3, 4))),
        Axis.linear(_("Information"), [0, every.max()], steps=5),
        [Series(name, ABILITIES, curve) for name, curve in curves.items()],
    )

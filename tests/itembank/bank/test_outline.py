import pytest

from evenmark.errors import InputError
from itembank.corrections import carry_over
from itembank.outline import Outline
from tests.itembank.bank.support import paths


def outline_of(filed):
    outline = Outline()
    for path, items in filed.items():
        outline.file(items, outline.reach(path.split("/")))
    return outline


def filing(outline):
    found = {}
    for item, key in sorted(outline.places.items()):
        found.setdefault("/".join(outline.path(key)), []).append(item)
    return found


def test_merging_joins_subcategories_of_one_name():
    outline = outline_of({"A/x": [1], "A/y": [2], "B/x": [3], "A": [4]})
    outline.merge(outline.reach(["A"]), outline.reach(["B"]))
    assert filing(outline) == {"B/x": [1, 3], "B/y": [2], "B": [4]}
    assert paths(outline) == ["B", "B/x", "B/y"]


def test_merging_into_the_parent_keeps_a_child_of_the_same_name():
    outline = outline_of({"A/x/x": [1], "A/x": [2]})
    outline.merge(outline.reach(["A", "x"]), outline.reach(["A"]))
    assert filing(outline) == {"A/x": [1], "A": [2]}


@pytest.mark.parametrize("change", [Outline.move, Outline.merge])
def test_category_cannot_go_inside_itself(change):
    outline = outline_of({"A/x": [1]})
    with pytest.raises(InputError, match="inside itself"):
        change(outline, outline.reach(["A"]), outline.reach(["A", "x"]))


def test_siblings_cannot_share_a_name():
    outline = outline_of({"A": [1], "B": [2]})
    with pytest.raises(InputError, match="already a “B”"):
        outline.rename(outline.reach(["A"]), "B")


def test_renamed_category_survives_under_its_parents_new_name_and_takes_newcomers():
    old = outline_of({"Life/cells": [1, 2, 3], "Life/genes": [4, 5], "Matter": [6, 7]})
    old.rename(old.reach(["Life", "cells"]), "Mine")
    fresh = outline_of({"Bio/cell": [1, 2, 9], "Bio/DNA": [3, 4, 5], "Atoms": [6, 7]})
    carry_over(old, fresh)
    assert filing(fresh) == {"Bio/Mine": [1, 2, 3, 9], "Bio/DNA": [4, 5], "Atoms": [6, 7]}
    assert paths(fresh) == ["Atoms", "Bio", "Bio/DNA", "Bio/Mine"]


def test_moved_item_and_merge_survive_two_runs():
    old = outline_of({"a": [1, 2], "b": [3, 4], "c": [5, 6, 7], "d": [8, 9]})
    old.merge(old.reach(["a"]), old.reach(["b"]))
    old.file([8], old.reach(["c"]), pin=True)
    for _ in range(2):
        fresh = outline_of({"p": [1, 2], "q": [3, 4], "r": [5, 6, 7], "s": [8, 9]})
        carry_over(Outline.unpacked(old.packed()), fresh)
        assert filing(fresh) == {"b": [1, 2, 3, 4], "r": [5, 6, 7, 8], "s": [9]}
        old = fresh

import numpy as np
import pytest

from itembank.items import Choice, Item, ItemType
from itembank.ordering import option_labels, shuffled_order


def item_with(options, feedback=""):
    choices = tuple(map(Choice, options.split("|")))
    return Item("", ItemType.CHOICE, "Which?", choices=choices, feedback=feedback)


def places(options):
    """For each option, the places from 0 in which it is ever shown."""
    chance, item = np.random.default_rng(0), item_with(options)
    shown = np.argsort([shuffled_order(item, chance) for _ in range(60)])
    return " ".join("".join(map(str, sorted(set(column)))) for column in shown.T)


@pytest.mark.parametrize(
    "options",
    [
        "Iron|Tin|Lead",
        "Vitamin C|Iron|Vitamins A and B",
        "a and b|a and c|b only",
        "1|2|1 and 2",
        "ア，イ|イ，ウ|ア，ウ",
        "Above the line|All points above the line|Below it",
    ],
)
def test_options_are_shown_in_every_order(options):
    assert places(options) == "012 012 012"


@pytest.mark.parametrize(
    "last",
    [
        *("<p>All of the above.</p>", "None of these", "Neither", "上記のすべて", "いずれでもない"),
        *("All these choices are correct", "Any 2 of the above values", "All three structures."),
        *("All choices are false", "これらすべて。", "左記すべてが含まれる。"),
    ],
)
def test_an_option_about_those_above_stays_below_them(last):
    assert places(f"Iron|Tin|{last}") == "01 01 2"


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ("None of these|Iron|Tin", "2 01 01"),
        ("Iron|It cannot be determined|Tin", "01 2 01"),
        ("All of the above|Iron|Tin|None of the above", "2 01 01 3"),
        ("All of those below|Iron|Tin", "0 12 12"),
    ],
)
def test_such_an_option_does_not_give_away_a_key_that_the_bank_has_first(options, shown):
    assert places(options) == shown


def test_a_wrong_option_that_reads_as_the_right_one_is_left_out():
    choices = Choice("12 "), Choice("12", 1), Choice("x<sub>2</sub>", 1), Choice("x2"), Choice("x2")
    item = Item("", ItemType.CHOICE, "Which?", choices=choices)
    assert sorted(shuffled_order(item, np.random.default_rng(0))) == [1, 2, 3, 4]


def test_what_is_below_such_an_option_stays_below():
    assert places("Iron|Tin|Both of the above|Lead|Zinc") == "01 01 2 34 34"


@pytest.mark.parametrize(
    ("last", "labels"),
    [
        ("Both A and B", "ABC"),
        ("(a) and (b) alike", "abc"),
        ("Only B", "ABC"),
        ("a. and b. above", "abc"),
        ("Options 1 and 2", "123"),
        ("ＡとＢの両方", "ABC"),
        ("アとイ", "アイウ"),
        ("①と②", "123"),
    ],
)
def test_options_that_name_others_keep_the_banks_order_and_labels(last, labels):
    assert places(f"Iron|Tin|{last}") == "0 1 2"
    assert "".join(option_labels(item_with(f"Iron|Tin|{last}"), answered=False)) == labels


def test_options_with_their_own_labels_keep_their_order_and_get_no_others():
    assert places("A. Iron|B. Tin") == "0 1"
    assert option_labels(item_with("A. Iron|B. Tin", "B is right."), answered=True) == ["", ""]


@pytest.mark.parametrize(
    ("feedback", "labels"), [("The answer is A.", "AB"), ("正解はアです。", "アイ")]
)
def test_labels_that_only_the_feedback_uses_wait_for_the_answer(feedback, labels):
    item = item_with("Iron|Tin", feedback)
    assert ["".join(option_labels(item, answered=each)) for each in (False, True)] == ["", labels]

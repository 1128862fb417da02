from dataclasses import replace

import pytest

from itembank.engine.api import organize
from itembank.engine.options import Options
from itembank.engine.results import Duplicate, Question
from tests.itembank.engine.made_up import BANK

TRAIN = "A train travels 120 km in 2 hours along a straight track. What is its average speed?"
ROUTER = "ネットワーク層で経路を選択する装置として、適切なものはどれか。"


def duplicates(one, other):
    bank = [*BANK, replace(one, id="one"), replace(other, id="other")]
    return organize(bank, Options(semantic=False)).duplicates


def question(stem, right="Sixty", wrong=("Thirty", "Ninety")):
    return Question("", stem, (right,), wrong)


def test_case_width_spacing_and_the_order_of_choices_do_not_count():
    copy = question(TRAIN.upper().replace("120", " １２０"), "sixty.", ("Ninety", "Thirty"))
    assert duplicates(question(TRAIN), copy) == (Duplicate("one", "other", 1),)


@pytest.mark.parametrize(
    ("stem", "reworded"),
    [
        (TRAIN, TRAIN.replace("straight", "straigt")),
        (TRAIN, TRAIN.replace("What is its", "Which of these is its")),
        (TRAIN.replace("120", "1,200"), TRAIN.replace("120", "1200")),
        (ROUTER, ROUTER.replace("ものはどれか", "ものを選べ")),
        ("以下の" + ROUTER, "次の" + ROUTER),
    ],
)
def test_a_slight_rewording_is_a_duplicate(stem, reworded):
    found = duplicates(question(stem), question(reworded))
    assert [(pair.item, pair.other) for pair in found] == [("one", "other")]


@pytest.mark.parametrize(
    ("stem", "old", "new"),
    [
        (TRAIN, "120", "150"),
        (TRAIN, "120", "12.0"),
        (TRAIN, "120", "-120"),
        (TRAIN, "120 km in 2", "2 km in 120"),
        (TRAIN, "2 hours", "three hours"),
        (TRAIN, "is its", "is not its"),
        (TRAIN, "is its", "isn’t its"),
        ("Work out the value of the expression x + y for the given table.", "+", "-"),
        (ROUTER, "適切な", "不適切な"),
        (ROUTER, "適切な", "適切でない"),
        (ROUTER, "適切な", "誤っている"),
        ("第二次世界大戦の講和条約が結ばれた都市はどれか。", "二", "一"),
        ("この回路に流れる電流の最大値として適切なものはどれか。", "大", "小"),
    ],
)
def test_a_changed_number_or_a_not_makes_another_item(stem, old, new):
    assert duplicates(question(stem), question(stem.replace(old, new))) == ()


@pytest.mark.parametrize(
    ("old", "new"),
    [("increases", "decreases"), ("vitamin C", "vitamin D"), ("soluble", "insoluble")],
)
def test_a_changed_term_makes_another_true_or_false_item(old, new):
    stem = "Heating the soluble extract increases the amount of vitamin C that it holds."
    one, other = (question(text, "True", ("False",)) for text in (stem, stem.replace(old, new)))
    assert duplicates(one, other) == ()


def test_the_same_stem_with_another_answer_or_picture_is_another_item():
    one = question("Which part of the flower is marked in the picture?", "stamen")
    assert duplicates(one, replace(one, right=("pistil",))) == ()
    assert duplicates(replace(one, images="a"), replace(one, images="b")) == ()

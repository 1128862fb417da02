import numpy as np
import pytest

from itembank.engine import takagi
from itembank.engine.api import analyse, organize
from itembank.engine.lda import Topics
from itembank.engine.methods import _topic_model
from itembank.engine.options import Options
from itembank.engine.results import Question
from tests.itembank.engine.made_up import BANK, POINTS, groups_of, point


def item(stem, *right, wrong=()):
    return analyse([Question("", stem, right, wrong)], semantic=False)[0]


def spelt(compounds):
    return " ".join(map("".join, compounds))


@pytest.mark.parametrize(
    ("stem", "right", "expected"),
    [
        ("経路を選ぶ機器はどれか。", ["ルータ"], "経路 機器 ルータ"),
        ("入力装置として誤っているものはどれか。", ["プリンタ"], "入力装置"),
        ("ルータの説明はどれか。", ["経路を選ぶ。"], "ルータ"),
        ("適切なものはどれか。", ["ルータは経路を選ぶ。"], "ルータ 経路"),
        ("Which organ makes bile?", ["The liver"], "organmakesbile liver"),
        ("Which is NOT a mammal?", ["shark"], "mammal"),
        ("Explain osmosis.", [], "osmosis"),
        ("Ice floats.", ["True"], "Icefloats"),
    ],
)
def test_the_knowledge_is_located_by_the_papers_figure_2(stem, right, expected):
    assert spelt(takagi.knowledge(item(stem, *right))) == expected


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("takagi", {"電子": 1, "メール": 2, "電子メール": 1}),
        ("lda1", {"電子": 1, "メール": 2}),
        ("lda2", {"電子メール": 1, "メール": 1}),
        ("terms", {"電子メール": 1}),
        ("tfidf", {"電子メール": 1, "メール": 1, "通信": 1, "たんぱく質": 1}),
    ],
)
def test_each_method_takes_its_own_terms(method, expected):
    bag = takagi.BAGS[method](item("電子メールとメール", "通信に使う。", wrong=("たんぱく質",)))
    assert {"".join(term): count for term, count in bag.items()} == expected


def test_flr_follows_equations_5_and_6():
    first, _ = takagi.flr_weighted([{("a", "b"): 2.0, ("b",): 1.0}, {("b", "c"): 1.0}])
    # "a" has 2 nouns to its right; "b" has 2 to its left and 1 to its right.
    assert first == pytest.approx({("a", "b"): 2 * (3 * 6) ** 0.25, ("b",): 6**0.5})


def test_topics_weigh_0_or_1_or_else_by_theta():
    topics = Topics(np.array([[0.6, 0.3, 0.1], [0.1, 0.1, 0.8]]), np.eye(3))
    binary, weighted = (
        _topic_model(topics, np.array([True, False]), method, list("abc")).weights.toarray()
        for method in ("takagi", "takagi-theta")
    )
    assert binary == pytest.approx(np.array([[1, 1, 0], [0, 0, 0]]) / 2**0.5)
    assert weighted == pytest.approx(np.array([[0.6, 0.3, 0.1], [0, 0, 0]]) / 0.46**0.5)


@pytest.mark.parametrize("groups", [6, None])
def test_its_topics_are_the_groups_whether_or_not_their_number_is_given(groups):
    result = organize(BANK, Options("takagi", groups))
    assert (groups_of(result), len(result.topics), result.semantic) == (POINTS, 6, False)
    matched = [(point(each.id), each.similarity) for each in result.neighbours(0) if each.match]
    assert matched == [("photo", 1), ("photo", 1)]


def test_at_most_seven_are_matches():
    bank = [Question(str(number), f"Osmosis in cell {number}") for number in range(12)]
    assert organize(bank, Options("takagi")).ranking.matches.sum(axis=1).tolist() == [7] * 12

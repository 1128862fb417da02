from dataclasses import replace

import numpy as np
import pytest

from benchmarks.banks import paper_sized, questions_in
from evenmark.errors import InputError
from itembank.engine.api import organize, split
from itembank.engine.levels import level_sizes
from itembank.engine.options import METHODS, Options
from itembank.engine.results import Question
from tests.itembank.engine.made_up import BANK, POINTS, groups_of, point

WORDING = Options(semantic=False)


@pytest.fixture(scope="module")
def result():
    return organize(BANK, WORDING)


def test_items_on_one_point_are_grouped_and_matched_in_both_languages(result):
    assert groups_of(result) == POINTS
    for position, item in enumerate(result.ids):
        neighbours = result.neighbours(position)
        assert sorted(each.id for each in neighbours) == sorted(set(result.ids) - {item})
        assert [point(each.id) for each in neighbours if each.match] == [point(item)] * 2


def test_an_item_like_no_other_stays_alone():
    result = organize([*BANK, Question("lone", "Who painted the chapel fresco?")], WORDING)
    assert groups_of(result) == POINTS | {frozenset(["lone"])}
    assert not result.ranking.matches[-1].any()


def test_very_many_variants_of_one_item_are_one_group_and_no_duplicates():
    sums = [Question(str(number), f"{number} + 7 = ?", (str(number + 7),)) for number in range(300)]
    result = organize([*BANK, *sums], WORDING)
    assert groups_of(result) == POINTS | {frozenset(each.id for each in sums)}
    assert result.duplicates == ()


def test_groups_are_named_by_their_own_terms(result):
    names = {point(g.items[0]): g.name for _, category in result.walk() for g in category.groups}
    assert [names[each] for each in ("photo", "key", "sql", "edo")] == [
        "Photosynthesis",
        "公開鍵暗号方式",
        "関係データベース",
        "江戸幕府",
    ]


def test_the_map_puts_each_item_nearest_to_its_own_group(result):
    places = result.coordinates
    distances = np.linalg.norm(places[:, None] - places, axis=2) + 9 * np.eye(len(places))
    assert [point(result.ids[at]) for at in distances.argmin(axis=1)] == list(
        map(point, result.ids)
    )
    assert (places.min(), places.max()) == pytest.approx((0, 1), abs=1e-6)


def test_kept_analyses_and_the_same_seed_give_the_same_result(result, analysed):
    again = organize(BANK, WORDING, analyses=list(analysed.values()))
    assert again.tree == result.tree
    assert np.array_equal(again.coordinates, result.coordinates)


@pytest.mark.parametrize(("asked", "given"), [(1, 1), (4, 4), (10, 10), (99, 18)])
def test_a_number_of_groups_is_kept_to(asked, given):
    assert len(groups_of(organize(BANK, replace(WORDING, groups=asked)))) == given


def test_a_number_of_groups_is_kept_to_among_items_that_share_nothing():
    bank = [Question(letter, letter * 8) for letter in "bcdfghjk"]
    assert len(groups_of(organize(bank, replace(WORDING, groups=3)))) == 3


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "stems", [["One cell"], ["", ""], ["2+2", "?", "これは"], ["Cell wall"] * 40]
)
def test_odd_banks_still_place_every_item_once(method, stems):
    bank = [Question(str(number), stem) for number, stem in enumerate(stems)]
    result = organize(bank, Options(method, semantic=False))
    assert sorted(item for top in result.tree for item in top.items) == sorted(result.ids)
    assert result.ranking.others.shape == (len(bank), min(len(bank) - 1, 20))
    assert not (result.ranking.others == np.arange(len(bank))[:, None]).any()
    assert np.isfinite(result.coordinates).all()


def test_the_tree_is_sized_to_the_bank():
    assert [level_sizes(items, items // 4, 3) for items in (20, 250, 3000, 100_000)] == [
        [3],
        [5, 14],
        [6, 19, 61],
        [8, 63, 500],
    ]
    assert level_sizes(3000, 750, 1) == [61]


def test_progress_rises_and_can_cancel():
    seen = []

    def watch(progress):
        seen.append(progress)
        if progress.stage == "map":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        organize(BANK, WORDING, watch)
    stages = ["reading", "neighbours", "groups", "tree", "duplicates", "map"]
    assert list(dict.fromkeys(each.stage for each in seen)) == stages
    assert [each.fraction for each in seen] == sorted(each.fraction for each in seen)


@pytest.mark.parametrize(
    ("bank", "message"), [([], "no items"), (BANK[:1] * 2, "2 items have the id “photo-1”")]
)
def test_an_impossible_bank_is_refused(bank, message):
    with pytest.raises(InputError, match=message):
        organize(bank)


@pytest.mark.parametrize("wrong", [{"method": "x"}, {"groups": 0}, {"levels": 0}, {"seed": -1}])
def test_impossible_options_are_refused(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        Options(**wrong)


def test_a_category_splits_into_named_parts(analysed):
    parts = split({item: each for item, each in analysed.items() if item[:3] in ("key", "edo")})
    assert {part.terms[0]: sorted(part.items) for part in parts} == {
        "公開鍵暗号方式": ["key-1", "key-2", "key-3"],
        "江戸幕府": ["edo-1", "edo-2", "edo-3"],
    }


def test_even_identical_items_split_as_asked(analysed):
    parts = split(dict.fromkeys("abcdef", analysed["ohm-1"]), 3)
    assert len({part.name for part in parts}) == 3
    with pytest.raises(InputError, match="at least two"):
        split({"a": analysed["ohm-1"]})


def test_real_items_match_well_and_get_a_tree_of_distinct_names(shared):
    bank = paper_sized(questions_in(shared / "items" / "ja_ipa_terms.jsonl"), seed=20)
    result = organize(bank)
    alike = np.array([[one.path == other.path for other in bank] for one in bank])
    matches = result.ranking.matches
    right = (np.take_along_axis(alike, result.ranking.others, 1) & matches).sum()
    assert 2 * right / (matches.sum() + alike.sum() - len(bank)) > 0.65
    paths = [path for path, _ in result.walk()]
    assert len(set(paths)) == len(paths)
    assert all(len(set(path)) == len(path) <= 2 for path in paths)

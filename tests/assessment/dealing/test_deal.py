from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from assessment.dealing.deal import Shortfall, deal
from assessment.dealing.pool import UNLIMITED, Paper
from tests.assessment.dealing.pools import (
    after,
    least_busiest_load,
    loads,
    pairs,
    pool_of,
    sizes,
    tight_pool,
)

SEEDS = range(8)


def repeats(pool, given):
    met = Counter((pool.papers[paper].examinee, rater) for paper, rater in given)
    return sum(met.values()) - len(met)


def test_a_deal_is_found_and_is_as_even_as_can_be_just_where_a_linear_programme_finds_one(
    monkeypatch,
):
    monkeypatch.setattr("assessment.dealing.mending.BRIDGE_TRIES", -1)
    verdicts = Counter()
    for seed in range(250):
        pool, each, percent = tight_pool(seed)
        dealt, best = deal(pool, each, percent, seed), least_busiest_load(pool, each, percent)
        verdicts[best is None] += 1
        assert bool(dealt.shortfall) == (best is None), seed
        assert len(set(dealt.given)) == len(dealt.given)
        assert (loads(pool, dealt.given) <= pool.room).all()
        for paper, rater in dealt.given:
            assert pool.panels[pool.papers[paper].task, rater]
            assert rater not in pool.conflicts[pool.papers[paper].examinee]
        if best is not None:
            assert loads(pool, dealt.given).max() == best, seed
            assert set(sizes(dealt.given)) <= {each, each + 1}
    assert min(verdicts.values()) > 60


def test_the_room_that_a_shortfall_asks_of_the_raters_it_names_is_enough():
    tried = 0
    for seed in range(250):
        pool, each, percent = tight_pool(seed)
        short = deal(pool, each, percent, seed).shortfall
        if short.beyond_room:
            tried += 1
            room = pool.room.copy()
            room[list(short.full)] += short.beyond_room
            assert deal(replace(pool, room=room), each, percent, seed).shortfall.beyond_room == 0
    assert tried > 30


@pytest.mark.parametrize("seed", SEEDS)
def test_a_fifth_is_double_marked_evenly_with_every_pair_of_raters_sharing_alike(seed):
    pool = pool_of(200, 8)
    given = deal(pool, 1, 20, seed).given
    assert sizes(given) == {1: 160, 2: 40}
    assert loads(pool, given).tolist() == [30] * 8
    assert len(pairs(given)) >= 26
    assert max(pairs(given).values()) <= 3
    for gone in range(8):
        assert pool.groups(each for each in given if each.rater != gone).max() == 1


@pytest.mark.parametrize("seed", SEEDS)
def test_one_shared_script_fewer_than_there_are_raters_links_them_all(seed):
    pool = pool_of(55, 12, room=[2, 3, UNLIMITED, UNLIMITED])
    given = deal(pool, 1, 20, seed).given
    assert sizes(given) == {1: 44, 2: 11}
    assert pool.groups(given).tolist() == [1] * 12


@pytest.mark.parametrize("each", [2, 3])
@pytest.mark.parametrize("seed", SEEDS)
def test_peers_mark_equally_many_are_linked_and_never_get_their_own_work(each, seed):
    pool = pool_of(31, 31, conflicts={who: [who] for who in range(31)})
    given = deal(pool, each, 0, seed).given
    assert loads(pool, given).tolist() == [each] * 31
    assert [paper for paper, rater in given if paper == rater] == []
    assert pool.groups(given).max() == 1


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("raters", "each"), [(3, 1), (4, 1), (6, 2), (7, 2)])
def test_an_examinees_three_tasks_go_to_different_raters(seed, raters, each):
    pool = pool_of(28, raters, 3)
    given = deal(pool, each, 0, seed).given
    assert repeats(pool, given) == 0
    assert np.ptp(loads(pool, given)) == 0
    assert pool.groups(given).max() == 1


@pytest.mark.parametrize("seed", SEEDS)
def test_tasks_keep_to_their_own_raters_and_one_who_marks_both_links_them(seed):
    pool = pool_of(30, 5, 2, panels=[[1, 1, 1, 0, 0], [0, 0, 1, 1, 1]])
    given = deal(pool, 1, 0, seed).given
    marked = {(pool.papers[paper].task, rater) for paper, rater in given}
    assert marked == {(0, 0), (0, 1), (0, 2), (1, 2), (1, 3), (1, 4)}
    assert loads(pool, given).tolist() == [12] * 5
    assert (repeats(pool, given), pool.groups(given).max()) == (0, 1)


@pytest.mark.parametrize("seed", SEEDS)
def test_loads_are_uneven_by_one_script_where_nothing_else_would_link_two_tasks(seed):
    pool = pool_of(20, 4, 2, panels=[[1, 1, 1, 1], [0, 0, 1, 1]])
    given = deal(pool, 1, 20, seed).given
    assert sorted(loads(pool, given)) == [11, 12, 12, 13]
    assert pool.groups(given).max() == 1


def test_every_script_is_as_likely_to_meet_any_rater_or_to_be_double_marked():
    pool, counts = pool_of(10, 3), np.zeros((10, 3))
    for seed in range(500):
        np.add.at(counts, tuple(np.array(deal(pool, 1, 20, seed).given).T), 1)
    assert np.abs(counts - 200).max() < 4 * np.sqrt(500 * 0.4 * 0.6)
    assert np.abs(counts.sum(1) - 600).max() < 4 * np.sqrt(500 * 0.2 * 0.8)


def test_a_seed_fixes_the_deal_and_its_order_says_nothing_of_the_roster():
    pool = pool_of(400, 4)
    given = deal(pool, 1, 20, 7).given
    assert given == deal(pool, 1, 20, 7).given != deal(pool, 1, 20, 8).given
    assert abs(np.corrcoef(range(480), [paper for paper, _ in given])[0, 1]) < 4 / np.sqrt(480)


def test_scripts_that_come_one_by_one_keep_the_share_and_leave_earlier_ones_alone():
    pool = pool_of(10, 3)
    given = deal(pool, 1, 20, 0).given
    for who in range(10, 30):
        pool = after(pool, given, [Paper(who, 0, 0)])
        given = deal(pool, 1, 20, who).given
        assert {paper for paper, _ in given} == {who}
    pool = after(pool, given)
    assert (sizes(pool.held()), pool.load.tolist()) == ({1: 24, 2: 6}, [12, 12, 12])
    assert deal(pool, 1, 20, 0).given == []


def test_a_shortfall_names_the_scripts_without_raters_and_the_raters_without_room():
    conflicts = {0: [0, 1, 2], 1: [1, 2], 2: [1, 2], 3: [1, 2]}
    dealt = deal(pool_of(6, 3, room=[1, 9, 9], conflicts=conflicts), 1, 0, 0)
    assert dealt.shortfall == Shortfall(unstaffed=(0,), beyond_room=2, full=(0,))
    assert len(dealt.given) == 3


def test_nothing_to_deal_or_nobody_to_deal_to_is_no_fault():
    assert deal(pool_of(0, 2), 2, 20, 0).given == []
    assert deal(pool_of(2, 0), 1, 0, 0).shortfall == Shortfall(unstaffed=(0, 1))

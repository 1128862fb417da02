from collections import Counter

import pytest

from assessment.dealing.links import STURDY, linking
from assessment.dealing.pool import UNLIMITED, Given
from assessment.services.dealing import Choice, deal_scripts
from assessment.services.links import link_raters, links_of
from assessment.services.spread import spread_out
from tests.assessment.dealing.exams import dealt, ready_exam
from tests.assessment.dealing.pools import after, loads, pool_of


def tutors(count, **options):
    """Each has marked their own class of ten."""
    pool = pool_of(10 * count, count, **options)
    return after(pool, [Given(paper, paper // 10) for paper in range(10 * count)])


def offer(pool, rounds, seed):
    return linking(pool, pool.groups(pool.held()), rounds, seed)


@pytest.mark.parametrize("seed", range(6))
def test_the_fewest_is_one_for_each_group_but_one_and_only_for_eligible_raters(seed):
    conflicts = {who: [3] for who in range(20)}
    pool = tutors(6, room=[10, 10, 10, 11, 12, 12], conflicts=conflicts)
    extra = offer(pool, 1, seed)
    assert loads(pool, extra).tolist() == [0, 0, 0, 1, 2, 2]
    assert all(paper >= 20 for paper, rater in extra if rater == 3)
    assert pool.groups(pool.held() + extra).max() == 1


@pytest.mark.parametrize("seed", range(6))
def test_the_sturdy_number_puts_five_scripts_across_every_divide(seed):
    pool = tutors(5, room=UNLIMITED)
    extra = offer(pool, STURDY, seed)
    assert loads(pool, extra).tolist() == [4] * 5
    for side in range(1, 2**4):
        assert sum((side >> rater ^ side >> paper // 10) & 1 for paper, rater in extra) >= 5


def test_examiners_of_one_station_each_are_linked_only_if_they_may_mark_another():
    for panels, count in (([[1, 0], [0, 1]], 0), ([[1, 1], [0, 1]], 1)):
        pool = pool_of(5, 2, 2, panels=panels)
        pool = after(pool, [Given(paper, paper % 2) for paper in range(10)])
        assert len(offer(pool, 1, 0)) == count


def test_after_the_fewest_the_rest_of_a_sturdy_link_is_still_offered(course, instructor):
    exam = ready_exam(course, 12, 2)
    for code, section in (("R1", "A"), ("R2", "B")):
        exam.raters.filter(code=code).update(sections=[section])
    deal_scripts(exam, Choice(by_section=True), instructor)

    def counts():
        links = links_of(spread_out(exam))
        return len(links.groups), len(links.fewest), len(links.sturdy)

    assert counts() == (2, 1, 5)
    assert [link_raters(exam, instructor) for _ in range(2)] == [1, 0]
    assert counts() == (1, 0, 4)
    assert [link_raters(exam, instructor, sturdy=True) for _ in range(2)] == [4, 0]
    assert counts() == (1, 0, 0)
    assert Counter(Counter(who for who, _ in dealt(exam)).values()) == {1: 7, 2: 5}

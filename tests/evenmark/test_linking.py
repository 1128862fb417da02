import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import null_space

from evenmark.linking import linked_groups, linking_markings

RATERS = 6
designs = st.sets(
    st.tuples(st.integers(0, 5), st.integers(0, 2), st.integers(0, RATERS - 1)), min_size=1
).map(lambda rows: np.array(sorted(rows)).T)


def groups_of(*markings, at_random=False):
    examinee, task, rater = np.array(markings).T
    return linked_groups(examinee, task, rater, rater.max() + 1, at_random).tolist()


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(designs)
def test_raters_are_linked_just_where_their_difference_can_be_estimated(design):
    examinee, task, rater = design
    free = null_space(np.hstack([np.eye(RATERS)[rater], np.eye(6)[examinee], np.eye(3)[task]]))
    groups = linked_groups(examinee, task, rater, RATERS)
    assert set(np.flatnonzero(groups)) == set(rater)
    for a in set(rater):
        for b in set(rater):
            assert (groups[a] == groups[b]) == np.allclose(free[a], free[b])


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(designs)
def test_the_extra_markings_link_everyone(design):
    examinee, task, rater = design
    groups = linked_groups(examinee, task, rater, RATERS)
    extra = linking_markings(examinee, task, rater, groups)
    assert len(extra) == groups.max() - 1
    assert max(groups_of(*design.T, *[(i, t, r) for r, i, t in extra])) == 1


def test_tutors_who_mark_their_own_classes_are_linked_only_by_random_allocation():
    markings = [(0, 0, 0), (1, 0, 1), (2, 0, 1)]
    assert groups_of(*markings) == [2, 1]
    assert groups_of(*markings, at_random=True) == [1, 1]


def test_one_examiner_a_station_is_never_linked():
    markings = [(0, 0, 0), (0, 1, 1), (1, 0, 0), (1, 1, 1)]
    assert groups_of(*markings) == groups_of(*markings, at_random=True) == [1, 2]

from decimal import Decimal

import pytest

from scoring.reports.account import Accounts, explain
from tests.scoring.reports import made_up


def decimal(text):
    return Decimal(text.replace("−", "-"))


def test_an_account_leads_from_raw_to_adjusted_by_way_of_each_rater():
    account = explain(made_up.small(), 0)
    assert account.headline == (
        "Ann goes up by 0.90 points, from 12.00 to 12.90, because average raters would be "
        "expected to give this work more."
    )
    assert account.lines == (
        ("Raw score", "12.00"),
        ("Hart gave 11, and tends to mark such work harder than average", "+1.05"),
        ("佐藤 gave 13, and tends to mark such work more kindly than average", "−0.15"),
        ("Adjusted score", "12.90"),
    )
    assert account.notes[-1].endswith("very likely (90%) to lie between 10.82 and 13.82.")


def test_a_score_kept_within_the_scale_shows_what_was_cut():
    assert explain(made_up.small(), 2).lines[-2:] == (
        ("No score can be above 20", "−1.10"),
        ("Adjusted score", "20.00"),
    )


def test_corrections_too_small_to_show_singly_still_add_up():
    scores = made_up.scores(["Ann"], [10], [(0, rater, 10, 0.004) for rater in range(3)])
    points = [line.points for line in explain(made_up.small(scores=scores), 0).lines]
    assert points == ["10.00", "0.00", "+0.01", "0.00", "10.01"]


@pytest.mark.parametrize("each", [1, 3, 8])
def test_the_numbers_shown_always_add_up_and_stay_within_a_hundredth(each):
    result = made_up.large(300, 12, each)
    accounts = Accounts(result)
    for index in range(300):
        *steps, total = (decimal(line.points) for line in accounts[index].lines)
        assert sum(steps) == total
        assert float(total) == pytest.approx(result.scores.adjusted[index], abs=0.00501)
    assert accounts.ledger.points == pytest.approx(result.scores.corrections.points, abs=0.01001)


def test_an_incomplete_examinee_has_marks_but_no_score():
    account = explain(made_up.small(), 3)
    assert account.headline.startswith("Di has no mark for a required criterion or task.")
    assert account.lines == (("佐藤 gave 6", ""),)


def test_an_examinee_with_no_marks_has_no_lines():
    account = explain(made_up.small(), 4)
    assert (account.headline, account.lines) == ("Ed has no marks, and so no score.", ())


def test_an_unconverged_fit_offers_no_correction():
    account = explain(made_up.unconverged(), 1)
    assert account.lines == (("Raw score", "16.00"), ("Kim gave 16", ""))
    assert account.notes == ()


@pytest.mark.parametrize("groups", [1, 2])
def test_only_an_unlinked_examinee_is_told_of_their_group(groups):
    notes = explain(made_up.split([1, 1, groups]), 0).notes
    assert sum("linked group 1." in note for note in notes) == groups - 1


def test_a_name_that_looks_like_a_placeholder_stays_as_it_is():
    scores = made_up.scores(["%(raw)s 100%"], [10], [(0, 0, 10, 0)])
    assert explain(made_up.small(scores=scores), 0).headline == "%(raw)s 100% keeps 10.00 points."

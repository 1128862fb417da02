import numpy as np
import pytest
from scipy.special import expit

from evenmark.errors import InputError
from itembank.engine.analysis import analyse_each
from itembank.engine.difficulty import Described, DifficultyModel
from itembank.engine.results import Question
from itembank.response import Parameters, chance_right
from itembank.shares import imported_shares, parameters_of, share_of

SUBJECTS = {"quasars": -1.0, "enzymes": 0.0, "kittens": 1.0}
USUAL, SPREAD = 1.5, 0.8


def made_up(count, seed, strength=1.0):
    """Items whose logit is their subject's, times the strength, and a normal error."""
    chance = np.random.default_rng(seed)
    subjects = chance.choice(list(SUBJECTS), count)
    words = ["".join(word) for word in chance.choice(list("bdgkmpvzaou"), (5 * count, 6))]
    questions = [
        Question(
            "",
            f"Do {subject} {words[at]} {words[-at]}?",
            (words[count + at],),
            (words[2 * count + at],),
        )
        for at, subject in enumerate(subjects)
    ]
    logits = USUAL + strength * np.array([SUBJECTS[each] for each in subjects])
    items = [Described(each) for each in analyse_each(questions, semantic=False)]
    return items, expit(logits + chance.normal(0, SPREAD, count)), subjects


def covered(found, shares):
    return np.mean((found.low <= shares) & (shares <= found.high))


def test_it_learns_what_wording_tells_and_its_interval_is_skewed_and_covers():
    known, shares, _ = made_up(300, 1)
    model = DifficultyModel.from_bytes(DifficultyModel.fit(known, shares, 100).to_bytes())
    new, true, subjects = made_up(900, 2)
    found = model.estimate(new)
    for subject in SUBJECTS:
        # Each subject's mean is known to 0.015 from 100 items.
        own = subjects == subject
        assert found.share[own].mean() == pytest.approx(true[own].mean(), abs=0.045)
    assert covered(found, true) == pytest.approx(0.9, abs=0.05)
    assert (found.share - found.low > found.high - found.share)[subjects == "kittens"].all()


def test_where_wording_tells_nothing_every_item_gets_the_mean_and_spread():
    known, shares, _ = made_up(200, 3, strength=0)
    model = DifficultyModel.fit(known, shares, 100)
    found = model.estimate(made_up(5, 4)[0])
    assert (model.correlation, len(set(found.share))) == (0, 1)
    assert found.share[0] == pytest.approx(shares.mean(), abs=0.005)
    assert [found.low[0], found.high[0]] == pytest.approx(
        np.quantile(shares, [0.05, 0.95], method="weibull"), abs=0.01
    )


def test_copies_do_not_make_wording_seem_to_tell():
    known, shares, _ = made_up(100, 3, strength=0)
    assert DifficultyModel.fit(known * 3, np.tile(shares, 3), 100).correlation == 0


def test_categories_are_learnt_from():
    known, shares, _ = made_up(100, 5, strength=0)
    filed = [Described(each.analysis, (str(at % 2),)) for at, each in enumerate(known)]
    model = DifficultyModel.fit(filed, np.where(np.arange(100) % 2, shares / 2, shares), 100)
    easy, hard = model.estimate([Described(made_up(1, 6)[0][0].analysis, (n,)) for n in "01"]).share
    assert (easy, hard) == pytest.approx((shares.mean(), shares.mean() / 2), abs=0.06)


def test_items_with_few_answers_count_for_little():
    known, _, _ = made_up(20, 7)
    model = DifficultyModel.fit(known, [0.8] * 10 + [0.6] * 10, [2000] * 10 + [2] * 10)
    assert model.estimate(known[:1]).share[0] == pytest.approx(0.8, abs=0.03)


@pytest.mark.parametrize("share", [0, 0.7, 1])
def test_few_equal_shares_still_leave_an_interval(share):
    known, _, _ = made_up(5, 8)
    found = DifficultyModel.fit(known, [share] * 5, 20).estimate(known[:1])
    assert found.low[0] <= share <= found.high[0] > found.low[0] + 0.02


def test_too_few_items_and_impossible_shares_are_refused():
    known, shares, _ = made_up(5, 9)
    with pytest.raises(InputError, match="Too few"):
        DifficultyModel.fit(known[:4], shares[:4], 100)
    with pytest.raises(ValueError, match="from 0 to 1"):
        DifficultyModel.fit(known, [*shares[:4], np.nan], 100)


@pytest.mark.parametrize(
    ("heading", "cells", "shares"),
    [
        ("p_correct", ["0.25", ".5", "1", "", "n/a", "-0.2", "77"], [0.25, 0.5, 1]),
        ("Percent correct", ["25", "50.0", "1", "250"], [0.25, 0.5, 0.01]),
        ("Facility index", ["25.00%", "50 %", "0.5%"], [0.25, 0.5, 0.005]),
        ("正答率（％）", ["２５", "５０"], [0.25, 0.5]),
        ("% correct", ["0,25", "0,5"], [0.25, 0.5]),
        ("p_correct", ["9.5E-01", "2,5e-1", "+0.5", "1."], [0.95, 0.25, 0.5, 1]),
        ("Difficulty", ["0.25"], []),
    ],
)
def test_a_column_of_shares_is_read_as_people_write_it(heading, cells, shares):
    found = imported_shares((at, "file", [(heading, cell)]) for at, cell in enumerate(cells))
    assert found == dict(enumerate(shares))


def test_each_file_has_its_own_unit():
    cells = [(1, "a", [("p correct", "1")]), (2, "b", [("p correct", "1")])]
    more = [(key, "b", [("p correct", "80")]) for key in (3, 4)]
    assert imported_shares(cells + more) == {1: 1, 2: 0.01, 3: 0.8, 4: 0.8}


@pytest.mark.parametrize(("difficulty", "discrimination"), [(-2, 1), (0.5, 0.6), (1, 2)])
def test_share_is_that_of_a_normal_class_on_the_curve(difficulty, discrimination):
    abilities, weights = np.polynomial.hermite_e.hermegauss(40)
    exact = np.average(chance_right(abilities, difficulty, discrimination), weights=weights)
    share, _ = share_of(Parameters(difficulty, discrimination, 0.2, calibrated=True))
    assert share == pytest.approx(exact, abs=0.01)
    assert share_of(parameters_of(share, 0.1, 0.9))[0] == pytest.approx(share)

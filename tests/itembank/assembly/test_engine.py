from collections import Counter
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

from evenmark.errors import InputError
from itembank.engine.arrays import Sparse
from itembank.engine.assembly import api, programme
from itembank.engine.assembly.api import (
    Candidate,
    Demands,
    Impossible,
    Knowledge,
    Undecided,
    assemble,
    measure_forms,
)
from itembank.engine.assembly.replacements import replacements
from itembank.engine.results import Question
from itembank.response import Parameters


def plain(count, *path):
    return [Candidate(f"{''.join(path)}{at}", path) for at in range(count)]


def calibrated(name, difficulty, discrimination=1.0, **more):
    return Candidate(name, (), Parameters(difficulty, discrimination, 0.1, True), **more)


def knowing(items, same=(), duplicates=()):
    return Knowledge.given([each.id for each in items], same, duplicates)


def picked(items, demands, **known):
    return assemble(items, demands, knowing(items, **known))


def refusal(items, demands, **known):
    with pytest.raises(Impossible) as raised:
        picked(items, demands, **known)
    return str(raised.value)


def test_most_informative_items_are_taken_but_never_two_on_one_point():
    items = [
        calibrated(name, 0, a) for name, a in zip("abcde", (2.4, 2.2, 2, 1.5, 0.5), strict=True)
    ]
    assert picked(items, Demands(1, 2)).items == (("a", "b"),)
    assert picked(items, Demands(1, 2), same=["ab"], duplicates=["ac"]).items == (("b", "c"),)


def test_miskeyed_items_are_the_last_choice():
    items = [calibrated("reversed", 0, -3), calibrated("doubted", 0, 3, doubtful=True)]
    assert picked([*items, calibrated("weak", 0, 0.4)], Demands(1, 1)).items == (("weak",),)


@pytest.mark.parametrize("is_calibrated", [True, False])
def test_forms_match_in_difficulty_whether_measured_or_predicted(is_calibrated):
    levels = np.repeat([-2, -1, 0.5, 3], 3)
    items = [
        Candidate(f"{b}/{at}", (), Parameters(b, 1, 1, is_calibrated))
        for at, b in enumerate(levels)
    ]
    for form in picked(items, Demands(3, 4)).items:
        assert [float(item.split("/")[0]) for item in form] == [-2, -1, 0.5, 3]


def test_quotas_nest_and_the_rest_is_spread_in_proportion():
    items = plain(30, "top", "A", "x") + plain(30, "top", "A", "y") + plain(9, "top", "B")
    items += plain(40, "top", "C") + plain(20, "top", "D")
    quotas = {("top", "A"): 5, ("top", "A", "x"): 1, ("top", "B"): 0}
    for form in picked(items, Demands(3, 11, quotas)).items:
        counts = Counter(item.rstrip("0123456789") for item in form)
        assert counts == {"topAx": 1, "topAy": 4, "topC": 4, "topD": 2}


def test_small_bank_is_shared_evenly_and_no_form_repeats_another():
    forms = picked(plain(12), Demands(8, 3))
    assert set(Counter(item for form in forms.items for item in form).values()) == {2}
    assert max(len({*one} & {*other}) for one, other in combinations(forms.items, 2)) == 1
    assert (forms.shared, forms.most_uses, forms.hurried) == (12, 2, False)


def test_duplicates_in_two_forms_count_as_sharing():
    assert picked(plain(4), Demands(2, 2), duplicates=["01"]).shared == 1
    assert picked(plain(5), Demands(2, 2), duplicates=["01"]).shared == 0


def test_isolated_items_get_no_more_than_their_share():
    closeness = np.zeros((80, 80), np.float32)
    closeness[:60, :60] = np.random.default_rng(0).uniform(0.05, 0.1, (60, 60))
    knowledge = replace(
        knowing(plain(80)), closeness=Sparse(np.triu(closeness, 1) + np.triu(closeness, 1).T)
    )
    [form] = assemble(plain(80), Demands(1, 8), knowledge).items
    assert sum(int(item) >= 60 for item in form) == 2


def test_seed_decides_the_forms():
    first, again, other = (picked(plain(60), Demands(2, 5, seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_pins_hold_even_against_information():
    items = [calibrated("poor", 3, 0.2), *(calibrated(str(at), 0) for at in range(6))]
    forms = picked(items, Demands(2, 2, pins=[(2, "poor"), (1, "5")])).items
    assert ("5" in forms[0], "poor" in forms[1]) == (True, True)


@pytest.mark.parametrize("seed", range(25))
def test_verdict_on_forms_that_share_nothing_agrees_with_trying_every_deal(seed):
    chance = np.random.default_rng(seed)
    items = [calibrated(str(at), 0, chance.uniform(0.3, 2)) for at in range(7)]
    same = [pair for pair in combinations("0123456", 2) if chance.random() < 0.42]
    fit = [{*form} for form in combinations("0123456", 3) if not {*combinations(form, 2)} & {*same}]
    if any(one.isdisjoint(other) for one, other in product(fit, fit)):
        one, other = map(set, picked(items, Demands(2, 3), same=same).items)
        assert (one in fit, other in fit, one & other) == (True, True, set())
    else:
        assert "Ask for a length of 2." in refusal(items, Demands(2, 3, share=False), same=same)


NETWORKS = plain(14, "Networks") + plain(40, "Other")


@pytest.mark.parametrize(
    ("demands", "message"),
    [
        (
            Demands(3, 10, {("Networks",): 6}, share=False),
            "There are 14 usable items in “Networks”, and 3 forms of 6 need 18. "
            "Ask for 4 from “Networks”. Or let forms share items.",
        ),
        (
            Demands(2, 60),
            "There are 54 usable items in the bank, and a form needs 60. Ask for a length of 54.",
        ),
        (
            Demands(1, 20, {("Other",): 2}),
            "There are 14 usable items in the rest of the bank, and a form needs 18. "
            "Ask for a length of 16. Or take more from the categories that you chose.",
        ),
        (
            Demands(1, 56, {("Networks",): 16, ("Other",): 40}),
            "There are 14 usable items in “Networks”, and a form needs 16. "
            "Ask for a length of 54. Ask for 14 from “Networks”.",
        ),
        (
            Demands(20, 1, {("Other",): 0}, share=False),
            "There are 14 usable items in the rest of the bank, and 20 forms of 1 need 20. "
            "Let them share.",
        ),
        (
            Demands(1, 5, {("Networks",): 4, ("Other",): 3}),
            "The categories add up to 7 items, but a form has only 5. "
            "Ask for a length of 7, or for fewer from them.",
        ),
        (
            Demands(1, 5, {("Networks",): 1}, [(1, "Networks0"), (1, "Networks9")]),
            "Form 1 has more items pinned from “Networks” (2) than it has room for (1). "
            "Unpin 1, or ask for more.",
        ),
        (
            Demands(1, 5, pins=[(1, "Networks0"), (1, "Networks1")]),
            "“Networks0” and “Networks1” are both pinned in form 1, and test the same knowledge. "
            "Unpin one of them.",
        ),
        (
            Demands(2, 15, {("Networks",): 12}),
            "Too few of the items differ in what they test to fill a form. Ask for a length of 13. "
            "Ask for 10 from “Networks”. Or allow items on the same knowledge in one form.",
        ),
    ],
)
def test_refusal_says_what_to_relax(demands, message):
    same = combinations([f"Networks{at}" for at in range(5)], 2)
    assert refusal(NETWORKS, demands, same=same) == message


def test_allowing_related_items_is_not_advised_where_duplicates_are_the_cause():
    assert refusal(plain(3), Demands(1, 3), duplicates=["01"]).endswith("Ask for a length of 2.")


def test_doubtful_key_is_not_taken_to_give_its_category_a_share():
    paths = [(top, middle, low) for top in "AB" for middle in "xy" for low in "pq"]
    items = [
        Candidate(f"{at}.{n}", p, None, p[0] == "A") for at, p in enumerate(paths) for n in range(8)
    ]
    [form] = picked(items, Demands(1, 8)).items
    assert [each.id for each in items if each.doubtful and each.id in form] == []


def test_related_items_can_be_allowed_but_duplicates_cannot():
    known = {"same": ["01", "12", "02"], "duplicates": ["23"]}
    [form] = picked(plain(4), Demands(1, 3, allow_related=True), **known).items
    assert form[:2] == ("0", "1")
    assert "length of 3" in refusal(plain(4), Demands(1, 4, allow_related=True), **known)


@pytest.mark.parametrize("asked", [(0, 1), (1, 501), (100, 101), (1, 3, {("A",): 4})])
def test_demands_past_a_limit_are_refused(asked):
    with pytest.raises(InputError, match=r"from \d to|at most"):
        Demands(*asked)


def test_running_out_of_time_is_not_called_impossible():
    with pytest.raises(Undecided, match="there may be some"):
        picked(plain(9), Demands(2, 3, seconds=0))


def test_solver_that_stops_without_an_answer_is_given_longer(monkeypatch):
    limits, milp = [], programme.milp

    def hasty_at_first(*problem, options, **more):
        limits.append(options["time_limit"])
        hurry = {"time_limit": 0, "presolve": False} if len(limits) == 1 else {}
        return milp(*problem, options=options | hurry, **more)

    monkeypatch.setattr(programme, "milp", hasty_at_first)
    assert len(picked(plain(9), Demands(1, 3, seconds=3600)).items[0]) == 3
    assert limits == [8, 16]


def test_progress_can_stop_the_work():
    def stop(_progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        assemble(plain(9), Demands(2, 3), knowing(plain(9)), stop)


def test_large_bank_is_read_only_in_part_unless_that_fails(monkeypatch):
    read, analyse_each = [], api.analyse_each
    monkeypatch.setattr(api, "READ_AT_LEAST", 10)
    monkeypatch.setattr(
        api, "analyse_each", lambda some, *rest: read.append(len(some)) or analyse_each(some, *rest)
    )
    items = [calibrated(str(at), 0, 2 if at < 50 else 1) for at in range(51)]
    questions = [
        Question(each.id, "Which gland secretes insulin?", ("pancreas",)) for each in items
    ]
    questions[50] = Question("50", "Which river crosses Egypt?", ("Nile",))
    assert api.assemble_questions(questions, items, Demands(1, 2)).items[0][1] == "50"
    assert read == [10, 41]


def test_measures_of_a_form():
    [known, unknown] = measure_forms([[calibrated("a", -1, 2), calibrated("b", 1, 2)], plain(2)])
    assert known.expected_score == pytest.approx(1)
    assert known.information[12] == pytest.approx(2 * 4 * 0.8808 * 0.1192, abs=1e-3)
    assert (unknown.expected_score, unknown.information) == (None, None)


def test_replacements_keep_every_demand_and_the_nearest_comes_first():
    leaving, far, near = calibrated("out", 1), calibrated("far", -2), calibrated("near", 1.2)
    barred = [calibrated(name, 1) for name in ("stays", "like", "copy", "theirs", "their copy")]
    offers = [*barred, Candidate("filed", ("A",), leaving.parameters), far, near]
    same, copies = [("stays", "like"), ("out", "near")], [("out", "copy"), ("theirs", "their copy")]
    knowledge = Knowledge.from_bytes(knowing([leaving, *offers], same, copies).to_bytes())

    def offered(share):
        demands, forms = Demands(2, 2, {("A",): 0}, share=share), [["out", "stays"], ["theirs"]]
        return [each.id for each in replacements(leaving, 0, forms, offers, demands, knowledge)]

    assert offered(share=False) == ["near", "far"]
    assert offered(share=True) == ["near", "far", "theirs", "their copy"]

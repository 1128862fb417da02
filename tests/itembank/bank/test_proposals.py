import pytest

from evenmark.errors import InputError
from evenmark.models import Job
from itembank.engine.options import Options
from itembank.services.acceptance import accept, undo_acceptance
from itembank.services.banks import delete_bank
from itembank.services.categories import changing_categories, own_outline
from itembank.services.proposals import (
    correcting,
    current_proposal,
    proposed_outline,
    start_organising,
)
from tests.factories import imported_bank, organised, run_bank_jobs, text_of, url
from tests.itembank.bank.support import paths, places


@pytest.fixture
def proposal(science, instructor):
    with changing_categories(science, instructor, "") as outline:
        outline.file([science.items.first().pk], outline.reach(["Old", "Week 1"]))
        outline.reach(["Empty"])
    return organised(science, instructor)


def leaves(proposal):
    outline = proposed_outline(proposal)
    return outline, sorted(set(outline.places.values()), reverse=True)


def correct(client, proposal, key, action, **fields):
    address = url("proposed_category", proposal, -key)
    return client.post(address, {"action": action, **fields}, follow=True)


def test_nothing_changes_until_accepted_and_undo_brings_it_all_back(science, proposal, instructor):
    before, proposed = places(science), proposed_outline(proposal)
    assert before == ["Old/Week 1"] + [""] * 60
    accept(proposal, instructor)
    assert paths(own_outline(science)) == paths(proposed)
    assert places(science) == [
        "/".join(proposed.path(k)) for _, k in sorted(proposed.places.items())
    ]
    undo_acceptance(science, instructor)
    assert places(science) == before
    assert paths(own_outline(science)) == ["Empty", "Old", "Old/Week 1"]


def test_undoing_keeps_what_was_filed_since(science, proposal, instructor):
    accept(proposal, instructor)
    with changing_categories(science, instructor, "") as outline:
        outline.file([science.items.last().pk], outline.add("Later", None), pin=True)
    undo_acceptance(science, instructor)
    assert places(science) == ["Old/Week 1"] + [""] * 59 + ["Later"]


def test_corrections_survive_the_next_run_unless_forgotten(teaching, science, proposal, instructor):
    outline, (first, second, third, *_) = leaves(proposal)
    stray = outline.items(third)[0]
    correct(teaching, proposal, first, "rename", name="Mine")
    correct(teaching, proposal, second, "merge", target=first)
    correct(teaching, proposal, third, "file", target=first, item=stray)
    after = proposed_outline(organised(science, instructor, seed=2))
    assert {item for item, key in after.places.items() if after.nodes[key].name == "Mine"} == {
        *outline.items(first),
        *outline.items(second),
        stray,
    }
    afresh = proposed_outline(organised(science, instructor, keep_corrections=False))
    assert (paths(afresh), science.proposals.count()) == (paths(outline), 1)


def test_correction_made_after_accepting_survives_too(teaching, science, proposal, instructor):
    accept(proposal, instructor)
    category = science.items.first().category
    teaching.post(url("category", category), {"action": "rename", "name": "Mine"})
    after = proposed_outline(organised(science, instructor))
    assert after.nodes[after.places[science.items.first().pk]].name == "Mine"
    again = current_proposal(science)
    correct(teaching, again, after.places[science.items.first().pk], "rename", name="Better")
    names = {node.name for node in proposed_outline(organised(science, instructor)).nodes.values()}
    assert names & {"Mine", "Better"} == {"Better"}


def test_split_runs_in_the_background_and_can_be_undone(teaching, proposal):
    outline, keys = leaves(proposal)
    assert "Waiting for a worker" in text_of(correct(teaching, proposal, keys[0], "split", parts=3))
    run_bank_jobs()
    after, more = leaves(proposal)
    assert (len(more), after.places.keys()) == (len(keys) + 2, outline.places.keys())
    teaching.post(url("undo_correction", proposal))
    assert proposed_outline(proposal) == outline


def test_cancelled_run_leaves_the_last_proposal(teaching, science, proposal, instructor):
    start_organising(science, Options(), instructor)
    with pytest.raises(InputError, match="is working on"):
        accept(proposal, instructor)
    teaching.post(url("cancel_organising", science))
    run_bank_jobs()
    assert current_proposal(science) == proposal


def test_takagis_method_can_be_chosen(teaching, science):
    teaching.post(url("proposal", science), {"method": "takagi", "levels": 2, "groups": 8})
    run_bank_jobs()
    said = text_of(teaching.get(url("proposal", science)))
    assert "61 items in" in said
    assert "Method: Takagi et al." in said
    assert "embeddings were not used" in said


def test_later_item_gets_a_place_in_the_proposal(science, proposal, instructor):
    file = "Which planet orbits furthest from the Sun? {=Neptune ~Mars}"
    imported_bank(science.course, instructor, file, bank=science, file="more.gift")
    run_bank_jobs()
    filed = proposed_outline(current_proposal(science)).places
    closest = science.items.get(excerpt__contains="orbits closest")
    assert filed[science.items.last().pk] == filed[closest.pk]


def test_deleting_a_bank_leaves_no_job(science, proposal, instructor):
    delete_bank(science, instructor)
    assert not Job.objects.exists()


def test_split_shares_out_subcategories_whole(teaching, proposal):
    def filing(outline):
        return {item: outline.nodes[key].name for item, key in outline.places.items()}

    with correcting(proposal, "Gathered") as outline:
        tops, key = outline.children()[None], outline.add("Everything", None)
        for top in tops:
            outline.move(top, key)
    correct(teaching, proposal, key, "split", parts=2)
    run_bank_jobs()
    after = proposed_outline(proposal)
    parts = after.children()[None]
    assert [bool(after.children()[part]) for part in parts] == [True, True]
    assert (len(after.nodes), filing(after)) == (len(outline.nodes) + 1, filing(outline))


def test_latest_correction_wins_over_a_proposal_that_was_left(
    teaching, science, proposal, instructor
):
    accept(proposal, instructor)
    item = science.items.first()
    for name in ("Mine", "Better"):
        teaching.post(url("category", item.category), {"action": "rename", "name": name})
        after = proposed_outline(organised(science, instructor))
        assert {node.name for node in after.nodes.values()} & {"Mine", "Better"} == {name}
        assert after.nodes[after.places[item.pk]].name == name

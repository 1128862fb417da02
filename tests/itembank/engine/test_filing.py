from dataclasses import replace

import pytest

from evenmark.errors import InputError
from itembank.engine import filing
from itembank.engine.api import analyse, organize, suggest_places
from itembank.engine.options import Options
from itembank.engine.results import Question
from tests.itembank.engine.made_up import BANK, point


@pytest.fixture
def filed(analysed):
    return [(each, ("Top", point(item))) for item, each in analysed.items() if item[-1] != "3"]


def test_only_the_unfiled_items_of_a_partly_filed_bank_get_places():
    bank = [each if each.id[-1] == "3" else replace(each, path=(point(each.id),)) for each in BANK]
    suggestions = organize(bank, Options(semantic=False)).suggestions
    assert {item: place.path for item, place in suggestions.items()} == {
        each.id: (point(each.id),) for each in BANK[2::3]
    }
    assert organize(BANK, Options(semantic=False)).suggestions == {}


@pytest.mark.parametrize("kept", [2, 12])
def test_an_item_that_belongs_nowhere_gets_little_confidence(analysed, filed, kept):
    (stray,) = analyse([Question("", "Who sculpted marble statues?")], semantic=False)
    fitting, lost = suggest_places(filed[:kept], [analysed["photo-3"], stray])
    assert fitting.confidence > 0.7 > 0.51 > lost.confidence


def test_a_large_bank_learns_from_the_nearest_examples(analysed, filed, monkeypatch):
    monkeypatch.setattr(filing, "MOST_EXAMPLES", 9)
    monkeypatch.setattr(filing, "CELL_ITEMS", 3)
    new = [each.id for each in BANK[2::3]]
    places = suggest_places(filed, [analysed[item] for item in new])
    assert [place.path for place in places] == [("Top", point(item)) for item in new]


def test_there_must_be_a_tree(analysed, filed):
    assert suggest_places(filed, []) == []
    with pytest.raises(InputError, match="No item is filed"):
        suggest_places([(analysed["ohm-1"], ())], [analysed["ohm-2"]])

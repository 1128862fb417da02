import subprocess
import sys

import pytest

from itembank.engine.index import Index, shared_terms
from itembank.engine.results import Neighbour


@pytest.fixture
def index(analysed):
    return Index.from_bytes(Index.build(analysed).to_bytes())


def ids(neighbours):
    return sorted(each.id for each in neighbours)


def test_an_items_matches_are_found_from_within_the_bank_or_outside_it(index, analysed):
    inside = index.neighbours(analysed["sql-1"], without="sql-1")
    outside = index.updated({}, ["sql-1"]).neighbours(analysed["sql-1"])
    for found in (inside, outside):
        assert ids(each for each in found if each.match) == ["sql-2", "sql-3"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("幕府", ["edo-1", "edo-2", "edo-3"]),
        ("CHLOROPLASTS", ["photo-2", "photo-3"]),
        ("zeppelin", []),
        ("", []),
    ],
)
def test_free_text_finds_the_items_about_it(index, text, expected):
    assert ids(index.search(text)) == expected


def test_an_updated_index_is_the_same_as_one_built_afresh(index, analysed):
    changed = {"ohm-1": analysed["edo-1"], "new": analysed["key-2"]}
    kept = {item: each for item, each in analysed.items() if item not in ("ohm-1", "sql-2")}
    updated = index.updated(changed, ["sql-2", "unknown"])
    assert updated.to_bytes() == Index.build(kept | changed).to_bytes()


def test_an_empty_index_answers_and_grows(analysed):
    empty, item = Index.from_bytes(Index.build({}).to_bytes()), analysed["ohm-1"]
    assert empty.neighbours(item) == empty.search("Ohm") == []
    assert ids(empty.updated({"a": item}).neighbours(item)) == ["a"]


def test_a_new_items_duplicates_are_found(index, analysed):
    def load(wanted):
        return {item: analysed[item] for item in wanted}

    assert index.duplicates(analysed["key-1"], load) == [Neighbour("key-1", 1, True)]
    assert index.duplicates(analysed["key-1"], load, without="key-1") == []


def test_shared_terms_are_whole_and_as_written(analysed):
    assert shared_terms(analysed["sql-1"], analysed["sql-3"]) == [
        "関係データベース",
        "主キー",
        "列",
    ]
    assert shared_terms(analysed["photo-2"], analysed["photo-1"]) == ["Photosynthesis", "plants"]


def test_an_index_of_another_format_is_refused(index):
    with pytest.raises(ValueError, match="another format"):
        Index.from_bytes(b"\0" + index.to_bytes()[1:])


def test_searching_loads_nothing_slow(index):
    script = (
        "import sys; from itembank.engine.index import Index;"
        "print(len(Index.from_bytes(sys.stdin.buffer.read()).search('aorta')),"
        "*{'django', 'gensim', 'janome', 'numba'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=index.to_bytes(), capture_output=True
    )
    assert done.stdout.split() == [b"2"]

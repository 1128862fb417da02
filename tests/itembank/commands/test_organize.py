import csv
import json
from pathlib import Path

import pytest
from lxml import html

from itembank.commands.organize import run
from itembank.engine import api
from tests.itembank.engine.made_up import BANK, POINTS

FILES = [
    "categories.csv",
    "duplicates.csv",
    "report.html",
    "similar.csv",
    "summary.json",
    "tree.csv",
]
RECORDS = [
    {"id": each.id, "stem": each.stem, "choices": [*each.right, *each.wrong], "answer": [0]}
    for each in BANK
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The current folder, on a machine that lacks the embedding model."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EVENMARK_MODEL_DIR", str(tmp_path))


def organize(records, *options, more=""):
    Path("bank.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records) + more)
    return run(["bank.jsonl", "--out", "out", *options])


def table(name):
    with Path("out", f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def results():
    return {file.name: file.read_bytes() for file in Path("out").iterdir()}


def test_it_writes_the_tables_and_says_that_embeddings_are_missing(capsys):
    assert organize(RECORDS) == 0
    summary, tree = json.loads(results()["summary.json"]), table("tree")
    assert sorted(results()) == summary["files"] == FILES
    counts = [summary[key] for key in ("method", "items", "groups", "matches", "semantic")]
    assert counts == ["evenmark", 18, 6, 36, False]
    groups = {frozenset(r["item"] for r in tree if r["group"] == row["group"]) for row in tree}
    assert groups == POINTS
    first = [(row["rank"], row["match"]) for row in table("similar") if row["item"] == "ohm-1"]
    assert first == [(str(rank), str(int(rank <= 2))) for rank in range(1, 18)]
    assert "English items were compared by wording alone. Install" in capsys.readouterr().out


def test_unfiled_items_get_a_suggested_category():
    filed = [{**each, "path": ["A/B", each["id"][:3]]} for each in RECORDS[1:]]
    assert organize([RECORDS[0], *filed]) == 0
    suggested = {row["item"]: row["suggested_category"] for row in table("tree")}
    assert {item: path for item, path in suggested.items() if path} == {"photo-1": "A//B/pho"}


def test_items_without_an_id_of_their_own_are_told_apart():
    Path("bank.txt").write_text("What is a cell?\nA. unit\nB. gas\nANSWER: A\n\n" * 2)
    assert run(["bank.txt", "--out", "out"]) == 0
    assert [(row["item"], row["other"]) for row in table("duplicates")] == [("#1", "#2")]


def test_users_text_stays_text():
    hostile = {**RECORDS[0], "id": '=1+1"><script>', "stem": "<script>alert(1)</script> $title"}
    assert organize([*RECORDS, hostile, {**hostile, "id": "copy"}]) == 0
    page = html.fromstring(results()["report.html"])
    assert page.xpath("//script | //link | //*[@src]") == []
    assert len(page.xpath("//details//li")) == len(page.xpath("//circle")) == 20
    assert "<script>alert(1)</script> $title" in page.text_content()
    assert table("duplicates")[0]["item"] == "'=1+1\"><script>"


def test_a_broken_question_stops_the_run_unless_it_is_skipped(capsys):
    assert organize(RECORDS, more="{broken\n") == 2
    assert "bank.jsonl, line 19: " in capsys.readouterr().err
    assert not Path("out").exists()
    assert organize(RECORDS, "--skip-broken", more="{broken\n") == 0
    assert json.loads(results()["summary.json"])["notes"][-1].startswith("Left out: bank.jsonl")


@pytest.mark.parametrize("bank", ["absent.xml", "empty.jsonl"])
def test_a_missing_or_empty_file_is_named(bank, capsys):
    Path("empty.jsonl").touch()
    assert run([bank, "--out", "out"]) == 2
    assert capsys.readouterr().err.startswith(f"evenmark organize: {bank}")


def test_a_second_run_replaces_the_first_and_an_interrupted_one_does_not(monkeypatch, capsys):
    assert organize(RECORDS) == organize(RECORDS[:3], "--method", "takagi", "--groups", "2") == 0
    before = results()
    assert len(table("tree")) == 3

    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(api, "organize", interrupt)
    assert organize(RECORDS) == 130
    assert results() == before
    assert "those of an earlier run" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "content"),
    [("tree.csv", b"mine"), ("summary.json", b'{"files": ["raters.csv", "summary.json"]}')],
)
def test_other_peoples_files_and_other_commands_results_are_not_replaced(name, content):
    Path("out").mkdir()
    Path("out", name).write_bytes(content)
    assert organize(RECORDS) == 2
    assert results() == {name: content}


def test_language_changes_the_report_and_no_table():
    assert organize(RECORDS) == 0
    english = results()
    assert organize(RECORDS, "--language", "ja") == 0
    assert [name for name in FILES if results()[name] != english[name]] == ["report.html"]
    page = html.fromstring(results()["report.html"])
    assert page.get("lang") == "ja"
    assert [each.text for each in page.iter("h2")][:2] == ["カテゴリ構成", "問題のマップ"]
    assert page.findtext(".//li").startswith(f"{len(RECORDS)}問を")

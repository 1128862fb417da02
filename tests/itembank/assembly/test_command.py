import csv
import json

import pytest

from evenmark.tables import Source
from itembank.commands.assemble import run
from itembank.engine.assembly.problem import Clock
from itembank.formats import read_bank
from tests.itembank.assembly.support import FACTS, QUESTIONS


@pytest.fixture
def assemble(tmp_path):
    def command(options, text=QUESTIONS, name="bank.gift"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return run([str(tmp_path / name), "--out", str(tmp_path / "out"), *options.split()])

    return command


def rows(tmp_path):
    with (tmp_path / "out/forms.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def table(heading, *values):
    facts = zip(FACTS["Physics"], values, strict=True)
    lines = [f'{key},Which {fact}?,{key},"{value}"' for (fact, key), value in facts]
    return "\n".join([f"Id,Question,Answer,{heading}", *lines])


def test_forms_follow_quotas_and_pins_and_come_in_a_bank_format(assemble, tmp_path):
    assert (
        assemble(
            "--forms 2 --length 3 --quota Cells=2 --quota Biology=2 --pin 2=#24 --format moodle"
        )
        == 0
    )
    written = rows(tmp_path)
    assert [(row["form"], row["path"] == "Biology/Cells") for row in written] == [
        (form, is_cells) for form in "12" for is_cells in (True, True, False)
    ]
    assert written[-1]["item"] == "#24"
    second = read_bank(Source.from_path(tmp_path / "out/form-2.xml")).items
    assert [item.stem for item in second] == [row["stem"] for row in written[3:]]
    assert assemble("--forms 1 --length 3") == 0
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == [
        "forms.csv",
        "summary.json",
    ]


def test_small_bank_is_shared_by_default_and_says_so(assemble, tmp_path, capsys):
    assert assemble("--forms 6 --length 8") == 0
    assert "share 24 of them. None is in more than 2 forms." in capsys.readouterr().out
    assert len(rows(tmp_path)) == 48


@pytest.mark.parametrize(
    ("options", "column"),
    [
        ("", ("正答率", "97%", "５０％", "2%")),
        ("--share-right Easiness", ("Easiness", 97, 50, "")),
        ("--difficulty logit", ("logit", "−3", "0,0", "4")),
    ],
)
def test_difficulties_come_from_a_column(assemble, tmp_path, options, column):
    assert assemble(f"--forms 1 --length 1 {options}", table(*column), "bank.csv") == 0
    assert [row["item"] for row in rows(tmp_path)] == ["electron"]
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert summary["expected_scores"] == [pytest.approx(0.5)]


def test_column_of_unknown_scale_is_pointed_out_and_not_used(assemble, capsys):
    assert assemble("--forms 1 --length 1", table("Difficulty", 1, 2, 3), "bank.csv") == 0
    assert "The column “Difficulty” is not used." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--length 4", "There are 3 usable items in the bank, and a form needs 4."),
        ("--length 2 --no-sharing", "2 forms of 2 need 4. Ask for a length of 1."),
        ("--length 1 --quota Optics=1", "bank.csv has no category “Optics”."),
        ("--length 1 --pin 1=volt", "There is no usable item “volt” to pin."),
        ("--length 1 --difficulty c", "has no column “c”. Its further columns: logit."),
        ("--length 1 --difficulty logit", "item electron: “hard” under logit is not a number"),
        ("--length 1 --share-right logit", "item electron: “hard” under logit is not a share"),
        ("--length 1 --discrimination logit", "--discrimination needs --difficulty."),
    ],
)
def test_bad_input_gives_status_2_and_the_cause(assemble, tmp_path, capsys, options, cause):
    assert assemble(f"--forms 2 {options}", table("logit", 1, "hard", 0), "bank.csv") == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_time_running_out_has_a_status_of_its_own(assemble, monkeypatch, capsys):
    monkeypatch.setattr(Clock, "left", lambda _clock: 0)
    assert assemble("--forms 2 --length 3") == 3
    assert "though there may be some" in capsys.readouterr().err


def test_text_that_asks_nothing_is_never_picked(assemble, tmp_path):
    text = "Answer all of these.\n\nWhich river? {=Nile}"
    assert [assemble(f"--forms 1 --length {n}", text) for n in (2, 1)] == [2, 0]
    assert [row["item"] for row in rows(tmp_path)] == ["#2"]

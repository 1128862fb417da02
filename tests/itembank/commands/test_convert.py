import json
import subprocess
import sys

import pytest

from itembank.commands.convert import run

GIFT = "$CATEGORY: Maths\n\n// [id:q1]\nIs a < b? {~no =yes}\n"
RECORD = {
    "id": "q1",
    "type": "choice",
    "stem": "Is a < b?",
    "choices": ["no", "yes"],
    "answer": [1],
    "path": ["Maths"],
}


@pytest.fixture
def bank(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bank.gift").write_text(GIFT)
    return tmp_path / "bank.gift"


@pytest.mark.parametrize("extension", [".xml", ".gift", ".txt", ".zip", ".XLSX", ".jsonl"])
def test_the_extension_chooses_the_format_and_the_question_survives_it(bank, extension):
    assert run(["bank.gift", f"new/out{extension}"]) == 0
    assert run([f"new/out{extension}", "back.jsonl"]) == 0
    record = json.loads((bank.parent / "back.jsonl").read_text())
    assert {key: record[key] for key in RECORD} == RECORD


def test_the_command_runs_without_django(bank):
    script = (
        "import sys; from evenmark_site.cli import main; main(); print('django' in sys.modules)"
    )
    command = [sys.executable, "-c", script, "convert", "bank.gift", "out.xml"]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert said == "Wrote out.xml (Moodle XML): questions 1 of 1.\nFalse\n"


@pytest.mark.parametrize(("options", "status"), [([], 2), (["--skip-broken"], 0)])
def test_a_broken_question_is_named_and_the_rest_are_written(bank, capsys, options, status):
    bank.write_text(GIFT + "\nHow many? {#few}\n")
    assert run(["bank.gift", "out.jsonl", *options]) == status
    assert json.loads((bank.parent / "out.jsonl").read_text()) == RECORD
    said = capsys.readouterr()
    assert said.err.startswith("bank.gift, line 6: The answer “few” is not a number.\n")
    assert said.out == "Wrote out.jsonl (JSON Lines): questions 1 of 2.\n"


def test_losses_are_listed_by_kind(bank, capsys):
    records = [RECORD | {"id": n, "points": 2} for n in range(12)] + [{"type": "other"}]
    bank.write_text("\n".join(map(json.dumps, records)))
    assert run(["bank.gift", "out.gift"]) == 0
    assert capsys.readouterr().err.splitlines() == [
        "Left out: a question of an unknown type (#13).",
        "Not carried: its points (0, 1, 2, 3, 4, 5, 6, 7, 8, 9 and 2 more).",
    ]
    run(["bank.gift", "out.gift", "--all-losses"])
    assert capsys.readouterr().err.endswith("9, 10, 11).\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bank.gift", "out.pdf"], "out.pdf should end in one of .xml (Moodle XML)"),
        (["absent.gift", "earlier.xml"], "absent.gift cannot be opened"),
        (["bank.gift", "./bank.gift"], "bank.gift is the file being read"),
        (["bank.gift", "bank.gift/out.xml"], "bank.gift/out.xml cannot be written"),
        (["bank.gift", "x" * 300 + ".xml"], "cannot be written"),
        (["broken.gift", "earlier.xml"], "no question in broken.gift could be read"),
        (["bank.gift", "earlier.xml", "--encoding", "runes"], "“runes” is not an encoding"),
    ],
)
def test_bad_input_is_explained_and_changes_no_file(bank, capsys, arguments, message):
    (bank.parent / "earlier.xml").write_text("earlier")
    (bank.parent / "broken.gift").write_text("Why? {")
    before = {file: file.read_bytes() for file in bank.parent.iterdir()}
    assert run(arguments) == 2
    assert message in capsys.readouterr().err
    assert {file: file.read_bytes() for file in bank.parent.iterdir()} == before

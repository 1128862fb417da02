import csv
import json

import pytest

from scoring.commands import compare, score
from scoring.engine.anchoring.files import calibration_bytes
from tests.scoring.engine.sittings import as_csv
from tests.scoring.engine.support import rows


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, years):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.json").write_bytes(calibration_bytes(years.earlier.calibration))
    (tmp_path / "marks.csv").write_text(as_csv(years.second))
    return tmp_path


def table(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_anchored_folders_are_written_chained_and_compared(folder, years, capsys):
    assert score.run(["marks.csv", "--anchor", "old.json", "--out", "held"]) == 0
    assert "1 returning rater no longer marks as before" in capsys.readouterr().out
    displaced = [
        r["name"] for r in table(folder / "held/displacements.csv") if r["displaced"] == "1"
    ]
    assert displaced == ["r0001"]
    assert 'id="displacements"' in (folder / "held/report.html").read_text("utf-8")
    assert score.run(["marks.csv", "--anchor", "old.json", "--free", "r0001", "--out", "free"]) == 0
    assert score.run(["marks.csv", "--anchor", "free", "--out", "third"]) == 0

    assert compare.run(["held", "free", "--out", "both"]) == 0
    changes = [float(row["change"]) for row in table(folder / "both/compared_examinees.csv")]
    assert changes == pytest.approx(
        years.freed.scores.adjusted - years.held.scores.adjusted, abs=2e-6
    )
    assert "Freed raters: None in held, and r0001 in free." in (
        folder / "both/report.html"
    ).read_text("utf-8")
    assert compare.run(["held", "free", "--out", "free"]) == 2
    (folder / "held/raters.csv").write_text("rater\nKim\n")
    assert compare.run(["held", "free", "--out", "both"]) == 2
    assert "held is not as this version of evenmark score leaves" in capsys.readouterr().err


def test_year_that_never_used_the_lowest_level_keeps_the_scale(folder, years):
    (folder / "marks.csv").write_text(as_csv(rows(years.second, years.second.score > 0)))
    assert score.run(["marks.csv", "--anchor", "old.json", "--out", "out"]) == 0
    assert json.loads((folder / "out/summary.json").read_bytes())["score_range"] == [0, 12]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--free", "r0001"], "--free needs --anchor"),
        (["--anchor", "marks.csv"], "marks.csv is no calibration"),
        (["--anchor", "out/calibration.json"], "would replace the run"),
        (["--anchor", "old.json", "--dimensions", "2"], "those of the anchor"),
        (["--anchor", "old.json", "--save-draws"], "makes no draws"),
    ],
)
def test_options_that_cannot_be_met_are_refused(folder, capsys, options, cause):
    assert score.run(["marks.csv", "--out", "out", *options]) == 2
    assert cause in capsys.readouterr().err
    assert not (folder / "out").exists()

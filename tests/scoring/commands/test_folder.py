import errno

import pytest

USUAL = [
    "corrections.csv",
    "criteria.csv",
    "dimensions.csv",
    "examinees.csv",
    "raters.csv",
    "report.html",
    "summary.json",
]


def contents(folder):
    return {file.name: file.read_bytes() for file in sorted(folder.iterdir())}


def test_an_earlier_runs_files_go_and_other_files_stay(score, folder):
    score("marks.csv", "--out", "a/b", "--predict", "asked.csv", "--save-draws")
    assert set(contents(folder / "a/b")) == {*USUAL, "predictions.csv", "draws.npz"}
    (folder / "a/b/todo.txt").write_text("mine")
    assert score("marks.csv", "--out", "a/b").status == 0
    assert list(contents(folder / "a/b")) == [*USUAL, "todo.txt"]


@pytest.mark.parametrize("name", ["raters.csv", "predictions.csv", "summary.json"])
def test_a_file_that_no_run_wrote_is_never_replaced(score, engine, folder, name):
    (folder / name).write_text("mine")
    before = contents(folder)
    done = score("marks.csv", "--out", ".")
    assert (done.status, engine.calls, contents(folder)) == (2, [], before)
    assert f"{name} has the name of a result, but no earlier run wrote it" in done.err


def test_an_input_is_never_replaced_even_if_an_earlier_run_wrote_it(score, folder):
    score("marks.csv", "--out", "out", "--predict", "asked.csv")
    (folder / "out/predictions.csv").write_bytes((folder / "asked.csv").read_bytes())
    before = contents(folder / "out")
    done = score("marks.csv", "--out", "out", "--predict", "out/../out/predictions.csv")
    assert (done.status, contents(folder / "out")) == (2, before)
    assert "predictions.csv is an input" in done.err


@pytest.mark.parametrize("out", ["marks.csv", "marks.csv/results"])
def test_a_file_is_refused_as_the_folder_before_the_fit(score, engine, out):
    done = score("marks.csv", "--out", out)
    assert (done.status, engine.calls) == (2, [])
    assert "marks.csv is a file" in done.err


def test_an_interrupted_run_leaves_the_earlier_one_whole_and_says_whose_it_is(
    score, engine, folder
):
    score("marks.csv", "--out", "out")
    before = contents(folder / "out")
    engine.outcome = KeyboardInterrupt()
    done = score("marks.csv", "--out", "out")
    assert (done.status, contents(folder / "out")) == (130, before)
    assert done.err.splitlines()[-2:] == [
        "The results in out are those of an earlier run.",
        "evenmark score: interrupted.",
    ]


def test_a_full_disk_leaves_the_earlier_run_whole(score, folder, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    score("marks.csv", "--out", "out", "--save-draws")
    before = contents(folder / "out")
    monkeypatch.setattr("scoring.commands.score.standalone_report", fail)
    done = score("marks.csv", "--out", "out")
    assert (done.status, contents(folder / "out")) == (2, before)
    assert "out cannot be written: No space left on device." in done.err

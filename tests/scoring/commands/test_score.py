import json
import shlex
from dataclasses import fields

import pytest

from assessment.formats import ReadChoices
from assessment.ratings import Criterion
from evenmark.errors import InputError
from scoring.commands.arguments import READING_HELP
from scoring.engine.options import Options
from tests.scoring.reports import made_up


def test_findings_go_to_stdout_and_progress_to_stderr(score):
    done = score("marks.csv", "--out", "out")
    assert done.status == 0
    assert done.out.startswith("- Hart marks 2.1 points harder than the average rater.\n")
    assert done.err.splitlines()[-2:] == [" 50% Sampling", " 75% Sampling"]


def test_options_reach_the_engine(score, engine):
    score("marks.csv", "--out", "out", "--dimensions", "auto")
    chosen = "--model mgrm --dimensions 2 --seed 7 --random-allocation --reference-rater Lee"
    score("marks.csv", "--out", "out", *chosen.split(), "--max-draws", "900")
    assert [options for _, options in engine.calls] == [
        Options(),
        Options("mgrm", 2, 7, True, "Lee", 900),
    ]


def test_several_files_are_scored_together(score, engine, folder):
    (folder / "late.csv").write_text("examinee,rater,criterion,score\nCy,Kim,Style,2\n")
    assert score("marks.csv", "--out", "out", "late.csv").status == 0
    assert engine.calls[0][0].examinees == ("Ann", "Bo", "Cy")


def test_an_unconverged_fit_exits_with_3_and_still_writes_its_tables(score, engine, folder):
    engine.outcome = made_up.unconverged()
    done = score("marks.csv", "--out", "out", "--predict", "asked.csv")
    assert done.status == 3
    assert (folder / "out/predictions.csv").read_text().splitlines()[1:] == ["Ann,Kim,,"]
    assert "did not converge" in done.err
    assert json.loads((folder / "out/summary.json").read_text())["converged"] is False
    assert "\nAnn,12.0,,,,," in (folder / "out/examinees.csv").read_text("utf-8-sig")


@pytest.mark.parametrize(
    ("arguments", "content", "words"),
    [
        ("bad.csv", "examinee,rater,score\nA,K,3\nB,K,good\nC,K,1", ["bad.csv", "row 3", "good"]),
        ("none.csv", "", ["none.csv cannot be opened"]),
        ("marks.csv --rubric bad.csv", "", ["bad.csv is empty"]),
        ("marks.csv --predict none.csv", "", ["none.csv cannot be opened"]),
        ("marks.csv --predict bad.csv", "examinee,rater,criterion\nA,K,Wit", ["bad.csv", "“Wit”"]),
        ("marks.csv --reference-rater Al", "", ["“Al”, but the raters are Kim and Lee"]),
        ("marks.csv --dimensions 0", "", ["--dimensions", "from 1 to 6"]),
        ("marks.csv --seed -1", "", ["--seed", "from 0 to"]),
        ("marks.csv --layout tall", "", ["“tall” is no choice for layout"]),
    ],
)
def test_bad_input_is_refused_before_the_fit(score, engine, folder, arguments, content, words):
    (folder / "bad.csv").write_text(content)
    done = score(*arguments.split(), "--out", "out")
    assert done.status == 2
    assert [word for word in words if word not in done.err] == []
    assert engine.calls == []
    assert not (folder / "out").exists()


def test_ids_to_predict_for_that_the_marks_lack_are_pointed_out(score, folder):
    (folder / "asked.csv").write_text("examinee,rater\nAnne,Kim\nBo,Li\n")
    done = score("marks.csv", "--out", "out", "--predict", "asked.csv")
    assert "Not among the marks, and so predicted as typical: Anne and Li.\n" in done.err


def test_the_rubric_is_read_in_the_encoding_chosen(score, engine, folder):
    (folder / "k.csv").write_text("examinee,rater,criterion,score\nA,K,문체,3\n", "euc-kr")
    (folder / "rubric.csv").write_text("criterion,min,max\n문체,0,5\n", "euc-kr")
    score("k.csv", "--out", "out", "--rubric", "rubric.csv", "--encoding", "euc-kr")
    assert engine.calls[0][0].rubric.criteria == (Criterion("문체", 0, 5),)


def test_what_the_engine_refuses_is_bad_input_too(score, engine):
    engine.outcome = InputError("Too few criteria.")
    done = score("marks.csv", "--out", "out")
    assert (done.status, done.err.splitlines()[-1]) == (2, "evenmark score: Too few criteria.")


def test_an_ambiguous_file_is_read_with_the_option_that_the_message_offers(score, engine, folder):
    (folder / "wide.csv").write_text("examinee,Kim,Lee\nAnn,3,4\nBo,1,2\n")
    refused = score("wide.csv", "--out", "out")
    assert refused.status == 2
    [offer] = [line for line in refused.err.splitlines() if "One column for each rater" in line]
    assert score("wide.csv", "--out", "out", *shlex.split(offer)[:2]).status == 0
    assert engine.calls[0][0].raters == ("Kim", "Lee")


def test_every_way_of_reading_has_its_option_explained():
    assert set(READING_HELP) == {field.name for field in fields(ReadChoices)}


def test_a_name_cannot_send_codes_to_the_terminal(score, engine):
    engine.outcome = InputError("No such rater: \x1b[2J.")
    assert score("marks.csv", "--out", "out").err.endswith("No such rater:  [2J.\n")

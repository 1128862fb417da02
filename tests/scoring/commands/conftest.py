import sys
from types import SimpleNamespace

import numpy as np
import pytest

from scoring.commands.score import run
from scoring.engine.options import Progress
from scoring.engine.results import Predictions
from tests.scoring.reports import made_up


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, holding marks.csv and asked.csv."""
    monkeypatch.chdir(tmp_path)
    marks = ["Ann,Kim,Style,3", "Ann,Lee,Style,4", "Bo,Kim,Style,1", "Bo,Lee,Style,2"]
    (tmp_path / "marks.csv").write_text("\n".join(["examinee,rater,criterion,score", *marks]))
    (tmp_path / "asked.csv").write_text("examinee,rater,criterion\nAnn,Kim,Style\n")
    return tmp_path


@pytest.fixture
def engine(monkeypatch):
    """Stands in for the engine: it records its calls, and returns or raises `outcome`."""
    stand_in = SimpleNamespace(calls=[], outcome=made_up.small())
    predictions = Predictions(("Ann",), ("Kim",), ("",), ("",), np.ones(1), np.ones(1))

    def score_ratings(ratings, options, on_progress, keep_theta, anchor):
        stand_in.calls.append((ratings, options))
        for fraction in (0.5, 0.51, 0.75):
            on_progress(Progress("sampling", fraction))
        if isinstance(stand_in.outcome, BaseException):
            raise stand_in.outcome
        return SimpleNamespace(
            result=stand_in.outcome,
            predict=lambda asked: predictions,
            draws=lambda: {"severity": np.zeros((4, 2, 3))},
        )

    api = SimpleNamespace(score_ratings=score_ratings)
    monkeypatch.setitem(sys.modules, "scoring.engine.api", api)
    return stand_in


@pytest.fixture
def score(folder, engine, capsys):
    """Run the command with the stand-in engine."""

    def command(*arguments):
        try:
            status = run(arguments)
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return command

import csv
import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

# Runs the command, then reports what it loaded.
PROBE = """
import json, os, sys
from evenmark_site.cli import main
status = main()
print(json.dumps([os.environ.get("OPENBLAS_NUM_THREADS"), sorted(sys.modules)]))
sys.exit(status)
"""


@pytest.fixture
def evenmark(tmp_path):
    """Start the command in an empty folder, with the site's settings in the environment."""
    environment = {name: value for name, value in os.environ.items() if "OPENBLAS" not in name}
    environment |= {
        "EVENMARK_DATA_DIR": str(tmp_path / "data"),
        "DJANGO_SETTINGS_MODULE": "evenmark_site.settings",
    }

    def start(*arguments):
        return subprocess.Popen(
            [sys.executable, "-c", PROBE, *arguments],
            cwd=tmp_path,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            # A shell ignores Ctrl-C in its background jobs, and they would pass that on.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )

    return start


def write_marks(path, examinees):
    """Made-up marks from three raters, of whom Hart is much the hardest."""
    random = np.random.default_rng(0)
    rows = [("examinee", "rater", "criterion", "score")]
    for examinee, ability in enumerate(random.normal(2.5, 1, examinees)):
        for rater, severity in (("Hart", 1), ("Kim", 0), ("Lee", 0)):
            marks = np.clip(np.rint(random.normal(ability - severity, 0.6, 3)), 0, 4)
            rows += [(f"{examinee:03}", rater, *each) for each in zip("ABC", marks, strict=True)]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_help_lists_the_commands_and_loads_nothing_slow(evenmark):
    *lines, probe = evenmark("--help").communicate()[0].splitlines()
    commands = [line.split()[0] for line in lines if line.startswith("  ")]
    on_files = "score compare organize convert assemble"
    assert " ".join(commands) == f"{on_files} serve worker demo adduser unlock backup restore help"
    assert {"django", "numpy"}.isdisjoint(json.loads(probe)[1])


def test_other_commands_go_to_django(evenmark):
    assert "System check identified no issues" in evenmark("check").communicate()[0]


def test_marks_are_scored_without_a_site(evenmark, tmp_path):
    write_marks(tmp_path / "marks.csv", 40)
    (tmp_path / "asked.csv").write_text("examinee,rater,criterion\n007,Kim,A\n007,Kim,B\n")
    process = evenmark(
        "score", "marks.csv", "--out", "out", "--predict", "asked.csv", "--save-draws"
    )
    out, err = process.communicate()
    assert process.returncode == 0, err
    assert out.startswith("- Hart marks ")

    blas_threads, modules = json.loads(out.splitlines()[-1])
    assert blas_threads == "1"
    assert {"django.db.models", "sqlite3", "django.contrib.admin", "django_q"}.isdisjoint(modules)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["asked.csv", "marks.csv", "out"]

    results = tmp_path / "out"
    assert [row["examinee"] for row in read(results / "examinees.csv")] == [
        f"{n:03}" for n in range(40)
    ]
    assert read(results / "raters.csv")[0]["flags"] == "severe"
    [prediction] = read(results / "predictions.csv")
    assert list(prediction) == ["examinee", "rater", "expected_total", "sd"]
    with np.load(results / "draws.npz") as draws:
        assert set(draws) >= {"theta", "loadings", "thresholds", "consistency", "severity"}
        assert draws["severity"].shape[::2] == (4, 3)


def test_ctrl_c_during_the_fit_stops_it_with_no_traceback_and_no_files(evenmark, tmp_path):
    write_marks(tmp_path / "marks.csv", 3000)
    process = evenmark("score", "marks.csv", "--out", "out")
    assert any("%" in line for line in process.stderr)
    process.send_signal(signal.SIGINT)
    err = process.communicate()[1]
    assert process.returncode == 130
    assert err.endswith("evenmark score: interrupted.\n")
    assert "Traceback" not in err
    assert not (tmp_path / "out").exists()


def test_score_reads_the_catalogues_without_a_site(evenmark, tmp_path):
    process = evenmark("score", "absent.csv", "--out", "out", "--language", "ja")
    out, err = process.communicate()
    assert (process.returncode, err.partition("（")[0]) == (
        2,
        "evenmark score: absent.csvを開けません",
    )
    assert "django.db.models" not in json.loads(out)[1]

"""Calibration of items on made-up quizzes: recovery, wrong keys, and time against R's TAM.

python -m benchmarks.item_statistics recovery|keys|peer [--rscript PATH]
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from scoring.engine.items.api import calibrate_items
from scoring.engine.items.values import UNKNOWN, Answers, ItemFit
from tests.scoring.engine.quizzes import Quiz, sit_quiz

RECOVERY = [
    (30, 20, None, "", 40),
    (140, 30, None, "", 20),
    (1000, 40, None, "", 12),
    (5000, 2000, 30, "", 1),
    (1000, 200, 30, "learning", 4),
    (1000, 200, 30, "informed", 4),
]
"""Students, items, answers of each student, the kind of adaptivity, and how many quizzes."""
KEYS = [(30, 20, None, "", 40), (140, 30, None, "", 20), (1000, 200, 30, "learning", 2)]
PEER = [(30, 20, None), (140, 30, None), (1000, 40, None), (2000, 400, 30)]
TAM = """
suppressMessages(library(TAM)); files <- commandArgs(TRUE)
answers <- as.matrix(read.csv(files[1], header = FALSE))
used <- system.time(fit <- tam.mml.2pl(answers, verbose = FALSE))
slope <- fit$B[, 2, 1]
writeLines(format(c(sum(used[1:2]), slope, fit$xsi$xsi / slope)), files[2])
"""


def fit(quiz: Quiz, with_choices: bool = True) -> tuple[ItemFit, np.ndarray, float]:
    """The fit, the items that were answered, and the CPU seconds."""
    items, item = np.unique(quiz.item, return_inverse=True)
    response = quiz.chosen if with_choices else np.full(len(item), UNKNOWN)
    began = time.process_time()
    found = calibrate_items(Answers(quiz.student, item, quiz.right, response))
    return found, items, time.process_time() - began


def rmse(errors: np.ndarray) -> str:
    return f"{np.sqrt(np.nanmean(errors**2)):.2f}"


def label(students: int, items: int, each: int | None, adaptive: str = "") -> str:
    size = f"{students:,} on {each} of {items:,}" if each else f"{students:,} on {items:,}"
    return f"{size}, adaptive and {adaptive}" if adaptive else size


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def recovery() -> None:
    row("Students and items", *(f"{p} {f}" for p in "ba" for f in ("RMSE", "r", "cover")), "CPU s")
    for *size, adaptive, quizzes in RECOVERY:
        parts, seconds = [], []
        for seed in range(quizzes):
            quiz = sit_quiz(seed, *size, adaptive=adaptive)
            found, items, spent = fit(quiz)
            assert found.converged
            curves, truth = found.curves, (quiz.difficulty[items], quiz.discrimination[items])
            figures = [truth[0], curves.difficulty, curves.difficulty_sd]
            figures += [truth[1], curves.discrimination, curves.discrimination_sd]
            parts.append(np.array(figures)[:, ~found.key_looks_wrong])
            seconds.append(spent)
        cells = []
        for true, estimate, sd in np.hstack(parts).reshape(2, 3, -1):
            covered = np.mean(np.abs(estimate - true) < 1.645 * sd)
            cells += [rmse(estimate - true), f"{np.corrcoef(true, estimate)[0, 1]:.2f}"]
            cells.append(f"{covered:.0%}")
        row(label(*size, adaptive), *cells, f"{np.median(seconds):.1f}")


def keys() -> None:
    row("Students and items", "Quiz", "Known", "Found", "Named rightly", "Wrongly", "Sound flagged")
    for *size, adaptive, quizzes in KEYS:
        for rough, with_choices in np.ndindex(2, 2):
            parts = []
            for seed in range(100, 100 + quizzes):
                quiz = sit_quiz(seed, *size, adaptive=adaptive, miskeyed=size[1] // 10, rough=rough)
                found, items, _ = fit(quiz, bool(with_choices))
                parts.append([quiz.key[items], found.key_looks_wrong, found.keys.likelier])
            key, flagged, named = np.hstack(parts)
            hits = named[(key > 0) & (flagged > 0)]
            row(
                label(*size, adaptive),
                "rough" if rough else "as modelled",
                "choices" if with_choices else "right or wrong",
                f"{len(hits)} of {np.sum(key > 0)}",
                np.sum(hits == 0),
                np.sum(hits > 0),
                f"{flagged[key == 0].sum()} of {np.sum(key == 0):,}",
            )


def peer(rscript: str) -> None:
    row("Students and items", "CPU s", "TAM", "b RMSE", "TAM", "a RMSE", "TAM")
    for size in PEER:
        quiz = sit_quiz(0, *size)
        found, _, seconds = fit(quiz)
        table = np.full(size[:2], "NA")
        table[quiz.student, quiz.item] = quiz.right.astype(int)
        with tempfile.TemporaryDirectory() as folder:
            given, answered = Path(folder, "answers.csv"), Path(folder, "fit.txt")
            np.savetxt(given, table, "%s", ",")
            subprocess.run([rscript, "-e", TAM, given, answered], check=True)
            theirs = np.loadtxt(answered)
        (a, b), ours = theirs[1:].reshape(2, -1), found.curves
        errors = [rmse(each - quiz.difficulty) for each in (ours.difficulty, b)]
        errors += [rmse(each - quiz.discrimination) for each in (ours.discrimination, a)]
        row(label(*size), f"{seconds:.1f}", f"{theirs[0]:.1f}", *errors)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["recovery", "keys", "peer"])
    parser.add_argument("--rscript", default="Rscript")
    asked = parser.parse_args()
    fit(sit_quiz(0, 10, 3))  # Loading the kernels is start-up.
    {"recovery": recovery, "keys": keys, "peer": lambda: peer(asked.rscript)}[asked.part]()

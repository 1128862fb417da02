"""Correlate the default fit with TAM's many-facet Rasch estimates of the same marks."""

import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from assessment.formats import read_ratings
from benchmarks.process import shared_ratings
from evenmark.arrays import Floats
from evenmark.tables import Source
from scoring.engine.api import score_ratings


def agreement(folder: Path, name: str) -> dict[str, float]:
    def correlation(table: str, ids: Sequence[str], ours: Floats) -> float:
        with (folder / "reference" / f"{name}.{table}.csv").open(newline="") as file:
            theirs = {row[0]: row[1] for row in csv.reader(file)}
        return round(float(np.corrcoef(ours, [float(theirs[each]) for each in ids])[0, 1]), 3)

    result = score_ratings(read_ratings([Source.from_path(folder / f"{name}.csv")]).ratings).result
    raters, scores = result.raters, result.scores
    abilities = {"model_score": scores.model}
    abilities |= {f"theta_{n}": theta for n, theta in enumerate(scores.theta.T, 1)}
    return {
        "severity": correlation("raters", raters.raters, raters.severity.mean),
        **{
            key: correlation("examinees", scores.examinees, each) for key, each in abilities.items()
        },
    }


if __name__ == "__main__":
    for path in sorted(shared_ratings().glob("reference/*.raters.csv")):
        name = path.name.partition(".")[0]
        print(name, agreement(shared_ratings(), name))

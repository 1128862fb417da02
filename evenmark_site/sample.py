"""Made-up marks for the demo: essays marked by raters who differ in the usual ways."""

import numpy as np

from evenmark.tables import Source, Table, csv_bytes
from evenmark.tables.values import Cell

CRITERIA = {"Argument": 2, "Evidence": 2, "Structure": 1, "Style": 1}
"""Each criterion's weight."""
TOP_MARK = 5
RATERS = {
    "Rater A": (0.0, 0.45),
    "Rater B": (0.7, 0.45),
    "Rater C": (-0.1, 0.45),
    "Rater D": (-0.7, 0.45),
    "Rater E": (0.1, 1.2),
    "Rater F": (0.0, 0.45),
}
"""How many levels lower each one marks, and how much their marks scatter."""


def sample_rubric() -> Source:
    rows = [(name, f"0-{TOP_MARK}", weight) for name, weight in CRITERIA.items()]
    table = Table("rubric", ("Criterion", "Levels", "Weight"), rows)
    return Source("made-up rubric.csv", csv_bytes(table))


def sample_marks(students: int, seed: int) -> Source:
    """Two raters, drawn at random, mark each student's essay."""
    random = np.random.default_rng(seed)
    rows: list[list[Cell]] = []
    for number in range(1, students + 1):
        quality = 2.9 + random.normal(0, 0.85) + random.normal(0, 0.3, len(CRITERIA))
        for rater in sorted(random.choice(list(RATERS), 2, replace=False).tolist()):
            severity, scatter = RATERS[rater]
            impression = random.normal(0, scatter / 2)
            marks = quality - severity + impression + random.normal(0, scatter, len(CRITERIA))
            levels = np.clip(np.rint(marks), 0, TOP_MARK).astype(int).tolist()
            rows.append([f"Student {number:03}", rater, *levels])
    table = Table("marks", ("Student", "Rater", *CRITERIA), rows)
    return Source("made-up marks.csv", csv_bytes(table))

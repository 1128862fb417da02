"""Compile and cache the kernels, so that the first real run does not wait for that."""

from itertools import product

from assessment.ratings import Mark, Ratings
from scoring.engine.api import score_ratings
from scoring.engine.options import Options


def precompile() -> None:
    """Score a tiny exam, which calls every kernel with the types that any exam gives it."""
    cells = product(range(4), range(2), range(2))
    marks = [Mark(f"e{i}", f"r{r}", f"c{j}", (i + r + j) % 3) for i, r, j in cells]
    score_ratings(Ratings.from_marks(marks), Options(max_draws=1))


if __name__ == "__main__":
    precompile()

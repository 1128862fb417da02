"""What the experiments share: options, the real marks, a fit's draws, and tables."""

import argparse
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from assessment.formats import read_ratings
from assessment.ratings import Ratings
from benchmarks.paper.simulate import Parameters
from benchmarks.process import shared_ratings
from evenmark.tables import Source
from scoring.engine.api import Fit

PAPER_MODEL = "yagi-uto"


def _at_least_two(text: str) -> int:
    if int(text) < 2:
        raise argparse.ArgumentTypeError("a standard error needs two or more")
    return int(text)


def options(description: str | None, replications: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--replications", type=_at_least_two, default=replications, help="of each")
    parser.add_argument("--seed", type=int, default=1, help="of the marks and the chains")
    return parser


def uto_rubric() -> Ratings:
    """134 essays, each marked by five raters on nine criteria."""
    return read_ratings([Source.from_path(shared_ratings() / "uto_rubric.csv")]).ratings


def draws_of(fit: Fit) -> Parameters:
    """Shaped (chain, draw, …), from a fit that kept θ."""
    draws = fit.draws()
    return Parameters._make(draws[name] for name in Parameters._fields)


def with_error(replications: ArrayLike, decimals: int = 3) -> str:
    """The mean, and its standard error in brackets."""
    values = np.asarray(replications, float)
    error = values.std(ddof=1) / np.sqrt(len(values))
    return f"{values.mean():.{decimals}f} ({error:.{decimals}f})"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)

"""Shares of right answers: read from an imported column, and turned into the curve's terms."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from statistics import NormalDist

from itembank.content import folded
from itembank.response import Parameters

IMPORTED_ANSWERS = 100
"""A file does not say how many students its shares rest on. This is a large class."""
HEADING = re.compile(
    r"(p|prop(ortion)?|share|percent(age)?|pct|fraction|%)(correct|right)|correct(rate|ratio)"
    r"|facility(index)?|正答率|正解率|通過率"
)
VALUE = re.compile(r"\+?((?:[0-9]{1,3}(?:[.,][0-9]*)?|[.,][0-9]+)(?:e[-+]?[0-9]{1,2})?) ?(%?)")
USUAL_DISCRIMINATION = 1.0
LOGISTIC_SD = 1.7
"""The logistic curve is close to the normal one with this spread."""
NEAREST_TO_ALL = 0.5 / IMPORTED_ANSWERS
NORMAL = NormalDist()


def imported_shares(
    items: Iterable[tuple[int, Hashable, Sequence[Sequence[str]]]],
) -> dict[int, float]:
    """From each item's id, its file and its further columns, as pairs of heading and text.

    A file's column is in percent if most of its bare numbers are over 1.
    Any cell that is then no share is passed over.
    """
    columns: dict[tuple[Hashable, str], list[tuple[int, float, bool]]] = defaultdict(list)
    for item, file, cells in items:
        for heading, text in cells:
            name = re.sub(r"[\W_]+$|[\s_.-]", "", folded(heading))
            if HEADING.fullmatch(name) and (found := VALUE.fullmatch(folded(text))):
                number = float(found[1].replace(",", "."))
                columns[file, name].append((item, number, bool(found[2])))
    shares = {}
    for column in columns.values():
        bare = [number for _, number, has_sign in column if not has_sign]
        in_percent = 2 * sum(number > 1 for number in bare) > len(bare)
        for item, number, has_sign in column:
            if (share := number / (100 if has_sign or in_percent else 1)) <= 1:
                shares[item] = share
    return shares


def share_of(known: Parameters) -> tuple[float, float]:
    """The share of the calibrated group who get it right, and how many answers that is worth."""
    spread = _spread(known.discrimination)
    z = -known.difficulty / spread
    share = min(max(NORMAL.cdf(z), 1e-4), 1 - 1e-4)
    error = NORMAL.pdf(NORMAL.inv_cdf(share)) * max(known.difficulty_sd, 0.01) / spread
    return share, share * (1 - share) / error**2


def parameters_of(share: float, low: float, high: float) -> Parameters:
    """For an item with this share right, and this 90% interval."""
    hardest, middle, easiest = map(_difficulty, (low, share, high))
    sd = (hardest - easiest) / (2 * NORMAL.inv_cdf(0.95))
    return Parameters(middle, USUAL_DISCRIMINATION, max(sd, 0.2), calibrated=False)


def _difficulty(share: float) -> float:
    inside = min(max(share, NEAREST_TO_ALL), 1 - NEAREST_TO_ALL)
    return -NORMAL.inv_cdf(inside) * _spread(USUAL_DISCRIMINATION)


def _spread(discrimination: float) -> float:
    return math.hypot(1, LOGISTIC_SD / discrimination)

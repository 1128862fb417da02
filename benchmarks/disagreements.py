"""How many scripts the review queue calls a large disagreement, on real marks.

Each file is taken whole, and then cut to two raters a script, drawn at random. In the cut, one
script in twenty then gets a slip: one of its markings is moved by half the scale,
up or down, even past its end.
"""

import numpy as np

from assessment.formats import read_ratings
from benchmarks.process import shared_ratings
from evenmark.arrays import Booleans, Floats
from evenmark.tables import Source
from scoring.disagreement import Given, gaps

FILES = ("uto_rubric", "conquest_writing", "auckland_tutor", "auckland_peer", "skating", "nih")
DRAWS, SLIPS = 50, 0.05


def flagged(given: Given, scripts: int, span: float) -> Booleans:
    found = gaps(given, np.zeros(scripts, int), np.array([span]), np.ones(1))
    return found.unexplained > found.limit


def measure(name: str, random: np.random.Generator) -> Floats:
    path = shared_ratings() / f"{name}.csv"
    ratings = read_ratings([Source(path.name, path.read_bytes())], None).ratings
    columns = (ratings.examinee, ratings.rater, ratings.criterion, ratings.score)
    whole = Given(*(column[np.isfinite(ratings.score)] for column in columns))
    ranges = np.array([each.maximum - each.minimum for each in ratings.rubric.criteria])
    scripts, span = len(ratings.examinees), ranges.sum()
    pairs, marking = np.unique([whole.script, whole.rater], axis=1, return_inverse=True)
    compared = np.bincount(pairs[0], minlength=scripts) > 1
    shares = []
    for _ in range(DRAWS):
        order = np.lexsort([random.random(pairs.shape[1]), pairs[0]])
        place = (np.argsort(order) - np.searchsorted(pairs[0], pairs[0]))[marking]
        cut, first = Given(*(column[place < 2] for column in whole)), place[place < 2] == 0
        slipped = compared & (random.random(scripts) < SLIPS)
        shift = random.choice([-0.5, 0.5], scripts)[cut.script] * ranges[cut.criterion]
        moved = cut._replace(points=cut.points + shift * first * slipped[cut.script])
        sound, found = flagged(cut, scripts, span), flagged(moved, scripts, span)
        shares.append((sound[compared].sum(), compared.sum(), found[slipped].sum(), slipped.sum()))
    sound, of, found, slips = np.sum(shares, 0)
    everything = flagged(whole, scripts, span)[compared].mean()
    return np.array([compared.sum(), 100 * everything, 100 * sound / of, 100 * found / slips])


def main() -> None:
    print(f"{'file':18} scripts  whole %  two raters %  slips found %")
    for name in FILES:
        scripts, whole, cut, found = measure(name, np.random.default_rng(1))
        print(f"{name:18} {scripts:7.0f} {whole:8.1f} {cut:13.1f} {found:14.0f}", flush=True)


if __name__ == "__main__":
    main()

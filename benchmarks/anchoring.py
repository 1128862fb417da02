"""Anchoring, on simulated sittings and on real marks split in two.

python -m benchmarks.anchoring [PAIRS] [RATINGS.csv]
"""

import sys
from collections import defaultdict

import numpy as np

from assessment.formats import read_ratings
from assessment.ratings import Ratings
from evenmark.tables import Source
from scoring.engine.anchoring.values import Anchor
from scoring.engine.api import score_ratings
from scoring.engine.diagnoses import Estimates
from scoring.engine.options import Options
from scoring.engine.results import Result
from tests.scoring.engine.sittings import Panel
from tests.scoring.engine.support import rows

RETURNING, NEW, CHANGED = [0, 1, 2, 3], [6, 7, 8, 9], 1
SIZE = 200
CASES = {
    "same": (0.0, 0.0),
    "abler": (0.5, 0.0),
    "changed 0.75": (0.5, 0.75),
    "changed 1.5": (0.5, 1.5),
}
"""How much abler the year is, in SDs, and how much harder one returning rater is, in logits."""


def fit(ratings: Ratings, anchor: Anchor | None = None) -> Result:
    return score_ratings(ratings, Options(dimensions=1), anchor=anchor).result


def covers(found: Estimates, truth: np.ndarray | float) -> np.ndarray:
    return np.asarray((found.lower <= truth) & (truth <= found.upper))


def simulated(pairs: int) -> None:
    """New raters are a logit harsher than the first panel in every case."""
    figures: dict[tuple[str, str], list[float]] = defaultdict(list)
    for seed in range(pairs):
        panel = Panel.of(seed, harsher=1.0, criteria=5)
        first, ratings = panel.sit(range(6), SIZE)
        calibration, before = fit(ratings).calibration, panel.fair_totals(first).mean()
        severity = first.severity[NEW] - first.severity[:6].mean()
        for case, (abler, change) in CASES.items():
            truth, ratings = panel.sit(RETURNING + NEW, SIZE, abler, {CHANGED: change})
            fair, result = panel.fair_totals(truth), fit(ratings, Anchor(calibration))
            found, scores = result.anchoring, result.scores
            assert found is not None
            displaced, is_changed = found.raters.is_displaced, np.arange(4) == CHANGED
            error = (found.raters.logits - change * is_changed) / found.raters.error
            own = {
                "error of the mean, anchored": scores.adjusted.mean() - fair.mean(),
                "gain covered": covers(found.gain_points, fair.mean() - before).mean(),
                "scores covered": np.mean(
                    (scores.model_lower <= fair) & (fair <= scores.model_upper)
                ),
                "displacements covered": np.mean(np.abs(error) < 1.645),
                "sound raters pointed out": displaced[~is_changed | (change == 0)].mean(),
                "criteria pointed out": found.criteria.is_displaced.mean(),
            }
            new = Estimates(*(each[4:] for each in vars(result.raters.severity).values()))
            own["new raters covered"] = covers(new, severity).mean()
            if change:
                freed = fit(ratings, Anchor(calibration, freed=(ratings.raters[CHANGED],)))
                own["changed rater pointed out"] = displaced[CHANGED]
                own["error of the mean, freed"] = freed.scores.adjusted.mean() - fair.mean()
            else:
                own["error of the mean, alone"] = fit(ratings).scores.adjusted.mean() - fair.mean()
            for name, value in own.items():
                figures[case, name].append(float(value))
    for (case, name), values in figures.items():
        print(f"{case:13} {name:28} {np.mean(values):6.3f}  sd {np.std(values):.3f}")


def split(path: str, splits: int = 10) -> None:
    """The later half of the examinees is the abler, and keeps a few of the first half's raters.

    Its other raters are the harshest. The truth is the total from the first panel, whose marks
    for the later half are otherwise hidden.
    """
    ratings = read_ratings([Source.from_path(path)]).ratings
    whole = fit(ratings)
    order = np.argsort(whole.raters.severity_points.mean)
    cut = len(order) * 2 // 3
    errors = defaultdict(list)
    for seed in range(splits):
        rng, model = np.random.default_rng(seed), whole.scores.model
        rank = model + rng.normal(0, 2 * model.std(), len(model))
        is_later = (rank > np.median(rank))[ratings.examinee]
        in_first = np.isin(ratings.rater, order[:cut])
        in_later = np.isin(ratings.rater, [*rng.choice(order[:cut], 4, False), *order[cut:]])
        first, later = fit(rows(ratings, ~is_later & in_first)), rows(ratings, is_later & in_later)
        hidden = fit(rows(ratings, is_later & in_first)).scores.adjusted
        for name, anchor in (("anchored", Anchor(first.calibration)), ("alone", None)):
            errors[name].append(np.nanmean(fit(later, anchor).scores.adjusted - hidden))
    for name, values in errors.items():
        print(f"{path}: error of the mean, {name}: {np.mean(values):.2f}  sd {np.std(values):.2f}")


if __name__ == "__main__":
    for each in sys.argv[2:]:
        split(each)
    simulated(int(sys.argv[1]) if sys.argv[1:] else 60)

"""What summary.json says of a run's rubric and scale, by which two runs can be compared."""

import hashlib
from dataclasses import asdict
from typing import Any

import numpy as np

from scoring.engine.results import Result
from scoring.reports.facts import scale


def provenance(result: Result) -> dict[str, Any]:
    found = result.anchoring
    return {
        "score_range": list(scale(result)),
        "criteria": [
            asdict(each) | {"mean_mark": mean}
            for each, mean in zip(result.rubric.criteria, _mean_marks(result), strict=True)
        ],
        "tasks": [asdict(each) for each in result.rubric.tasks],
        "scale_id": _scale_id(result.calibration),
        "anchor": found
        and {
            "name": found.name,
            "held": list(found.raters.names),
            "freed": list(found.freed),
            "gain_points": {end: each[0] for end, each in vars(found.gain_points).items()},
            "ability_mean": found.ability_mean.mean.tolist(),
            "ability_spread": found.ability_spread,
        },
    }


def _mean_marks(result: Result) -> list[float]:
    counts = result.diagnosis.level_use.observed.sum(0)
    return [
        float(np.average(each.levels, weights=own[: len(each.levels)])) if own.any() else np.nan
        for each, own in zip(result.criteria, counts, strict=True)
    ]


def _scale_id(calibration: dict[str, Any]) -> str | None:
    """A digest of the raters who are the standard, which a run shares with its anchor."""
    if "raters" not in calibration:
        return None
    raters = calibration["raters"]
    rows = zip(calibration["rater_ids"], raters["share"], raters["variance_in_group"], strict=True)
    standard = [row for row, group in zip(rows, raters["group"], strict=True) if group and row[1]]
    return hashlib.sha256(ascii(standard).encode()).hexdigest()[:12]

"""How often each planted fault raises its flag, by its size, and how often a sound rater gets one.

python -m benchmarks.flags [REPLICATIONS]
"""

import sys

import numpy as np

from scoring.engine.api import score_ratings
from scoring.engine.options import Options
from tests.scoring.engine.faults import FAULTS, exam_with_faults

MULTIPLES = (0.5, 1.0, 1.5, 2.0, 3.0)


def main(replications: int) -> None:
    options = Options(dimensions=1, random_allocation=True)
    print(f"| × threshold | {' | '.join(FAULTS)} | any flag on a sound rater |")
    for multiple in MULTIPLES:
        found, false_alarms = [], []
        for seed in range(replications):
            flags = score_ratings(exam_with_faults(seed, multiple), options).result.raters.flags
            found.append([flag in own for flag, own in zip(FAULTS.values(), flags, strict=False)])
            false_alarms += [bool(own) for own in flags[len(FAULTS) :]]
        shares = " | ".join(f"{share:.0%}" for share in np.mean(found, 0))
        print(f"| {multiple:g} | {shares} | {np.mean(false_alarms):.1%} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)

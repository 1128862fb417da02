"""With one true dimension and raters' halo, how often is a further dimension chosen?"""

import numpy as np

from benchmarks.paper.choosing import Choice
from benchmarks.paper.running import PAPER_MODEL, options, print_table
from benchmarks.paper.simulate import Design, simulate
from scoring.engine.options import DEFAULT_MODEL

HALOS = (0.0, 0.5, 1.0, 2.0)
"""In logits. Ability moves a typical criterion by one logit for each SD."""
DESIGNS = (
    Design(1, 10, 5),
    Design(1, 10, 10, examinees=150, raters_per_script=2),
    Design(1, 10, 10, examinees=400, raters_per_script=2),
)
CRITERIA = (f"ours, {DEFAULT_MODEL}", f"ours, {PAPER_MODEL}", "AIC", "BIC")


def choices(design: Design, halo: float, seed: int, replication: int) -> list[int]:
    """In the order of `CRITERIA`. AIC and BIC are of the paper's model."""
    ratings = simulate(design, seed, replication, halo=halo)[1]
    default, paper = (Choice(ratings, name, seed) for name in (DEFAULT_MODEL, PAPER_MODEL))
    theirs = paper.paper_criteria()
    lowest = (int(theirs[name].argmin()) + 1 for name in CRITERIA[2:])
    return [default.default(), paper.default(), *lowest]


def main() -> None:
    asked = options(__doc__, replications=50).parse_args()

    def mistakes(design: Design, halo: float) -> list[int]:
        found = [choices(design, halo, asked.seed, n) for n in range(asked.replications)]
        return list(np.sum(np.array(found) > 1, 0))

    rows = (
        (each.examinees, each.raters_per_script or each.raters, halo, *mistakes(each, halo))
        for each in DESIGNS
        for halo in HALOS
    )
    title = f"Exams of {asked.replications} that were given more than one dimension"
    print_table(title, ("Examinees", "Raters a script", "Halo", *CRITERIA), rows)


if __name__ == "__main__":
    main()

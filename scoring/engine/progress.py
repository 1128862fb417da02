"""Turn the progress of a run's parts into one fraction that never falls."""

from collections.abc import Callable

from scoring.engine.options import OnProgress, Progress

OnFraction = Callable[[str, float], None]
"""Takes a stage's name, and how much of one part is done."""


def counting(on_fraction: OnFraction, stage: str, total: int) -> Callable[[int], None]:
    """Report iterations, as they are run, as a share of the total."""
    done = 0

    def count(iterations: int) -> None:
        nonlocal done
        done += iterations
        on_fraction(stage, done / total)

    return count


class Reporter:
    """Hands each part of a run a share of what is left."""

    def __init__(self, on_progress: OnProgress | None) -> None:
        self._on_progress = on_progress
        self._done = 0.0

    def part(self, share: float) -> OnFraction:
        start = self._done

        def report(stage: str, fraction: float) -> None:
            self._done = start + (1 - start) * share * float(fraction)
            if self._on_progress:
                self._on_progress(Progress(stage, self._done))

        return report

"""Turning each stage's own progress into that of the whole call."""

import time
from collections.abc import Callable, Mapping

from itembank.engine.options import OnProgress, Progress

Tick = Callable[[float], None]
"""Told how much of one stage is done. It may raise."""
SECONDS_BETWEEN_REPORTS = 0.25


def unwatched(fraction: float) -> None:
    """The Tick of work that nobody follows."""


def part(tick: Tick, start: float, end: float) -> Tick:
    return lambda fraction: tick(start + (end - start) * fraction)


class Reporter:
    def __init__(self, on_progress: OnProgress | None, shares: Mapping[str, float]) -> None:
        """`shares` has the stages in order, with how long each takes beside the others."""
        self.on_progress = on_progress
        self.shares = shares
        self.reported_at = 0.0

    def stage(self, name: str) -> Tick:
        sizes = list(self.shares.values())
        before = sum(sizes[: list(self.shares).index(name)])

        def tick(fraction: float) -> None:
            now = time.monotonic()
            if self.on_progress and now - self.reported_at >= SECONDS_BETWEEN_REPORTS:
                self.reported_at = now
                done = (before + self.shares[name] * fraction) / sum(sizes)
                self.on_progress(Progress(name, done))

        self.reported_at = -SECONDS_BETWEEN_REPORTS  # A stage is always announced.
        tick(0)
        return tick

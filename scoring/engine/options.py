"""What a user can choose about a scoring run."""

from collections.abc import Callable
from dataclasses import dataclass

DEFAULT_MODEL = "evenmark"
MODELS = (DEFAULT_MODEL, "yagi-uto", "uto-ueno", "mgrm", "grm")
ONE_DIMENSIONAL_MODELS = ("uto-ueno", "grm")
MODELS_WITHOUT_RATERS = ("mgrm", "grm")
MAX_DIMENSIONS = 6


@dataclass(frozen=True)
class Options:
    """The settings of a run. With the same marks, they fix its result."""

    model: str = DEFAULT_MODEL
    dimensions: int | None = None
    """None lets the data choose."""
    seed: int = 1
    random_allocation: bool = False
    """Scripts were dealt at random, so unlinked raters saw equally able examinees."""
    reference_rater: str | None = None
    """Report severity and consistency against this rater, not the average one."""
    max_draws: int = 16_000
    """The most draws in each chain, after which an unconverged fit is given up."""


@dataclass(frozen=True)
class Progress:
    """How far a run has come. `fraction` covers the whole run and never falls."""

    stage: str
    """One of "dimensions", "warmup", "sampling" and "scoring"."""
    fraction: float


OnProgress = Callable[[Progress], None]
"""Called in the caller's thread, every second or so. An exception from it stops the run."""

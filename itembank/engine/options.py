"""What a caller chooses, and what it is told while it waits."""

from collections.abc import Callable
from dataclasses import dataclass

from evenmark.errors import InputError

DEFAULT_METHOD = "evenmark"
METHODS = {
    DEFAULT_METHOD: "Words, characters and meaning, with LDA topics for the upper levels",
    "takagi": "Takagi et al.: LDA with topic weights of 0 or 1",
    "takagi-theta": "Takagi et al.: LDA with topic weights from θ",
    "lda1": "LDA on nouns and the parts of compounds",
    "lda2": "LDA on nouns and whole compounds",
    "terms": "Takagi et al.'s earlier method: shared terms where the knowledge stands",
    "termmi": "Terms weighted by FLR",
    "tfidf": "Terms weighted by TF-IDF",
}
STAGES = ("reading", "neighbours", "groups", "tree", "duplicates", "map", "filing")
NEIGHBOURS = 20
MOST_LEVELS = 6
MOST_SEED = 2**32 - 1


@dataclass(frozen=True)
class Options:
    method: str = DEFAULT_METHOD
    groups: int | None = None
    """How many small groups, or topics for the LDA methods. None finds it from the items."""
    levels: int = 3
    """The most levels of named categories above the groups."""
    seed: int = 1
    semantic: bool = True
    """Use sentence embeddings, where they are installed."""

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"There is no method “{self.method}”. Choose {', '.join(METHODS)}.")
        if self.groups is not None and self.groups < 1:
            raise InputError("The number of groups must be 1 or more.")
        if not 1 <= self.levels <= MOST_LEVELS:
            raise InputError(f"The number of levels must be from 1 to {MOST_LEVELS}.")
        if not 0 <= self.seed <= MOST_SEED:
            raise InputError(f"The seed must be from 0 to {MOST_SEED}.")


@dataclass(frozen=True)
class Progress:
    stage: str
    """One of STAGES."""
    fraction: float
    """Of the whole call, from 0 to 1."""


OnProgress = Callable[[Progress], None]
"""Called about every second, on the caller's thread. It may raise, to cancel the work."""

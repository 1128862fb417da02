"""What a caller chooses, and what it is told while it waits."""

from collections.abc import Callable
from dataclasses import dataclass

from evenmark.errors import InputError
from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop

DEFAULT_METHOD = "evenmark"
METHODS = {
    DEFAULT_METHOD: gettext_noop(
        "Words, characters and meaning, with LDA topics for the upper levels"
    ),
    "takagi": gettext_noop("Takagi et al.: LDA with topic weights of 0 or 1"),
    "takagi-theta": gettext_noop("Takagi et al.: LDA with topic weights from θ"),
    "lda1": gettext_noop("LDA on nouns and the parts of compounds"),
    "lda2": gettext_noop("LDA on nouns and whole compounds"),
    "terms": gettext_noop(
        "Takagi et al.'s earlier method: shared terms where the knowledge stands"
    ),
    "termmi": gettext_noop("Terms weighted by FLR"),
    "tfidf": gettext_noop("Terms weighted by TF-IDF"),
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
            raise InputError(
                _("There is no method “%(method)s”. Choose %(methods)s.")
                % {"method": self.method, "methods": ", ".join(METHODS)}
            )
        if self.groups is not None and self.groups < 1:
            raise InputError(_("The number of groups must be 1 or more."))
        if not 1 <= self.levels <= MOST_LEVELS:
            raise InputError(
                _("The number of levels must be from 1 to %(limit)s.") % {"limit": MOST_LEVELS}
            )
        if not 0 <= self.seed <= MOST_SEED:
            raise InputError(_("The seed must be from 0 to %(limit)s.") % {"limit": MOST_SEED})


@dataclass(frozen=True)
class Progress:
    stage: str
    """One of STAGES."""
    fraction: float
    """Of the whole call, from 0 to 1."""


OnProgress = Callable[[Progress], None]
"""Called about every second, on the caller's thread. It may raise, to cancel the work."""

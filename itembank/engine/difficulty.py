"""The share of students who will get a new item right, from items for which it is known.

Shares crowd towards 1, so the model works on whichever scale makes the known ones most nearly
normal. The interval comes from the errors made on known items left out in turn, and so has their
skew. It loads neither numba nor gensim.
"""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit, stdtrit

from evenmark.arrays import Floats, Integers
from evenmark.errors import InputError
from evenmark.wording import gettext as _
from itembank.engine.arrays import blocks
from itembank.engine.clues import Clues, Described, Norms
from itembank.engine.progress import Tick, part, unwatched
from itembank.engine.shrinkage import Block, kernel_of, learn_trust, ridge_weights

__all__ = ["Described", "DifficultyModel", "Estimates"]

FORMAT = 1
LEAST_KNOWN, LEAST_FOR_WORDING = 5, 40
MOST_STUDIED, MOST_LEARNT = 2000, 20_000
"""How many items decide how far wording is trusted, and how many then give the weights."""
WELL_KNOWN_ANSWERS = 30
COPY_FROM = 0.8
MARGIN = 0.005
"""Keeps a share of 0 or 1 finite on every scale."""
LEVELS = np.arange(1, 100) / 100
LOW, HIGH = 4, 94
"""Where 5% and 95% stand in LEVELS."""


class Scale(NamedTuple):
    of: Callable[[Floats], Floats]
    back: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]


SCALES = (
    Scale(logit, expit, lambda p: 1 / (p * (1 - p))),
    Scale(
        lambda p: np.arcsin(np.sqrt(p)),
        lambda y: np.sin(y.clip(0, np.pi / 2)) ** 2,
        lambda p: 0.5 / np.sqrt(p * (1 - p)),
    ),
)


@dataclass(frozen=True)
class Estimates:
    """Shares right, one for each item. Nine in ten should fall from `low` to `high`."""

    share: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class DifficultyModel:
    scale: int
    centre: float
    errors: Floats
    """The quantiles of its errors at LEVELS."""
    correlation: float = 0
    """Of left-out estimates with the known shares."""
    norms: Norms | None = None
    """None where wording tells nothing."""
    weights: Sequence[Floats] = ()

    @classmethod
    def fit(
        cls,
        items: Sequence[Described],
        shares: ArrayLike,
        answers: ArrayLike,
        tick: Tick = unwatched,
    ) -> Self:
        """`answers` says how many students' answers each share is worth."""
        share = np.asarray(shares, np.float64)
        counts = np.broadcast_to(np.asarray(answers, np.float64), share.shape)
        if share.shape != (len(items),) or not ((share >= 0) & (share <= 1) & (counts > 0)).all():
            raise ValueError("Each item needs a share from 0 to 1, and some answers.")
        if len(share) < LEAST_KNOWN:
            raise InputError(_("Too few items have a known difficulty to estimate another’s."))
        order = _well_known_first(counts)[:MOST_LEARNT]
        share, counts = (share[order] + MARGIN) / (1 + 2 * MARGIN), counts[order]
        scale = _best_scale(share)
        y, usual = SCALES[scale].of(share), share.mean(keepdims=True)
        # At the usual share: weights that followed each item's own would bias the mean.
        noise = SCALES[scale].slope(usual) ** 2 * usual * (1 - usual) / counts
        mean = float(y.mean())

        clues = Clues.of([items[at] for at in order], part(tick, 0, 0.4))
        norms = Norms.of(clues)
        features = norms.blocks(clues, are_known=True)
        rows, kernels = _studied(features)
        kernels = kernels if len(rows) >= LEAST_FOR_WORDING else []
        trust = learn_trust(kernels, y[rows] - mean, noise[rows], part(tick, 0.5, 0.9))
        errors = _quantiles(trust.left_out, counts[rows], noise[rows])
        if not trust.variances[1:].any():
            return cls(
                scale, float(np.average(y, weights=1 / (trust.variances[0] + noise))), errors
            )
        shift, weights = ridge_weights(features, trust.variances, y - mean, noise)
        guesses = SCALES[scale].back((y[rows] - trust.left_out)[:, None] + errors).mean(axis=1)
        correlation = float(np.corrcoef(guesses, share[rows])[0, 1])
        return cls(scale, mean + shift, errors, correlation, norms, weights)

    def estimate(self, items: Sequence[Described]) -> Estimates:
        middle = np.full(len(items), self.centre)
        if self.norms:
            for some in blocks(len(items), MOST_STUDIED):
                features = self.norms.blocks(Clues.of(items[some]))
                middle[some] += sum(x @ w for x, w in zip(features, self.weights, strict=True))
        drawn_in = SCALES[self.scale].back(middle[:, None] + self.errors)
        shares = (drawn_in * (1 + 2 * MARGIN) - MARGIN).clip(0, 1)
        return Estimates(shares.mean(axis=1), shares[:, LOW], shares[:, HIGH])

    def to_bytes(self) -> bytes:
        file, norms = io.BytesIO(), vars(self.norms).values() if self.norms else ()
        own = np.array([FORMAT, self.scale, self.centre, self.correlation])
        np.savez_compressed(file, own, self.errors, *norms, *self.weights, allow_pickle=False)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        own, errors, *rest = np.load(io.BytesIO(content)).values()
        if own[0] != FORMAT:
            raise ValueError("This model is of another format. Fit it again.")
        norms = Norms(*rest[:4]) if rest else None
        return cls(int(own[1]), float(own[2]), errors, float(own[3]), norms, rest[4:])


def _well_known_first(answers: Floats) -> Integers:
    shuffled = np.random.default_rng(0).permutation(len(answers))
    return shuffled[np.argsort(answers[shuffled] < WELL_KNOWN_ANSWERS, kind="stable")]


def _best_scale(shares: Floats) -> int:
    """By the likelihood of a normal curve on each."""
    fits = [np.log(s.slope(shares)).mean() - np.log(s.of(shares).std() + 1e-9) for s in SCALES]
    return int(np.argmax(fits))


def _studied(features: list[Block]) -> tuple[Integers, list[Floats]]:
    """The items on which to learn how much wording tells, and how alike they are in each block.

    A copy foretells its original, and would make new items seem easier to judge than they are.
    """
    kernels = [kernel_of(block[:MOST_STUDIED]) for block in features]
    asked = kernels[0] + kernels[1]  # The terms of the stem and of the key.
    lengths = np.sqrt(asked.diagonal())
    is_first = ~np.tril(asked > COPY_FROM * np.outer(lengths, lengths), -1).any(axis=1)
    kept = np.flatnonzero(is_first) if is_first.sum() >= LEAST_KNOWN else np.arange(len(asked))
    return kept, [kernel[np.ix_(kept, kept)] for kernel in kernels]


def _quantiles(errors: Floats, answers: Floats, noise: Floats) -> Floats:
    """Of the next error. Few errors cannot show their own tails, so Student's t stands in."""
    if (sure := answers >= WELL_KNOWN_ANSWERS).sum() >= LEAST_FOR_WORDING:
        errors = errors[sure]
    if len(errors) >= LEAST_FOR_WORDING:
        return np.quantile(errors, LEVELS, method="weibull")
    variance = max(np.mean(errors**2), noise.min())
    return np.asarray(stdtrit(len(errors) - 1, LEVELS) * np.sqrt(variance))

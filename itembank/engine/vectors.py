"""Items as unit vectors whose dot product is their likeness in wording and in meaning."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import vstack

from evenmark.arrays import Floats, Integers
from itembank.engine.arrays import TINY, Sparse, column_counts, entry_rows, refilled, unit
from itembank.engine.features import CHARACTERS, KIND_BITS, Features
from itembank.engine.progress import Tick, unwatched

MEANING_SHARE = 0.6
COUNT_POWER = 0.4
UNSHARED_WEIGHT = 0.6
"""A feature that only one item has can link it to nothing, so it should not swamp the rest."""
IMAGINED_ITEMS = 20
"""Unrelated items that every bank is taken to have, so that a tiny one has sensible weights."""
SKETCH_DIMENSIONS, SKETCH_FEATURES, SKETCH_ROUNDS = 100, 40_000, 2


@dataclass(frozen=True)
class Vectors:
    wording: Sparse
    meaning: Floats

    @classmethod
    def of(cls, features: Features) -> "Vectors":
        return Space.of(features).vectors(features)

    @classmethod
    def of_wording(cls, wording: Sparse) -> Self:
        return cls(wording, np.zeros((wording.shape[0], 0), np.float32))

    def __len__(self) -> int:
        return len(self.meaning)

    def __getitem__(self, rows: slice | Integers) -> "Vectors":
        return Vectors(self.wording[rows], self.meaning[rows])

    def followed_by(self, more: "Vectors") -> "Vectors":
        wording = vstack([self.wording, more.wording], format="csr")
        return Vectors(wording, np.vstack([self.meaning, more.meaning]))

    def by_column(self) -> "Vectors":
        """The form that `against` takes, worth keeping when many blocks meet the same items."""
        return Vectors(self.wording.T.tocsr(), self.meaning.T)

    def against(self, columns: "Vectors") -> Floats:
        scores: Floats = (self.wording @ columns.wording).toarray()
        embedded = self.meaning.any(axis=1)
        if embedded.all():
            scores += self.meaning @ columns.meaning
        elif embedded.any():
            scores[embedded] += self.meaning[embedded] @ columns.meaning
        return scores

    def sketch(self, chance: np.random.Generator, tick: Tick = unwatched) -> Floats:
        """Short dense vectors for broad likeness: a randomised SVD of wording, then meaning."""
        counts = column_counts(self.wording)
        common = np.argsort(-counts, kind="stable")[:SKETCH_FEATURES]
        wording = self.wording[:, np.sort(common[counts[common] > 1])]
        width = min(SKETCH_DIMENSIONS, *wording.shape)
        basis: Floats = chance.standard_normal((len(self), width), np.float32)
        for done in range(SKETCH_ROUNDS):
            tick(done / SKETCH_ROUNDS)
            basis = np.linalg.qr(wording @ (wording.T @ basis))[0]
        topics = unit(wording @ np.linalg.qr(wording.T @ basis)[0])
        share = 1 - np.einsum("ij,ij->i", self.meaning, self.meaning)
        return unit(np.hstack([topics * np.sqrt(share)[:, None], self.meaning]))


@dataclass(frozen=True)
class Space:
    """What a bank teaches about weights: how rare each feature is, and what all items mean."""

    keys: NDArray[np.uint32]
    rarity: Floats
    unseen_rarity: float
    centre: Floats

    @classmethod
    def of(cls, features: Features) -> Self:
        counts, items = column_counts(features.counts), features.counts.shape[0] + IMAGINED_ITEMS
        rarity = np.log(items / (counts + 0.5)) * np.where(counts > 1, 1, UNSHARED_WEIGHT)
        embedded = features.embeddings[features.embeddings.any(axis=1)].astype(np.float32)
        centre = unit(embedded).sum(axis=0) / (len(embedded) + IMAGINED_ITEMS)
        unseen = UNSHARED_WEIGHT * float(np.log(items / 1.5))
        return cls(features.keys, rarity.astype(np.float32), unseen, centre)

    def vectors(self, features: Features) -> Vectors:
        """Words and characters weigh alike. A feature that the bank lacks only adds to length."""
        counts = features.counts
        known = np.isin(features.keys, self.keys, assume_unique=True)
        columns = np.searchsorted(self.keys, features.keys).astype(np.int32)
        rarity = np.full(len(known), self.unseen_rarity, np.float32)
        rarity[known] = self.rarity[columns[known]]
        values = np.minimum(counts.data, counts.data**COUNT_POWER) * rarity[counts.indices]

        meaning = self._meaning(features.embeddings)
        share = np.where(meaning.any(axis=1), 1 - MEANING_SHARE, 1)
        halves = 2 * entry_rows(counts) + (features.keys & KIND_BITS == CHARACTERS)[counts.indices]
        squares = np.bincount(halves, values**2, 2 * len(share)).reshape(-1, 2)
        share /= np.maximum((squares > 0).sum(axis=1), 1)
        values *= np.sqrt(share[:, None] / (squares + TINY)).astype(np.float32).ravel()[halves]

        own = refilled(counts, values)[:, np.flatnonzero(known)]
        places = (own.data, columns[known][own.indices], own.indptr)
        return Vectors(Sparse(places, shape=(len(share), len(self.keys))), meaning)

    def _meaning(self, embeddings: NDArray[np.int8]) -> Floats:
        if embeddings.shape[1] != len(self.centre) or not len(self.centre):
            return np.zeros((len(embeddings), len(self.centre)), np.float32)
        centred = unit(unit(embeddings.astype(np.float32)) - self.centre)
        centred *= MEANING_SHARE**0.5 * embeddings.any(axis=1, keepdims=True)
        return centred

"""All that is known of an item before anybody answers it, as blocks of features to learn from."""

import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import vstack

from evenmark.arrays import Floats, Integers
from itembank.engine.analysis import Analysis
from itembank.engine.arrays import (
    Sparse,
    blocks,
    column_counts,
    entry_rows,
    refilled,
    sparse,
    unit,
    unit_rows,
)
from itembank.engine.drafts import NOTHING
from itembank.engine.embedding import DIMENSIONS
from itembank.engine.features import Features
from itembank.engine.passages import Passage
from itembank.engine.progress import Tick, unwatched
from itembank.engine.results import CategoryPath
from itembank.engine.shrinkage import Block
from itembank.engine.traits import traits_of

WIDTH = 1 << 18
"""Features are hashed into this many columns, so that no vocabulary is kept."""
MOST_LETTERS, LONGEST_RUN, MIXER = 1000, 3, 2654435761
MOST_DEVIATIONS = 3
SENTENCE_END = re.compile(r"[。?!]|\. |\n")
TERMS, WHOLE_ANSWERS = (0, 1, 2), (3, 4)
"""Positions among the counts. Those in each set share their columns."""


class Described(NamedTuple):
    analysis: Analysis
    path: CategoryPath = ()


@dataclass(frozen=True)
class Clues:
    counts: list[Sparse]
    """The terms of the stem, the key and the wrong choices; those answers whole; the runs of
    letters in all three, and in the sentence that asks; and the categories."""
    meaning: Floats
    traits: Floats

    @classmethod
    def of(cls, items: Sequence[Described], tick: Tick = unwatched) -> Self:
        parts = [_counts(items[block]) for block in blocks(len(items), 1000, tick)]
        counts = [vstack(each, format="csr") for each in zip(*parts, strict=True)]
        analyses = [each.analysis for each in items]
        packed = b"".join(each.embedding or bytes(DIMENSIONS) for each in analyses)
        meaning = np.frombuffer(packed, np.int8).reshape(-1, DIMENSIONS).astype(np.float32)
        return cls(counts, unit(meaning), traits_of(analyses))


@dataclass(frozen=True)
class Norms:
    """What is usual among the known items."""

    holders: NDArray[np.int32]
    """(counts, columns): how many of them have each feature."""
    items: int
    meaning: Floats
    scales: Floats
    """The mean and the spread of each trait, and then of each kind of familiarity."""

    @classmethod
    def of(cls, known: Clues) -> Self:
        holders = np.array([column_counts(each) for each in known.counts], np.int32)
        numbers = np.hstack([known.traits, _familiarity(known, holders, are_known=True)])
        spreads = np.where(numbers.std(axis=0) > 1e-6, numbers.std(axis=0), np.inf)
        meaning = known.meaning.sum(axis=0) / max(int(known.meaning.any(axis=1).sum()), 1)
        return cls(holders, len(numbers), meaning, np.array([numbers.mean(axis=0), spreads]))

    def blocks(self, clues: Clues, *, are_known: bool = False) -> list[Block]:
        """A row has a length of about 1 in each. A known item is not counted as its own witness."""
        worded: list[Block] = []
        for counts, holders in zip(clues.counts, self.holders, strict=True):
            rarity = 1 + np.log((self.items + 1) / (holders[counts.indices] + (not are_known)))
            worded.append(unit_rows(refilled(counts, np.log1p(counts.data) * rarity)))
        meaning = (clues.meaning - self.meaning) * clues.meaning.any(axis=1, keepdims=True)
        numbers = np.hstack([clues.traits, _familiarity(clues, self.holders, are_known=are_known)])
        scores = ((numbers - self.scales[0]) / self.scales[1]).clip(
            -MOST_DEVIATIONS, MOST_DEVIATIONS
        )
        parts = np.hsplit(scores, [clues.traits.shape[1]])
        return [*worded, meaning, *((p / p.shape[1] ** 0.5).astype(np.float32) for p in parts)]


def _familiarity(clues: Clues, holders: NDArray[np.int32], *, are_known: bool) -> Floats:
    """How often other items have each part's words in each part, as a key that is often a key."""
    present = [
        refilled(clues.counts[at], np.ones(clues.counts[at].nnz)) for at in TERMS + WHOLE_ANSWERS
    ]
    columns = []
    for own, theirs in (*product(TERMS, repeat=2), *product(WHOLE_ANSWERS, repeat=2)):
        seen = refilled(present[own], holders[theirs][present[own].indices])
        if are_known:
            seen = seen - present[own].multiply(present[theirs])
        columns.append(seen.log1p().sum(axis=1) / np.maximum(np.diff(present[own].indptr), 1))
    return np.column_stack(columns)


def _counts(items: Sequence[Described]) -> list[Sparse]:
    stems, keys, wrong = zip(*(each.analysis.passages for each in items), strict=True)
    asking = [SENTENCE_END.split(each.text[-MOST_LETTERS:].rstrip("。?!. "))[-1] for each in stems]
    paths = ([str(each.path[: n + 1]) for n in range(len(each.path))] for each in items)
    return [
        *map(_terms, (stems, keys, wrong)),
        *(_wholes(each.text.casefold().splitlines() for each in part) for part in (keys, wrong)),
        *(_runs([each.text for each in part]) for part in (stems, keys, wrong)),
        _runs(asking),
        _wholes(paths),
    ]


def _terms(passages: Sequence[Passage]) -> Sparse:
    found = Features.of([Analysis(each, NOTHING, NOTHING) for each in passages])
    keys = found.keys[found.counts.indices]
    return _hashed(entry_rows(found.counts), keys, len(passages), found.counts.data)


def _wholes(texts: Iterable[Sequence[str]]) -> Sparse:
    keys = [[zlib.crc32(text.encode(errors="replace")) for text in each] for each in texts]
    rows = np.repeat(np.arange(len(keys)), [len(each) for each in keys])
    return _hashed(rows, np.array([key for each in keys for key in each], np.uint32), len(keys))


def _runs(texts: list[str]) -> Sparse:
    """Unlike terms, runs of letters keep the grammar, the numbers and the manner of asking."""
    codes = [np.frombuffer(t[-MOST_LETTERS:].casefold().encode("utf-32-le"), "<u4") for t in texts]
    letters = np.concatenate(codes)
    owners = np.repeat(np.arange(len(texts)), [len(each) for each in codes])
    rows, keys, run = [owners], [letters], letters
    for more in range(1, LONGEST_RUN):
        run = run[:-1] * np.uint32(MIXER) + letters[more:]
        is_whole = owners[more:] == owners[: len(run)]
        rows.append(owners[more:][is_whole])
        keys.append(run[is_whole])
    return _hashed(np.concatenate(rows), np.concatenate(keys), len(texts))


def _hashed(
    rows: Integers, keys: NDArray[np.uint32], count: int, values: Floats | None = None
) -> Sparse:
    columns = keys * np.uint32(MIXER) // ((1 << 32) // WIDTH)
    return sparse(np.ones(len(rows)) if values is None else values, rows, columns, (count, WIDTH))

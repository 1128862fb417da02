"""Counting what items say: words, pairs of words, and the characters within them.

A feature is known by a 32-bit hash, so that no vocabulary is kept. Its lowest bits give its kind.
"""

import re
import zlib
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from evenmark.arrays import Floats, Integers
from itembank.engine.analysis import Analysis
from itembank.engine.arrays import Sparse, blocks, entry_rows, sparse
from itembank.engine.embedding import DIMENSIONS
from itembank.engine.english import root
from itembank.engine.japanese import JAPANESE, Compound
from itembank.engine.passages import Passage, phrases_in, written
from itembank.engine.progress import Tick, unwatched

WORD, PHRASE, CHARACTERS, KIND_BITS = 0, 1, 2, 3
KIND_WEIGHTS = np.array([1, 0.5, 1], np.float32)
NAMED_ANSWER_WEIGHT = 3.0
"""A right answer that is one term tends to name the very knowledge that is tested."""
NARROW, BROAD = 0.2, 0.3
"""Weights for wrong answers, which tell of an item's field more than of its own point."""
PREFIX_LETTERS, MOST_BARE_CHARACTERS = 5, 200
MATHS = re.compile(r"\\[A-Za-z]+|[+×÷=<>^%√∫∑π∠△≤≥≦≧]")


@dataclass(frozen=True)
class Features:
    keys: NDArray[np.uint32]
    """The hash of each column, ascending."""
    counts: Sparse
    embeddings: NDArray[np.int8]
    """Zeros for an item that has none, and no columns if no item has one."""

    @classmethod
    def of(
        cls, analyses: Sequence[Analysis], wrong: float = NARROW, tick: Tick = unwatched
    ) -> Self:
        hashes: list[bytes] = []
        weights: list[float] = []
        for block in blocks(len(analyses), 1000, tick):
            for each in analyses[block]:
                stem, right = _hashes(each.stem), _hashes(each.right)
                if not each.stem.compounds and not each.right.compounds:
                    stem += _bare_hashes(f"{each.stem.text} {each.right.text}")
                hashes += stem, right, _hashes(each.wrong)
                weights += 1, NAMED_ANSWER_WEIGHT if len(each.right.compounds) == 1 else 1, wrong
        keys = np.frombuffer(b"".join(hashes), np.uint32)
        lengths = np.array([len(each) // keys.itemsize for each in hashes], np.intp)
        rows = np.repeat(np.arange(len(hashes), dtype=np.int32) // 3, lengths)
        values = np.repeat(np.array(weights, np.float32), lengths) * KIND_WEIGHTS[keys & KIND_BITS]
        width = DIMENSIONS if any(each.embedding for each in analyses) else 0
        packed = b"".join(each.embedding or bytes(width) for each in analyses)
        embeddings = np.frombuffer(packed, np.int8).reshape(len(analyses), width)
        return cls._gathered(values, rows, keys, embeddings)

    @classmethod
    def _gathered(
        cls, values: Floats, rows: Integers, keys: NDArray[np.uint32], embeddings: NDArray[np.int8]
    ) -> Self:
        distinct, columns = np.unique(keys, return_inverse=True)
        shape = (len(embeddings), len(distinct))
        return cls(distinct, sparse(values, rows, columns, shape), embeddings)

    def extended(self, kept: Integers, more: "Features") -> Self:
        """These rows of its own, then all of the other's."""
        own, added = self.counts[kept], more.counts
        parts = (self.embeddings[kept], more.embeddings)
        width = DIMENSIONS if any(part.any() for part in parts) else 0
        padded = (np.pad(p, ((0, 0), (0, DIMENSIONS - p.shape[1])))[:, :width] for p in parts)
        return self._gathered(
            np.concatenate([own.data, added.data]),
            np.concatenate([entry_rows(own), entry_rows(added) + len(kept)]),
            np.concatenate([self.keys[own.indices], more.keys[added.indices]]),
            np.vstack(list(padded)),
        )


def _hashes(passage: Passage) -> bytes:
    maths = _packed(MATHS.findall(passage.text), PHRASE)
    return b"".join(map(_compound_hashes, passage.compounds)) + maths


@lru_cache(maxsize=1 << 18)
def _compound_hashes(compound: Compound) -> bytes:
    words = tuple(map(root, compound))
    phrases = map(written, phrases_in(words))
    if JAPANESE.search(whole := "".join(words)):
        letters = [*filter(JAPANESE.match, whole), *_pairs(whole)]
    else:
        letters = [word[:PREFIX_LETTERS] for word in words]
    return _packed(words, WORD) + _packed(phrases, PHRASE) + _packed(letters, CHARACTERS)


def _bare_hashes(text: str) -> bytes:
    """For an item with no terms, such as a sum. All digits count as one."""
    shape = re.sub(r"\d+", "0", "".join(text[:MOST_BARE_CHARACTERS].casefold().split()))
    return _packed(_pairs(shape), CHARACTERS)


def _pairs(text: str) -> list[str]:
    return [text[at : at + 2] for at in range(len(text) - 1)]


def _packed(texts: Iterable[str], kind: int) -> bytes:
    return array("I", [zlib.crc32(text.encode()) & ~KIND_BITS | kind for text in texts]).tobytes()

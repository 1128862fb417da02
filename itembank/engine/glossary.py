"""A bank's terms as people write them, for its topics and for the names of its categories."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from evenmark.arrays import Floats, Integers
from itembank.engine.analysis import Analysis
from itembank.engine.arrays import Sparse, blocks, column_counts, refilled, sparse
from itembank.engine.japanese import JAPANESE, Compound
from itembank.engine.passages import terms_of, written
from itembank.engine.progress import Tick, unwatched

LONGEST_TERM = 30
NOT_A_NOUN = re.compile(r"(?<!e)ed$|ly$|(?:ous|ful|able|est)$|^\d|\d$|的$")
PHRASE_APPEAL, FRAGMENT_APPEAL = 1.5, 0.2
_COLOURLESS = """
ago assume calculate compute determine evaluate figure find found get give ii iii information iv
make mean name passage put show shown solve suppose take told type way
利用 使用 実施 提供 作成 必要 可能 存在 表現 表示 内容 方法 使い方 別冊 下線部 組合 問合
"""
COLOURLESS = frozenset(_COLOURLESS.split())
"""Words that help to match items, but would tell a teacher nothing as a name."""


@dataclass(frozen=True)
class Glossary:
    keys: list[str]
    written: list[str]
    """The commonest spelling of each term."""
    appeal: Floats
    """How well each would read as a name."""
    uses: Sparse
    """(items, terms): 1 where the term is in the stem or a right answer."""
    totals: Integers

    @classmethod
    def of(cls, analyses: Sequence[Analysis], tick: Tick = unwatched) -> Self:
        numbers: dict[Compound, int] = {}
        held = [
            [
                numbers.setdefault(c, len(numbers))
                for c in each.stem.compounds + each.right.compounds
            ]
            for each in analyses
        ]
        by_item = matrix_of(held, len(numbers))
        compounds, times = list(numbers), column_counts(by_item).tolist()
        columns: dict[str, int] = {}
        spellings: Counter[tuple[int, str]] = Counter()
        standing: Counter[int] = Counter()
        parts: list[list[int]] = []
        for block in blocks(len(compounds), 5000, tick):
            for compound, count in zip(compounds[block], times[block], strict=True):
                parts.append([])
                for key, text in terms_of(compound):
                    parts[-1].append(column := columns.setdefault(key, len(columns)))
                    spellings[column, text] += count
                    standing[column] += count * _stands_alone(text, compound)
        texts, seen = [""] * len(columns), np.zeros(len(columns))
        for (column, text), count in reversed(spellings.most_common()):
            texts[column] = text
            seen[column] += count
        alone = np.array([standing[column] for column in range(len(columns))]) / seen
        appeal = (FRAGMENT_APPEAL + alone) * np.array([_appeal(text) for text in texts])
        uses = by_item @ matrix_of(parts, len(columns))
        uses = refilled(uses, np.ones(uses.nnz))
        return cls(list(columns), texts, appeal, uses, column_counts(uses))

    def key_terms(
        self, uses: Sparse, row: int, count: int, lift: Floats | None = None
    ) -> list[str]:
        """Terms that many of a set of items have, and few others. `uses` sums sets of items."""
        span = slice(uses.indptr[row], uses.indptr[row + 1])
        columns, inside = uses.indices[span], uses.data[span]
        scores = (inside - 0.5) * inside / (self.totals[columns] + 1)
        scores = scores * self.appeal[columns] * (1 if lift is None else lift[columns])
        best = columns[np.lexsort((columns, -scores))[: 4 * count]].tolist()
        return without_overlaps(((self.keys[c], self.written[c]) for c in best), count)


def matrix_of(rows: Sequence[Sequence[int]], width: int) -> Sparse:
    """How often each row lists each column."""
    columns = np.array([column for row in rows for column in row], np.int32)
    owners = np.repeat(np.arange(len(rows)), np.array([len(row) for row in rows], np.intp))
    return sparse(np.ones(len(columns)), owners, columns, (len(rows), width))


def without_overlaps(terms: Iterable[tuple[str, str]], count: int) -> list[str]:
    """The first few as written, passing over any that is part of an earlier one or holds it."""
    kept: dict[str, str] = {}
    for key, text in terms:
        spaced = key if JAPANESE.search(key) else f" {key} "
        if not any(spaced in other or other in spaced for other in kept):
            kept[spaced] = text[:LONGEST_TERM]
            if len(kept) == count:
                break
    return list(kept.values())


def _stands_alone(text: str, compound: Compound) -> bool:
    """Whether it is the whole compound, or in English its end, where the noun is."""
    whole = written(compound)
    return text == whole or whole.endswith(f" {text}")


def _appeal(text: str) -> float:
    if text.casefold() in COLOURLESS:
        return FRAGMENT_APPEAL**2
    if len(text) == 1 or len(text) > LONGEST_TERM or NOT_A_NOUN.search(text):
        return FRAGMENT_APPEAL
    return PHRASE_APPEAL if " " in text or (len(text) > 3 and not text.isascii()) else 1

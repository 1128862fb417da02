"""A bank's items in a form that answers at once. It loads neither numba nor gensim."""

import io
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from evenmark.arrays import Floats, Integers
from itembank.engine.analysis import Analysis, analyse_each
from itembank.engine.arrays import Sparse, best_columns
from itembank.engine.diffusion import diffused, matches
from itembank.engine.duplicates import CANDIDATE_FROM, duplicate_likeness, wordings
from itembank.engine.features import Features
from itembank.engine.glossary import without_overlaps
from itembank.engine.groups import natural_groups
from itembank.engine.nearest import KEPT, exact_nearest
from itembank.engine.options import NEIGHBOURS
from itembank.engine.passages import terms_of
from itembank.engine.results import Neighbour, Question
from itembank.engine.vectors import Space, Vectors

FORMAT = 1
SURROUNDINGS = 150
"""How many of the nearest items are ranked again, as a full run would rank them."""
FOUND_FROM, FOUND_SHARE_OF_BEST, MEANT_FROM = 0.03, 0.2, 0.15


@dataclass(frozen=True, eq=False)
class Index:
    """It never changes, so threads may share it. Keep it: the first answer takes the longest."""

    ids: tuple[str, ...]
    features: Features

    @classmethod
    def build(cls, analyses: Mapping[str, Analysis]) -> Self:
        return cls(tuple(analyses), Features.of(list(analyses.values())))

    def updated(self, changed: Mapping[str, Analysis], removed: Iterable[str] = ()) -> "Index":
        """With these items added or replaced, and those gone. No other item is read again."""
        gone = {*changed, *removed}
        kept = [row for row, item in enumerate(self.ids) if item not in gone]
        more = Features.of(list(changed.values()))
        features = self.features.extended(np.array(kept, np.intp), more)
        return Index((*(self.ids[row] for row in kept), *changed), features)

    def to_bytes(self) -> bytes:
        file, counts = io.BytesIO(), self.features.counts
        file.write(bytes([FORMAT]))
        ids = np.frombuffer(json.dumps(self.ids).encode(), np.uint8)
        own = (ids, self.features.keys, self.features.embeddings)
        for array in (*own, counts.data, counts.indices, counts.indptr):
            np.save(file, array, allow_pickle=False)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        file = io.BytesIO(content)
        if file.read(1) != bytes([FORMAT]):
            raise ValueError("This index is of another format. Build it again.")
        ids, keys, embeddings, data, columns, starts = (np.load(file) for _ in range(6))
        counts = Sparse((data, columns, starts), shape=(len(embeddings), len(keys)))
        return cls(tuple(json.loads(ids.tobytes())), Features(keys, counts, embeddings))

    def neighbours(
        self, analysis: Analysis, count: int = NEIGHBOURS, without: str | None = None
    ) -> list[Neighbour]:
        """The items most like one from any bank. `without` is its own id, if it is in this one."""
        query = self._vector(analysis)
        rows, _ = self._best(self._scores(query), SURROUNDINGS, without)
        if not len(rows):
            return []
        nearest = diffused(exact_nearest(query.followed_by(self._vectors[rows])))
        matched = matches(nearest, natural_groups(nearest))
        found = zip(nearest.others[0], nearest.similarities[0], matched[0], strict=True)
        return [Neighbour(self.ids[rows[o - 1]], float(s), bool(m)) for o, s, m in found][:count]

    def search(self, text: str, count: int = NEIGHBOURS) -> list[Neighbour]:
        """Items about some free text. `match` is true of those that share its wording."""
        semantic = bool(self.features.embeddings.size)
        query = self._vector(analyse_each([Question("", text)], semantic)[0])
        scores = self._scores(query)
        worded = self._vectors.wording @ query.wording.toarray()[0] > 0
        least = np.where(worded, FOUND_FROM, MEANT_FROM)
        least = np.maximum(least, FOUND_SHARE_OF_BEST * scores.max(initial=0))
        found = zip(*self._best(scores * (scores >= least), count), strict=True)
        return [Neighbour(self.ids[row], float(score), bool(worded[row])) for row, score in found]

    def closest(
        self, analysis: Analysis, count: int, without: str | None = None
    ) -> list[Neighbour]:
        """By direct likeness alone, which is quicker than `neighbours` and names no matches."""
        found = zip(*self._best(self._scores(self._vector(analysis)), count, without), strict=True)
        return [Neighbour(self.ids[row], float(score), False) for row, score in found]

    def duplicates(
        self,
        analysis: Analysis,
        load: Callable[[Sequence[str]], Mapping[str, Analysis]],
        without: str | None = None,
    ) -> list[Neighbour]:
        """`load` is given the ids of a few candidates, and returns their kept analyses."""
        rows, scores = self._best(self._scores(self._vector(analysis)), KEPT, without)
        candidates = [self.ids[row] for row in rows[scores >= CANDIDATE_FROM]]
        own = wordings(analysis)
        found = [
            Neighbour(item, likeness, True)
            for item, other in (load(candidates) if candidates else {}).items()
            if (likeness := duplicate_likeness(own, wordings(other)))
        ]
        return sorted(found, key=lambda each: -each.similarity)

    @cached_property
    def _space(self) -> Space:
        return Space.of(self.features)

    @cached_property
    def _vectors(self) -> Vectors:
        return self._space.vectors(self.features)

    def _vector(self, analysis: Analysis) -> Vectors:
        return self._space.vectors(Features.of([analysis]))

    def _scores(self, query: Vectors) -> Floats:
        own = self._vectors
        return np.asarray(own.wording @ query.wording.toarray()[0] + own.meaning @ query.meaning[0])

    def _best(
        self, scores: Floats, count: int, without: str | None = None
    ) -> tuple[Integers, Floats]:
        if without in self.ids:
            scores[self.ids.index(without)] = 0
        rows, best = best_columns(scores[None], count)
        return rows[best > 0], best[best > 0].clip(0, 1)


def shared_terms(one: Analysis, other: Analysis, count: int = 6) -> list[str]:
    """Terms of both items' stems and right answers, the longest first, as the first spells them."""
    own, others = (
        dict(term for c in each.stem.compounds + each.right.compounds for term in terms_of(c))
        for each in (one, other)
    )
    alone = {compound[0] for p in one.passages for compound in p.compounds if len(compound) == 1}
    shared = [
        (key, text) for key, text in own.items() if key in others and (text[1:] or text in alone)
    ]
    return without_overlaps(sorted(shared, key=lambda term: -len(term[0])), count)

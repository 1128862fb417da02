"""The items that bear on one that is still being written."""

from collections.abc import Sequence
from dataclasses import replace

from itembank.engine.analysis import Analysis
from itembank.engine.duplicates import MOST_TERMS_OF_A_BARE_STEM, duplicate_likeness, wordings
from itembank.engine.index import Index
from itembank.engine.nearest import KEPT
from itembank.engine.passages import Passage
from itembank.engine.results import Neighbour

NOTHING = Passage("", ())
BY_ANSWER, BY_ANSWER_WEIGHT = 20, 0.5
SAME_STEM_FROM = 0.9


def related(
    indexes: Sequence[Index], draft: Analysis, without: str | None = None
) -> tuple[list[Neighbour], list[Neighbour]]:
    """Its nearest items, and others that only speak of its right answer. The best come first."""
    near = _best([n for index in indexes for n in index.neighbours(draft, KEPT, without)], KEPT)
    answer, known = Analysis(NOTHING, draft.right, NOTHING), {each.id for each in near}
    others = [
        replace(each, similarity=BY_ANSWER_WEIGHT * each.similarity)
        for index in (indexes if draft.right.text else ())
        for each in index.closest(answer, BY_ANSWER, without)
        if each.id not in known
    ]
    return near, _best(others, BY_ANSWER)


def repeats(draft: Analysis, other: Analysis) -> bool:
    """Whether it is a near duplicate. Until it has an answer, its question alone decides."""
    own, its = wordings(draft), wordings(other)
    if draft.right.text or len(own.stem.words) <= MOST_TERMS_OF_A_BARE_STEM:
        return duplicate_likeness(own, its) > 0
    return (
        (own.images, own.stem.decisive) == (its.images, its.stem.decisive)
        and own.stem.likeness(its.stem) >= SAME_STEM_FROM
        and not own.stem.changes_a_term(its.stem)
    )


def _best(found: list[Neighbour], count: int) -> list[Neighbour]:
    alike = [each for each in found if each.similarity > 0]
    return sorted(alike, key=lambda each: -each.similarity)[:count]

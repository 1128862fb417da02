"""The terms of Takagi et al.'s method, and of the five with which they compare it."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from itembank.engine.analysis import Analysis
from itembank.engine.japanese import JAPANESE, Compound
from itembank.engine.passages import key_of, read_passage, written

NEGATIVE_WORDING = re.compile(
    r"誤って|誤った|誤り|間違|不適[切当]|(?:で|では|く|し|され|ら|れ|わ|さ)ない(?:もの|の|記述|こと)"
    r"|\b(?:NOT|[Ee]xcept|EXCEPT|[Ii]ncorrect|INCORRECT"
    r"|[Ll]east likely|LEAST|(?:is|are) false|FALSE)\b"
    r"|\b[Ww]hich\b[^.?]{0,80}(?:\bnot\b|n't)"
)
NOT_A_LETTER = re.compile(r"^(?:an?|the) |[\W_]")
Bag = dict[Compound, float]


def knowledge(item: Analysis) -> tuple[Compound, ...]:
    """The compounds of the place where the tested knowledge stands: the paper's Figure 2."""
    stem, right = item.stem.compounds, item.right.compounds
    if _is_only_terms(item):
        return stem if NEGATIVE_WORDING.search(item.stem.text) else stem + right
    return stem or right


def _is_only_terms(item: Analysis) -> bool:
    """Whether each right answer is one term and nothing else."""
    answers = [NOT_A_LETTER.sub("", line) for line in item.right.text.casefold().split("\n")]
    return answers == ["".join(compound).casefold() for compound in item.right.compounds]


def whole_and_parts(item: Analysis) -> Bag:
    compounds = knowledge(item)
    return _counted([*_parts(compounds), *(each for each in compounds if len(each) > 1)])


def parts_only(item: Analysis) -> Bag:
    return _counted(_parts(knowledge(item)))


def wholes_only(item: Analysis) -> Bag:
    return _counted(knowledge(item))


def narrowest_terms(item: Analysis) -> Bag:
    """Section 3.2: a term that is part of another in the item is a broader notion, and goes."""
    keys = {compound: _delimited(compound) for compound in knowledge(item)}
    distinct = set(keys.values())
    kept = {
        key: compound
        for compound, key in keys.items()
        if not any(key in other and key != other for other in distinct)
    }
    return dict.fromkeys(kept.values(), 1.0)


def all_terms(item: Analysis) -> Bag:
    wrong = read_passage(item.wrong.text)  # An analysis has read them only roughly.
    return _counted(item.stem.compounds + item.right.compounds + wrong.compounds)


def flr_weighted(bags: Sequence[Bag]) -> list[Bag]:
    """Equations 5 and 6: frequency, times how readily the term's nouns join others."""
    left: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for bag in bags:
        for compound, count in bag.items():
            for first, second in pairwise(key_of((word,)) for word in compound):
                right[first] += int(count)
                left[second] += int(count)

    def joining(compound: Compound) -> float:
        keys = [key_of((word,)) for word in compound]
        logs = sum(math.log((left[key] + 1) * (right[key] + 1)) for key in keys)
        return math.exp(logs / (2 * len(keys)))

    return [{each: count * joining(each) for each, count in bag.items()} for bag in bags]


BAGS: dict[str, Callable[[Analysis], Bag]] = {
    "takagi": whole_and_parts,
    "takagi-theta": whole_and_parts,
    "lda1": parts_only,
    "lda2": wholes_only,
    "terms": narrowest_terms,
    "termmi": all_terms,
    "tfidf": all_terms,
}


def _parts(compounds: Iterable[Compound]) -> list[Compound]:
    return [(word,) for compound in compounds for word in compound]


def _counted(compounds: Iterable[Compound]) -> Bag:
    return {compound: float(count) for compound, count in Counter(compounds).items()}


def _delimited(compound: Compound) -> str:
    key = key_of(compound)
    return key if JAPANESE.search(written(compound)) else f" {key} "

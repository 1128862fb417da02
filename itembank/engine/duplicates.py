"""Telling a reworded copy of an item from a sibling that asks something else."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from itembank.engine.analysis import Analysis
from itembank.engine.english import root
from itembank.engine.nearest import Nearest
from itembank.engine.passages import Passage
from itembank.engine.progress import Tick
from itembank.engine.results import Duplicate

CANDIDATE_FROM = 0.6
"""The similarity of vectors below which texts are not worth comparing."""
STEMS_FROM, ANSWERS_FROM, CHOICES_FROM = 0.8, 0.8, 0.5
MOST_TERMS_OF_A_BARE_STEM, SHORTEST_MISSPELT = 2, 5
UNSAID = re.compile(r"[\s.,;:!?'\"“”‘’「」『』、。・()\[\]_]|(?<=[^\W\d]{2})-(?=[^\W\d])")
ARTICLE = re.compile(r"^(?:the|an?) (?=[a-z]{3})")
"""In a short answer, it would outweigh the word that matters."""
THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
QUANTITY = re.compile(
    r"\d*[.,]?\d+|[+*/×÷=<>≤≥≦≧≠^√%−]|(?<![^\W\d]{2})-|-(?![^\W\d])|\\[a-z]+|[〇一二三四五六七八九十百千万億]"
    r"|\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty"
    r"|forty|fifty|sixty|seventy|eighty|ninety|hundred|thousand|[mb]illion|half|twice|double|triple"
    r"|first|second|third|fourth|fifth|i{2,3}|iv|vi{1,3}|ix)\b"
)
NEGATION = re.compile(
    r"\b(?:not|no|never|none|neither|nor|cannot|except|without|least|false|wrong|untrue|unlikely"
    r"|incorrect(?:ly)?|inappropriate|non)\b|n['’]t\b"
    r"|な(?:い|く|かっ|し)|ません|[^ま]ず(?![れつ])|誤|間違|以外|除[くい]|[不非無未]"
)
CONTRAST = re.compile(
    r"\b(?:before|after|above|below|over|under|more|less|most|all|some|only|always|up|down|inside"
    r"|outside|who|when|where|why)\b|[大小高低多少増減前後左右長短強弱早遅速]|[上下](?!記)(?<!^以下)"
)
VERDICTS = frozenset(["", "true", "false", "yes", "no", "正", "誤", "はい", "いいえ", "○", "×"])


class Wording:
    """What is compared of one passage, worked out when first needed."""

    def __init__(self, passage: Passage, in_any_order: bool) -> None:
        lines = passage.text.casefold().split("\n")
        self.lines = sorted(ARTICLE.sub("", line) for line in lines) if in_any_order else lines
        self.text = " ".join(sorted(lines) if in_any_order else lines)
        self.passage = passage

    @cached_property
    def letters(self) -> str:
        return UNSAID.sub("", " ".join(self.lines))

    @cached_property
    def decisive(self) -> tuple[list[str], int, list[str]]:
        """Its numbers and operators in order, how often it says "not", and its words of degree."""
        quantities = QUANTITY.findall(THOUSANDS.sub("", self.text))
        return quantities, len(NEGATION.findall(self.text)), CONTRAST.findall(self.text)

    @cached_property
    def words(self) -> list[str]:
        """Its distinct terms in order, and lone letters such as that of "vitamin C"."""
        terms = (root(word) for compound in self.passage.compounds for word in compound)
        letters = re.findall(r"(?<![a-z'’])[b-z](?![a-z])|(?<=\w )a(?![a-z]| \w)", self.text)
        return list(dict.fromkeys([*terms, *letters]))

    def likeness(self, other: "Wording") -> float:
        """Dice's coefficient over pairs of letters."""
        if self.letters == other.letters:
            return 1
        own, others = (Counter(pairwise(t)) for t in (self.letters, other.letters))
        return min(2 * (own & others).total() / max(own.total() + others.total(), 1), 0.99)

    def changes_a_term(self, other: "Wording") -> bool:
        if self.letters == other.letters:
            return False
        if sorted(self.words) == sorted(other.words):
            return self.words != other.words  # "metres to feet" is not "feet to metres".
        own, others = (
            "".join(word for word in one.words if word not in two.words)
            for one, two in ((self, other), (other, self))
        )
        return not _is_misspelling(own, others)


class Wordings(NamedTuple):
    stem: Wording
    right: Wording
    wrong: Wording
    images: str


def wordings(analysis: Analysis) -> Wordings:
    stem, right, wrong = analysis.passages
    return Wordings(
        Wording(stem, False), Wording(right, True), Wording(wrong, True), analysis.images
    )


def duplicate_likeness(first: Wordings, second: Wordings) -> float:
    """How nearly the two are the same item, up to 1; 0 if they are not duplicates."""
    (stem, right, wrong, _), (other_stem, other_right, other_wrong, _) = first, second
    if first.images != second.images:
        return 0
    if right.decisive != other_right.decisive or stem.decisive != other_stem.decisive:
        return 0
    if not stem.text or (answers := right.likeness(other_right)) < ANSWERS_FROM:
        return 0
    if (stems := stem.likeness(other_stem)) < STEMS_FROM or right.changes_a_term(other_right):
        return 0
    choices = wrong.likeness(other_wrong)
    if stem.changes_a_term(other_stem):
        # A changed term is mere rewording only if it leaves a telling answer and the choices alone.
        if right.letters in VERDICTS or not right.words or choices < STEMS_FROM:
            return 0
    elif (
        len(stem.words) <= MOST_TERMS_OF_A_BARE_STEM and not right.words and choices < CHOICES_FROM
    ):
        return 0  # As "Which is true?" with "All of the above", where the choices are the question.
    return (2 * stems + answers + choices) / 4


def find_duplicates(
    ids: Sequence[str], analyses: Sequence[Analysis], nearest: Nearest, tick: Tick
) -> tuple[Duplicate, ...]:
    """Each pair once, the most alike first."""
    rows, ranks = np.nonzero(nearest.similarities >= CANDIDATE_FROM)
    pairs = np.unique(np.sort(np.column_stack([rows, nearest.others[rows, ranks]])), axis=0)
    wordings_at = cache(lambda position: wordings(analyses[position]))
    found = []
    for done, (item, other) in enumerate(pairs.tolist()):
        tick(done / len(pairs))
        if likeness := duplicate_likeness(wordings_at(item), wordings_at(other)):
            found.append(Duplicate(ids[item], ids[other], likeness))
    return tuple(sorted(found, key=lambda pair: -pair.similarity))


def _is_misspelling(one: str, other: str) -> bool:
    """Whether a long word differs by a letter after its first, which may be a prefix."""
    shorter, longer = sorted((len(one), len(other)))
    if not SHORTEST_MISSPELT <= shorter <= longer <= 40 or one[0] != other[0]:
        return False
    same = sum(block.size for block in SequenceMatcher(None, one, other).get_matching_blocks())
    return longer - same <= 1

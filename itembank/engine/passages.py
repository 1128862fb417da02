"""A text in either language or both, and the terms in it."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from itembank.engine import japanese
from itembank.engine.english import is_content, root
from itembank.engine.japanese import JAPANESE, KANJI, KATAKANA, Compound

MOST_CHARACTERS = 6000
"""Terms come from both ends of a longer text, since the question tends to follow its passage."""
TOKEN = re.compile(r"[^\W_]+(?:\+\+|#)?|[^\w\s-]|[\n_]")
UNSEEN = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff\ud800-\udfff]")
GAP_IN_COMPOUND = re.compile(f"(?<=[A-Z]) (?=[{KATAKANA}{KANJI}])")  # As in "OSI 参照モデル".
TEX_COMMAND = re.compile(r"\\[A-Za-z]+")


class Passage(NamedTuple):
    text: str
    compounds: tuple[Compound, ...]
    """In order. In English, a compound is a run of words with no stop word among them."""


def normalised(text: str) -> str:
    return unicodedata.normalize("NFKC", UNSEEN.sub("", text)).strip()


def read_passage(text: str, roughly: bool = False) -> Passage:
    """Reading roughly does without janome, for text that counts for little."""
    text = ends = normalised(text)
    if len(text) > MOST_CHARACTERS:
        ends = text[: MOST_CHARACTERS // 2] + "\n" + text[-MOST_CHARACTERS // 2 :]
    ends = GAP_IN_COMPOUND.sub("", TEX_COMMAND.sub(",", ends))
    return Passage(text, tuple(_compounds(ends, roughly)))


def _compounds(text: str, roughly: bool) -> Iterator[Compound]:
    words: list[str] = []
    for token in (*TOKEN.findall(text), ""):
        if word := _english_word(token):
            words.append(word)
            continue
        if words:
            yield tuple(words)
            words = []
        if not token.isascii() and JAPANESE.search(token):
            yield from japanese.rough_compounds(token) if roughly else japanese.compounds(token)


@lru_cache(maxsize=1 << 16)
def _english_word(token: str) -> str:
    """The token if it is one, else nothing. The cache also lets a bank share one copy of it."""
    return token if not JAPANESE.search(token) and is_content(token) else ""


def written(words: Compound) -> str:
    return ("" if JAPANESE.search("".join(words)) else " ").join(words)


def phrases_in(compound: Compound) -> list[Compound]:
    """Each pair of its words, and a longer Japanese compound whole."""
    pairs: list[Compound] = list(pairwise(compound))
    return [*pairs, compound] if pairs[1:] and JAPANESE.search("".join(compound)) else pairs


def terms_of(compound: Compound) -> list[tuple[str, str]]:
    """Its words and phrases, each as it is counted and as it is written."""
    phrases = [(key_of(phrase), written(phrase)) for phrase in phrases_in(compound)]
    return [*((root(word), word) for word in compound), *phrases]


def key_of(words: Compound) -> str:
    return written(tuple(map(root, words)))

"""The ways in which people write down which answer is right."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from evenmark.wording import gettext as _
from itembank.formats.gathering import Broken, quoted
from itembank.items import ItemType

KANA = "アイウエオカキクケコ"
TRUTHS = {
    **dict.fromkeys(["true", "t", "○", "◯", "〇", "正", "正しい", "まる", "マル"], True),
    **dict.fromkeys(["false", "f", "×", "✕", "✗", "誤", "誤り", "ばつ", "バツ"], False),
}
# These are as often a short answer, so they count only where the type is given.
WEAK_TRUTHS = {
    **dict.fromkeys(["yes", "y", "1", "o", "真", "はい", "correct", "right"], True),
    **dict.fromkeys(["no", "n", "0", "x", "偽", "いいえ", "incorrect", "wrong"], False),
}
PLAIN_NUMBER = re.compile(r"[-+−]?((0|[1-9]\d*)(\.\d+)?|\.\d+)(e[-+]?\d{1,2})?")
LABEL_WORDS = re.compile(r"\b(?:option|choice|answer|and)s?|選択肢|番|と")
BETWEEN_LABELS = re.compile(r"""[\s,;、・/|&+()\[\]"':]+|\.(?!\d)""")
INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))


def folded(text: str) -> str:
    """Text without differences of case, width or spacing."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(INVISIBLE)
    return " ".join(text.casefold().split())


@lru_cache(maxsize=4096)
def labels_in(answer: str) -> tuple[str, ...]:
    """The labels in an answer such as “B”, “(a), (c)”, “①③” or “アとウ”; none if it is not one."""
    spaced = re.sub("[①-⑳]", r" \g<0> ", answer)
    labels: list[str] = []
    for word in BETWEEN_LABELS.split(LABEL_WORDS.sub(" ", folded(spaced))):
        if whole := re.fullmatch(r"([0-9]{1,4})(\.0+)?", word):
            labels.append(str(int(whole[1])))
        elif re.fullmatch(f"[a-z]*|[{KANA}]*", word) and list(word) == sorted(set(word)):
            labels += word
        else:
            return ()
    return tuple(labels)


def label_position(label: str, first_number: int = 1) -> int:
    """Where the choice with this label stands, from 0."""
    if label.isdigit():
        return int(label) - first_number
    return KANA.index(label) if label in KANA else ord(label) - ord("a")


def positions_by_text(texts: Sequence[str], answer: str) -> list[int]:
    """The choice that reads exactly as the answer does, or else the one that nearly does."""
    if answer in texts:
        return [texts.index(answer)]
    wanted = folded(answer)
    found = [position for position, text in enumerate(texts) if text and folded(text) == wanted]
    return found if len(found) == 1 else []


def right_positions(texts: Sequence[str], answers: Sequence[object]) -> list[int]:
    """The choices that a record's answers name: by index from 0, by text, or by letter."""
    right: set[int] = set()
    for answer in answers:
        if isinstance(answer, int | float) and not isinstance(answer, bool):
            found = [int(answer)] if answer in range(len(texts)) else []
        else:
            found = positions_by_text(texts, str(answer)) or [
                label_position(label) if label.isalpha() else -1 for label in labels_in(str(answer))
            ]
        if not found or min(found) < 0 or max(found) >= len(texts):
            raise Broken(
                _(
                    "Its answer %(answer)s is not one of its %(count)s choices. Give the choice's "
                    "index as a number from 0, its letter or its text."
                )
                % {"answer": quoted(answer), "count": len(texts)}
            )
        right.update(found)
    return sorted(right)


def implied_type(texts: Sequence[str], answers: Sequence[object]) -> ItemType:
    """The type of a question that names none."""
    if texts:
        return ItemType.CHOICE
    if not answers:
        return ItemType.ESSAY
    words = [folded(str(answer)) for answer in answers]
    if len(words) == 1 and words[0] in TRUTHS:
        return ItemType.TRUE_FALSE
    return ItemType.NUMERICAL if all(map(PLAIN_NUMBER.fullmatch, words)) else ItemType.SHORT_ANSWER


def truth_of(answer: object) -> bool | None:
    word = folded(str(answer))
    return TRUTHS.get(word, WEAK_TRUTHS.get(word))


def is_false_first(kind: ItemType, texts: Sequence[str]) -> bool:
    """An item's first choice stands for true, so such a pair must change places."""
    return kind is ItemType.TRUE_FALSE and list(map(truth_of, texts)) == [False, True]


def typed_answers(kind: ItemType, answers: Sequence[object]) -> tuple[list[str], list[int]]:
    """The choices and the right ones, for a question that gives only its answers."""
    if any(isinstance(answer, list | dict | None) for answer in answers):
        raise Broken(_("Its “answer” should be a list of texts or numbers."))
    if kind is not ItemType.TRUE_FALSE:
        return [str(answer) for answer in answers], list(range(len(answers)))
    truth = truth_of(answers[0]) if len(answers) == 1 else None
    if truth is None:
        raise Broken(_("Its answer should be true or false."))
    return ["True", "False"], [0 if truth else 1]


def usual_credits(count: int, right: Sequence[int], multiple: bool) -> list[float]:
    """Where several may be ticked, a wrong tick cancels a right one, or ticking all would win."""
    share = 1 / len(right) if multiple and right else 1.0
    credits = [-share if multiple and right else 0.0] * count
    for position in right:
        credits[position] = share
    return credits

"""The numbers in an answer, however they are spelt."""

import re
from fractions import Fraction

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
UNITS = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    **{kanji: value for value, kanji in enumerate("〇一二三四五六七八九")},
}
POWERS = {"hundred": 100, "十": 10, "百": 100, "千": 1000}
GROUPS = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "万": 10**4, "億": 10**8}
PARTS = {"half": 2, "halves": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "tenth": 10}

_FIGURES = r"(?:[0-9]{1,30}(?:\.[0-9]{1,30})?|(?<!\w)\.[0-9]{1,30})"
_WORD = rf"(?:{'|'.join(word for word in UNITS | POWERS | GROUPS if word.isascii())})\b"
_KANJI = "[〇一二三四五六七八九十百千万億]"
PIECE = re.compile(f"{_FIGURES}|[a-z]+|{_KANJI}")
SPELT = re.compile(
    rf"{_FIGURES} (?:{'|'.join(GROUPS)})\b"
    rf"|\b{_WORD}(?:[ -](?:and (?<=hundred and ))?{_WORD}){{0,12}}"
    rf"|(?:(?:{_FIGURES})?{_KANJI}){{1,20}}(?:(?<=[万億]){_FIGURES})?"
)
REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}", r"\1/\2"),
        (r"(?<=\d)[, ](?=\d{3}(?!\d))|^\+(?=\d)", ""),
        (r"(\d+)分の(\d+)", r"\2/\1"),
        (r"半分", "1/2"),
        (r"\s*(?:\bper ?cent\b|パーセント)", "%"),
        (r"\s*[x×*]\s*10\^[{(]?([+-]?\d{1,2})[})]?", r"e\1"),
        (r"(?<![\w.^])10\^[{(]?([+-]?\d{1,2})(?![\w.])[})]?", r"1e\1"),
        (r"\b(?:minus|negative) (?=\d)|マイナス(?=\d)", "-"),
    )
]
PART = re.compile(rf"\b(?:(\d+)[ -])?({'|'.join(PARTS)})s?\b")
NUMBER = re.compile(
    rf"(?:(\d{{1,9}}) (?=\d+/\d))?({_FIGURES}(?:e[+-]?\d{{1,2}})?)(?: ?/ ?([1-9]\d{{0,8}}))?( ?%)?"
)


def in_figures(text: str) -> str:
    """Folded text with "one half", "二分の一" and a TeX fraction all written as 1/2."""
    text = SPELT.sub(lambda found: str(_value_of(PIECE.findall(found[0]))), text)
    for pattern, replacement in REWRITES:
        text = pattern.sub(replacement, text)
    return PART.sub(_part, text)


def without_numbers(text: str) -> tuple[str, tuple[float, ...]]:
    """Text that is `in_figures`, with a 0 in place of each number, and the numbers."""
    values = tuple(
        (int(whole or 0) + float(top) / int(bottom or 1)) / (100 if percent else 1)
        for whole, top, bottom, percent in NUMBER.findall(text)
    )
    return NUMBER.sub("0", text), values


def _value_of(pieces: list[str]) -> Fraction:
    total = group = last = Fraction(0)
    for piece in pieces:
        if piece in GROUPS:
            total, group, last = total + (group + last or 1) * GROUPS[piece], *[Fraction(0)] * 2
        elif piece in POWERS:
            group, last = group + (last or 1) * POWERS[piece], Fraction(0)
        elif piece in UNITS:
            last = last * (1 if piece.isascii() else 10) + UNITS[piece]
        elif piece != "and":
            last = Fraction(piece)
    return total + group + last


def _part(found: re.Match[str]) -> str:
    """On its own, "third" is a place and not a share."""
    return f"{found[1] or 1}/{PARTS[found[2]]}" if found[1] or found[2] == "half" else found[0]

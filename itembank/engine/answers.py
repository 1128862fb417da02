"""When two answers say the same, and whether they are of one kind."""

import math
import re
from collections import Counter
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from itembank.engine.duplicates import NEGATION
from itembank.engine.english import STOP_WORDS, root
from itembank.engine.japanese import HIRAGANA, JAPANESE, KANJI, KATAKANA
from itembank.engine.numerals import in_figures, without_numbers
from itembank.engine.passages import normalised
from itembank.engine.spelling import respelt
from itembank.tex import SYMBOLS

ROUNDING = 0.011
"""0.33 is a third, and 3.14 is 3.1416."""
LONGEST_NUMBER = 12
MOST_TIMES_AS_LONG, OTHER_GRAMMAR, OTHER_SCRIPT = 4, 0.3, 0.35

TEX_DRESS = re.compile(r"\\[()\[\],;! ]|\$(?![\d.,]+\W*$)|\\(?:text|mathrm|left|right)\b|\\(?=%)")
TEX_SIGNS = SYMBOLS | {"sqrt": "√", "pi": "π"}
TEX_SIGN = re.compile(rf"\\({'|'.join(filter(str.isalpha, TEX_SIGNS))})(?![A-Za-z])")
RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ]+")
FRACTION = re.compile(r"(?<=\d)[¼-¾⅐-⅞]")
BRACKETS = re.compile(r"[(\[〈《【〔]([^()\[\]〈〉《》【】〔〕]{2,})[)\]〉》】〕]")
LIST = re.compile(r",(?!\d{3})|[、;&]|\b(?:and|or)\b|および|及び|(?<=[^ぁ-ゖ])と(?=[^ぁ-ゖ])")
TOKEN = re.compile(r"[a-z]+|[^\W_]|[+*/×÷=<>≤≥≦≧≠^√#$°]|(?<![^\W\d]{2})-(?=[\w(√\\])")
ARTICLES = ("a", "an", "the")
AS_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)} | {ord("ー"): None}
SIGNS = str.maketrans("−–‐⁄", "---/")
SCRIPTS = [re.compile(f"[{s}]") for s in ("A-Z", "a-z", "0-9", HIRAGANA, KATAKANA, KANJI)]

_LABEL = r"\(?(?:\b(?:[a-h]|i{1,3}|iv|vi{0,3})\b|[アイウエオ])\)?"
_JOINER = r"[\s,.?、。・&]|\b(?:and|or|nor|both|neither|either|only|is|are|correct|true|false)\b"
ONLY_LABELS = re.compile(
    rf"(?:{_LABEL}|\b[1-5]\b(?=.*\b(?:and|only)\b)|(?<=and )[1-5]\b|{_JOINER}"
    r"|\b(?:all|none|yes|no)\b|と|の?両方|のみ|だけ|すべて|全て)*+",
    re.ASCII,
)
OF_THE_OTHERS = re.compile(
    r"\b(?:all|none|both|n?either|any|each|one|two|three|some)\b.{0,30}"
    r"\b(?:above|below|preceding|foregoing|previous)"
    r"(?: (?:is|are|answers?|options?|choices?)\b|\W*$)"
    r"|\b(?:all|none|both|n?either|any|each|more than one|two)(?: \w+)? (?:of )?(?:the )?"
    r"(?:above|these|those|them|(?:\w+ )?(?:options|choices|answers))"
    r"(?=\W*$| (?:are|is|options?|choices?|answers?|statements?|given|about|apply)\b)"
    r"|\b(?:all|none|both|n?either|each|any(?: \w+)?) of "
    r"(?:the above|these|those|them|the others)\b"
    r"|\bof (?:the )?above\W*$|^all (?:three|four)(?: \w+)?\W*$"
    r"|^(?:both|neither|all|none)(?: are (?:correct|true|right|false|wrong))?\W*$"
    r"|\b(?:not enough|insufficient) (?:information|data)|\bcannot be determined"
    r"|[上前下左]記|選択肢|(?:これらの?|以上の)(?:すべて|全て|どれ|いずれ|両方)|^以上の"
    r"|(?:いずれ|どれ|どちら)(?:でも|にも|とも|も|か\W*$)|該当(?:なし|するものはない)"
    r"|^(?:すべて|全て|両方)(?:正|誤|$)",
    re.IGNORECASE,
)
"""In an option that is about the other options."""
CLAUSE = re.compile(
    r"[ういくすたつなぬぶむるん][。.」]*$|^(?:it|they|there|he|she|we|you|i|to|by|because|when|if) "
    r"|\b(?:is|are|was|were|has|have|will|would|must|should|does)\b"
)
CIRCLED = re.compile("[①-⑳]")


class Form(NamedTuple):
    """One way to write an answer, without what makes no difference."""

    words: tuple[str, ...]
    numbers: tuple[float, ...]

    def is_same(self, other: "Form") -> bool:
        return "".join(self.words) == "".join(other.words) and self.has_numbers_of(other)

    def has_numbers_of(self, other: "Form") -> bool:
        return len(self.numbers) == len(other.numbers) and all(
            math.isclose(own, its, rel_tol=1e-9 if own % 1 == its % 1 == 0 else ROUNDING)
            for own, its in zip(self.numbers, other.numbers, strict=True)
        )


class Answer:
    """A choice as plain text. What is compared of it is worked out when first needed."""

    def __init__(self, text: str) -> None:
        self.text = text
        spaced = FRACTION.sub(r" \g<0>", RAISED.sub(r"^\g<0>", text))
        drawn = TEX_SIGN.sub(lambda found: TEX_SIGNS[found[1]], spaced)
        self.written = normalised(drawn).translate(SIGNS)
        self.folded = " ".join(TEX_DRESS.sub(" ", self.written).casefold().split())

    @cached_property
    def forms(self) -> list[Form]:
        """It whole, and for "CPU (central processing unit)" each of its names."""
        names = [self.folded]
        if inside := BRACKETS.findall(self.folded):
            names += filter(
                re.compile(r"[^\W\d]{2}").search, [BRACKETS.sub(" ", names[0]), *inside]
            )
        # As written too, since respelling parts "valves" from "valve".
        written = list(map(in_figures, names))
        return list(map(_form, dict.fromkeys([*written, *map(respelt, written)])))

    @cached_property
    def initials(self) -> set[str]:
        words = re.findall("[a-z]+", BRACKETS.sub("", self.folded))
        ways = (words, [word for word in words if word not in STOP_WORDS])
        return {"".join(word[0] for word in way) for way in ways if len(way) > 1}

    @cached_property
    def acronyms(self) -> set[str]:
        found = re.fullmatch(
            r"(?:[Aa]n? |[Tt]he )?((?:[A-Z]\.?){2,}|[A-Z][a-z]{1,2}[A-Z])s?\.?", self.written
        )
        return {found[1].replace(".", "").lower()} if found else set()

    @cached_property
    def stands_alone(self) -> bool:
        """Unlike "all of the above" and "I and II only", it means something in another item."""
        leans = ONLY_LABELS.fullmatch(self.folded) or OF_THE_OTHERS.search(self.folded)
        return not (leans or CIRCLED.search(self.text))

    def is_same(self, other: "Answer") -> bool:
        if self.acronyms & other.initials or other.acronyms & self.initials:
            return True
        return any(own.is_same(its) for own in self.forms for its in other.forms)

    def overlaps(self, other: "Answer") -> bool:
        """Whether one only narrows the other, as "type 2 diabetes" does "diabetes"."""
        if len(NEGATION.findall(self.folded)) != len(NEGATION.findall(other.folded)):
            return False
        short, long = sorted((self.forms[0], other.forms[0]), key=lambda form: len(form.words))
        if self.quantity or (short.numbers and not short.has_numbers_of(long)):
            return False
        return " ".join(("", *short.words, "")) in " ".join(("", *long.words, ""))

    @cached_property
    def quantity(self) -> str:
        """For a number with at most a short unit, a 0 with that unit. Otherwise nothing."""
        shape = "".join(self.forms[0].words).removeprefix("-")
        is_number = re.fullmatch(r"[$約]?0[^0]*", shape) and len(self.forms[0].words) <= 4
        is_figures = re.search(r"\d", self.folded) or len(self.forms[0].words) == 1
        percent = "%" * ("%" in self.folded)
        return shape + percent if is_number and is_figures and len(shape) <= LONGEST_NUMBER else ""

    def likeness_in_kind(self, other: "Answer") -> float:
        """From 0 to 1, by script, length and grammar. A number needs one in the same unit."""
        if self.quantity or other.quantity:
            return float(self.quantity == other.quantity)
        shorter, longer = sorted((self._length, other._length))
        if longer > MOST_TIMES_AS_LONG * shorter:
            return 0
        scripts = max(sum(map(min, self._scripts, other._scripts)), OTHER_SCRIPT)
        grammar = 1 if self._is_clause == other._is_clause else OTHER_GRAMMAR
        return math.sqrt(shorter / longer) * scripts * grammar

    def likeness_in_wording(self, other: "Answer") -> float:
        shared = (self._pairs & other._pairs).total()
        return 2 * shared / (self._pairs.total() + other._pairs.total())

    @cached_property
    def _is_clause(self) -> bool:
        return bool(CLAUSE.search(self.folded))

    @cached_property
    def _length(self) -> float:
        return 3 + len(self.folded) + len(JAPANESE.findall(self.folded))

    @cached_property
    def _scripts(self) -> list[float]:
        """The share of its letters in each. Japanese terms mix theirs, so all share a little."""
        counts = [len(script.findall(self.written)) for script in SCRIPTS]
        counts.append(1 + sum(counts[3:]) // 2)
        return [count / sum(counts) for count in counts]

    @cached_property
    def _pairs(self) -> Counter[tuple[str, str]]:
        return Counter(pairwise(f"^{self.folded}$"))


def _form(text: str) -> Form:
    """The parts of a list may come in any order."""
    parts = sorted(_part(each) for each in LIST.split(text))
    return Form(
        tuple(word for part in parts for word in part.words),
        tuple(number for part in parts for number in part.numbers),
    )


def _part(text: str) -> Form:
    text, numbers = without_numbers(text.strip())
    *words, last = TOKEN.findall(text.translate(AS_KATAKANA)) or [""]
    # The last word is no article: "vitamin A".
    kept = [word for word in words if word not in ARTICLES] + [last]
    return Form(tuple(root(word) for word in kept if word), numbers)

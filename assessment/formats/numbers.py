"""Marks as people type them: numbers, and the words that mean there is none."""

import math
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from assessment.formats.choices import DECIMAL_LABELS, ambiguous
from assessment.formats.faults import quote
from assessment.formats.words import word
from evenmark.arrays import Floats, Integers
from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop

NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]{1,2})?")
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
DASHES = re.compile(r"[-‐‑‒–—―−ー.]*")
ABSENT_WORDS = "absent absence abs noshow dns dna 欠席 欠 欠席者 欠試 病欠 未受験 不受験"
EXCUSED_WORDS = "excused ex exempt 公欠 免除"
MISSING_WORDS = """na nan null none missing notsubmitted nosubmission notmarked unmarked notgraded
    ungraded withdrawn 欠測 欠損 未提出 未採点 未 なし 無し 棄権"""
STATES = ("", "excused", "absent")
"""What a cell can say of its examinee. Where their cells differ, the later one here holds."""
STATE_OF = dict.fromkeys(EXCUSED_WORDS.split(), 1) | dict.fromkeys(ABSENT_WORDS.split(), 2)
MISSING = frozenset([*MISSING_WORDS.split(), *STATE_OF])
# What `parse` gives for text. No mark can be infinite, so one array can carry all three kinds.
TEXT = math.inf


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").removesuffix("点").strip()


def parse(text: str) -> float:
    """The number, with a comma as a decimal point; NaN if missing; `TEXT` for anything else."""
    plain = _plain(text)
    if NUMBER.fullmatch(plain):
        return float(plain.replace(",", "."))
    # "#N/A" is a formula that failed, which nobody chose to write.
    missing = DASHES.fullmatch(plain) or (word(plain) in MISSING and not plain.startswith("#"))
    return math.nan if missing and text != "点" else TEXT


def parse_all(texts: Sequence[str]) -> Floats:
    return np.array([parse(text) for text in texts], np.float64)


def parse_states(texts: Sequence[str]) -> Integers:
    """Each text's place in `STATES`."""
    return np.array([STATE_OF.get(word(_plain(text)), 0) for text in texts], np.int8)


def parse_marks(texts: Sequence[str], decimal: str, place: str) -> Floats:
    """As `parse_all`, but asks about "1,250" unless the other marks show what a comma means."""
    values = parse_all(texts)
    numbers = {at: _plain(texts[at]) for at in np.flatnonzero(np.isfinite(values)).tolist()}
    doubtful = {at: text for at, text in numbers.items() if MAYBE_THOUSANDS.fullmatch(text)}
    commas = any("," in text for at, text in numbers.items() if at not in doubtful)
    for at, text in doubtful.items():
        sign = gettext_noop("comma") if "," in text else gettext_noop("point")
        if not decimal and commas != (sign == "comma"):
            question = _("%(place)s: is the %(sign)s in %(text)s a decimal sign?") % {
                "place": place,
                "sign": _(sign),
                "text": quote(text),
            }
            raise ambiguous(question, "decimal", DECIMAL_LABELS)
        if decimal and sign != decimal:
            values[at] = float(re.sub("[.,]", "", text))
    return values


def show(number: float) -> str:
    return f"{number:.12g}"

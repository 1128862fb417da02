"""What credit an answer earns on an item."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from evenmark.errors import InputError
from evenmark.wording import gettext as _
from itembank.formats.answers import INVISIBLE
from itembank.formats.gathering import ANY_ANSWER, THOUSANDS_OR_DECIMALS
from itembank.formats.marking import marking_settings
from itembank.formats.wildcards import WILDCARD, has_wildcards
from itembank.items import Item, ItemType

CHOSEN_TYPES = (ItemType.CHOICE, ItemType.TRUE_FALSE)
MARKED_TYPES = (*CHOSEN_TYPES, ItemType.SHORT_ANSWER, ItemType.NUMERICAL)
MAX_ANSWER_LENGTH = 500

WIDE_OR_NARROW = re.compile("[\uff00-\uffef]+")
# A phone's keyboard curls quotes unasked.
PLAIN_SIGNS = INVISIBLE | str.maketrans("‘’“”−‐‑–", "''\"\"----")
GROUPED = re.compile(r"[-+]?\d{1,3}((,\d{3})+\.\d+|(,\d{3}){2,}|( \d{3})+([.,]\d+)?)")
DECIMAL = r"(?:\d+[.,]?\d*|[.,]\d+)"
NUMBER = re.compile(
    rf"(?P<digits>[-+]?{DECIMAL})"
    rf"(?:(?:e| ?[x×*] ?10\^)(?P<power>[-+]?\d+)| ?/ ?(?P<divisor>{DECIMAL}))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Outcome:
    credit: float
    """From 0 to 1, where 1 is what the best answer earns."""
    matched: tuple[int, ...]
    """The positions of the options that were chosen, or of the accepted answer that fits."""

    @property
    def is_right(self) -> bool:
        return self.credit == 1


def can_be_marked(item: Item) -> bool:
    return item.type in MARKED_TYPES and any(choice.credit > 0 for choice in item.choices)


def mark_answer(item: Item, answer: str | Iterable[int]) -> Outcome:
    """`answer` is the text typed, or the positions from 0 in `item.choices` of the options chosen.

    Raises InputError for what is no answer to this item at all, such as words for a number.
    """
    if not can_be_marked(item):
        raise InputError(_("This question cannot be marked automatically."))
    if item.type in CHOSEN_TYPES:
        return _mark_options(item, () if isinstance(answer, str) else tuple(sorted(set(answer))))
    if not isinstance(answer, str) or not (text := _evened(answer[: MAX_ANSWER_LENGTH + 1])):
        raise InputError(_("Type your answer first."))
    if len(answer) > MAX_ANSWER_LENGTH:
        why = _("An answer can have at most %(limit)d characters.")
        raise InputError(why % {"limit": MAX_ANSWER_LENGTH})
    fits = _fitting_numbers if item.type is ItemType.NUMERICAL else _fitting_texts
    # As in Moodle, the first that fits decides, so an exception can stand before a wildcard.
    return _one_of(item, tuple(fits(item, text)[:1]))


def _one_of(item: Item, matched: tuple[int, ...]) -> Outcome:
    credits = [choice.credit for choice in item.choices]
    return Outcome(_share(sum(credits[at] for at in matched), max(credits)), matched)


def _share(earned: float, best: float) -> float:
    return round(max(0.0, earned / best), 4)


def _mark_options(item: Item, chosen: tuple[int, ...]) -> Outcome:
    if not chosen or chosen[0] < 0 or chosen[-1] >= len(item.choices):
        raise InputError(_("Choose an answer first."))
    if not item.multiple:
        if len(chosen) > 1:
            raise InputError(_("Choose only one answer."))
        return _one_of(item, chosen)
    credits = [choice.credit for choice in item.choices]
    gains = [credit for credit in credits if credit > 0]
    # Where no wrong tick has a cost, each cancels a right one, or ticking all would be right.
    cost = 0.0 if min(credits) < 0 else sum(gains) / len(gains)
    return Outcome(_share(sum(credits[at] or -cost for at in chosen), sum(gains)), chosen)


def _evened(text: str) -> str:
    """Without differences of width and spacing. NFKC throughout would also make 10² read 102."""
    text = WIDE_OR_NARROW.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return " ".join(unicodedata.normalize("NFC", text).translate(PLAIN_SIGNS).split())


def _fitting_texts(item: Item, text: str) -> list[int]:
    fold = str if marking_settings(item).minds_case else str.casefold
    keys = [_evened(choice.text) for choice in item.choices]
    if has_wildcards(item):
        return [at for at, key in enumerate(keys) if _fits_pattern(fold(text), fold(key))]
    fitting = [at for at, key in enumerate(keys) if fold(key) == fold(text)]
    return sorted(fitting, key=lambda at: keys[at] != text)


def _fits_pattern(text: str, pattern: str) -> bool:
    first, *rest = (re.escape(part.replace("\\*", "*")) for part in WILDCARD.split(pattern))
    # Atomic groups, so that many wildcards cannot make the search take for ever.
    middle = "".join(f"(?>.*?{part})" for part in rest[:-1])
    return bool(re.fullmatch(first + middle + (f".*{rest[-1]}" if rest else ""), text))


def _fitting_numbers(item: Item, text: str) -> list[int]:
    value = _quantity(text, marking_settings(item).units)

    def fits(key: str, tolerance: float) -> bool:
        if key == ANY_ANSWER:
            return True
        wanted = _value(_evened(key))
        # In binary, 0.3 − 0.2 is a little less than 0.1 and 0.4 − 0.3 a little more.
        return abs(value - wanted) <= tolerance + 1e-14 * max(abs(wanted), tolerance)

    return [at for at, each in enumerate(item.choices) if fits(each.text, each.tolerance)]


def _quantity(text: str, units: Mapping[str, float]) -> float:
    multiplier = 1.0
    for name in sorted(units, key=len, reverse=True):
        unit = _evened(name)
        if text.endswith(unit) or text.startswith(unit):
            text, multiplier = text.removesuffix(unit).removeprefix(unit).strip(), units[name]
            break
    if THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise InputError(_("That number can be read two ways. Write it without the comma."))
    if not math.isfinite(value := _value(text)):
        raise InputError(_("Type a number, such as 12, -0.5, 3/4 or 1.2e6."))
    return value / multiplier


def _value(text: str) -> float:
    """NaN for what is not a number."""
    if GROUPED.fullmatch(text):
        text = text.replace(" " if " " in text else ",", "")
    if not (found := NUMBER.fullmatch(text)):
        return math.nan
    divisor = float((found["divisor"] or "1").replace(",", "."))
    return float(f"{found['digits'].replace(',', '.')}e{found['power'] or 0}") / (
        divisor or math.nan
    )

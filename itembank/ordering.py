"""The order in which an item's options are shown, so that it says nothing of the key."""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_lowercase

import numpy as np

from itembank.formats.answers import KANA, label_position
from itembank.items import Item, ItemType
from itembank.markup import plain_text

LABEL = rf"(?<![a-zA-Z0-9ァ-ヶー])(?:[a-jA-J{KANA}]|[1-9])(?![a-zA-Z0-9ァ-ヶー]|\.\d)"
JOINING = re.compile(
    r"\b(?:both|n?either|n?or|and|but|not|only|all|none|of|except|same|as|is|are|true|false"
    r"|right|(?:in)?correct|above|(?:option|choice|answer)s?)\b"
    r"|選択肢|および|及び|または|両方|いずれ|どちら|すべて|全て|正しい|正解|誤り|以外|のみ|だけ|同じ"
    r"|である|ではない|でもない|[とやのもがは番\s,、。・&~〜()\[\]]|\.$",
    re.IGNORECASE,
)
OPENS_NAMING = re.compile(
    rf"(?:both|n?either|options?|choices?|answers?|選択肢) ?\(?{LABEL}"
    rf"|\({LABEL}\) (?:and|or) \({LABEL}",
    re.IGNORECASE,
)
PLACED = re.compile(
    r"\b(?:all|none|both|n?either|any|each|one|two|three|some)\b.{0,30}"
    r"\b(?:above|below|preceding|foregoing|previous)"
    r"(?: (?:is|are|answers?|options?|choices?)\b|\W*$)"
    r"|\b(?:all|none|both|n?either|each|any) of "
    r"(?:the above|these|those|them|the (?:other|option|choice|answer)s)\b"
    r"|\bof (?:the )?above\W*$"
    r"|^(?:both|neither|all|none)(?: are (?:correct|true|right|false|wrong))?\W*$"
    r"|上記|前記|下記|^以上の|該当なし|選択肢|^(?:いずれ|どれ|どちら)(?:で|に)?も|^(?:すべて|全て|両方)(?:正|誤|$)",
    re.IGNORECASE,
)
OWN_LABEL = re.compile(rf"\(?({LABEL})[.):、]")
NAMED_IN_FEEDBACK = re.compile(
    rf"(?i:option|choice|answer|選択肢|正解|正答|答え)(?:s| is|は)?:? ?\(?({LABEL})"
    rf"|\(({LABEL})\)|({LABEL})(?: is (?:right|wrong|(?:in)?correct)|[はが:])"
)


def shuffled_order(item: Item, chance: np.random.Generator) -> list[int]:
    """The options' positions in the bank, in the order to show. Empty for a typed answer."""
    if item.type is not ItemType.CHOICE:
        return list(range(len(item.choices))) if item.type is ItemType.TRUE_FALSE else []
    texts = _texts(item)
    order = list(range(len(texts)))
    if _label_among_options(texts) or _are_labelled(texts):
        return order
    # "All of the above" stays where it is, and so does what is above it and what below.
    fixed = [at for at, text in enumerate(texts) if PLACED.search(text)]
    for after, before in zip([-1, *fixed], [*fixed, len(texts)], strict=True):
        order[after + 1 : before] = chance.permutation(np.arange(after + 1, before)).tolist()
    return order


def option_labels(item: Item, *, answered: bool) -> list[str]:
    """The bank's own labels, where its text refers to them; otherwise empty ones.

    Those that only the feedback needs would give the bank's order away, so they wait for it.
    """
    texts = _texts(item)
    if item.type is not ItemType.CHOICE or _are_labelled(texts):
        return [""] * len(texts)
    example = _label_among_options(texts)
    if answered and not example:
        feedback = " ".join([item.feedback, *(choice.feedback for choice in item.choices)])
        named = map("".join, NAMED_IN_FEEDBACK.findall(_text(feedback)))
        example = next((label for label in named if _position(label) < len(texts)), "")
    if not example:
        return [""] * len(texts)
    letters = ascii_lowercase if example.islower() else ascii_lowercase.upper()
    series = "" if example.isdigit() else KANA if example in KANA else letters
    return [series[at : at + 1] or str(at + 1) for at in range(len(texts))]


def _text(html: str) -> str:
    spaced = re.sub("[①-⑨]", r" \g<0> ", plain_text(html))
    return unicodedata.normalize("NFKC", spaced).strip()


def _texts(item: Item) -> list[str]:
    return [_text(choice.text) for choice in item.choices]


def _position(label: str) -> int:
    return label_position(label.lower())


def _are_labelled(texts: Sequence[str]) -> bool:
    found = [OWN_LABEL.match(text) for text in texts]
    return all(each and _position(each[1]) == at for at, each in enumerate(found))


def _label_among_options(texts: Sequence[str]) -> str:
    """A label by which one option names others, as in “A and C”.

    Labels that lead only to other options of the same kind, or to none, are the stem's own: its
    statements a to d, or the roots 1 and 2.
    """
    named = [_labels_in(text) for text in texts]
    for text, labels in zip(texts, named, strict=True):
        places = [_position(label) for label in labels]
        is_worded = len(labels) > 1 or bool(labels and re.search(r"\w", re.sub(LABEL, "", text)))
        if not is_worded or max(places) >= len(texts):
            continue
        if any(not named[at] and not PLACED.search(texts[at]) for at in places):
            return labels[0]
    return ""


def _labels_in(text: str) -> list[str]:
    """Those of an option that says nothing else, or that opens by naming one."""
    if JOINING.sub("", re.sub(LABEL, " ", text)) and not OPENS_NAMING.match(text):
        return []
    return re.findall(LABEL, text)

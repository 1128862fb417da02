"""The order in which an item's options are shown, so that it says nothing of the key."""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_lowercase

import numpy as np

from itembank.engine.answers import OF_THE_OTHERS
from itembank.formats.answers import KANA, label_position
from itembank.items import Item, ItemType
from itembank.markup import plain_text

LABEL = rf"(?<![a-zA-Z0-9ァ-ヶー])(?:[a-jA-J{KANA}]|[1-9])(?![a-zA-Z0-9ァ-ヶー]|\.\d)"
JOINING = re.compile(
    r"\b(?:both|n?either|n?or|and|but|not|only|all|none|of|except|same|as|is|are|true|false"
    r"|right|(?:in)?correct|above|(?:option|choice|answer)s?)\b"
    r"|選択肢|および|及び|または|両方|いずれ|どちら|すべて|全て|正しい|正解|誤り|以外|のみ|だけ|同じ"
    r"|である|ではない|でもない|[とやのもがは番\s,、。・&~〜()\[\].]",
    re.IGNORECASE,
)
OPENS_NAMING = re.compile(
    rf"(?:both|n?either|options?|choices?|answers?|選択肢) ?\(?{LABEL}"
    rf"|\({LABEL}\) (?:and|or) \({LABEL}",
    re.IGNORECASE,
)
OF_THOSE_BELOW = re.compile("below|下記", re.IGNORECASE)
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
    order = _fair_options(item)
    if _label_among_options(texts) or _are_labelled(texts):
        return order
    leaning = {at for at in order if OF_THE_OTHERS.search(texts[at])}
    if len(free := [at for at in order if at not in leaning]) < 2:
        return [int(at) for at in chance.permutation(order)]
    # Many banks have the key first, so "None of these" in that place would be a sure sign.
    early = [at for at in order if at in leaning and at < free[1]]
    early = [at for at in early if not OF_THOSE_BELOW.search(texts[at])]
    order.sort(key=lambda at: free[-1] + 0.5 if at in early else at)
    # "All of the above" stays where it is, and so does what is above it and what below.
    fixed = [place for place, at in enumerate(order) if at in leaning]
    for after, before in zip([-1, *fixed], [*fixed, len(order)], strict=True):
        order[after + 1 : before] = chance.permutation(order[after + 1 : before]).tolist()
    return order


def _fair_options(item: Item) -> list[int]:
    """Without a wrong one that reads just as a right one does, which nobody could tell from it."""
    htmls = [" ".join(choice.text.split()) for choice in item.choices]
    right = {html for html, choice in zip(htmls, item.choices, strict=True) if choice.credit > 0}
    return [at for at, each in enumerate(item.choices) if each.credit > 0 or htmls[at] not in right]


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
        if any(not named[at] and not OF_THE_OTHERS.search(texts[at]) for at in places):
            return labels[0]
    return ""


def _labels_in(text: str) -> list[str]:
    """Those of an option that says nothing else, or that opens by naming one."""
    if JOINING.sub("", re.sub(LABEL, " ", text)) and not OPENS_NAMING.match(text):
        return []
    return re.findall(LABEL, text)

"""What Moodle expects of categories, credits and text, in its XML and in GIFT alike."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from html import unescape

from lxml.html import defs

from evenmark.wording import gettext, gettext_noop
from itembank.formats import wildcards
from itembank.formats.gathering import number
from itembank.formats.losses import Unwritable, lost_settings, without_blank_choices
from itembank.items import Choice, Item, ItemType
from itembank.markup import TAGS, from_plain, plain_text

FILE_FOLDER = "@@PLUGINFILE@@/"
GAP = "_____"
SPACE = " \t\r\n"
"""What Moodle trims. A Japanese paragraph's opening full-width space stays."""
MAX_ID_LENGTH = 100
MAX_NAME_LENGTH = 255
ARROW = " → "

CONTEXT = re.compile(r"\$[a-z0-9]+\$")
MARKUP_OR_SIGN = re.compile(
    r"""(</?([A-Za-z][\w:-]*+)(?:\s++[\w:-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]++)"""
    r"|\s++(?:controls|autoplay|loop|muted|allowfullscreen|nowrap|open|reversed)\b){0,30}+\s*+/?>"
    r"|<!--[^<>]*-->|&#?\w++;)|[<>&]"
)
KNOWN_TAGS = TAGS | defs.tags | {"svg", "path", "g", "line", "rect", "circle", "polygon", "text"}
LINE_BREAK = re.compile(r"(?<!>)\n(?!<)")
# Moodle refuses a whole file that has a credit other than these.
SHARES = {top / bottom for bottom in (1, 2, 3, 4, 5, 6, 10) for top in range(bottom + 1)}
CREDITS = sorted({sign * x + 0.0 for x in SHARES | {1 / 7, 1 / 8, 1 / 9, 0.05} for sign in (1, -1)})
CREDIT_TOLERANCE = 0.00001


def split_category(text: str) -> tuple[str, ...]:
    """The names in “$course$/top/Unit 1/Input//output”, where “//” is a slash in a name."""
    names = [name.replace("//", "/").strip() for name in re.split("(?<!/)/(?!/)", text)]
    names = [name for name in names[bool(CONTEXT.fullmatch(names[0])) :] if name]
    return tuple(names[names[:1] == ["top"] :])


def under_categories(
    written: Sequence[tuple[Item, str]], heading: Callable[[str], str]
) -> Iterator[str]:
    """The questions, with a heading wherever the category changes.

    No heading leads back out of a category, so the unfiled questions go first.
    """
    current: tuple[str, ...] = ()
    for item, text in sorted(written, key=lambda each: bool(each[0].path)):
        if item.path != current:
            current = item.path
            names = (
                re.sub("^(?=/)|(?<=/)$", " ", one_line(name[:MAX_NAME_LENGTH])) for name in current
            )
            yield heading("/".join(["$course$/top", *(name.replace("/", "//") for name in names)]))
        yield text


def one_line(text: str) -> str:
    return re.sub(r"[\r\n]+", " ", text) if "\n" in text or "\r" in text else text


def html_of(text: str, format: str) -> str:
    """HTML for text in one of Moodle's formats. Markdown's own signs are left as they are."""
    if format == "html":
        return text
    if format in ("plain", "plain_text"):
        return from_plain(text)
    # Moodle's automatic format is HTML in which line ends count and “a < b” may stand bare.
    text = MARKUP_OR_SIGN.sub(_escaped_unless_markup, text)
    return LINE_BREAK.sub("<br>", text) if "\n" in text else text


@lru_cache(maxsize=1024)
def credit_of(percent: str) -> float:
    """The credit for a percentage, so that 33.33333 is a third again."""
    credit = number(percent, gettext_noop("The credit")) / 100
    nearest = _nearest_credit(credit)
    return nearest if abs(nearest - credit) < CREDIT_TOLERANCE else credit


def percent_of(credit: float, lost: list[str]) -> str:
    nearest = _nearest_credit(credit)
    if abs(nearest - credit) >= CREDIT_TOLERANCE:
        lost.append(gettext("an exact credit, rounded to the nearest that Moodle allows"))
    return f"{nearest * 100:.7g}"


def numeral(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def pair(prompt: str, answer: str) -> Choice:
    """A row of a matching question, from HTML and plain text. `unpair` takes it apart."""
    return Choice(prompt + ARROW + from_plain(answer).replace("→", "&rarr;"), float(bool(prompt)))


def unpair(choice: Choice) -> tuple[str, str]:
    prompt, _, answer = choice.text.rpartition(ARROW)
    return prompt, unescape(answer.replace("<br>", " "))


def kind_of(item: Item) -> str:
    """Moodle XML's name for an item's type, if it can be written from the item's fields."""
    if item.type is not ItemType.OTHER:
        return "multichoice" if item.type is ItemType.CHOICE else item.type.value
    original = item.original
    if original is None:
        raise Unwritable(gettext("a question of an unknown type"))
    kind = "matching" if original.type == "match" else original.type
    if original.format not in ("moodle", "gift") or kind not in ("matching", "description"):
        raise Unwritable(
            gettext("a “%(type)s” question, which only its own format can hold")
            % {"type": original.type}
        )
    return kind


def fitted(item: Item, format: str, lost: list[str]) -> Item:
    """The item as Moodle can take it, listing what neither of its formats has room for."""
    if item.type is not ItemType.OTHER:
        lost += [what for what in lost_settings(item, format) if what != wildcards.LOSS]
    if item.extra:
        lost += [
            gettext("the column “%(heading)s”") % {"heading": heading} for heading in item.extra
        ]
    if max(map(len, (item.name, *item.path))) > MAX_NAME_LENGTH:
        lost.append(
            gettext("the end of a name or category of more than %(limit)s characters")
            % {"limit": MAX_NAME_LENGTH}
        )
        item = replace(item, name=item.name[:MAX_NAME_LENGTH])
    if "top" in item.path:
        lost.append(gettext("a category called “top”, which Moodle skips"))
    if item.type is ItemType.ESSAY and item.choices:
        lost.append(gettext("an essay's model answer"))
    if item.type is ItemType.TRUE_FALSE:
        credits = sorted(choice.credit for choice in item.choices)
        if len(credits) != 2 or credits[0] == credits[1]:
            raise Unwritable(gettext("a true/false question without one right answer"))
        if credits != [0, 1]:
            lost.append(gettext("partial or negative credit in a true/false question"))
        if [plain_text(choice.text).casefold() for choice in item.choices] != ["true", "false"]:
            lost.append(gettext("its own words for true and false"))
    return wildcards.for_moodle(without_blank_choices(item, lost))


def id_number(item: Item, lost: list[str]) -> str:
    if len(item.id) <= MAX_ID_LENGTH:
        return one_line(item.id)
    lost.append(gettext("an id of more than %(limit)s characters") % {"limit": MAX_ID_LENGTH})
    return ""


def _escaped_unless_markup(found: re.Match[str]) -> str:
    # The <String> of a List<String> is no tag, and would vanish from the page.
    is_markup = found[1] and (not found[2] or found[2].lower() in KNOWN_TAGS)
    return found[0] if is_markup else from_plain(found[0])


@lru_cache(maxsize=1024)
def _nearest_credit(credit: float) -> float:
    # A right answer must stay right, however small its share.
    allowed = [each for each in CREDITS if each > 0] if credit >= CREDIT_TOLERANCE else CREDITS
    return min(allowed, key=lambda each: abs(each - credit))

"""An item made safe and fit to show."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from django.urls import reverse
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from itembank.content import Content, unpack
from itembank.engine.questions import TYPED_ANSWERS
from itembank.items import Item
from itembank.markup import sanitised
from itembank.templatetags.item_text import worded
from itembank.tex import with_maths


@dataclass(frozen=True)
class ShownChoice:
    text: SafeString
    feedback: SafeString
    percent: float
    tolerance: str


@dataclass(frozen=True)
class Shown:
    item: Item
    stem: SafeString
    choices: list[ShownChoice]
    feedback: SafeString


def safe_html(html: str, image_url: Callable[[str], str]) -> SafeString:
    return mark_safe(with_maths(sanitised(html, image_url)) if html else "")


def shown(item: Item, image_url: Callable[[str], str]) -> Shown:
    def safe(html: str) -> SafeString:
        return safe_html(html, image_url)

    text = escape if item.type in TYPED_ANSWERS else safe
    choices = [
        ShownChoice(
            text(worded(each.text, item.type)),
            safe(each.feedback),
            round(100 * each.credit, 1),
            f"{each.tolerance:g}" if each.tolerance else "",
        )
        for each in item.choices
    ]
    return Shown(item, safe(item.stem), choices, safe(item.feedback))


def shown_content(bank_id: int, content: Content) -> Shown:
    return shown(unpack(content), stored_images(bank_id, content["images"]))


def stored_images(bank_id: int, digests: Mapping[str, str]) -> Callable[[str], str]:
    """From the name of an item's file to its address. A missing file shows as its alt text."""

    def address(name: str) -> str:
        if name not in digests:
            return "data:,"
        return reverse("evenmark:item_file", args=[bank_id, digests[name], extension_of(name)])

    return address


def extension_of(name: str) -> str:
    _, dot, extension = name.lower().rpartition(".")
    return extension if dot and extension.isascii() and extension.isalnum() else "bin"

"""From an item of any type to the plain text that the engine reads."""

import re
import zlib

from itembank.engine.results import Question
from itembank.items import IMAGE_FOLDER, Item, ItemType
from itembank.markup import plain_text

TYPED_ANSWERS = (ItemType.SHORT_ANSWER, ItemType.NUMERICAL)
SOURCE = re.compile(r"""\bsrc\s*=\s*("[^"]*"|'[^']*'|[^\s<>"']+)""", re.IGNORECASE)


def question_of(item: Item) -> Question:
    """An answer that earns any credit is right. An item without text goes by its name."""
    right: list[str] = []
    wrong: list[str] = []
    for choice in item.choices:
        text = choice.text if item.type in TYPED_ANSWERS else plain_text(choice.text)
        (right if choice.credit > 0 else wrong).append(text)
    stem = plain_text(item.stem) or item.name
    return Question(item.id, stem, tuple(right), tuple(wrong), item.path, _pictures(item))


def _pictures(item: Item) -> str:
    """Its own files go by their content; those elsewhere, inline or missing, by their address."""
    pictures = [image.content for image in item.images]
    for html in (item.stem, *(choice.text for choice in item.choices)):
        for source in SOURCE.findall(html) if "<" in html else ():
            address = source.strip("\"'")
            if not (item.images and address.startswith(IMAGE_FOLDER)):
                pictures.append(address.encode(errors="replace"))
    return "".join(sorted(f"{zlib.crc32(picture):08x}" for picture in pictures))

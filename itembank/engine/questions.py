"""From an item of any type to the plain text that the engine reads."""

import zlib

from itembank.engine.results import Question
from itembank.items import Item, ItemType
from itembank.markup import plain_text

TYPED_ANSWERS = (ItemType.SHORT_ANSWER, ItemType.NUMERICAL)


def question_of(item: Item) -> Question:
    """An answer that earns any credit is right. An item without text goes by its name."""
    right: list[str] = []
    wrong: list[str] = []
    for choice in item.choices:
        text = choice.text if item.type in TYPED_ANSWERS else plain_text(choice.text)
        (right if choice.credit > 0 else wrong).append(text)
    stem = plain_text(item.stem) or item.name
    images = "".join(sorted(f"{zlib.crc32(image.content):08x}" for image in item.images))
    return Question(item.id, stem, tuple(right), tuple(wrong), item.path, images)

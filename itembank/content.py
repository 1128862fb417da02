"""An item as it is stored in a version, and the digests that tell whether two are the same."""

import hashlib
import json
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from itembank.items import Choice, Image, Item, ItemType, Original

FORMAT = 1
Content = dict[str, Any]


def digest_of(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()


def pack(item: Item) -> Content:
    """Everything but its id and place. Images are named by digest, and kept elsewhere."""
    return {
        "format": FORMAT,
        "type": item.type.value,
        "name": item.name,
        "stem": item.stem,
        "choices": [
            [each.text, float(each.credit), each.feedback, float(each.tolerance)]
            for each in item.choices
        ],
        "multiple": item.multiple,
        "feedback": item.feedback,
        "points": float(item.points),
        "tags": list(item.tags),
        "images": {image.name: digest_of(image.content) for image in item.images},
        "extra": list(map(list, item.extra.items())),  # Some databases reorder an object's keys.
        "original": item.original and vars(item.original),
    }


def unpack(content: Content, files: Mapping[str, bytes] | None = None) -> Item:
    """The item, with its images only if `files` is given."""
    images = content["images"].items() if files else ()
    return Item(
        id="",
        type=ItemType(content["type"]),
        name=content["name"],
        stem=content["stem"],
        choices=tuple(Choice(*each) for each in content["choices"]),
        multiple=content["multiple"],
        feedback=content["feedback"],
        points=content["points"],
        tags=tuple(content["tags"]),
        images=tuple(Image(name, (files or {})[digest]) for name, digest in images),
        extra=dict(content["extra"]),
        original=content["original"] and Original(**content["original"]),
    )


def unpack_lightly(content: Content) -> Item:
    """The item with a digest in place of each image, which is enough to tell pictures apart."""
    return unpack(content, {digest: digest.encode() for digest in content["images"].values()})


def content_digest(content: Content) -> str:
    """The same for two items that read the same, whichever format carried them."""
    compared = content | {
        "tags": sorted(content["tags"]),
        # Formats round a third differently.
        "choices": [[text, round(credit, 4), *rest] for text, credit, *rest in content["choices"]],
        "original": content["original"] if content["type"] == ItemType.OTHER else None,
    }
    return digest_of(json.dumps(compared, sort_keys=True).encode())


def fingerprint(digest: str, path: Sequence[str]) -> str:
    """Changes when an item is edited or filed elsewhere."""
    return digest_of(json.dumps([digest, *path]).encode())


def folded(text: str) -> str:
    """Text without the differences of case, width and spacing that a search should ignore."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())

"""Images that are added in the editor."""

import re
from dataclasses import replace

from itembank.content import digest_of
from itembank.items import IMAGE_FOLDER, Image, Item
from itembank.models import Bank

ADDED_IMAGE = re.compile(rf"{IMAGE_FOLDER}(([0-9a-f]{{32}})\.[a-z]+)")


def keep_image(bank: Bank, file_name: str, content: bytes) -> str:
    """Returns its name within an item, which holds its digest and so clashes with no other."""
    file, _ = bank.files.get_or_create(digest=digest_of(content), defaults={"content": content})
    return f"{file.digest}.{file_name.rpartition('.')[2].lower()}"


def with_added_images(bank: Bank, item: Item) -> Item:
    """The item with each kept image that its text has come to refer to."""
    texts = [item.stem, item.feedback, *(each.text + each.feedback for each in item.choices)]
    wanted = dict(ADDED_IMAGE.findall(" ".join(texts)))
    for image in item.images:
        wanted.pop(image.name, None)
    files = dict(bank.files.filter(digest__in=wanted.values()).values_list("digest", "content"))
    added = [Image(name, bytes(files[key])) for name, key in wanted.items() if key in files]
    return replace(item, images=(*item.images, *added))

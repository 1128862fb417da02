"""An item's own files, and the links to them in its HTML."""

import posixpath
import re
from base64 import b64encode
from collections.abc import Callable
from functools import cache
from urllib.parse import quote, unquote

from itembank.formats.gathering import file_content
from itembank.items import IMAGE_FOLDER, Image
from itembank.markup import image_link

IMAGE_KINDS = {"jpg": "jpeg", "svg": "svg+xml"} | {k: k for k in ("png", "jpeg", "gif", "webp")}
NAMED_DATA = re.compile(r"data:image/[\w.+-]+;name=([\w%./~-]+);base64,([A-Za-z0-9+/=]*)")


class Attachments:
    """The files of one item, gathered from fields that may each have their own `figure.png`."""

    def __init__(self) -> None:
        self._contents: dict[str, bytes] = {}

    def add(self, name: str, content: bytes) -> str:
        """Keep a file, and return the link to it."""
        stem, extension = posixpath.splitext(name)
        copy = len(self._contents)
        while self._contents.setdefault(name, content) != content:
            copy += 1
            name = f"{stem}-{copy}{extension}"
        return image_link(name)

    def take_inline(self, html: str) -> str:
        """Turn the images that `inline_address` put into the HTML back into files."""
        if ";name=" not in html:
            return html
        return NAMED_DATA.sub(
            lambda found: self.add(unquote(found[1]), file_content(found[1], found[2])), html
        )

    def images(self) -> tuple[Image, ...]:
        return tuple(Image(*file) for file in sorted(self._contents.items()))


def relinked(html: str, address: Callable[[str], str | None], folder: str = IMAGE_FOLDER) -> str:
    """The HTML with a new address for each file in `folder` for whose name there is one."""
    if folder not in html:
        return html
    return _links(folder).sub(lambda found: address(unquote(found[1])) or found[0], html)


def inline_address(image: Image) -> str | None:
    """A `data:` address that holds the file and its name, if it is an image."""
    kind = IMAGE_KINDS.get(image.name.rpartition(".")[2].lower())
    if kind is None:
        return None
    return f"data:image/{kind};name={quote(image.name)};base64,{b64encode(image.content).decode()}"


@cache
def _links(folder: str) -> re.Pattern[str]:
    start = re.escape(folder)
    in_quotes = rf"""(?<="{start})[^"<>?#]+|(?<='{start})[^'<>?#]+"""
    return re.compile(rf"""(?<![\w/.-]){start}({in_quotes}|[^\s"'<>?#)]+)""")

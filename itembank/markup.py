"""An item's HTML: made from plain text, reduced to plain text, and made safe to show."""

import re
from collections.abc import Callable
from html import escape, unescape
from typing import Any, cast
from urllib.parse import quote, unquote

import nh3
from lxml import etree

from itembank.items import IMAGE_FOLDER


def _names(text: str) -> set[str]:
    return set(text.split())


UNSEEN = {"rt", "rp", "rtc", "script", "style", "annotation", "annotation-xml", "title"}
BLOCKS = _names(
    "address article blockquote br caption dd details div dl dt figcaption figure h1 h2 h3 h4 "
    "h5 h6 hr li mtd mtr ol p pre section summary table td th tr ul"
)
# What stands between the parts of a formula, so that ½ and 1² do not both read as 12.
MATHS_JOINS = {"mfrac": "/", "msup": "^", "msub": "_", "msubsup": "_^", "mroot": "√"}
OPENERS = {"sup": "^", "msqrt": "√"}
MATHS_TAGS = _names(
    "math annotation menclose merror mfenced mfrac mi mlabeledtr mmultiscripts mn mo mover "
    "mpadded mphantom mprescripts mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable "
    "mtd mtext mtr munder munderover none semantics"
)
MATHS_ATTRIBUTES = _names(
    "accent accentunder alttext close columnalign columnspan display displaystyle encoding fence "
    "largeop linethickness mathvariant notation open rowspan separator stretchy"
)
# Nothing that can fetch a file, or lay text over the page around the item.
STYLES = _names(
    "background-color border-collapse color font-style font-weight list-style-type "
    "text-align text-decoration text-emphasis vertical-align white-space writing-mode"
)
TAGS = (nh3.ALLOWED_TAGS | MATHS_TAGS | {"audio", "rb", "source", "tfoot", "video"}) - {
    "area",
    "map",
}
ATTRIBUTES = {
    **nh3.ALLOWED_ATTRIBUTES,
    **dict.fromkeys(MATHS_TAGS, MATHS_ATTRIBUTES),
    **{tag: {"controls", "src"} for tag in ("audio", "source", "video")},
    "*": {"dir", "lang", "style", "title"},
}
INLINE_IMAGE = re.compile(r"data:image/(png|jpeg|gif|webp|svg\+xml)[;,]", re.IGNORECASE)
OUTSIDE_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)


def from_plain(text: str) -> str:
    """The HTML that shows this text."""
    return escape(text, quote=False).replace("\r\n", "\n").replace("\n", "<br>")


def as_plain(html: str) -> str | None:
    """The text from which `from_plain` makes exactly this HTML, if there is one."""
    if "<" not in html and "&" not in html and ">" not in html and "\n" not in html:
        return html
    text = unescape(html.replace("<br>", "\n"))
    return text if from_plain(text) == html else None


def image_link(name: str) -> str:
    """How an item's HTML refers to its own file of this name."""
    return IMAGE_FOLDER + quote(name)


def plain_text(html: str) -> str:
    """The words on one line, with alt text and maths but without ruby readings."""
    if "<" not in html:
        return " ".join(unescape(html).split())
    parser = etree.HTMLParser(target=cast(Any, _Words()), encoding="utf-8", huge_tree=True)
    parser.feed(b"<body>" + html.encode(errors="replace"))
    return " ".join(str(parser.close()).split())


class _Words:
    """A parser's target that gathers text. It builds no tree, so depth costs nothing."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.joins = [""]
        self.unseen = False
        self.unseen_before: list[bool] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        self.unseen_before.append(self.unseen)
        # HTML lets the next <rb> end a reading, but the parser does not know that.
        self.unseen = tag != "rb" and (self.unseen or tag in UNSEEN)
        self.joins.append(MATHS_JOINS.get(tag, ""))
        if tag == "img":
            self.data(f" {attributes.get('alt', '')} ")
        else:
            self.data(" " if tag in BLOCKS else OPENERS.get(tag, ""))

    def end(self, tag: str) -> None:
        self.unseen = self.unseen_before.pop()
        self.joins.pop()
        self.data(" " if tag in BLOCKS else self.joins[-1][:1])
        self.joins[-1] = self.joins[-1][1:]

    def data(self, text: str) -> None:
        if not self.unseen:
            self.pieces.append(text)

    def comment(self, text: str) -> None:
        """Comments are not shown."""

    def close(self) -> str:
        return "".join(self.pieces)


def sanitised(html: str, image_url: Callable[[str], str]) -> str:
    """HTML that runs nothing and loads nothing from other hosts.

    `image_url` is given the name of one of the item's own files, and returns its address.
    """

    def address(tag: str, attribute: str, value: str) -> str | None:
        if attribute not in ("src", "href", "cite"):
            return value
        if value.startswith(IMAGE_FOLDER):
            return image_url(unquote(re.split("[?#]", value.removeprefix(IMAGE_FOLDER))[0]))
        allowed = INLINE_IMAGE if attribute == "src" else OUTSIDE_LINK
        return value if allowed.match(value) else None

    return nh3.clean(
        html.encode(errors="replace").decode(),
        tags=TAGS,
        clean_content_tags={"script", "style", "annotation-xml", "title"},
        attributes=ATTRIBUTES,
        attribute_filter=address,
        url_schemes={"http", "https", "mailto", "data"},
        filter_style_properties=STYLES,
    )

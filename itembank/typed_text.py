"""Between an item's HTML and what the editor's boxes hold: plain text, with tags where wanted."""

import re
from html import escape

from itembank.markup import BLOCKS, TAGS, as_plain

MARKUP = re.compile(
    rf"""(</?(?:{"|".join(sorted(TAGS))})(?:\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+))*\s*/?>"""
    r"|&#?\w+;)",
    re.IGNORECASE,
)
LAYOUT = re.compile(rf"<(?:math|{'|'.join(sorted(BLOCKS))})\b", re.IGNORECASE)


def typed_from(html: str) -> str:
    plain = as_plain(html)
    return html if plain is None or MARKUP.search(plain) else plain


def html_from(typed: str, before: str = "") -> str:
    """What was not touched stays exactly as it was, and "x<y" in plain text stays visible."""
    typed, shown = lines_of(typed), typed_from(before)
    if typed == lines_of(shown):
        return before
    if MARKUP.search(typed) and shown == before and MARKUP.search(before):
        return typed
    pieces = MARKUP.split(typed)
    pieces[::2] = [escape(text, quote=False) for text in pieces[::2]]
    if not any(map(LAYOUT.match, pieces[1::2])):
        pieces[::2] = [text.replace("\n", "<br>") for text in pieces[::2]]
    return "".join(pieces)


def lines_of(text: str) -> str:
    """Without the changes that a browser makes to any text in a form."""
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()

"""What a file is, judged by its content alone, and what a page needs in order to show it."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO

from assessment.files import documents, pdfs, pictures
from evenmark.tables import Source
from evenmark.tables.delimited import decode
from itembank.formats import archives

HEAD = 1024
MAX_TEXT_BYTES = 2_000_000
MAX_HTML_TAGS = 20_000
RECORDINGS = {
    rb"ID3[\x02-\x04]|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]": "audio/mpeg",
    rb"\xff[\xf1\xf9]": "audio/aac",
    rb"RIFF....WAVE": "audio/wav",
    rb"fLaC[\x00\x80]": "audio/flac",
    rb"OggS\x00.*\x80theora": "video/ogg",
    rb"OggS\x00": "audio/ogg",
    rb"\x00...ftypM4[AB] ": "audio/mp4",
    rb"\x00...ftyp(iso.|mp4.|M4V.|qt  |3g..|avc1|dash|MSNV|XAVC)": "video/mp4",
    rb"\x1a\x45\xdf\xa3": "video/webm",
}
CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
WEB_PAGE = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)\b", re.IGNORECASE)
# Text only in form: RTF, PostScript and SVG.
MARKUP = re.compile(r"\{\\rtf|%!PS|\s*(<[?!][^>]*>\s*){0,9}<svg\b")


@dataclass(frozen=True)
class Rendering:
    kind: str = "download"
    """Or pdf, picture, word, html, text, audio or video."""
    media_type: str = "application/octet-stream"
    pages: list[tuple[int, int, str]] = field(default_factory=list)
    """The width, height and text of each page that is shown as a picture."""
    text: str = ""
    """For word and html, HTML that is not yet sanitised."""
    whole: bool = True

    @property
    def hides_metadata(self) -> bool:
        """The original may name its author where the rendering does not."""
        return self.kind in ("pdf", "picture", "word", "html")


def render(name: str, content: IO[bytes]) -> Rendering:
    """A file that is unknown, damaged or past a limit is a download."""
    head = content.read(HEAD)
    for signature, media_type in RECORDINGS.items():
        if re.match(signature, head, re.DOTALL):
            return Rendering(media_type.partition("/")[0], media_type)
    with suppress(*pictures.DAMAGE, *archives.DAMAGE):
        if archives.is_zip(head):
            html, whole = documents.word_html(content)
            return Rendering("word", text=html.replace("\0", ""), whole=whole)
        if re.search(rb"(^|[\n\xbf])\s*%PDF-\d", head):
            return Rendering("pdf", pages=pdfs.pdf_pages(content))
        with suppress(*pictures.DAMAGE):
            sizes = pictures.picture_sizes(content)
            return Rendering("picture", pages=[(*size, "") for size in sizes])
        return _text(name, content)
    return Rendering()


def _text(name: str, content: IO[bytes]) -> Rendering:
    content.seek(0)
    raw = content.read(MAX_TEXT_BYTES + 1)
    if len(raw) > MAX_TEXT_BYTES:
        return Rendering()
    text = decode(Source(name, raw)).content.lstrip("\ufeff")
    if CONTROL.search(text) or MARKUP.match(text):
        return Rendering()
    if not WEB_PAGE.match(text):
        return Rendering("text", text=re.sub("\r\n?", "\n", text))
    if text.count("<") > MAX_HTML_TAGS:
        return Rendering()
    return Rendering("html", text=documents.page_html(name, text))


def draw_page(rendering: Rendering, content: IO[bytes], index: int, turns: int) -> bytes:
    """One of the pages as a JPEG, after so many quarter turns clockwise."""
    draw = pdfs.draw_pdf_page if rendering.kind == "pdf" else pictures.draw_picture
    return pictures.jpeg(draw(content, index).rotate(-90 * turns, expand=True))

"""Word documents and web pages as HTML, which is sanitised when it is shown."""

import base64
import io
import re
import zipfile
from contextlib import suppress
from typing import IO, Any

import mammoth

from assessment.files import pictures
from assessment.files.zips import open_zip
from evenmark.tables.limits import MEGABYTE

MAX_UNPACKED_MEGABYTES = 100
MAX_XML_MEGABYTES = 10
MAX_PICTURES = 100
PICTURE_PIXELS = 1_500_000
# Equations, charts, diagrams and shapes, which mammoth passes over.
UNDRAWN = re.compile(
    rb"<(?:\w+:)?(?:oMath|altChunk|wsp)\b|/drawingml/20\d\d/(?:chart|diagram)(?:ex)?\"\s*>"
)
BODY_PART = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
PROPERTIES = re.compile(r"(docProps|customXml)/.*\.xml")
ROOT = re.compile(rb"<[^?!][^<>]*?(?=/?>)")
NAMING = re.compile(rb"""\s(?:\w+:)?(author|initials|userId|descr)=("[^"]*"|'[^']*')""")
PICTURE_NAME = re.compile(rb"""(<(?:pic:cNvPr|wp:docPr)\b[^<>]*?\sname=)"[^"]*\"""")
LOCAL_PATH = re.compile(rb'Target="file:[^"]*"')
FILE_NAME = re.compile(r"\\|\.\w{3,4}$")
CANVAS_PAGE = re.compile(r"_(text|link)\.html$")
HEADING = re.compile(r"<h1>[^<]*</h1>")


def word_html(content: IO[bytes]) -> tuple[str, bool]:
    """The document's HTML, and whether that is all of it. Comments and headers are left out."""
    archive = open_zip("", content, MAX_UNPACKED_MEGABYTES)
    parts = [each for each in archive.infolist() if each.filename.endswith((".xml", ".rels"))]
    if sum(part.file_size for part in parts) > MAX_XML_MEGABYTES * MEGABYTE:
        raise ValueError("too long")
    bodies = [archive.read(part) for part in parts if BODY_PART.fullmatch(part.filename)]
    if not bodies:
        raise ValueError("not a Word document")
    drawn: list[bool] = []

    def picture(image: Any) -> list[Any]:
        attributes = _picture(image) if len(drawn) < MAX_PICTURES else None
        drawn.append(attributes is not None)
        return [mammoth.html.element("img", attributes)] if attributes else []

    try:
        # A document's own style map could bring back its comments, with their authors' initials.
        converted = mammoth.convert_to_html(
            content, style_map="u => u", include_embedded_style_map=False, convert_image=picture
        )
    except Exception as error:  # mammoth has no error of its own for a malformed document.
        raise ValueError("damaged") from error
    return converted.value, all(drawn) and not any(map(UNDRAWN.search, bodies))


def _picture(image: Any) -> dict[str, str] | None:
    try:
        with image.open() as source:
            page = pictures.draw_picture(io.BytesIO(source.read()), pixels=PICTURE_PIXELS)
    except (*pictures.DAMAGE, mammoth.docx.files.InvalidFileReferenceError):
        return None
    # Word may describe a picture by its path, which has the user's name in it.
    words = "" if FILE_NAME.search(image.alt_text or "") else image.alt_text or ""
    encoded = base64.b64encode(pictures.jpeg(page)).decode()
    return {"src": f"data:image/jpeg;base64,{encoded}", "alt": words}


def anonymous_copy(content: IO[bytes]) -> bytes:
    """A document that `word_html` has read, without the names that Word keeps in it."""
    output = io.BytesIO()
    with zipfile.ZipFile(content) as original, zipfile.ZipFile(output, "w") as copy:
        for member in original.infolist():
            part = original.read(member)
            if PROPERTIES.fullmatch(member.filename) and (root := ROOT.search(part)):
                part = root[0] + b"/>"
            elif member.filename.endswith((".xml", ".rels")):
                part = NAMING.sub(lambda found: found[0].removesuffix(found[2]) + b'""', part)
                part = LOCAL_PATH.sub(b'Target="file:///"', PICTURE_NAME.sub(rb'\1""', part))
            elif "/media/" in member.filename:
                # What is not a photograph, such as a drawing, goes as it is.
                with suppress(*pictures.DAMAGE):
                    part = pictures.without_metadata(part)
            copy.writestr(member.filename, part, zipfile.ZIP_DEFLATED)
    return output.getvalue()


def page_html(name: str, html: str) -> str:
    """A web page, without the heading in which Canvas names the student who typed it."""
    return HEADING.sub("", html, count=1) if CANVAS_PAGE.search(name) else html

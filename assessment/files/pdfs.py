"""PDFs as pictures of their pages, which a phone can show and which carry no author or title.

PDFium allows one call at a time in a process, so pages reach this only through `isolation`.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO, Any

import pypdfium2
from PIL import Image

from assessment.files.pictures import fitted

MAX_PAGES = 500
MAX_TEXT_IN_A_PAGE = 20_000
PIXELS_IN_A_POINT = 2.5
SHOWN_PIXELS = 4_000_000


@contextmanager
def _opened(content: IO[bytes]) -> Iterator[Any]:
    try:
        with closing(pypdfium2.PdfDocument(content)) as document:
            # Without this, the answers in a form's fields are not drawn.
            document.init_forms()
            yield document
    except pypdfium2.PdfiumError as error:
        raise ValueError("damaged, or locked with a password") from error


def pdf_pages(content: IO[bytes]) -> list[tuple[int, int, str]]:
    """Each page's width and height as it is shown, and its text."""
    pages = []
    with _opened(content) as document:
        if not 0 < len(document) <= MAX_PAGES:
            raise ValueError("too many pages")
        for index in range(len(document)):
            with closing(document[index]) as page, closing(page.get_textpage()) as words:
                text = words.get_text_bounded()[:MAX_TEXT_IN_A_PAGE]
                pages.append((*_size(page), text.replace("\r\n", "\n").replace("\0", "")))
    return pages


def draw_pdf_page(content: IO[bytes], index: int) -> Image.Image:
    with _opened(content) as document, closing(document[index]) as page:
        scale = max(_size(page)) / max(page.get_size())
        with closing(page.render(scale=scale)) as bitmap:
            picture: Image.Image = bitmap.to_pil().convert("RGB")
            return picture


def _size(page: Any) -> tuple[int, int]:
    width, height = (max(side, 1) * PIXELS_IN_A_POINT for side in page.get_size())
    return fitted(width, height, SHOWN_PIXELS)

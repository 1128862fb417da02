"""A one-page PDF of some text, as a student might hand in."""

import ctypes
import io
import textwrap

import pypdfium2
from pypdfium2 import raw

WIDTH, HEIGHT, MARGIN = 595, 842, 72
FONT_SIZE, LINE_HEIGHT, LINE_LENGTH = 14, 22, 76


def typed_pdf(text: str) -> bytes:
    lines = [line for part in text.split("\n") for line in textwrap.wrap(part, LINE_LENGTH) or [""]]
    with pypdfium2.PdfDocument.new() as document, io.BytesIO() as output:
        page = document.new_page(WIDTH, HEIGHT)
        for number, line in enumerate(lines, 1):
            drawn = raw.FPDFPageObj_NewTextObj(document, b"Times-Roman", FONT_SIZE)
            wide = f"{line} \0".encode("utf-16-le")
            raw.FPDFText_SetText(drawn, ctypes.cast(ctypes.c_char_p(wide), raw.FPDF_WIDESTRING))
            baseline = HEIGHT - MARGIN - number * LINE_HEIGHT
            raw.FPDFPageObj_Transform(drawn, 1, 0, 0, 1, MARGIN, baseline)
            raw.FPDFPage_InsertObject(page, drawn)
        page.gen_content()
        document.save(output)
        return output.getvalue()

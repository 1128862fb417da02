import base64
import io
import re
import zipfile

import pytest
from PIL import Image

from assessment.files.documents import anonymous_copy
from assessment.files.rendering import draw_page, render
from tests.handins import AUTHOR, docx, pdf, photo, saved, sound, zipped

EQUATION = "<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>"


def rendered(content, name="essay.pdf"):
    return render(name, io.BytesIO(content))


def page(content, index=0, turns=0):
    return draw_page(rendered(content), io.BytesIO(content), index, turns)


def opened(picture):
    return Image.open(io.BytesIO(picture))


KINDS = {
    "sound": (sound(), "audio"),
    "mp4": (b"\0\0\0\x18ftypmp42\0\0\0\0", "video"),
    "m4a": (b"\0\0\0\x18ftypM4A \0\0\0\0", "audio"),
    "heic": (b"\0\0\0\x18ftypheic\0\0\0\0", "download"),
    "page": (b"<!DOCTYPE html><p>Hi", "html"),
    "svg": (b'<?xml version="1.0"?>\n<!-- made --><svg onload="alert(1)"/>', "download"),
    "rtf": (rb"{\rtf1{\info{\author Tanaka}}}", "download"),
    "words like a bitmap": (b"BMW makes cars, and this essay is about them.", "text"),
    "cut pdf": (pdf("One")[:200], "download"),
    "cut photo": (photo()[:-40], "download"),
    "long pdf": (pdf(*"x" * 501), "download"),
    "spreadsheet": (zipped({"xl/workbook.xml": "<a/>"}), "download"),
    "broken word": (zipped({"word/document.xml": "<a"}), "download"),
    "swollen word": (docx("x" * 11_000_000), "download"),
    "vast picture": (saved(Image.new("1", (8000, 8000)), "PNG"), "download"),
    "program": (b"\x7fELF\x02\x01\x01\0\0\0\0\0", "download"),
}


@pytest.mark.parametrize("case", KINDS)
def test_a_file_is_known_by_its_content_whatever_it_is_called(case):
    content, kind = KINDS[case]
    assert rendered(content).kind == kind


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_a_text_file_reads_the_same_however_it_was_saved(encoding):
    words = "私は、この意見に賛成です。\r\n理由は二つあります。"
    assert rendered(words.encode(encoding)).text == words.replace("\r", "")


def test_a_pdf_gives_its_pages_and_their_text():
    content = pdf("One", "Two")
    assert rendered(content).pages == [(1488, 2105, "One"), (1488, 2105, "Two")]
    assert opened(page(content, 1)).size == (1488, 2105)
    assert opened(page(content, 1, turns=1)).size == (2105, 1488)


def test_a_poster_is_drawn_within_the_bound_on_pixels():
    assert opened(page(pdf("Big", size=(14400, 14400)))).size == (2000, 2000)


def test_a_photograph_is_turned_upright_and_loses_its_metadata():
    picture = page(photo())
    assert AUTHOR.encode() in photo()
    assert AUTHOR.encode() not in picture
    assert opened(picture).size == (20, 40)
    assert [opened(picture).getpixel((10, y))[1] > 128 for y in (5, 35)] == [False, True]


def test_scans_keep_every_page_and_their_shades():
    shades = [Image.new("I;16", (8, 8), level) for level in (0, 128 * 256)]
    scan = saved(shades[0], "TIFF", save_all=True, append_images=shades[1:])
    assert [opened(page(scan, index)).getpixel((0, 0))[0] for index in (0, 1)] == [0, 128]


def test_a_transparent_drawing_is_put_on_white():
    assert opened(page(saved(Image.new("RGBA", (8, 8)), "PNG"))).getpixel((0, 0)) == (255, 255, 255)


def test_a_word_document_keeps_its_words_and_pictures_but_not_its_author():
    rendering = rendered(docx("Rivers"))
    assert (rendering.kind, rendering.whole) == ("word", True)
    assert rendering.text.startswith("<p>Rivers!</p><p><img")
    picture = base64.b64decode(re.search('base64,([^"]+)', rendering.text)[1])
    assert AUTHOR.encode() not in picture + rendering.text.encode()


def test_a_document_with_an_equation_is_known_to_be_shown_in_part():
    content = docx("Rivers", EQUATION)
    assert not rendered(content).whole
    copy = zipfile.ZipFile(io.BytesIO(anonymous_copy(io.BytesIO(content))))
    assert [name for name in copy.namelist() if AUTHOR.encode() in copy.read(name)] == []
    assert EQUATION.encode() in copy.read("word/document.xml")
    assert rendered(anonymous_copy(io.BytesIO(content))).text.startswith("<p>Rivers!</p>")

import datetime
import io

import openpyxl
import pytest

from evenmark.errors import InputError
from evenmark.tables import Source, limits, read_sheets


def rows(content, encoding=""):
    (sheet,) = read_sheets(Source("t", content), encoding)
    return {int(number): sheet.row(at) for at, number in enumerate(sheet.row_numbers)}


def xlsx(**cells):
    book = openpyxl.Workbook()
    for reference, value in cells.items():
        book.active[reference] = value
    book.create_sheet("Secret").sheet_state = "hidden"
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_rows_keep_the_numbers_that_a_spreadsheet_shows(separator, end):
    text = 'Title\n\nid~note\n007~"two\nlines, here"\n~\n 8 ~'.replace("~", separator)
    assert rows(text.replace("\n", end).encode()) == {
        1: ["Title", ""],
        3: ["id", "note"],
        4: ["007", "two lines, here"],
        6: ["8", ""],
    }


@pytest.mark.parametrize("padding", range(4))
def test_a_long_file_is_numbered_rightly_across_its_blocks(padding):
    assert max(rows(b"x" * padding + b"a,\r\n" * 50_010)) == 50_010


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *(("髙橋", encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")),
        ("髙橋 佐藤 さくら", "cp932"),
        *((name, "cp1252") for name in ("Müller", "Gonçalves", "O’Neil", "Renée")),
        ("Teë Bâbî-Muçfîlé", "utf-8"),
    ],
)
def test_usual_encodings_need_no_choice(name, encoding):
    assert rows(f"id,rater\n1,{name}\n".encode(encoding)) == {1: ["id", "rater"], 2: ["1", name]}


def test_another_encoding_can_be_chosen():
    assert rows("id,Иван".encode("cp1251"), "windows-1251") == {1: ["id", "Иван"]}


def test_workbook_cells_become_text_in_their_places():
    day = datetime.date(2024, 1, 5)
    content = xlsx(B3="007", C3=2024001234567, D3=0.1 + 0.2, B5=day, C5="#DIV/0!")
    assert rows(content) == {
        3: ["", "007", "2024001234567", "0.3"],
        5: ["", "2024-01-05", "#DIV/0!", ""],
    }


@pytest.mark.parametrize(
    ("content", "encoding", "cause"),
    [
        (b'a,b\n1,"x\n2,y\n', "", "t, row 2: a quotation mark is not closed"),
        (b"a,\xff", "utf-8", "nor text in utf-8"),
        (b"a,b", "klingon", "is not an encoding"),
        (b"a,b", "hex", "nor text in hex"),
        (b"PK\x03\x04 cut short", "", "is damaged"),
        (b"\xd0\xcf\x11\xe0 old", "", "save it as xlsx"),
    ],
)
def test_an_unreadable_file_is_refused_with_the_cause(content, encoding, cause):
    with pytest.raises(InputError, match=cause):
        rows(content, encoding)


def test_one_far_cell_is_refused_before_its_rectangle_is_allocated():
    with pytest.raises(InputError, match="more than 50,000,000 cells"):
        rows(xlsx(A1=1, XFD1048576=1))


@pytest.mark.parametrize(
    ("limit", "what"),
    [("MAX_BYTES", "MB"), ("MAX_ROWS", "rows"), ("MAX_COLUMNS", "columns"), ("MAX_CELLS", "cells")],
)
def test_each_limit_holds_for_text_and_workbooks(monkeypatch, limit, what):
    monkeypatch.setattr(limits, limit, 2)
    for content in (b"a,b,c\n" * 3, xlsx(A1=1, C3=1)):
        with pytest.raises(InputError, match=rf"more than \d {what}"):
            rows(content)


def test_an_endless_line_is_refused():
    with pytest.raises(InputError, match="10,000,000 characters in a line"):
        rows(b"a," * 6_000_000)


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1_000)
    with pytest.raises(InputError, match="MB when unpacked"):
        rows(xlsx(A1=1))


def test_a_path_that_cannot_be_opened_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match=r"none\.csv cannot be opened"):
        Source.from_path(tmp_path / "none.csv")


def test_semicolons_on_the_lines_of_a_quoted_cell_are_not_the_separator():
    content = b'name,answer\nAnn,"Iron\n; Tin\n; Lead\n; Zinc"\n'
    assert rows(content) == {1: ["name", "answer"], 2: ["Ann", "Iron ; Tin ; Lead ; Zinc"]}

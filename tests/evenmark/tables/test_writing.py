import io
import math

import numpy as np
import openpyxl
import pytest

from evenmark.errors import InputError
from evenmark.tables import Source, Table, csv_bytes, read_sheets, xlsx_bytes

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "＝1", "\t1"]


def test_csv_has_a_byte_order_mark_plain_numbers_and_blanks():
    row = ["髙橋, A", -1.5, np.float32(0.1), np.int64(-3), math.nan, None, "-4"]
    assert (
        csv_bytes(Table("t", ["a"], [row])).decode() == '\ufeffa\r\n"髙橋, A",-1.5,0.1,-3,,,-4\r\n'
    )


@pytest.mark.parametrize("text", FORMULAS)
def test_csv_text_is_never_a_formula(text):
    assert csv_bytes(Table("t", [text], [[text]])).decode("utf-8-sig") == f"'{text}\r\n" * 2


def test_guarded_text_reads_back_as_it_was():
    content = csv_bytes(Table("t", ["id", "name"], [["=1+1", "'t Hart"]]))
    assert read_sheets(Source("t.csv", content))[0].row(1) == ["=1+1", "'t Hart"]


def test_xlsx_types_text_as_text_and_numbers_as_numbers():
    texts = [*FORMULAS, "007", "{=A1}", "https://example.org"]
    content = xlsx_bytes([Table("t", ["=x"], [[*texts, -1.5, math.nan, 2]])])
    heading, row = openpyxl.load_workbook(io.BytesIO(content)).active.rows
    assert heading[0].data_type == "s"
    assert [(cell.value, cell.data_type) for cell in row] == [
        *((text, "s") for text in texts),
        *((-1.5, "n"), (None, "n"), (2, "n")),
    ]


def test_sheet_names_are_made_legal_and_distinct():
    content = xlsx_bytes(Table(name, ["a"], []) for name in ("a/b", "A:B", "", "x" * 40))
    assert openpyxl.load_workbook(io.BytesIO(content)).sheetnames == [
        "a b",
        "A B 2",
        "Sheet",
        "x" * 31,
    ]


def test_a_table_too_long_for_a_sheet_is_refused_and_not_cut():
    with pytest.raises(InputError, match="too large for an Excel sheet"):
        xlsx_bytes([Table("t", ["a"], [[1]] * 1_048_576)])

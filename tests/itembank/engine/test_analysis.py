import zlib
from dataclasses import replace

import pytest

from itembank.engine.analysis import Analysis
from itembank.engine.api import question_of
from itembank.engine.english import root
from itembank.engine.passages import read_passage
from itembank.engine.results import Question
from itembank.items import Choice, Image, Item, ItemType


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("磁気ディスク装置への書き込みを行う。", "磁気+ディスク+装置 書き込み"),
        ("次の記述のうち、OSI参照モデルの説明として適切なものはどれか。", "OSI+参照+モデル"),
        ("OSI 参照モデル", "OSI+参照+モデル"),
        ("たんぱく質と胃がん", "たんぱく質 胃がん"),
        ("りんごが3こあります。みかんをたべました。", "りんご みかん"),
        ("保護期間は50年である。", "保護+期間"),
        ("ﾙｰﾀとＵＤＰ", "ルータ UDP"),
        ("ビタミンCとB型肝炎", "ビタミン+C B+型+肝炎"),
        ("Which of the following is a half-wave antenna in C++?", "half+wave+antenna C++"),
        ("The cell wall は細胞壁である。", "cell+wall 細胞+壁"),
        ("photo\u00adsynthesis \\frac{1}{2} \ud800", "photosynthesis"),
    ],
)
def test_terms_are_nouns_and_compounds_without_stock_phrases(text, expected):
    assert " ".join("+".join(words) for words in read_passage(text).compounds) == expected


def test_rough_reading_splits_by_script():
    assert read_passage("磁気ディスク装置を使う。胃の検査", roughly=True).compounds == (
        ("磁気", "ディスク", "装置"),
        ("胃",),
        ("検査",),
    )


def test_forms_of_a_word_count_as_one():
    words = ("Batteries", "battery", "サーバー", "サーバ", "キー")
    assert list(map(root, words)) == ["batteri", "batteri", "サーバ", "サーバ", "キー"]


def test_a_very_long_text_is_read_at_both_ends():
    passage = read_passage("Volcano. " + "and " * 5000 + "hidden " + "and " * 5000 + "Glacier?")
    assert passage.compounds == (("Volcano",), ("Glacier",))


def test_a_question_is_plain_text_with_its_answers_apart():
    choices = (Choice("<b>Yes</b>", 0.5), Choice("No", -1))
    item = Item("a", ItemType.CHOICE, "<p>Is 1 &lt; 2?</p>", choices=choices, path=("Maths",))
    assert question_of(item) == Question("a", "Is 1 < 2?", ("Yes",), ("No",), ("Maths",))
    typed = replace(item, type=ItemType.SHORT_ANSWER, images=(Image("a.png", b"x"),))
    assert question_of(typed).right == ("<b>Yes</b>",)
    assert question_of(typed).images == f"{zlib.crc32(b'x'):08x}"


def test_an_analysis_survives_storage(analysed):
    analysis = replace(analysed["key-1"], images="ab", embedding=bytes(range(128)) * 3)
    assert Analysis.from_bytes(analysis.to_bytes()) == analysis


def test_an_analysis_of_another_format_is_refused(analysed):
    with pytest.raises(ValueError, match="another format"):
        Analysis.from_bytes(b"\0" + analysed["key-1"].to_bytes()[1:])

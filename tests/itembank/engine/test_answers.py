import pytest

from itembank.engine.answers import Answer
from itembank.engine.distractors import wrong_choices
from itembank.engine.results import Neighbour, Question


@pytest.mark.parametrize(
    "spellings",
    [
        ("The mitochondria.", "ＭＩＴＯＣＨＯＮＤＲＩＡ", "“mitochondria”"),
        ("a chloroplast", "Chloroplasts", "chloro-plast", "chloro\u00adplast"),
        ("0.5", "1/2", "½", ".50", "one half", "half", "a half", "50%", r"\(\frac{1}{2}\)"),
        ("0.5", "二分の一", "２分の１", "半分", "5e-1", "5 × 10^-1", "fifty per cent", "2/4"),
        ("1,200", "1200", "1200.0", "one thousand two hundred", "千二百", "1.2 thousand"),
        ("25000", "2万5000", "2.5万", "二万五千", "twenty-five thousand"),
        ("−3", "-3", "minus three", "－３"),
        ("x²", "x^2", r"\(x^{2}\)"),
        ("3×10⁻⁴", "0.0003", r"$3 \times 10^{-4}$"),
        ("√2π", r"\(\sqrt{2}\pi\)"),
        ("1 1/2", "1.5", "3/2", "1½"),
        ("1000", "10³", "1 000"),
        ("5", "+5"),
        ("2×3", "2*3", "2·3"),
        ("x ≤ 3", "x <= 3", "x≦3"),
        ("colour of sulphur", "color of sulfur"),
        ("oxidised haemoglobin", "oxidized hemoglobin"),
        ("oesophageal fibres", "esophageal fiber"),
        ("Sjögren症候群", "Sjogren症候群"),
        ("It can’t fly", "it cannot fly", "it can not fly"),
        ("does not move", "doesn't move"),
        ("e-mail", "email"),
        ("nucleus", "nuclei"),
        ("a bacterium", "bacteria"),
        ("leaf", "leaves"),
        ("valve", "valves"),
        ("antenna", "antennas"),
        ("first law", "1st law"),
        ("β-blocker", "beta blocker"),
        ("α波", "アルファ波"),
        ("Ⅱ型糖尿病", "II型糖尿病", "２型糖尿病"),
        ("type I error", "type 1 error"),
        ("ヴァイオリン", "バイオリン"),
        ("ソフトウェア", "ソフトウエア"),
        ("インタフェース", "インターフェイス"),
        ("3か月", "3ヶ月", "三カ月"),
        ("頸椎", "頚椎"),
        ("SaaS", "Software as a Service"),
        ("1/3", "0.333", "one third"),
        ("5 kg", "5kg", "five kg", "5.0 ㎏"),
        ("CPU", "C.P.U.", "Central processing unit (CPU)", "CPU（中央処理装置）"),
        ("CPU", "central processing unit"),
        ("注意欠陥多動性障害〈ADHD〉", "ADHD"),
        ("サーバー", "サーバ", "ｻｰﾊﾞｰ", "さーば。"),
        ("salt and water", "water, salt"),
        ("水と塩", "塩、水"),
    ],
)
def test_spellings_of_one_answer_are_the_same(spellings):
    answers = [Answer(text) for text in spellings]
    assert [(a.text, b.text) for a in answers for b in answers if not a.is_same(b)] == []


@pytest.mark.parametrize(
    "texts",
    [
        ("1", "-1", "1.5", "15", "1/5", "1^5", "1%"),
        ("10²", "102"),
        ("1945", "1946"),
        ("C", "C++", "C#"),
        ("x+1", "x-1", "x<1", "x>1", "x1"),
        ("vitamin A", "vitamin B", "vitamin"),
        ("metres to feet", "feet to metres"),
        ("f(x)", "g(x)"),
        ("可逆圧縮", "非可逆圧縮"),
        ("5 kg", "5 g"),
        ("α波", "β波", "γ波"),
        ("type I", "type II", "type IV"),
        ("ガス", "カス"),
        ("four", "for"),
        ("sulphate", "sulphite", "sulphide"),
    ],
)
def test_different_answers_stay_different(texts):
    answers = [Answer(text) for text in texts]
    assert [(a.text, b.text) for a in answers for b in answers if a is not b and a.is_same(b)] == []


def test_choices_that_lean_on_their_own_item_are_known():
    leaning = (
        *("All of the above.", "none of these", "All these choices are correct", "Both A and B"),
        *("Neither (a) nor (b)", "I and III only", "1 and 2 only", "Both", "all the above", "a，c"),
        *("None of the options given is correct", "上記のすべて。", "いずれでもない", "AとBの両方"),
        *("これらすべて", "①", "ア、イ", "It cannot be determined", "?"),
    )
    free = ("All mammals", "98% or above", "RNase only", "すべての波", "4", "12", "イオン", "Acid")
    assert [text for text in leaning + free if Answer(text).stands_alone] == list(free)


def offers(question, *similar):
    """Each similar item is its similarity, whether it is a match, its stem, keys and the rest."""
    items = [
        (Neighbour(str(at), similarity, match), Question(str(at), *content))
        for at, (similarity, match, *content) in enumerate(similar)
    ]
    return [offer.text for offer in wrong_choices(Question("", *question), items)]


def test_answer_choices_in_use_and_catch_alls_are_never_offered():
    others = (
        "the NUCLEUS",
        "Vacuoles",
        "None of the above",
        "Cell nucleus",
        "Ribosome",
        "RIBOSOME!",
    )
    found = offers(("Where is DNA?", ("Nucleus",), ("vacuole",)), (0.3, False, "?", (), others))
    assert found == ["Ribosome"]


def test_key_of_an_item_on_the_same_knowledge_is_not_offered_even_from_elsewhere():
    question = ("Which is a noble gas?", ("Neon",))
    same = (0.6, True, "Name a noble gas.", ("Argon",), ("Oxygen",))
    other = (0.3, False, "Which gas burns?", ("Hydrogen",), ("Argon",))
    assert offers(question, same, other) == ["Oxygen", "Hydrogen"]


def test_other_keys_of_an_item_that_has_this_key_are_not_offered():
    both = (0.1, False, "Tick two.", ("Neon", "Argon"), ("Iron",))
    assert offers(("Which is a noble gas?", ("Neon",)), both) == ["Iron"]


def test_wrong_choices_of_the_opposite_question_are_right_for_this_one():
    opposite = (0.8, True, "Which is NOT a noble gas?", ("Oxygen",), ("Argon", "Xenon"))
    assert offers(("Which is a noble gas?", ("Neon",)), opposite) == []


def test_another_name_for_the_answer_is_learnt_from_brackets():
    names = (0.3, False, "?", (), ("中央処理装置（CPU）", "中央処理装置", "主記憶装置"))
    assert offers(("演算を行うのは？", ("CPU（プロセッサ）",)), names) == ["主記憶装置"]


def test_offers_are_of_the_answers_kind():
    sentence = "It would grow because the current through the whole circuit has doubled"
    mixed = (0.3, False, "?", (), ("20 ohms", "20 volts", "20", "Copper", sentence, "½ ohm"))
    assert offers(("Resistance?", ("0.5 ohms",)), mixed) == ["20 ohms"]
    assert offers(("Metal?", ("Silver",)), mixed) == ["Copper"]


def test_choice_that_has_stood_beside_the_answer_comes_first():
    nearer = (0.3, False, "?", (), ("Basalt",))
    beside = (0.25, False, "?", ("Marble",), ("Granite",))
    assert offers(("Rock?", ("Granite",)), nearer, beside) == ["Marble", "Basalt"]


def test_nothing_is_offered_without_an_answer_to_go_by():
    source = (0.3, False, "?", (), ("Basalt",))
    assert offers(("Rock?", ()), source) == offers(("Rock?", ("A and B",)), source) == []

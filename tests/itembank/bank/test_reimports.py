"""A file that comes back, or only looks as if it had, costs the bank nothing."""

import json
from base64 import b64encode

import pytest

from itembank.formats import EXPORT_FORMATS
from itembank.items import Choice
from itembank.services.exports import ExportChoices, export_bank
from itembank.services.review import open_pairs
from tests.factories import bank_plan, imported_bank, run_bank_jobs
from tests.itembank.bank.support import edit, latest

RICH = {
    "id": "r1",
    "html": True,
    "stem": '<ruby>図<rt>ず</rt></ruby> \\(x^2\\) <img src="images/a.png">',
    "choices": ["one", "two", "three"],
    "credits": [1, 0.37, 0],
    "choice_feedback": ["Yes", "", "No"],
    "feedback": "Why",
    "points": 3,
    "tags": ["hard"],
    "Author": "Sato",
    "images": {"a.png": b64encode(b"picture").decode()},
}
CLOZE = """<quiz><question type="cloze"><name><text>Capitals</text></name>
<questiontext format="html"><text>The capital of Peru is {1:SA:=Lima}.</text></questiontext>
</question></quiz>"""


def lines(*records):
    return "\n".join(map(json.dumps, records))


def outcomes(bank, text, **plan):
    return [str(each.outcome) for each in bank_plan(bank.course, text, bank=bank, **plan).entries]


@pytest.fixture
def rich(course, instructor):
    return imported_bank(course, instructor, lines(RICH), file="rich.jsonl")


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_lossy_export_is_no_edit_and_undoes_none(rich, instructor, format):
    made = export_bank(rich, ExportChoices(format), instructor)
    assert outcomes(rich, made.content, file=made.name) == ["same"]
    edit(rich.items.get(), instructor, stem="Mended", points=4)
    assert outcomes(rich, made.content, file=made.name) == ["older"]


@pytest.mark.parametrize("format", ["moodle", "gift"])
def test_edit_in_the_lms_keeps_what_the_format_could_not_carry(rich, instructor, format):
    before, made = latest(rich.items.get()), export_bank(rich, ExportChoices(format), instructor)
    content = bytes(made.content).replace(b"x^2", b"x^3")
    imported_bank(rich.course, instructor, content, bank=rich, file=made.name)
    assert vars(latest(rich.items.get())) == vars(before) | {"stem": before.stem.replace("2", "3")}


def test_edits_here_and_in_the_file_are_both_kept(bank, instructor, questions):
    key = (Choice("Chloroplasts", 1.0), Choice("Nucleus"))
    item = edit(bank.items.first(), instructor, choices=key, feedback="See page 4")
    file = questions.replace("carries out", "does")
    imported_bank(bank.course, instructor, file, bank=bank)
    now = latest(item)
    assert (now.stem, now.choices) == ("Which organelle does photosynthesis?", key)
    assert now.feedback == "See page 4"
    assert outcomes(bank, file) == ["older", "same", "same"]
    imported_bank(bank.course, instructor, file.replace("does", "performs"), bank=bank)
    assert (latest(item).stem, latest(item).choices) == (now.stem.replace("does", "performs"), key)


def test_file_can_take_back_its_own_change(course, instructor):
    bank = imported_bank(course, instructor, "// [id:ice]\nIce floats. {T}")
    for text in ("Ice floats. {F}", "Ice floats on water. {T}"):
        imported_bank(course, instructor, f"// [id:ice]\n{text}", bank=bank)
    assert [each.credit for each in latest(bank.items.get()).choices] == [1, 0]


def test_question_and_answers_stay_together_where_edits_clash(course, instructor):
    bank = imported_bank(course, instructor, "// [id:sum]\n2 + 3? {=5 ~7}")
    edit(bank.items.get(), instructor, stem="2 + 4?", choices=(Choice("6", 1.0), Choice("7")))
    imported_bank(course, instructor, "// [id:sum]\n2 + 3? {=5 ~8}", bank=bank)
    now = latest(bank.items.get())
    assert (now.stem, [each.text for each in now.choices]) == ("2 + 3?", ["5", "8"])


@pytest.mark.parametrize(
    ("text", "format"),
    [(CLOZE, "xlsx"), ("Match {=a -> b =c -> d}", "moodle")],
    ids=["cloze", "match"],
)
def test_other_type_comes_back_from_another_format_as_itself(course, instructor, text, format):
    bank = imported_bank(course, instructor, text, file="a.txt")
    made = export_bank(bank, ExportChoices(format), instructor)
    assert outcomes(bank, made.content, file=made.name) == ["same"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("What is the sum of 12 and 3? {#15}", "What is the sum of 12 and 4? {#16}"),
        ("Is 7 a prime number? {T}", "Is 11 a prime number? {T}"),
        ("A whale is a mammal. {T}", "A whale is not a mammal. {F}"),
        ("The capital of Spain? {=Madrid ~Rome}", "The capital of Italy? {~Madrid =Rome}"),
    ],
)
def test_sibling_in_a_file_of_the_same_name_replaces_nothing(course, instructor, first, second):
    assert outcomes(imported_bank(course, instructor, first), second) == ["new"]


@pytest.mark.parametrize(("count", "shared"), [(1, 0), (2, 0), (5, 0), (5, 1)])
def test_drills_that_both_count_from_one_replace_nothing(course, instructor, count, shared):
    def drill(step):
        steps = [0] * shared + [step] * (count - shared)
        sums = enumerate(steps, 1)
        return lines(
            *({"id": str(n), "stem": f"Add {n} and {m}", "answer": [str(n + m)]} for n, m in sums)
        )

    bank = imported_bank(course, instructor, drill(2), file="week1.jsonl")
    expected = ["same"] * shared + ["new"] * (count - shared)
    assert outcomes(bank, drill(3), file="week2.jsonl") == expected


@pytest.mark.parametrize("is_own", [True, False])
def test_items_that_differ_only_in_their_picture_are_not_duplicates(course, instructor, is_own):
    def asking(picture):
        link = "images/a.png" if is_own else f"https://example.org/{picture}.png"
        stem = f'Is the triangle in the figure isosceles? <img src="{link}">'
        images = {"a.png": b64encode(picture.encode()).decode()} if is_own else {}
        return {"stem": stem, "html": True, "answer": ["true"], "images": images}

    bank = imported_bank(course, instructor, lines(*map(asking, "aba")), file="a.jsonl")
    run_bank_jobs()
    first, _, third = bank.items.all()
    assert [(pair.first, pair.second) for pair in open_pairs(bank)] == [(first, third)]

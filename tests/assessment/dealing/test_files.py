import pytest

from assessment.services.allocations import allocation_table, deal_by_file
from assessment.services.assignments import dealt_at_random
from assessment.services.dealing import undo_dealing
from evenmark.errors import InputError
from evenmark.tables import Source, csv_bytes, xlsx_bytes
from tests.assessment.dealing.exams import dealt, rater, ready_exam, work

WANTED = [("S1", "R1"), ("S1", "R2"), ("S2", "R2")]


@pytest.fixture
def exam(course):
    return ready_exam(course, 3, 2, late=1)


def deal(exam, author, text, encoding="utf-8"):
    return deal_by_file(exam, Source("deal.csv", text.encode(encoding)), author)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("examinee,rater\nS1,R1\nS1,R2\nS2,R2\nS2,R2\nS3,\n", "utf-8"),
        ("Marking plan\n\nMarker;Student;Task\nr1; s1 ;essay\nR2;S1;\nR2;S2;Essay\n", "utf-16"),
        ("Student ID,Name,First marker,Second marker\nS1,x,Rater 1,Rater 2\nS2,y,R2,\n", "utf-8"),
        ("Student name,Rater 1,Rater 2\nStudent 1,R1,R2\nStudent 2,R2,-\n", "utf-8"),
        ("学籍番号,採点者\nＳ１,R1\nS1,R2\nS2,R2\n", "cp932"),
    ],
)
def test_files_as_people_save_them_give_the_same_deal(exam, instructor, text, encoding):
    assert deal(exam, instructor, text, encoding) == (3, 0, [])
    assert (sorted(dealt(exam)), dealt_at_random(exam)) == (WANTED, False)
    assert deal(exam, instructor, text, encoding) == (0, 3, [])


def test_a_number_that_lost_its_zeros_is_found_and_a_missing_script_is_named(exam, instructor):
    exam.examinees.filter(code="S1").update(code="007")
    assert deal(exam, instructor, "examinee,rater\n7,R1\nS4,R1\n") == (1, 0, ["S4"])
    assert dealt(exam) == [("007", "R1")]


def test_every_faulty_row_is_named_and_nothing_is_dealt(exam, instructor):
    rater(exam, "R1").conflicts.add(exam.examinees.get(code="S1"))
    exam.raters.filter(code="R2").update(peer=exam.examinees.get(code="S2"), capacity=1)
    exam.examinees.update(name="Lee")
    rows = "S1,R1\nS2,R2\nS1,R2\nS3,R2\nS9,R1\nS3,R9\nS3,R1,Oral\nLee,R1\n,R1\n"
    with pytest.raises(InputError) as refusal:
        deal(exam, instructor, "examinee,rater,task\n" + rows)
    assert str(refusal.value).replace("deal.csv, row ", "").splitlines() == [
        "2: Rater 1 (R1) has a conflict of interest with this examinee.",
        "3: Rater 2 (R2) cannot mark their own work.",
        "5: Rater 2 (R2) has no room for it. Raise their capacity on the People tab.",
        "6: The exam has no examinee “S9”.",
        "7: The exam has no rater “R9”.",
        "8: The exam has no task “Oral”.",
        "9: “Lee” could be several people. Use their number.",
        "10: The row names a rater but no examinee.",
    ]
    assert dealt(exam) == []


@pytest.mark.parametrize("text", ["S1,R1\nS2,R2\n", "examinee,rater\n", "examinee\nS1\n"])
def test_a_file_without_the_two_columns_says_which_it_needs(exam, instructor, text):
    with pytest.raises(InputError, match="needs the headings “Examinee” and “Rater”"):
        deal(exam, instructor, text)


@pytest.mark.parametrize("write", [csv_bytes, lambda table: xlsx_bytes([table])])
def test_the_download_deals_the_same_again(exam, instructor, write):
    exam.examinees.filter(code="S2").update(code="=S2")
    deal(exam, instructor, "examinee,rater\nS1,R1\n=S2,R2\n")
    content = write(allocation_table(exam))
    undo_dealing(exam, instructor)
    deal_by_file(exam, Source("again", content), instructor)
    assert sorted(dealt(exam)) == [("=S2", "R2"), ("S1", "R1")]
    assert work(exam, state="open").count() == 2

"""The expected files follow Canvas's gradebook_importer.rb and Moodle's load_data.php."""

from decimal import Decimal as D

import pytest

from assessment.formats.gradebooks import Entry, best_match, export
from assessment.grading import RAW, Rule
from assessment.services.bases import released_grades
from assessment.services.disclosure import Disclosure, set_disclosure
from assessment.services.gradebook import Gradebook
from assessment.services.grading import current_release, set_rule
from assessment.services.people import set_state
from assessment.services.releases import withdraw_release
from evenmark.errors import InputError
from evenmark.tables import csv_bytes
from tests.factories import text_of, url
from tests.grades import regrade, release


def entry(code, name="", email="", value="7", **more):
    return Entry(hash(code), code, name, email, value and D(value), D(8), **more)


def lines(lms, entries, match="number", title="Essay", top=8):
    table = export(lms, title, entries, match, D(top)).table
    return csv_bytes(table).decode("utf-8-sig").splitlines()


@pytest.fixture
def essay(essay):
    for each in essay.examinees.exclude(code="S4"):
        each.name, each.email = f"Name {each.code}", f"{each.code}@example.org"
        each.save()
    return essay


CLASS = [
    entry("007", "Lee, Ann", "ann@x.edu", "6.25"),
    entry("008", "山田 花子", "", "0"),
    entry("009", "Excused", "e@x.edu", None, excused=True),
    entry("010", "Absent", "a@x.edu", None),
    entry("011", "Graded once", "g@x.edu", None, had_grade=True),
]


def test_canvas_gets_its_leading_columns_the_points_row_and_ex():
    assert lines("canvas", CLASS) == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Essay",
        "Points Possible,,,,,8",
        '"Lee, Ann",,007,,,6.25',
        "山田 花子,,008,,,0",
        "Excused,,009,,,EX",
        "Graded once,,011,,,",
    ]


def test_moodle_gets_one_key_and_a_column_for_a_new_item_out_of_100():
    assert lines("moodle", CLASS) == [
        "ID number,Name,Essay (out of 8),Essay (out of 100)",
        '007,"Lee, Ann",6.25,78.13',
        "008,山田 花子,0,0",
        "011,Graded once,,",
    ]
    assert lines("moodle", CLASS[:1], "email", top=100) == [
        "Email address,Name,Essay (out of 100)",
        'ann@x.edu,"Lee, Ann",78.13',
    ]


def test_canvas_is_given_its_own_id_only_where_it_cannot_misread_it():
    people = [entry("502", "Bo"), entry("007", "Ann"), entry("7b", "Cy")]
    assert lines("canvas", people, "canvas_id")[2:] == ["Bo,502,,,,7", "Ann,,,,,7", "Cy,,,,,7"]
    assert lines("canvas", people, "login")[2] == "Bo,,,502,,7"


def test_canvas_cannot_give_a_grade_to_a_namesake_even_one_without_a_grade():
    people = [entry("1", "Ann Lee"), entry("2", "Ann Lee", value=None), entry("3", "Bo")]
    assert lines("canvas", people)[2:] == ["Ann Lee [1],,1,,,7", "Bo,,3,,,7"]


@pytest.mark.parametrize(
    ("title", "heading"),
    [
        ("Final Grade", "Final grade"),
        ("Essay (2026)", "Essay [2026]"),
        ("Section", "Section."),
        ("Two\nlines", "Two lines"),
        ("=1+1", "'=1+1"),
    ],
)
def test_canvas_takes_any_exams_name_for_an_assignments(title, heading):
    assert lines("canvas", CLASS, title=title)[0].split(",")[5] == heading


def test_whoever_would_stop_moodles_import_is_left_out_and_named():
    people = [
        entry("1", "=cmd()", "ann@x.edu"),
        entry("2", "No address"),
        entry("3", "Twin", "home@x.edu"),
        entry("4", "Other twin", "HOME@x.edu", None),
        entry("5", "Odd", "+x@x.edu"),
        entry("bo@x.edu"),
    ]
    assert lines("moodle", people, "email")[1:] == ["ann@x.edu,'=cmd(),7,87.5", "bo@x.edu,,7,87.5"]
    assert [(each.code, why) for each, why in export("moodle", "", people, "email", D(8))[2]] == [
        ("2", "No e-mail address is known."),
        ("3", "Somebody else has “home@x.edu” too."),
        ("5", "A spreadsheet would take “+x@x.edu” for a formula."),
    ]


def test_students_are_found_by_what_most_of_them_have():
    both, by_name = entry("1", "Ann", "a@x.edu"), entry("Bo Chan", "Bo Chan", "b@x.edu")
    assert (best_match("moodle", [both]), best_match("canvas", [both])) == ("email", "number")
    assert best_match("moodle", [both, entry("2")]) == "number"
    assert best_match("canvas", [both, by_name, entry("c@x.edu")]) == "email"


def test_there_is_no_file_before_release_or_after_withdrawal(essay, teaching, instructor):
    address = url("gradebook_file", essay, "canvas") + "?download"
    assert "Make a file for" not in teaching.get(url("grades", essay)).text
    assert "not released" in text_of(teaching.get(address, follow=True))
    release(essay, instructor)
    assert "Make a file for" in teaching.get(url("grades", essay)).text
    assert teaching.get(address)["Content-Disposition"].endswith('"Essay - canvas.csv"')
    withdraw_release(current_release(essay), "Too early", instructor)
    assert teaching.get(address).status_code == 302


def test_the_page_names_the_unmatched_before_it_gives_the_file(essay, teaching, instructor):
    release(essay, instructor)
    address = url("gradebook_file", essay, "moodle")
    assert "The file has 4 students" in text_of(teaching.get(address))
    asked = {"match": "email", "out_of": "20", "download": "1"}
    said = text_of(teaching.get(address, asked | {"shown": "number"}))
    assert "1 student is left out" in said and "S4 · No e-mail address is known." in said
    file = teaching.get(address, asked | {"shown": "email"}).getvalue().decode("utf-8-sig")
    assert file.splitlines()[1:] == [
        "S1@example.org,Name S1,17.5,87.5",
        "S2@example.org,Name S2,12.5,62.5",
        "S3@example.org,Name S3,12.5,62.5",
    ]


@pytest.mark.parametrize("asked", [{"out_of": "0"}, {"out_of": "NaN"}, {"match": "canvas_id"}])
def test_impossible_choices_are_shown_on_the_form(essay, teaching, instructor, asked):
    release(essay, instructor)
    page = teaching.get(url("gradebook_file", essay, "moodle"), asked | {"download": "1"})
    assert page.context["form"].errors.keys() == asked.keys()


def test_a_hidden_grade_is_pointed_out(essay, teaching, instructor):
    release(essay, instructor)
    set_disclosure(essay, Disclosure(shows_grade=False), instructor)
    assert (
        "Hide the gradebook’s column" in teaching.get(url("gradebook_file", essay, "moodle")).text
    )


def test_a_grade_that_was_taken_away_is_erased(essay, instructor):
    release(essay, instructor)
    set_state(essay.examinees.get(code="S2"), "absent", instructor)
    regrade()
    rows = Gradebook.of(essay).export("canvas").table.rows
    assert [(row[2], row[5]) for row in rows[1:3]] == [("S1", "7"), ("S2", "")]


def test_each_grade_is_out_of_what_its_student_is_shown(essay, instructor):
    with pytest.raises(InputError, match="not released"):
        Gradebook.of(essay)
    release(essay, instructor)
    grades = released_grades(essay)
    grades.filter(examinee__code="S2").update(value=3, highest=4)
    grades.filter(examinee__code="S3").update(value=6, highest=4)
    grades.filter(examinee__code="S4").update(value=-2)
    book = Gradebook.of(essay)
    assert [(each.value, each.out_of) for each in book.entries[:4]] == [
        *((7, 8), (3, 4), (6, 8), (0, 8))
    ]
    assert (book.top, book.rescaled, book.below_zero) == (8, 1, 1)
    set_rule(essay, Rule(score=RAW, percent=True), instructor, "In percent")
    release(essay, instructor, "In percent")
    assert Gradebook.of(essay).entries[0][4:6] == (D("87.5"), 100)

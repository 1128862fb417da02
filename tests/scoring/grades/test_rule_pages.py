from decimal import Decimal as D

import pytest

from assessment.grading import Band, Rule
from assessment.models import SetGrade
from assessment.services.disclosure import Disclosure, disclosure_of
from assessment.services.grading import grading_rule, set_rule
from assessment.services.people import set_state
from assessment.services.set_grades import set_grade
from evenmark.errors import InputError
from evenmark.models import AuditEntry
from evenmark.services.audit import describe
from tests.exams import open_exam
from tests.factories import text_of, url
from tests.grades import mark

FORM = {"score": "raw", "unit": "percent", "direction": "nearest", "step": "1", "kind": "nothing"}


@pytest.fixture
def essay(course):
    return open_exam(course, students=1, raters=1)


def test_a_change_needs_a_reason_once_marking_has_begun(teaching, essay):
    teaching.post(url("grading", essay), FORM)
    mark(essay, "S1", "R1", 2, 2)
    change = FORM | {"kind": "pass_mark", "pass_mark": "60"}
    assert "Give a reason." in text_of(teaching.post(url("grading", essay), change))
    assert grading_rule(essay) == Rule("raw", True, D(1))
    teaching.post(url("grading", essay), change | {"reason": "Faculty rule"})
    assert describe(AuditEntry.objects.first()) == (
        "Changed the grading rule of “Essay” from “Raw score, in percent. Rounded to the nearest "
        "1.” to “Raw score, in percent. Rounded to the nearest 1. The pass mark is 60%.”: "
        "Faculty rule"
    )


def test_only_a_spreadsheets_first_rule_needs_no_reason(exam, course, instructor):
    set_rule(exam, Rule("raw"), instructor)
    marked_here = open_exam(course, name="Other")
    mark(marked_here, "S1", "R1", 2, 2)
    for each in (exam, marked_here):
        with pytest.raises(InputError, match="Give a reason"):
            set_rule(each, Rule("model"), instructor)


def test_bands_are_read_as_people_type_them(teaching, essay):
    typed = "Lower 2nd, 50%\r\n\r\n優　８０\r\nA-: 69.5\r\n1\t0"
    teaching.post(url("grading", essay), FORM | {"kind": "bands", "bands": typed, "places": "x"})
    assert grading_rule(essay).bands == (
        Band("優", D(80)),
        Band("A-", D("69.5")),
        Band("Lower 2nd", D(50)),
        Band("1", D(0)),
    )


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ({"kind": "bands", "bands": "B 69,5"}, "“B 69,5” is not a name and then one lowest grade"),
        ({"kind": "bands", "bands": "B 70 - 79"}, "is not a name and then one lowest grade"),
        ({"kind": "bands", "bands": "B 70-79"}, "is not a name and then one lowest grade"),
        ({"kind": "bands", "bands": "B 70 79"}, "is not a name and then one lowest grade"),
        ({"kind": "bands", "bands": "A 70\nB 70"}, "that no other band has"),
        ({"kind": "bands", "bands": "A 101"}, "They run from 0 to 100"),
        ({"kind": "pass_mark", "pass_mark": "60", "unit": "points"}, "They run from 0 to 8"),
        ({"kind": "pass_mark"}, "This field is required"),
        ({"kind": "places", "places": "0"}, "greater than or equal to 1"),
    ],
)
def test_an_impossible_rule_is_refused_with_its_cause(teaching, essay, typed, fault):
    assert fault in text_of(teaching.post(url("grading", essay), FORM | typed))
    assert grading_rule(essay) == Rule()


@pytest.mark.parametrize("choice", ["shows_marks", "shows_statement", "takes_appeals"])
def test_nothing_that_gives_a_hidden_grade_away_can_be_shown(teaching, essay, choice):
    page = teaching.post(url("grading", essay), {"disclose": "", choice: "on"})
    assert "give the grade away" in text_of(page)
    assert disclosure_of(essay) == Disclosure()


def test_a_grade_is_set_and_undone_with_reasons(teaching, essay):
    student = essay.examinees.get()
    address = url("set_grade", student)
    assert "from 0 to 8" in text_of(teaching.post(address, {"value": "8.5", "reason": "Why"}))
    assert "required" in text_of(teaching.post(address, {"value": "6"}))
    teaching.post(address, {"value": "6.1", "reason": "Script lost"})
    assert SetGrade.objects.get().value == D("6.1")
    history = teaching.post(address, {"undo": "", "undo-reason": "Found"}, follow=True)
    assert not SetGrade.objects.exists()
    assert [sentence for _entry, sentence in history.context["entries"]] == [
        "Undid the grade of 6.1 set for Student 1 (S1) in “Essay”: Found",
        "Set the grade of Student 1 (S1) in “Essay” to 6.10: Script lost",
    ]


def test_a_set_grade_never_changes_its_unit_or_goes_to_an_absentee(essay, instructor):
    student = essay.examinees.get()
    set_grade(student, D(6), "Script lost", instructor)
    with pytest.raises(InputError, match="would mean something else"):
        set_rule(essay, Rule(percent=True), instructor)
    set_state(student, "absent", instructor)
    with pytest.raises(InputError, match="absent or excused"):
        set_grade(student, D(0), "Absent", instructor)

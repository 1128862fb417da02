import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from assessment.models import Roster
from assessment.services.people import make_peers_raters, set_state
from assessment.services.rosters import copy_people
from evenmark.errors import InputError
from evenmark.services.courses import create_course
from tests import factories
from tests.assessment.people.support import ROSTER, accounts, enrol, exam_with, joined, row
from tests.factories import text_of, url


def examinees(exam):
    return list(exam.examinees.order_by("code").values_list("code", "name", "section"))


def conflicts(rater):
    return sorted(each.code for each in rater.conflicts.all())


def test_preview_changes_nothing_until_it_is_accepted(teaching, course):
    exam = course.exams.create(name="Essay")
    file = SimpleUploadedFile("class.csv", ROSTER.encode())
    preview = teaching.post(url("upload_roster", exam), {"file": file}).url
    assert "New examinees 2 New raters 1 Updated 0" in text_of(teaching.get(preview))
    assert examinees(exam) == []
    teaching.post(preview, {"import": ""})
    assert examinees(exam) == [("007", "Ann Lee", "Mon"), ("008", "Bo Chan", "Tue")]
    kim = exam.raters.get()
    assert (kim.sections, kim.capacity, conflicts(kim)) == (["Mon"], 40, ["008"])
    assert not Roster.objects.exists()


def test_pasted_list_on_the_raters_page_is_of_raters(teaching, course):
    exam = course.exams.create(name="Essay")
    preview = teaching.post(url("upload_roster", exam) + "?kind=raters", {"pasted": "Kim\nLu"}).url
    assert teaching.post(preview, {"import": ""}).url == url("people_raters", exam)
    assert ([each.code for each in exam.raters.order_by("code")], examinees(exam)) == (
        ["Kim", "Lu"],
        [],
    )


def test_faulty_roster_says_why_and_imports_nobody(teaching, course):
    exam = course.exams.create(name="Essay")
    preview = teaching.post(url("upload_roster", exam), {"pasted": ROSTER + "T2,,,rater,,,009"}).url
    assert "row 5: “009” is not in this exam" in text_of(teaching.post(preview, {"import": ""}))
    assert examinees(exam) == []


def test_importing_again_updates_and_never_doubles_or_removes(course):
    exam = exam_with(course)
    assert enrol(exam, ROSTER) == []
    enrol(exam, "ID,Name,Section\n7,Ann Lee,Wed\n009,Cy,")
    enrol(exam, "First name,Last name,Email address,Groups\nBo,Chan,BO@example.edu,Fri")
    assert examinees(exam) == [
        ("007", "Ann Lee", "Wed"),
        ("008", "Bo Chan", "Fri"),
        ("009", "Cy", ""),
    ]
    assert row(exam, "007").email == "ann@example.edu"


def test_seven_and_007_are_two_people_where_the_roster_says_so(course):
    exam = exam_with(course, "007\n7")
    enrol(exam, "ID,Name\n007,Ann")
    enrol(exam, "ID,Name\n7,Bo\n07,Cy")
    assert examinees(exam) == [("007", "Ann", ""), ("07", "Cy", ""), ("7", "Bo", "")]


def test_rows_join_those_that_a_file_of_marks_made(exam):
    before, version = factories.marks_of(exam), exam.marks_version
    enrol(exam, "ID,Name,Role,Section\n007,Ann,student,A\nS2,Bo,student,B\nT1,Kim,rater,A")
    assert examinees(exam) == [("007", "Ann", "A"), ("Bo", "Bo", "B"), ("Cy", "", "")]
    assert dict(exam.raters.values_list("code", "sections")) == {"Hart": [], "Kim": ["A"]}
    exam.refresh_from_db()
    assert (factories.marks_of(exam), exam.marks_version) == (before, version)


def test_conflicts_name_people_or_sections_however_they_are_parted(course):
    exam = exam_with(course, 'ID,Name,Section\n1,"Lee, Ann",A\n2,Bo,B\n3,Cy,"B, C"\n4,Di,D')
    enrol(exam, 'Rater,Conflicts\nP,"Lee, Ann"\nQ,"1, 4"\nR,c; ann lee\nS,2 4\nT,B')
    found = {rater.code: "".join(conflicts(rater)) for rater in exam.raters.all()}
    assert found == {"P": "1", "Q": "14", "R": "13", "S": "24", "T": "23"}


def test_conflict_that_could_be_a_person_or_a_section_is_asked_about(course):
    exam = exam_with(course, "ID,Section\n1,2\n2,1")
    with pytest.raises(InputError, match="“section 1” or “examinee 1”"):
        enrol(exam, "Rater,Conflicts\nP,1")
    enrol(exam, "Rater,Conflicts\nP,section 1\nQ,examinee 1")
    assert [conflicts(rater) for rater in exam.raters.order_by("code")] == [["2"], ["1"]]


def test_one_person_in_both_roles_is_a_peer_but_equal_numbers_alone_are_not(course):
    text = "ID,Name,Role\n1,Ann,student\n1,Ann,rater\n2,,student\n2,,rater\n3,Cy,peer"
    exam = exam_with(course, text)
    assert dict(exam.raters.values_list("code", "peer__code")) == {"1": "1", "2": None, "3": "3"}
    assert enrol(exam, text) == []


def test_copying_brings_accounts_and_limits_but_not_absences(course, instructor):
    first = exam_with(course, ROSTER + "T2,Lu,,rater,,,Mon")
    joined(first, "007", "ann")
    make_peers_raters(first, instructor, first.examinees.filter(code="007"))
    set_state(row(first, "008"), "absent", instructor)
    second = course.exams.create(name="Resit")
    copy_people(second, first, instructor)
    assert copy_people(second, first, instructor) == []
    assert set(second.examinees.values_list("state", flat=True)) == {"sitting"}
    assert accounts(second) == {"007": "ann"}
    assert {
        rater.code: (rater.capacity, conflicts(rater), rater.peer and rater.peer.exam)
        for rater in second.raters.all()
    } == {"T1": (40, ["008"], None), "T2": (None, ["007"], None), "007": (None, [], second)}


def test_another_courses_people_cannot_be_copied(teaching, course, instructor):
    other, exam = exam_with(create_course("Art", instructor)), course.exams.create(name="Essay")
    teaching.post(url("copy_people", exam), {"source": other.pk})
    with pytest.raises(InputError, match="another exam of the course"):
        copy_people(exam, other, instructor)
    assert examinees(exam) == []

"""Sending marks: one, many, and as files."""

import pytest

from assessment.grading import RAW, Rule
from assessment.models import Exam, Marking, Revision, Upload
from assessment.services.grading import set_rule
from assessment.services.people import make_peers_raters
from assessment.signals import marking_submitted
from evenmark.models import AuditEntry
from tests import factories, grades
from tests.api.support import faults, file
from tests.exams import assigned, open_exam


@pytest.fixture
def essay(course):
    return open_exam(course)


def entry(examinee="S1", rater="R1", content=3, style=2, **more):
    marks = {"Content": content, "Style": style}
    return {"examinee_code": examinee, "rater_code": rater, "marks": marks} | more


def version(exam):
    return Exam.objects.get(pk=exam.pk).marks_version


def test_a_marking_is_kept_with_its_comments_and_closes_its_assignment(caller, essay):
    assignment = assigned(essay, "S1", "R1")
    sent = entry(comments={"Style": "Terse."}, comment="Good.")
    made = caller.ok("send_marking", essay, **sent)
    assert made.pop("cautions") == []
    assert {name: made[name] for name in sent} == sent
    assert (made["revision"], made["author"]) == (1, "ito")
    assert caller.rows("list_markings", essay, rater_code="R1") == [made]
    assert caller.rows("list_markings", essay, rater_code="R2") == []
    assignment.refresh_from_db()
    assert assignment.state == "done"


def test_a_bulk_call_that_is_repeated_changes_nothing(caller, essay):
    many, heard = [entry("S2"), entry("S1", comment="Good."), entry("S1", "R2")], []

    def listen(revisions, **more):
        heard.append(len(revisions))

    marking_submitted.connect(listen)
    first = caller.ok("send_markings", essay, markings=many)
    before = version(essay), AuditEntry.objects.count()
    again = caller.ok("send_markings", essay, markings=many)
    assert again == first | {"added": 0, "unchanged": 3}
    assert [str(Marking.objects.get(pk=pk).examinee.code) for pk in first["markings"]] == [
        "S2",
        "S1",
        "S1",
    ]
    assert (version(essay), AuditEntry.objects.count()) == before
    assert (Revision.objects.count(), heard) == (3, [3])


def test_every_fault_is_placed_and_keeps_the_good_markings_out_too(caller, essay, instructor):
    make_peers_raters(essay, instructor)
    many = [
        entry(),
        entry("S9", "R9"),
        entry("S2", content=5),
        entry("S3", marks={"Flair": 1}),
        entry(),
        entry("S4", "S4"),
        entry("S4", task=999_999),
        entry("S4", "R2", marks={}),
    ]
    assert faults(caller("send_markings", essay, markings=many)) == {
        "markings.1.examinee_code": "This exam has no examinee “S9”.",
        "markings.1.rater_code": "This exam has no rater “R9”.",
        "markings.2.marks.Content": "“Content” takes one of 0, 1, 2, 3, 4, not 5.",
        "markings.3.marks.Flair": "The task has no such criterion. It has: “Content”, “Style”.",
        "markings.4": "An earlier entry is for the same marking.",
        "markings.5.rater_code": "S4 cannot mark their own work.",
        "markings.6.task": "Give the id of one of this exam’s tasks.",
        "markings.7.marks": "Give at least one mark.",
    }
    assert not Marking.objects.exists()


def test_a_mark_that_is_no_number_is_placed_too(caller, essay):
    many = [entry(), entry("S2", content=True, style=None), entry("S3", marsk={})]
    found = faults(caller("send_markings", essay, markings=many))
    assert list(found) == ["markings.1.marks.Content", "markings.1.marks.Style", "markings.2.marsk"]


def test_a_change_needs_overwrite_and_becomes_a_revision(caller, essay):
    made = caller.ok("send_marking", essay, **entry(comment="Good."))
    change = entry(marks={"Style": 4})
    why = "marks.Style: This would change the mark from 2 to 4. Set “overwrite”."
    assert caller.refused("send_marking", essay, **change) == why
    assert "overwrite" in caller.refused("send_marking", essay, **entry(comment=""))
    caller.ok("send_marking", essay, **change, overwrite=True)
    history = [(each["marks"], each["comment"]) for each in caller.rows("list_revisions", made)]
    assert history == [({"Content": 3, "Style": 2}, "Good."), ({"Content": 3, "Style": 4}, "Good.")]
    assert caller.ok("read_marking", made)["revision"] == 2


def test_a_marking_that_a_file_dated_is_revised_and_not_doubled(caller, course, instructor):
    text = "examinee,rater,time,Content,Style\nS1,R1,May,3,2\nS2,R1,May,1,1\nS2,R1,June,2,1\n"
    exam = factories.imported(course, instructor, text, rubric=factories.RUBRIC)
    assert caller.ok("send_marking", exam, **entry())["time"] == "May"
    assert list(faults(caller("send_marking", exam, **entry("S2", marks={"Style": 1})))) == ["time"]
    assert (
        caller.ok("send_marking", exam, **entry("S2", time="July", overwrite=True))["revision"] == 1
    )
    assert Marking.objects.count() == 4


def test_after_release_new_marks_need_a_reason_and_move_the_grade(caller, essay, instructor):
    caller.ok("send_marking", essay, **entry())
    set_rule(essay, Rule(score=RAW), instructor)
    grades.release(essay, instructor)
    late = entry(rater="R2", content=4, style=4)
    assert "need a reason" in caller.refused("send_marking", essay, **late)
    caller.ok("send_marking", essay, **late, reason="Found in a drawer")
    factories.run_scoring_jobs()
    [grade] = caller.rows("list_grades", essay, examinee_code="S1")
    assert (grade["grade"], grade["released"]) == (6.5, True)


def test_marks_that_will_not_count_are_named(caller, essay):
    caller.ok("change_examinee", essay.examinees.get(code="S1"), state="absent")
    [caution] = caller.ok("send_marking", essay, **entry())["cautions"]
    assert caution == "Absent or excused, so their marks are kept but do not count: “S1”."


def test_a_marking_is_excluded_and_counts_again(caller, essay):
    made = caller.ok("send_marking", essay, **entry())
    for excluded in (True, True, False):
        caller.ok("set_marking_exclusion", made, excluded=excluded, reason="Wrong script")
        assert len(caller.rows("list_markings", essay, excluded="true")) == excluded


def test_a_file_makes_an_exam_and_its_preview_leaves_nothing(caller, course):
    def send(**more):
        files = {"files": file("a.csv", factories.MARKS), "rubric": file("r.csv", factories.RUBRIC)}
        return caller.ok("upload_exam", course, name="Essay", **files, **more)

    seen = send(preview=True)
    assert (seen["exam"], seen["marks_added"], seen["new_raters"]) == (None, 7, ["Hart", "Kim"])
    assert not (Exam.objects.exists() or Upload.objects.exists())
    exam = Exam.objects.get(pk=send()["exam"])
    assert factories.marks_of(exam)["007", "Kim"] == {"Content": 4, "Style": 4}


def test_a_file_that_changes_marks_needs_overwrite(caller, exam):
    text = factories.HEADER + "007,Hart,4,2\n"
    assert list(faults(caller("upload_marks", exam, files=file("b.csv", text)))) == ["overwrite"]
    assert Upload.objects.count() == 1
    done = caller.ok("upload_marks", exam, files=file("b.csv", text), overwrite=True)
    assert (done["marks_changed"], done["marks_unchanged"]) == (1, 1)


def test_a_files_question_names_the_field_that_answers_it(caller, exam):
    text = factories.HEADER + "bo,Lee,1,2\n"
    asked = faults(caller("upload_marks", exam, files=file("b.csv", text)))["case"]
    assert asked.startswith("Is “bo” the same person as the exam’s “Bo”? Send one of: “same”")
    done = caller.ok("upload_marks", exam, files=file("b.csv", text), case="same")
    assert (done["marks_added"], done["new_examinees"]) == (2, [])

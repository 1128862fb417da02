from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from django.db import connection

from assessment.formats import Ambiguous, ReadChoices, read_ratings
from assessment.models import Exam, Examinee, Marking, Revision, Rubric, Upload
from assessment.ratings import Criterion
from assessment.services import imports
from assessment.services.imports import carry_out, plan_import
from assessment.services.marks import exam_ratings
from assessment.services.rubrics import exam_rubric
from assessment.services.uploads import choose_reading, create_upload
from evenmark.errors import InputError
from evenmark.models import AuditEntry
from evenmark.tables import Source
from tests import factories
from tests.factories import HEADER, MARKS, RUBRIC, marks_of

STORED = {
    ("007", "Hart"): {"Content": 3, "Style": 2},
    ("007", "Kim"): {"Content": 4, "Style": 4},
    ("Bo", "Hart"): {"Content": 1, "Style": 2},
    ("Bo", "Kim"): {"Content": 2},
}
BY_TASK = "examinee,rater,task,Content\nA,R,T1,1\nA,R,T2,2\nB,R,T1,3\n"


@pytest.fixture
def add(course, instructor):
    def add(exam, text, **options):
        return factories.imported(course, instructor, text, exam=exam, **options)

    return add


def test_marks_are_stored_and_an_absent_examinee_stays_on_the_list(exam):
    assert marks_of(exam) == STORED
    states = dict(exam.examinees.values_list("code", "state"))
    assert states == {"007": "sitting", "Bo": "sitting", "Cy": "absent"}


def test_an_examinee_with_blank_marks_is_still_to_be_scored(exam, add):
    add(exam, factories.HEADER + "Bo,Kim,2,\nDi,Kim,,\n")
    assert exam_ratings(exam).examinees == ("007", "Bo", "Di")


@pytest.mark.parametrize(
    "name",
    [
        "uto_drift.csv",
        "conquest_writing.csv",
        "auckland_peer.csv",
        "layouts/facets_specification.txt",
    ],
)
def test_real_marks_come_out_as_the_command_line_reads_them(shared, add, name):
    source = Source.from_path(shared / "ratings" / name)
    read, stored = read_ratings([source]).ratings, exam_ratings(add(None, source.content.decode()))
    for field in ("rubric", "examinees", "raters", "times"):
        assert getattr(stored, field) == getattr(read, field)
    columns = ("examinee", "rater", "task", "criterion", "time", "score")
    tables = [np.column_stack([getattr(each, c) for c in columns]) for each in (stored, read)]
    np.testing.assert_array_equal(*(table[np.lexsort(table.T)] for table in tables))


def test_a_slip_in_a_short_late_file_is_held_against_the_exams_marks(add, exam):
    with pytest.raises(InputError, match="44 for “Content”, from “Kim” to “Di”, is far from"):
        add(exam, "examinee,rater,criterion,score\nDi,Kim,Content,44\n")
    assert marks_of(exam) == STORED


def test_rubric_file_gives_levels_and_weights(add):
    assert exam_rubric(add(None, MARKS, rubric=RUBRIC)).criteria == (
        Criterion("Content", 0, 5, 2, (0, 1, 2, 3, 4, 5)),
        Criterion("Style", 0, 4, 1, (0, 1, 2, 3, 4)),
    )


def test_same_file_again_changes_nothing(exam, add):
    assert (add(exam, MARKS).marks_version, Revision.objects.count()) == (exam.marks_version, 4)


def test_same_file_is_not_made_into_a_second_exam_of_the_same_name(exam, add):
    with pytest.raises(InputError, match="already has an exam named “Essay”"):
        add(None, MARKS)
    assert (Exam.objects.count(), Rubric.objects.count()) == (1, 1)


@pytest.mark.django_db(transaction=True)
def test_upload_imported_from_several_threads_at_once_is_imported_once(course, instructor):
    plan = plan_import(factories.uploaded(course, instructor, MARKS))

    def press_import(number):
        try:
            return carry_out(plan, instructor, name=f"Exam {number}").pk
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(press_import, range(8))) == {Exam.objects.get().pk}
    assert Revision.objects.count() == 4


def test_failure_halfway_imports_nothing(add, monkeypatch):
    monkeypatch.setattr(imports, "record", lambda *args, **details: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        add(None, MARKS)
    assert [m.objects.count() for m in (Exam, Rubric, Examinee, Marking, Revision)] == [0] * 5
    assert Upload.objects.get().imported_at is None


def test_more_marks_join_the_exam_and_a_blank_erases_nothing(exam, add):
    add(exam, HEADER + "Bo,Kim,,3\nDi,Lee,5,1\n")
    more = {("Bo", "Kim"): {"Content": 2, "Style": 3}, ("Di", "Lee"): {"Content": 5, "Style": 1}}
    assert marks_of(exam) == STORED | more
    assert exam_rubric(exam).criteria == (Criterion("Content", 1, 5), Criterion("Style", 1, 4))


def test_changed_mark_needs_consent_and_becomes_a_new_revision(exam, add, instructor):
    with pytest.raises(InputError, match="Tick the box"):
        add(exam, HEADER + "007,Kim,3,4\n")
    assert marks_of(exam) == STORED
    add(exam, HEADER + "007,Kim,3,4\n", consent=True)
    revisions = Marking.objects.get(examinee__code="007", rater__code="Kim").revisions.order_by(
        "pk"
    )
    history = [(each.number, list(each.marks.values()), each.author) for each in revisions]
    assert history == [(1, [4, 4], instructor), (2, [3, 4], instructor)]
    assert AuditEntry.objects.first().details == {"files": "essay.csv", "added": 0, "changed": 1}
    # A slip that has been corrected no longer stretches the scale.
    assert exam_rubric(exam).criteria[0] == Criterion("Content", 1, 3)


@pytest.mark.parametrize(
    "text",
    [
        "examinee,rater,Content,Stlye\nDi,Kim,1,2\n",
        "examinee,rater,time,Content,Style\n007,Kim,2026-05-01,4,4\n",
    ],
    ids=["a new criterion", "the same script at another time"],
)
def test_file_that_may_be_a_mistake_needs_consent(exam, add, text):
    with pytest.raises(InputError, match="Tick the box"):
        add(exam, text)


def test_headings_in_another_case_are_the_exams_criteria(exam, add):
    add(exam, "examinee,rater,CONTENT,style (max 4)\nDi,Kim,1,2\n")
    assert marks_of(exam)["Di", "Kim"] == {"Content": 1, "Style": 2}


@pytest.mark.parametrize(("answer", "rater"), [("same", "Kim"), ("different", "KIM")])
def test_id_in_another_case_is_asked_about(exam, instructor, answer, rater):
    upload = factories.uploaded(exam.course, instructor, HEADER + "Di,KIM,1,2\n", exam=exam)
    with pytest.raises(Ambiguous, match="Is “KIM” the same person as the exam’s “Kim”"):
        plan_import(upload)
    choose_reading(upload, ReadChoices(case=answer))
    carry_out(plan_import(upload), instructor)
    assert marks_of(exam).keys() - STORED.keys() == {("Di", rater)}


def test_later_marks_are_held_to_the_stated_rubric(add):
    exam = add(None, MARKS, rubric=RUBRIC)
    with pytest.raises(InputError, match=r"row 2.*9 is off the scale"):
        add(exam, HEADER + "Di,Kim,9,2\n")


def test_rubric_can_be_given_later(exam, add):
    changed = add(exam, MARKS, rubric=RUBRIC.lower())
    assert [(each.name, each.weight) for each in exam_rubric(exam).criteria] == [
        ("Content", 2),
        ("Style", 1),
    ]
    assert (changed.marks_version, marks_of(exam)) == (exam.marks_version + 1, STORED)


@pytest.mark.parametrize(
    "rubric", ["criterion,max\nContent,3\nStyle,4", "criterion,max\nContent,5"]
)
def test_later_rubric_cannot_strand_existing_marks(exam, add, rubric):
    with pytest.raises(InputError, match="does not allow a mark that the exam already has"):
        add(exam, "examinee,rater,Content\nDi,Kim,1\n", rubric=rubric)


def test_later_rubric_keeps_the_tasks_that_its_file_lacks(add):
    exam = add(None, BY_TASK)
    add(exam, "examinee,rater,task,Content\nB,R,T2,4\n", rubric="criterion,max\nContent,5")
    assert [task.name for task in exam_rubric(exam).tasks] == ["T1", "T2"]
    assert len(marks_of(exam)) == 4


def test_file_without_tasks_is_refused_by_an_exam_with_several(add):
    with pytest.raises(InputError, match="needs a “task” column"):
        add(add(None, BY_TASK), "examinee,rater,Content\nC,R,1\n")


def test_plan_made_before_another_import_is_refused(exam, add, instructor):
    plan = plan_import(
        factories.uploaded(exam.course, instructor, HEADER + "Di,Kim,1,2", exam=exam)
    )
    add(exam, HEADER + "Di,Kim,2,2")
    with pytest.raises(InputError, match="has just changed"):
        carry_out(plan, instructor)


def test_id_that_lost_its_zeros_is_asked_about(exam, instructor):
    upload = factories.uploaded(exam.course, instructor, HEADER + "7,Lee,1,2\n", exam=exam)
    with pytest.raises(Ambiguous, match="Is “7” the same person as the exam’s “007”"):
        plan_import(upload)
    choose_reading(upload, ReadChoices(case="same"))
    carry_out(plan_import(upload), instructor)
    assert marks_of(exam).keys() - STORED.keys() == {("007", "Lee")}


def test_chosen_encoding_holds_for_the_rubric_too(course, instructor):
    marks = Source("marks.csv", "student,rater,Стиль\nA,R,1".encode("cp1251"))
    rubric = Source("rubric.csv", "criterion,max\nСтиль,4".encode("cp1251"))
    upload = create_upload(course, None, [marks], rubric, instructor)
    choose_reading(upload, ReadChoices(encoding="cp1251"))
    assert plan_import(upload).merge.rubric.criteria == (Criterion("Стиль", 0, 4),)

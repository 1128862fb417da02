"""Who the bare codes in a file of marks are taken to be."""

import pytest
from django.db.models import QuerySet

from assessment.models import Exam
from assessment.services.exam_settings import Settings, change_settings
from evenmark.models import Course
from tests import factories
from tests.assessment.people.support import accounts, exam_with, joined
from tests.factories import MARKS, text_of, url


@pytest.mark.parametrize(("answer", "linked"), [({}, {}), ({"same_people": "on"}, {"007": "ann"})])
def test_a_reused_number_brings_its_account_only_if_the_instructor_says_so(
    teaching, course, instructor, answer, linked
):
    joined(exam_with(course), "007", "ann")
    preview = url("preview", factories.uploaded(course, instructor, MARKS))
    page = teaching.get(preview)
    assert "Other exams also have “007”." in text_of(page)
    seen = page.context["form"].initial["seen"]
    teaching.post(preview, {"seen": seen, "name": "Resit"} | answer)
    exam_with(course, "099", name="Anything later")
    assert accounts(course.exams.get(name="Resit")) == linked


@pytest.mark.parametrize("invited", [0, 1])
def test_two_files_share_nobody_even_before_anybody_is_invited(course, instructor, invited):
    exams = [factories.imported(course, instructor, MARKS, name=name) for name in "AB"]
    joined(exams[invited], "007", "ann")
    assert (accounts(exams[invited]), accounts(exams[1 - invited])) == ({"007": "ann"}, {})


def test_marks_for_those_on_the_roster_ask_nothing_and_keep_their_accounts(course, instructor):
    joined(exam_with(course), "007", "ann")
    exam = exam_with(course, name="Oral")
    plan = factories.plan_import(factories.uploaded(course, instructor, MARKS, exam=exam))
    factories.carry_out(plan, instructor)
    assert (plan.reused, accounts(exam)) == ([], {"007": "ann"})


@pytest.mark.parametrize("change", ["upload", "rename"])
def test_the_course_is_locked_before_the_exam(course, instructor, monkeypatch, change):
    exam, locked, lock = exam_with(course), [], QuerySet.select_for_update
    monkeypatch.setattr(
        QuerySet,
        "select_for_update",
        lambda rows, **how: locked.append(rows.model) or lock(rows, **how),
    )
    if change == "upload":
        factories.imported(course, instructor, MARKS, exam=exam)
    else:
        change_settings(exam, Settings("Renamed"), instructor)
    assert locked.index(Course) < locked.index(Exam)

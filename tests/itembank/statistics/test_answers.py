"""Keeping answers, and what becomes of them when items are edited."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.apps import apps
from django.utils import timezone

from evenmark.errors import InputError
from evenmark.tables import Source
from itembank.formats.results.cells import Marked
from itembank.models import Answer, AnswerUpload, ItemStatistics
from itembank.services.answer_imports import (
    discard_old_uploads,
    hold_answers,
    remove_import,
    returning_students,
)
from itembank.services.answers import record_answer
from itembank.services.rulings import keep_earlier_answers, uncounted_answers
from tests import factories
from tests.itembank.bank.support import edit, latest
from tests.itembank.statistics.support import counted, imported, plan, rekey

LETTERS = "student,cell\nann,B\nbo,C"
POINTS = "student,cell\ncy,1\ndi,0"


def with_figures(item):
    ItemStatistics.objects.update_or_create(item=item, defaults={"answers": 2, "share_right": 0.5})
    return ItemStatistics.objects.filter(item=item)


def test_the_same_answers_are_not_imported_twice_however_they_are_saved(bank, instructor):
    imported(bank, instructor, LETTERS)
    with pytest.raises(InputError, match=r"imported already, from “quiz\.csv”"):
        imported(bank, instructor, "Student;Organelle\r\nBO;c\r\nann;b\r\n", file="copy.csv")
    assert Answer.objects.count() == 2


@pytest.mark.parametrize("table", ["student,cell,gas\nann,B,A\nbo,C,", "cell,gas\nB,A\nC,"])
def test_importing_the_rest_of_a_file_does_not_double_its_first_part(bank, cell, instructor, table):
    imported(bank, instructor, table, left_out=frozenset([2]))
    imported(bank, instructor, table)
    assert counted(cell) == [Marked(1, (1,)), Marked(0, (2,))]


def test_a_students_first_answer_counts_until_its_import_is_removed(bank, cell, instructor):
    first, later = imported(bank, instructor, LETTERS), "student,cell\nann,A\ncy,B"
    assert returning_students(plan(bank, later)) == 1
    imported(bank, instructor, later)
    assert [each.credit for each in counted(cell)] == [1, 0, 1]
    figures = with_figures(cell)
    remove_import(first, instructor)
    assert ([each.credit for each in counted(cell)], figures.count()) == ([0, 1], 0)


def test_another_class_may_have_the_same_numbers(bank, cell, instructor):
    imported(bank, instructor, LETTERS)
    imported(bank, instructor, "student,cell\nann,A", other_students=True)
    assert len(counted(cell)) == 3


def test_a_file_of_choices_adds_to_one_of_points(bank, cell, instructor):
    imported(bank, instructor, "student,cell\nann,1\nbo,0")
    imported(bank, instructor, LETTERS)
    assert counted(cell) == [Marked(1, (1,)), Marked(0, (2,))]


def test_nothing_that_names_a_student_is_kept(bank, instructor):
    imported(bank, instructor, "name,email,cell\nZelda Quill,zquill@example.org,B")
    kept = str([list(model.objects.values()) for model in apps.get_models()]).lower()
    assert "quiz.csv" in kept
    assert "quill" not in kept


def test_a_file_left_at_its_preview_is_deleted_after_two_hours(bank):
    old, new = (hold_answers(bank, Source("quiz.csv", b"x")) for _ in range(2))
    AnswerUpload.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(hours=2))
    discard_old_uploads()
    assert list(AnswerUpload.objects.all()) == [new]


def test_only_a_first_attempt_in_practice_is_kept(cell):
    student = factories.user("student")
    assert record_answer(cell, 1, student, 0.0, [0])
    assert not record_answer(cell, 1, student, 1.0, [1])
    assert counted(cell) == [Marked(0, (0,))]


def test_a_corrected_key_marks_known_choices_again_and_drops_the_rest(bank, cell, instructor):
    imported(bank, instructor, LETTERS)
    imported(bank, instructor, POINTS)
    figures = with_figures(cell)
    cell = rekey(cell, instructor, 0, 0, 1)
    assert (counted(cell), figures.count()) == ([Marked(0, (1,)), Marked(1, (2,))], 0)
    assert uncounted_answers(cell) == (0, 2, False)
    rekey(cell, instructor, 0, 1, 0)
    assert [each.credit for each in counted(cell)] == [1, 0, 1, 0]


def test_a_newly_accepted_short_answer_is_marked_again(bank, instructor):
    imported(bank, instructor, "student,unit\nann,N\nbo,newton\ncy,joule")
    unit = bank.items.get(outside_id="unit")
    [key] = latest(unit).choices
    edit(unit, instructor, choices=(key, replace(key, text="N")))
    assert [each.credit for each in counted(unit)] == [1, 1, 0]


def test_feedback_and_formatting_change_nothing(bank, cell, instructor):
    imported(bank, instructor, POINTS)
    figures = with_figures(cell)
    edit(cell, instructor, feedback="See page 3.", stem=f"<b>{latest(cell).stem}</b>", points=2)
    assert (len(counted(cell)), figures.count()) == (2, 1)


def test_choices_follow_their_options_to_new_places(bank, cell, instructor):
    imported(bank, instructor, LETTERS)
    imported(bank, instructor, POINTS)
    first, *rest = latest(cell).choices
    edit(cell, instructor, choices=(*rest, first))
    assert counted(cell) == [Marked(1, (0,)), Marked(0, (1,)), Marked(1), Marked(0)]


def test_a_changed_question_starts_afresh_unless_it_was_only_reworded(bank, cell, instructor):
    imported(bank, instructor, LETTERS)
    figures, (first, second, third) = with_figures(cell), latest(cell).choices
    choices = (replace(third, text="Vacuoles"), first, second)
    edit(cell, instructor, stem="Where does photosynthesis happen?", choices=choices)
    cell = edit(cell, instructor, feedback="Later.")
    assert (counted(cell), figures.count(), uncounted_answers(cell)) == ([], 0, (2, 0, True))
    with pytest.raises(InputError, match="changed this item meanwhile"):
        keep_earlier_answers(cell, 2, instructor)
    keep_earlier_answers(cell, 3, instructor)
    assert counted(cell) == [Marked(1, (2,)), Marked(0, (0,))]


def test_an_item_with_fewer_options_is_never_the_same_question(bank, cell, instructor):
    imported(bank, instructor, LETTERS)
    cell = edit(cell, instructor, choices=latest(cell).choices[:2])
    with pytest.raises(InputError, match="no earlier wording"):
        keep_earlier_answers(cell, 2, instructor)


def test_answers_belong_to_the_version_of_the_time_of_the_quiz(bank, cell, instructor):
    before = timezone.now()
    rekey(cell, instructor, 0, 0, 1)
    dated = "student,date,cell\nann,2020-03-03 10:00,1"
    plans = [plan(bank, POINTS), plan(bank, POINTS, taken_at=before), plan(bank, dated)]
    assert [each.matches[0].candidate.version for each in plans] == [2, 1, 1]

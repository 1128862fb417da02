from dataclasses import replace
from datetime import UTC, datetime

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from assessment.grids import GridRow
from assessment.models import Exam, Marking, Script
from assessment.services.exam_settings import Settings, change_settings
from assessment.services.grids import grid_of
from assessment.services.scripts import attach_file
from assessment.services.tasks import (
    Losses,
    TaskDraft,
    delete_task,
    move_task,
    prompt_html,
    save_task,
)
from evenmark.errors import InputError
from evenmark.services.courses import create_course
from itembank.models import ItemVersion
from tests import factories
from tests.assessment.setup.support import add_task, edit_first, levels, release, upload
from tests.exams import assigned, handed_in, open_exam
from tests.factories import text_of, url

FORM = {"name": "Oral", "hand_in": "text", "weight": "1"}
BANK = """<quiz><question type="multichoice"><name><text>Q</text></name>
<questiontext format="html"><text><![CDATA[Which bird? <img src="@@PLUGINFILE@@/bird.png">]]></text>
<file name="bird.png" encoding="base64">YmlyZA==</file></questiontext>
<generalfeedback format="html"><text><![CDATA[Secret <img src="@@PLUGINFILE@@/key.png">]]></text>
<file name="key.png" encoding="base64">a2V5</file></generalfeedback>
<answer fraction="100"><text>Wren</text></answer><answer fraction="0"><text>Owl</text></answer>
</question><question type="cloze"><name><text>C</text></name>
<questiontext><text>A bird: {1:SHORTANSWER:=Wren}</text></questiontext></question></quiz>"""


def test_an_exam_is_made_with_times_in_the_sites_zone(teaching, course):
    form = {"name": "Oral", "opens_at": "2027-06-01T09:00", "closes_at": "2027-06-01T08:00"}
    with timezone.override("Asia/Tokyo"):
        refused = text_of(teaching.post(url("new_exam", course), form))
        teaching.post(url("new_exam", course), form | {"closes_at": "", "blind": "on"})
    assert "must close after it opens" in refused
    assert "Opens (Asia/Tokyo)" in refused
    exam = Exam.objects.get()
    assert Settings.of(exam) == Settings("Oral", datetime(2027, 6, 1, tzinfo=UTC))
    assert "Add a task, with its question and its rubric. Next: Tasks" in text_of(
        teaching.get(url("exam", exam))
    )


def test_the_number_to_answer_fits_the_optional_tasks(essay, instructor):
    add_task(essay, instructor, "Oral", GridRow("Pace", levels(1, 0)), optional=True)
    upload(essay, instructor, "examinee,rater,task,Pace\nS1,R1,Oral,1")
    settings = Settings.of(essay)
    with pytest.raises(InputError, match="cannot exceed"):
        change_settings(essay, replace(settings, tasks_to_choose=2), instructor, "Why")
    with pytest.raises(InputError, match="Give a reason"):
        change_settings(essay, replace(settings, tasks_to_choose=1), instructor)


def test_a_task_gets_its_own_copy_of_another_exams_rubric_once(essay, course, instructor):
    source = open_exam(course, 0, 0, name="Last year").rubrics.get()
    first, second = (
        save_task(essay, None, TaskDraft(name, rubric=source), instructor) for name in "AB"
    )
    assert (first.rubric.exam, second.rubric) == (essay, first.rubric)
    edit_first(source, instructor, name="Ideas")
    assert grid_of(first.rubric).rows[0].name == "Content"


def test_another_courses_rubric_and_item_are_not_offered(teaching, essay, instructor):
    other = create_course("Other", instructor)
    rubric = open_exam(other, 0, 0).rubrics.get()
    factories.imported_bank(other, instructor, "Why? {}")
    answer = teaching.post(url("new_task", essay), FORM | {"rubric": rubric.pk})
    assert list(answer.context["form"].errors) == ["rubric"]
    query = {"version": ItemVersion.objects.get().pk}
    assert teaching.get(url("new_task", essay), query).status_code == 404


def test_an_item_is_copied_with_its_picture_and_without_its_key(teaching, essay, instructor):
    bank = factories.imported_bank(essay.course, instructor, BANK, file="birds.xml")
    (version,) = teaching.get(url("task_items", essay), {"q": "BIRD"}).context["page"]
    address = f"{url('new_task', essay)}?version={version.pk}"
    prompt = teaching.get(address).context["form"].initial["prompt"]
    teaching.post(address, FORM | {"prompt": prompt})
    bank.delete()
    task = essay.tasks.last()
    assert prompt_html(task).replace("\n", "") == (
        '<div>Which bird? <img src="data:image/png;base64,YmlyZA=="></div>'
        "<ol><li>Owl</li><li>Wren</li></ol>"
    )
    assert [file.name for file in task.prompt_files.all()] == ["bird.png"]


def test_a_written_question_keeps_its_lines_and_picture_and_runs_nothing(teaching, essay):
    typed = {"prompt": 'Is x<y?\nWhy? <b onclick="a()">Now</b>'}
    picture = SimpleUploadedFile("A graph.PNG", b"dots")
    teaching.post(url("new_task", essay), FORM | typed | {"picture": picture})
    assert prompt_html(essay.tasks.last()) == (
        "Is x&lt;y?<br>Why? <b>Now</b>\n"
        '<p><img src="data:image/png;base64,ZG90cw==" alt="A graph"></p>'
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"weight": 2}, "Give a reason"),
        ({"optional": True}, "Give a reason"),
        ({"weight": 0}, "needs a weight above 0"),
        ({"rubric": None}, "keeps its rubric"),
        ({"hand_in": "live"}, "has scripts already"),
    ],
)
def test_a_marked_task_does_not_change_lightly(essay, rubric, instructor, change, cause):
    handed_in(essay, "S1")
    upload(essay, instructor)
    draft = TaskDraft(**{"name": "Essay", "rubric": rubric, "hand_in": "either"} | change)
    with pytest.raises(InputError, match=cause):
        save_task(essay, essay.tasks.get(), draft, instructor)


def test_after_release_a_task_is_renamed_but_not_added_or_deleted(essay, rubric, instructor):
    upload(essay, instructor)
    release(essay)
    task = save_task(essay, essay.tasks.get(), TaskDraft("Long", rubric=rubric), instructor)
    assert Exam.objects.get().marks_version == essay.marks_version + 1
    with pytest.raises(InputError, match="are released"):
        save_task(essay, None, TaskDraft("Oral"), instructor, "Forgot")
    with pytest.raises(InputError, match="are released"):
        delete_task(task, Losses(0, 1), instructor, "Mistake")
    assert (essay.tasks.get().name, essay.rubrics.count(), Marking.objects.count()) == (
        "Long",
        1,
        1,
    )


def test_tasks_move_as_far_as_the_list_goes(essay, rubric, instructor):
    task = save_task(essay, None, TaskDraft("Oral", rubric=rubric), instructor)
    for _ in range(2):
        move_task(task, -1, instructor)
    assert [each.name for each in essay.tasks.all()] == ["Oral", "Essay"]


def test_a_script_that_arrived_since_the_warning_stops_a_deletion(teaching, essay):
    address, seen = url("delete_task", essay.tasks.get()), {"scripts": 0, "markings": 0}
    handed_in(essay, "S1")
    refused = teaching.post(address, seen)
    assert "1 script, with its files" in text_of(refused)
    assert (refused.context["form"]["scripts"].value(), Script.objects.count()) == (1, 1)
    teaching.post(address, seen | {"scripts": 1})
    assert not essay.tasks.exists()


def test_deleting_an_exam_says_what_goes_and_leaves_none_of_it(teaching, essay, instructor):
    attach_file(assigned(essay, "S1", "R1").script, SimpleUploadedFile("a.txt", b"a"), instructor)
    upload(essay, instructor)
    release(essay)
    said = text_of(teaching.get(url("delete_exam", essay)))
    assert all(each in said for each in ("1 script,", "1 marking,", "the released grades"))
    teaching.post(url("delete_exam", essay))
    models = apps.get_app_config("evenmark_assessment").get_models()
    assert [model for model in models if model.objects.exists()] == []


def test_a_dealt_performance_does_not_become_a_written_task(essay, rubric, instructor):
    essay.tasks.update(hand_in="live")
    assigned(essay, "S1", "R1")
    Script.objects.update(text="")
    with pytest.raises(InputError, match="Withdraw that"):
        save_task(essay, essay.tasks.get(), TaskDraft("Essay", rubric=rubric), instructor)

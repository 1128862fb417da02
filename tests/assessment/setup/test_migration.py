import pytest
from django.db import connection, connections
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from assessment.models import Exam
from assessment.ratings import Criterion, Rubric, Task
from assessment.services.rubrics import exam_rubric
from tests.factories import marks_of

APP = "evenmark_assessment"


def first_release_exam(apps, course, name, top):
    def add(model, **fields):
        return apps.get_model(APP, model).objects.create(**fields)

    rubric = add("Rubric", course_id=course.pk, name=name)
    criterion = add("Criterion", rubric=rubric, name="Content", position=0, minimum=0, maximum=top)
    for points in (0, top):
        add("Level", criterion=criterion, points=points)
    exam = add("Exam", course_id=course.pk, name=name, rubric=rubric)
    task = add("Task", exam=exam, name="T", position=0, weight=2)
    task.criteria.add(criterion)
    people = {role.lower(): add(role, exam=exam, code=role[0]) for role in ("Examinee", "Rater")}
    marking = add("Marking", task=task, **people)
    add("Revision", marking=marking, number=1, marks={criterion.pk: top}, created_at=timezone.now())


@pytest.fixture
def empty_database(django_db_blocker, tmp_path):
    usual = connections["default"]
    own = {"ENGINE": "django.db.backends.sqlite3", "NAME": tmp_path / "old.sqlite3"}
    own["OPTIONS"] = {"init_command": "PRAGMA synchronous=OFF"}
    with django_db_blocker.unblock():
        connections["default"] = DatabaseWrapper(usual.settings_dict | own)
        yield
        connections["default"].close()
        connections["default"] = usual


def test_a_database_from_before_tasks_had_rubrics_opens_whole(empty_database):
    first, executor = (APP, "0001_initial"), MigrationExecutor(connection)
    executor.migrate([first])
    apps = executor.loader.project_state(first).apps
    course = apps.get_model("evenmark_core", "Course").objects.create(name="Writing")
    for name, top in (("Essay", 4), ("Oral", 9)):
        first_release_exam(apps, course, name, top)
    executor = MigrationExecutor(connection)
    executor.migrate([each for each in executor.loader.graph.leaf_nodes() if each[0] == APP])
    for name, top in (("Essay", 4), ("Oral", 9)):
        exam = Exam.objects.get(name=name)
        assert exam_rubric(exam) == Rubric(
            (Criterion("Content", 0, top, 1, (0, top)),), (Task("T", ("Content",), 2),)
        )
        assert marks_of(exam) == {("E", "R", "T"): {"Content": top}}
        assert exam.rubrics.get() == exam.tasks.get().rubric

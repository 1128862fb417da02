"""An exam's tasks."""

from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from rest_framework import serializers

from assessment.admin.task_forms import LONGEST_PROMPT
from assessment.api.exams import LossesSerializer
from assessment.api.fields import Name, Reason, row_among, rows_among
from assessment.models import Exam, Task
from assessment.services import tasks
from assessment.services.exams import lock_exam
from assessment.services.tasks import TaskDraft
from evenmark.api import Bulk, Call, Id, Ids, Serializer, api
from evenmark.api.errors import check_agreed


class TaskSerializer(Serializer):
    id = Id(read_only=True)
    exam = Id(source="exam_id", read_only=True)
    name = Name()
    prompt = serializers.CharField(
        max_length=LONGEST_PROMPT,
        required=False,
        allow_blank=True,
        help_text="HTML, kept as it came and sanitised for raters and students.",
    )
    hand_in = serializers.ChoiceField(Task.HandIn.choices, default=Task.HandIn.TEXT.value)
    rubric = Id(source="rubric_id", help_text="One from outside the exam is copied into it.")
    criteria = Bulk(
        child=serializers.CharField(), read_only=True, help_text="The names that marks go by."
    )
    weight = serializers.FloatField(default=1.0)
    optional = serializers.BooleanField(default=False)
    raters = Ids(required=False, help_text="With none, any of the exam's raters may mark it.")
    reason = Reason()


class TaskLossesSerializer(LossesSerializer):
    reason = Reason()


@api.list("exams/<int:exam_id>/tasks/", TaskSerializer)
def list_tasks(call: Call, exam_id: int) -> QuerySet[Task]:
    """List an exam's tasks, in order."""
    return call.find(Exam, exam_id).tasks.prefetch_related("criteria", "raters")


@api.post("exams/<int:exam_id>/tasks/", TaskSerializer, body=TaskSerializer, status=201)
def create_task(call: Call, exam_id: int) -> Task:
    """Add a task at the end of an exam."""
    return _save(call, call.find(Exam, exam_id), None, TaskDraft(""))


@api.get("tasks/<int:task_id>/", TaskSerializer)
def read_task(call: Call, task_id: int) -> Task:
    """Read a task."""
    return call.find(Task, task_id)


@api.patch("tasks/<int:task_id>/", TaskSerializer, body=TaskSerializer)
def change_task(call: Call, task_id: int) -> Task:
    """Change a task."""
    exam = call.find(Task, task_id).exam
    names = ("name", "prompt", "hand_in", "rubric", "weight", "optional")
    with transaction.atomic():
        # What is not sent is written back, so it is read under the lock.
        exam, task = lock_exam(exam), call.find(Task, task_id)
        kept = {name: getattr(task, name) for name in names}
        return _save(call, exam, task, TaskDraft(**kept, raters=[*task.raters.all()]))


@api.delete("tasks/<int:task_id>/", query=TaskLossesSerializer)
def delete_task(call: Call, task_id: int) -> None:
    """Delete a task. If it has work or marks, say how many you agree to lose."""
    task = call.find(Task, task_id)
    agreed = tasks.losses_of(Task.objects.filter(pk=task.pk))
    check_agreed(call.query, **agreed._asdict())
    tasks.delete_task(task, agreed, call.user, call.query["reason"])


def _save(call: Call, exam: Exam, task: Task | None, draft: TaskDraft) -> Task:
    sent: dict[str, Any] = dict(call.sent)
    reason = sent.pop("reason", "")
    if "rubric_id" in sent:
        sent["rubric"] = sent.pop("rubric_id")
        sent["rubric"] = row_among(tasks.usable_rubrics(exam), sent, "rubric")
    if "raters" in sent:
        sent["raters"] = rows_among(exam.raters.all(), sent["raters"], "raters")
    return tasks.save_task(exam, task, replace(draft, **sent), call.user, reason)

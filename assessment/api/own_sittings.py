"""A student's own exams, and handing in."""

from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied

from assessment.api.submissions import FilesSerializer, SubmittedFileSerializer
from assessment.desk.sitting import find_answer
from assessment.models import Examinee, Script, ScriptFile, Task
from assessment.services import sitting
from assessment.services.receiving import Answer, Status, answers_of
from assessment.services.tasks import prompt_html
from evenmark.api import Call, Id, Serializer, api
from evenmark.api.errors import Conflict
from evenmark.services.access import owned

ANSWER = "my/sittings/<int:examinee_id>/tasks/<int:task_id>/"


class SittingSerializer(Serializer):
    id = Id(help_text="Yours as an examinee of this exam.")
    course = Id(source="exam.course_id")
    exam_name = serializers.CharField(source="exam.name")
    state = serializers.ChoiceField(Examinee.State.choices)
    opens_at = serializers.DateTimeField(source="opens", allow_null=True)
    closes_at = serializers.DateTimeField(source="closes", allow_null=True)


class OwnTaskSerializer(Serializer):
    id = Id(source="task.pk")
    name = serializers.CharField(source="task.name")
    hand_in = serializers.ChoiceField(Task.HandIn.choices, source="task.hand_in")
    optional = serializers.BooleanField(source="task.optional")
    status = serializers.ChoiceField(Status.choices)


class OwnAnswerSerializer(OwnTaskSerializer):
    prompt = serializers.CharField(help_text="Sanitised HTML.")
    text = serializers.CharField()
    version = serializers.IntegerField()
    files = SubmittedFileSerializer(many=True)
    handed_in_at = serializers.DateTimeField(allow_null=True)
    receipt = serializers.CharField(help_text="Changes if any of the work does.")


class TextSerializer(Serializer):
    text = serializers.CharField(allow_blank=True, trim_whitespace=False)
    version = serializers.IntegerField(min_value=0, help_text="The one that you read; at first 0.")


class ChoiceSerializer(Serializer):
    chosen = serializers.BooleanField()


@api.list("my/sittings/", SittingSerializer)
def list_own_sittings(call: Call) -> QuerySet[Examinee]:
    """List the exams that you sit, once they have an opening time."""
    timed = owned(Examinee, call.user).exclude(opens_at=None, exam__opens_at=None)
    times = {
        "opens": Coalesce("opens_at", "exam__opens_at"),
        "closes": Coalesce("closes_at", "exam__closes_at"),
    }
    return timed.select_related("exam").annotate(**times).order_by("-exam_id")


@api.list("my/sittings/<int:examinee_id>/tasks/", OwnTaskSerializer)
def list_own_tasks(call: Call, examinee_id: int) -> list[Answer]:
    """List an open exam's tasks, and how you stand with each."""
    return _answers(call.find_own(Examinee, examinee_id))


@api.get(ANSWER, OwnAnswerSerializer)
def read_own_answer(call: Call, examinee_id: int, task_id: int) -> dict[str, Any]:
    """Read a task's question, and your answer to it."""
    return _answer(*_find(call, examinee_id, task_id))


@api.put(ANSWER + "text/", OwnAnswerSerializer, body=TextSerializer)
def save_own_text(call: Call, examinee_id: int, task_id: int) -> dict[str, Any]:
    """Save your text. If it was saved from elsewhere since `version`, the answer is 409."""
    task, examinee = _find(call, examinee_id, task_id)
    try:
        sitting.save_text(task, examinee, call.sent["text"], call.sent["version"])
    except sitting.StaleError as error:
        raise Conflict(str(error)) from None
    return _answer(task, examinee)


@api.post(
    ANSWER + "files/",
    OwnAnswerSerializer,
    body=FilesSerializer,
    upload_limit="MAX_SCRIPT_MEGABYTES",
)
def upload_own_files(call: Call, examinee_id: int, task_id: int) -> dict[str, Any]:
    """Add files to your answer."""
    task, examinee = _find(call, examinee_id, task_id)
    sitting.upload_files(task, examinee, call.sent["files"])
    return _answer(task, examinee)


@api.delete(ANSWER + "files/<int:file_key>/")
def remove_own_file(call: Call, examinee_id: int, task_id: int, file_key: int) -> None:
    """Take a file out of an answer that is not handed in."""
    task, examinee = _find(call, examinee_id, task_id)
    own = ScriptFile.objects.filter(script__task=task, script__examinee=examinee)
    sitting.remove_file(task, examinee, get_object_or_404(own, key=file_key).pk)


@api.post(ANSWER + "hand-in/", OwnAnswerSerializer)
def hand_in_own_answer(call: Call, examinee_id: int, task_id: int) -> dict[str, Any]:
    """Hand in your answer."""
    task, examinee = _find(call, examinee_id, task_id)
    sitting.hand_in(task, examinee, call.user)
    return _answer(task, examinee)


@api.post(ANSWER + "take-back/", OwnAnswerSerializer)
def take_back_own_answer(call: Call, examinee_id: int, task_id: int) -> dict[str, Any]:
    """Make your answer a draft again, while there is time and marking has not begun."""
    task, examinee = _find(call, examinee_id, task_id)
    sitting.take_back(task, examinee, call.user)
    return _answer(task, examinee)


@api.put(ANSWER + "choice/", OwnAnswerSerializer, body=ChoiceSerializer)
def choose_own_task(call: Call, examinee_id: int, task_id: int) -> dict[str, Any]:
    """Take up an optional task, or set it aside with its work kept."""
    task, examinee = _find(call, examinee_id, task_id)
    sitting.choose(task, examinee, call.sent["chosen"], call.user)
    return _answer(task, examinee)


def _find(call: Call, examinee_id: int, task_id: int) -> tuple[Task, Examinee]:
    task, examinee = find_answer(call, examinee_id, task_id)
    _check_is_open(examinee)
    return task, examinee


def _check_is_open(examinee: Examinee) -> None:
    if sitting.window_of(examinee).opens_at is None:
        raise Http404
    if not sitting.may_see_tasks(examinee):
        raise PermissionDenied(_("This exam is not open to you."))


def _answers(examinee: Examinee) -> list[Answer]:
    _check_is_open(examinee)
    return answers_of(examinee.exam, [examinee])[examinee.pk]


def _answer(task: Task, examinee: Examinee) -> dict[str, Any]:
    answer = next(each for each in _answers(examinee) if each.task == task)
    script = answer.script or Script()
    return answer._asdict() | {
        **{name: getattr(script, name) for name in ("text", "version", "handed_in_at")},
        "prompt": prompt_html(task),
        "files": script.files.all() if script.pk else [],
        "receipt": sitting.receipt_of(script) if script.pk else "",
    }

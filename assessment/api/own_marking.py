"""A rater's own scripts and marks. Nothing here says whose work it is, or why it was dealt."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django_filters import ChoiceFilter
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied

from assessment.admin.viewer import shown_file
from assessment.api.marks import MarksSerializer, by_name
from assessment.api.rubrics import CriterionSerializer
from assessment.models import Assignment, Criterion, PracticeAttempt, Rater, ScriptFile
from assessment.services import marking
from assessment.services.practice import offer_practice
from assessment.services.scales import criteria_of, criterion_named
from assessment.services.tasks import prompt_html
from assessment.services.viewing import is_blind
from assessment.services.worklist import examinee_shown, with_progress, worklist
from evenmark.api import Call, FilterSet, Id, Listing, Serializer, address, api
from evenmark.errors import InputError, InputFaults
from evenmark.services.access import owned

ASSIGNMENT = "my/assignments/<int:assignment_id>/"


class OwnExamSerializer(Serializer):
    id = Id(source="exam_id")
    course = Id(source="exam.course_id")
    name = serializers.CharField(source="exam.name")
    given = serializers.IntegerField()
    left = serializers.IntegerField()
    practice_left = serializers.IntegerField()


class ListedOwnAssignmentSerializer(Serializer):
    id = Id(source="row.pk")
    script_label = serializers.CharField(source="row.script.label")
    task_name = serializers.CharField(source="row.script.task.name")
    state = serializers.ChoiceField(Assignment.State.choices, source="row.state")
    is_practice = serializers.BooleanField()
    examinee = serializers.CharField(help_text="Blank where marking is blind.")


class FileToMarkSerializer(Serializer):
    name = serializers.CharField()
    url = serializers.CharField(allow_null=True, help_text="Null if it would give a name away.")
    pages = serializers.ListField(child=serializers.CharField(), help_text="Each page's picture.")


class OwnAssignmentSerializer(ListedOwnAssignmentSerializer, MarksSerializer):
    prompt = serializers.CharField(help_text="Sanitised HTML.")
    text = serializers.CharField(source="row.script.text")
    files = FileToMarkSerializer(many=True)
    criteria = CriterionSerializer(many=True)
    stamp = serializers.CharField(help_text="Changes with the rubric or the work.")
    closed = serializers.CharField(help_text="Why nothing can be submitted, if that is so.")
    reply = serializers.CharField(source="row.reply", help_text="Why it was handed back.")


class OwnMarksSerializer(MarksSerializer):
    stamp = serializers.CharField(help_text="The one that you read.")


class NoteSerializer(Serializer):
    note = serializers.CharField()


class OwnAssignmentFilters(FilterSet):
    state = ChoiceFilter(choices=Assignment.State.choices[:3])

    class Meta:
        model = Assignment
        fields: list[str] = []


@api.list("my/exams/", OwnExamSerializer)
def list_own_exams(call: Call) -> QuerySet[Any]:
    """List the exams in which you have scripts to mark."""
    raters = owned(Rater, call.user).filter(excluded=False)
    offer_practice(raters)
    busy = with_progress(raters).exclude(given=0, practice_left=0)
    return busy.select_related("exam").order_by("-exam_id")


@api.list(
    "my/exams/<int:exam_id>/assignments/",
    ListedOwnAssignmentSerializer,
    filters=OwnAssignmentFilters,
)
def list_own_assignments(call: Call, exam_id: int) -> Listing:
    """List your scripts in an exam, with those still to mark first."""
    rater = get_object_or_404(owned(Rater, call.user).select_related("exam"), exam=exam_id)
    offer_practice([rater])
    rows = worklist(rater).select_related("script__task", "script__examinee")
    rows = rows.defer("script__text", "script__task__prompt")
    return Listing(rows, lambda page: [_listed(each, rater) for each in page])


@api.get(ASSIGNMENT, OwnAssignmentSerializer)
def read_own_assignment(call: Call, assignment_id: int) -> dict[str, Any]:
    """Read a script with its question, its rubric and any marks that you have submitted."""
    assignment = _find(call, assignment_id)
    script, criteria = assignment.script, criteria_of(assignment.script.task)
    named = not is_blind(assignment, assignment.rater.exam)
    return _listed(assignment, assignment.rater) | {
        "stamp": marking.form_stamp(script, criteria),
        **_submitted(assignment, criteria),
        "prompt": prompt_html(script.task),
        "files": [_file(each, named) for each in script.files.defer(None)],
        "criteria": criteria,
        "closed": marking.why_closed(assignment),
    }


@api.put(ASSIGNMENT + "marking/", OwnAssignmentSerializer, body=OwnMarksSerializer)
def submit_own_marking(call: Call, assignment_id: int) -> dict[str, Any]:
    """Submit a mark for every criterion, in place of any earlier marks and comments."""
    assignment, sent = _find(call, assignment_id), call.sent
    criteria = criteria_of(assignment.script.task)
    marks, comments = (_by_id(criteria, sent, part) for part in ("marks", "comments"))
    comments[""] = sent.get("comment", "")
    marking.submit_marking(assignment, marks, comments, call.user, stamp=sent["stamp"])
    return read_own_assignment(call, assignment_id)


@api.post(ASSIGNMENT + "pass/", OwnAssignmentSerializer, body=NoteSerializer)
def pass_on_own_assignment(call: Call, assignment_id: int) -> dict[str, Any]:
    """Pass a script to the instructor unmarked, and say why."""
    marking.pass_on(_find(call, assignment_id), call.sent["note"], call.user)
    return read_own_assignment(call, assignment_id)


def _find(call: Call, assignment_id: int) -> Assignment:
    rows = owned(Assignment, call.user).filter(rater__excluded=False)
    rows = rows.exclude(state=Assignment.State.WITHDRAWN)
    assignment = get_object_or_404(
        rows.select_related("rater__exam", "script__task"), pk=assignment_id
    )
    if why := marking.why_hidden(assignment):
        raise PermissionDenied(why)
    return assignment


def _listed(assignment: Assignment, rater: Rater) -> dict[str, Any]:
    return {
        "row": assignment,
        "is_practice": assignment.script.examinee_id is None,
        "examinee": examinee_shown(assignment, rater.exam),
    }


def _submitted(assignment: Assignment, criteria: list[Criterion]) -> dict[str, Any]:
    if latest := marking.latest_revision(assignment):
        return by_name(criteria, latest.marks, latest.comments)
    attempt = PracticeAttempt.objects.filter(assignment=assignment).first()
    return by_name(criteria, attempt.marks if attempt else {}, {})


def _file(file: ScriptFile, named: bool) -> dict[str, Any]:
    shown, place = shown_file(file, named), address("read_file", file.key)
    numbers = range(1, len(shown.rendering.pages) + 1)
    return {
        "name": shown.name,
        "url": place + "?original=true" * named if shown.address else None,
        "pages": [address("read_file_page", file.key, number) for number in numbers],
    }


def _by_id(criteria: list[Criterion], sent: dict[str, Any], part: str) -> dict[str, Any]:
    found = {}
    for name, value in sent.get(part, {}).items():
        try:
            found[str(criterion_named(criteria, name).pk)] = value
        except InputError as error:
            raise InputFaults([((part, name), str(error))]) from None
    return found

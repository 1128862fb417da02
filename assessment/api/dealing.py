"""Dealing scripts to raters, and the assignments that result."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django_filters import ChoiceFilter
from rest_framework import serializers

from assessment.api.fields import Reason, row_among
from assessment.models import Assignment, Exam
from assessment.services import dealing
from assessment.services.assignments import withdraw
from assessment.services.dealing import Choice, Outcome
from assessment.services.redealing import deal_by_hand
from assessment.services.spread import real_assignments
from evenmark.api import Call, FilterSet, Id, IdFilter, ModelSerializer, Serializer, api
from evenmark.errors import InputError


class DealSerializer(Serializer):
    raters_per_script = serializers.IntegerField(min_value=1, max_value=dealing.MOST_RATERS)
    percent_with_another = serializers.IntegerField(
        min_value=0, max_value=100, default=0, help_text="The share that gets one rater more."
    )
    by_section = serializers.BooleanField(default=False, help_text="Otherwise it is at random.")
    seed = serializers.IntegerField(min_value=0, max_value=dealing.SEEDS, required=False)
    in_part = serializers.BooleanField(default=False, help_text="Deal what can be, if not all can.")


class DealtSerializer(Serializer):
    count = serializers.IntegerField(help_text="Of markings.")
    obstacles = serializers.ListField(child=serializers.CharField())


class AssignmentSerializer(ModelSerializer):
    submission = Id(source="script_id")
    task = Id(source="script.task_id")
    examinee = Id(source="script.examinee_id", allow_null=True)

    class Meta:
        model = Assignment
        fields = ["id", "submission", "task", "examinee", "rater", "origin", "state", "note"]
        fields += ["created_at", "finished_at"]
        validators: list[object] = []


class NewAssignmentSerializer(Serializer):
    task = Id()
    examinee = Id()
    rater = Id()
    reason = Reason(help_text="For the course's history.")


class AssignmentFilters(FilterSet):
    task = IdFilter("script__task")
    examinee = IdFilter("script__examinee")
    rater = IdFilter()
    state = ChoiceFilter(choices=Assignment.State.choices)

    class Meta:
        model = Assignment
        fields: list[str] = []


@api.post("exams/<int:exam_id>/deal/", DealtSerializer, body=DealSerializer)
def deal_scripts(call: Call, exam_id: int) -> Outcome:
    """Bring every script that is ready up to this many raters. A repeat deals only late ones."""
    exam, sent = call.find(Exam, exam_id), call.sent
    choice = Choice(*(sent[name] for name in Choice._fields))
    return dealing.deal_scripts(exam, choice, call.user, sent.get("seed"), in_part=sent["in_part"])


@api.post("exams/<int:exam_id>/deal/undo/", DealtSerializer)
def undo_dealing(call: Call, exam_id: int) -> Outcome:
    """Take back all dealt work that nobody has started."""
    return Outcome(dealing.undo_dealing(call.find(Exam, exam_id), call.user), [])


@api.list("exams/<int:exam_id>/assignments/", AssignmentSerializer, filters=AssignmentFilters)
def list_assignments(call: Call, exam_id: int) -> QuerySet[Assignment]:
    """List who is to mark which script."""
    return real_assignments(call.find(Exam, exam_id)).select_related("script").defer("script__text")


@api.post(
    "exams/<int:exam_id>/assignments/",
    AssignmentSerializer,
    body=NewAssignmentSerializer,
    status=201,
)
def create_assignment(call: Call, exam_id: int) -> Assignment:
    """Give one script to one more rater. The exam then no longer counts as dealt at random."""
    exam, sent = call.find(Exam, exam_id), call.sent
    rows: dict[str, Any] = {"task": exam.tasks, "examinee": exam.examinees, "rater": exam.raters}
    task, examinee, rater = (row_among(each.all(), sent, name) for name, each in rows.items())
    return deal_by_hand(task, examinee, rater, call.user, sent["reason"])


@api.post("assignments/<int:assignment_id>/withdraw/", AssignmentSerializer)
def withdraw_assignment(call: Call, assignment_id: int) -> Assignment:
    """Take an unmarked script back from its rater."""
    withdraw([call.find(Assignment, assignment_id)], call.user)
    assignment = call.find(Assignment, assignment_id)
    if assignment.state != Assignment.State.WITHDRAWN:
        raise InputError(_("This script has been marked, so it cannot be taken back."))
    return assignment

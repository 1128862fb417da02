"""Exams and their settings."""

from dataclasses import replace

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers

from assessment.api.fields import Reason
from assessment.models import Exam, Release
from assessment.services import exams
from assessment.services.exam_settings import Settings, change_settings, start_exam
from assessment.services.tasks import Losses, losses_of
from evenmark.api import Call, FilterSet, ModelSerializer, SearchFilter, Serializer, api
from evenmark.api.errors import Conflict
from evenmark.models import Course


class ExamSerializer(ModelSerializer):
    released = serializers.BooleanField(read_only=True)

    class Meta:
        model = Exam
        fields = ["id", "course", "name", "opens_at", "closes_at", "blind", "tasks_to_choose"]
        fields += ["released", "created_at"]
        read_only_fields = ["course", "tasks_to_choose"]
        validators: list[object] = []


class ChangedExamSerializer(ExamSerializer):
    tasks_to_choose = serializers.IntegerField(
        min_value=0, help_text="How many optional tasks each examinee answers; 0 leaves it to them."
    )
    reason = Reason()

    class Meta(ExamSerializer.Meta):
        fields = [*ExamSerializer.Meta.fields, "reason"]
        read_only_fields = ["course"]


class LossesSerializer(Serializer):
    scripts = serializers.IntegerField(default=0, help_text="How many scripts you agree to lose.")
    markings = serializers.IntegerField(default=0, help_text="How many markings you agree to lose.")


class ExamFilters(FilterSet):
    search = SearchFilter("name")

    class Meta:
        model = Exam
        fields: list[str] = []


def agreed_losses(call: Call, losses: Losses) -> Losses:
    """Work and marks go only if the caller states how many, as the page's reader sees it."""
    if Losses(call.query["scripts"], call.query["markings"]) != losses:
        why = _(
            "This would delete %(scripts)d scripts and %(markings)d markings. To agree, add "
            "?scripts=%(scripts)d&markings=%(markings)d"
        )
        raise Conflict(why % losses._asdict())
    return losses


def _shown(rows: QuerySet[Exam]) -> QuerySet[Exam]:
    current = Release.objects.filter(exam=OuterRef("pk"), current=True)
    return rows.annotate(released=Exists(current))


@api.list("courses/<int:course_id>/exams/", ExamSerializer, filters=ExamFilters)
def list_exams(call: Call, course_id: int) -> QuerySet[Exam]:
    """List a course's exams, newest first."""
    return _shown(call.find(Course, course_id).exams.all())


@api.post("courses/<int:course_id>/exams/", ExamSerializer, body=ExamSerializer, status=201)
def create_exam(call: Call, course_id: int) -> Exam:
    """Make an exam. Students see nothing of it until `opens_at` is set."""
    course = call.find(Course, course_id)
    return read_exam(call, start_exam(course, Settings(**call.sent), call.user).pk)


@api.get("exams/<int:exam_id>/", ExamSerializer)
def read_exam(call: Call, exam_id: int) -> Exam:
    """Read an exam."""
    return _shown(Exam.objects.all()).get(pk=call.find(Exam, exam_id).pk)


@api.patch("exams/<int:exam_id>/", ExamSerializer, body=ChangedExamSerializer)
def change_exam(call: Call, exam_id: int) -> Exam:
    """Change an exam's settings."""
    exam, sent = call.find(Exam, exam_id), dict(call.sent)
    reason = sent.pop("reason", "")
    with transaction.atomic():
        exams.lock_course(exam.course)
        settings = replace(Settings.of(exams.lock_exam(exam)), **sent)
        change_settings(exam, settings, call.user, reason)
    return read_exam(call, exam_id)


@api.delete("exams/<int:exam_id>/", query=LossesSerializer)
def delete_exam(call: Call, exam_id: int) -> None:
    """Delete an exam with its grades. If it has work or marks, say how many you agree to lose."""
    exam = call.find(Exam, exam_id)
    with transaction.atomic():
        agreed_losses(call, losses_of(exams.lock_exam(exam).tasks.all()))
        exams.delete_exam(exam, call.user)

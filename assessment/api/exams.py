"""Exams and their settings."""

from dataclasses import replace

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from rest_framework import serializers

from assessment.api.fields import Reason
from assessment.models import Exam, Grade, Release, SetGrade
from assessment.services import exams
from assessment.services.exam_settings import Settings, change_settings, start_exam
from assessment.services.tasks import losses_of
from evenmark.api import Call, FilterSet, ModelSerializer, SearchFilter, Serializer, api
from evenmark.api.errors import check_agreed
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


class ExamLossesSerializer(LossesSerializer):
    grades = serializers.IntegerField(
        default=0, help_text="How many grades, released or set by hand, you agree to lose."
    )


class ExamFilters(FilterSet):
    search = SearchFilter("name")

    class Meta:
        model = Exam
        fields: list[str] = []


def _count_grades(exam: Exam) -> int:
    released = Grade.objects.filter(examinee__exam=exam, current=True).exclude(value=None)
    by_hand = SetGrade.objects.filter(examinee__exam=exam)
    graded = Q(pk__in=released.values("examinee")) | Q(pk__in=by_hand.values("examinee"))
    return exam.examinees.filter(graded).count()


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


@api.delete("exams/<int:exam_id>/", query=ExamLossesSerializer)
def delete_exam(call: Call, exam_id: int) -> None:
    """Delete an exam. If it has work, marks or grades, say how many you agree to lose."""
    exam = call.find(Exam, exam_id)
    with transaction.atomic():
        losses = losses_of(exams.lock_exam(exam).tasks.all())
        check_agreed(call.query, **losses._asdict(), grades=_count_grades(exam))
        exams.delete_exam(exam, call.user)

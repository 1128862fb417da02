"""A student's released grades, as far as each exam discloses them."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from assessment.models import Examinee, Grade, Grading
from assessment.services.disclosure import disclosure_of
from assessment.services.results import disclosed, own_grades
from evenmark.api import Call, Figure, Id, Serializer, api


class Written(Figure):
    """A number that the page has as text. A blank is one that is not shown."""

    def to_representation(self, value: Any) -> Any:
        return float(value.removesuffix("%")) if value else None


class CriterionFeedbackSerializer(Serializer):
    name = serializers.CharField()
    mark = Written(help_text="The mean over your raters.")
    maximum = Written()
    weight = Written()
    comments = serializers.ListField(child=serializers.CharField())


class TaskFeedbackSerializer(Serializer):
    name = serializers.CharField()
    weight = Written()
    criteria = CriterionFeedbackSerializer(many=True)
    comments = serializers.ListField(child=serializers.CharField())


class StatementLineSerializer(Serializer):
    step = serializers.CharField(source="label")
    amount = serializers.CharField()


class StatementSerializer(Serializer):
    lines = StatementLineSerializer(many=True)
    notes = serializers.ListField(child=serializers.CharField())


class ListedResultSerializer(Serializer):
    id = Id(source="examinee.pk", help_text="Yours as an examinee of this exam.")
    course = Id(source="examinee.exam.course_id")
    exam_name = serializers.CharField(source="examinee.exam.name")


class OwnResultSerializer(ListedResultSerializer):
    """Whatever the exam does not disclose is null or empty."""

    status = serializers.ChoiceField([*Grade.Status.values, "marking"], allow_null=True)
    grade = Written()
    written = serializers.CharField(source="grade", allow_null=True, help_text="With any %.")
    out_of = Written(help_text="Null for a grade in percent.")
    result = serializers.CharField(allow_null=True)
    was_set = serializers.BooleanField(default=False)
    tasks = TaskFeedbackSerializer(many=True, default=list)
    statement = StatementSerializer(allow_null=True)


@api.list("my/results/", ListedResultSerializer)
def list_own_results(call: Call) -> QuerySet[Grade]:
    """List the exams that have a result for you."""
    hidden = Grading.objects.filter(
        exam=OuterRef("examinee__exam"), shows_grade=False, shows_comments=False
    )
    return own_grades(call.user).filter(~Exists(hidden)).order_by("-release_id")


@api.get("my/results/<int:examinee_id>/", OwnResultSerializer)
def read_own_result(call: Call, examinee_id: int) -> dict[str, Any]:
    """Read your released grade, with the marks, comments and working that the exam shows."""
    grade = get_object_or_404(own_grades(call.user), examinee=call.find_own(Examinee, examinee_id))
    shown = disclosure_of(grade.examinee.exam)
    if not shown.shows_anything:
        raise Http404
    return disclosed(grade, shown) | {"examinee": grade.examinee}

"""Grades, and releasing them."""

from collections import Counter
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from rest_framework import serializers

from assessment.api.codes import as_known
from assessment.api.fields import Reason, ReasonSerializer
from assessment.api.grading import RuleSerializer, grade_field
from assessment.grading import SCORES
from assessment.models import Exam, Grade, Release
from assessment.services import releases
from assessment.services.grading import grading_rule
from assessment.services.points import scale_fault
from evenmark.api import FILE, Call, Figure, Id, Listing, ModelSerializer, Serializer, api
from scoring.admin.grade_lists import GradeList, ranked_rows
from scoring.admin.grades import grades_file
from scoring.admin.unfinished import unfinished
from scoring.services import releasing


class GradeSerializer(Serializer):
    examinee = Id(source="row.grade.examinee_id")
    examinee_code = serializers.CharField(source="row.code")
    name = serializers.CharField(source="row.name")
    section = serializers.CharField(source="row.section")
    released = serializers.BooleanField(help_text="If not, it is what a release would give.")
    status = serializers.ChoiceField(Grade.Status.choices, source="row.grade.status")
    grade = grade_field(source="row.grade.value", allow_null=True)
    percent = serializers.BooleanField(source="row.rule.percent")
    result = serializers.CharField(
        source="row.grade.result",
        help_text="passed, failed, band:<name>, below, placed, tied, unplaced or blank.",
    )
    rank = serializers.IntegerField(source="row.rank", allow_null=True)
    raw_score = Figure(source="row.grade.raw")
    score = Figure(source="row.grade.score", help_text="The one that counts, in points.")
    score_kind = serializers.ChoiceField(
        SCORES, source="row.rule.score", help_text="Before release, raw until a run is up to date."
    )
    out_of = Figure(source="row.grade.highest", help_text="In points.")
    set_reason = serializers.CharField(source="row.grade.set_reason")


class GradeQuerySerializer(Serializer):
    examinee_code = serializers.CharField(required=False)
    status = serializers.ChoiceField(Grade.Status.choices, required=False)


class ReleasePreviewSerializer(Serializer):
    token = serializers.CharField(help_text="Stands for exactly these grades.")
    obstacle = serializers.CharField(help_text="Why they cannot be released; blank if they can.")
    warnings = serializers.ListField(child=serializers.CharField())
    tally = serializers.DictField(
        child=serializers.IntegerField(), help_text="By a grade's `result`, or else its `status`."
    )
    rule = RuleSerializer()


class NewReleaseSerializer(Serializer):
    token = serializers.CharField(help_text="From the preview.")
    reason = Reason(help_text="Needed for every release but the first.")


class ReleaseSerializer(ModelSerializer):
    rule = RuleSerializer()
    author = serializers.CharField(source="author_name")

    class Meta:
        model = Release
        fields = ["id", "exam", "number", "current", "rule", "run_number", "reason", "author"]
        fields += ["created_at"]
        validators: list[object] = []


@api.list("exams/<int:exam_id>/grades/", GradeSerializer, query=GradeQuerySerializer)
def list_grades(call: Call, exam_id: int) -> Listing:
    """List the released grades, best first, or until then what a release would give."""
    listing = GradeList.of(call.find(Exam, exam_id))
    code, status = call.query.get("examinee_code"), call.query.get("status")
    code = code and as_known([code], {row.code for row in listing.rows})[code]
    rows = [
        row
        for row in listing.rows
        if code in (None, row.code) and status in (None, row.grade.status)
    ]
    released = listing.release is not None
    return Listing(rows, lambda page: [{"row": row, "released": released} for row in page])


@api.get("exams/<int:exam_id>/grades/files/<str:name>", FILE)
def read_grades_file(call: Call, exam_id: int, name: str) -> HttpResponseBase:
    """Download `grades.csv` or `grades.xlsx`."""
    return grades_file(call, exam_id, name)


@api.get("exams/<int:exam_id>/releases/preview/", ReleasePreviewSerializer)
def preview_release(call: Call, exam_id: int) -> dict[str, Any]:
    """Say what a release would give, and what is still unfinished."""
    exam = call.find(Exam, exam_id)
    preview = releasing.preview_release(exam)
    rows = ranked_rows(exam, preview.draft.grades.values(), preview.draft.rule)
    return {
        "token": preview.token,
        "obstacle": preview.obstacle or scale_fault(exam),
        "warnings": [each.sentence for each in unfinished(exam, preview, rows)],
        "tally": Counter(row.grade.result or row.grade.status for row in rows),
        "rule": grading_rule(exam),
    }


@api.post("exams/<int:exam_id>/releases/", ReleaseSerializer, body=NewReleaseSerializer, status=201)
def release_grades(call: Call, exam_id: int) -> Release:
    """Release the grades that a preview stood for. If any has moved since, none is released."""
    exam = call.find(Exam, exam_id)
    return releasing.release_grades(exam, call.sent["token"], call.user, call.sent["reason"])


@api.list("exams/<int:exam_id>/releases/", ReleaseSerializer)
def list_releases(call: Call, exam_id: int) -> QuerySet[Release]:
    """List an exam's releases, newest first."""
    return call.find(Exam, exam_id).releases.defer("calibration", "frozen_names")


@api.post("releases/<int:release_id>/withdraw/", ReleaseSerializer, body=ReasonSerializer)
def withdraw_release(call: Call, release_id: int) -> Release:
    """Withdraw the current release, so that students see nothing again."""
    release = call.find(Release, release_id)
    releases.withdraw_release(release, call.sent["reason"], call.user)
    return call.find(Release, release_id)

"""The roster sync, grade pass-back and gradebook files."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponseBase
from django.utils.translation import gettext as _
from django_filters import ChoiceFilter
from rest_framework import serializers

from assessment.formats import gradebooks
from assessment.formats.gradebooks import Export
from assessment.lti.passback.queueing import send_again
from assessment.lti.passback.states import Standing, deliveries_of, passback_standing
from assessment.lti.roster.outcomes import Outcome
from assessment.lti.roster.syncing import latest_sync, request_sync
from assessment.models import Delivery, Exam, LtiContext
from assessment.services.gradebook import LARGEST_TOP, SMALLEST_TOP, Gradebook
from evenmark.admin.pages import download
from evenmark.api import (
    FILE,
    JOB,
    Call,
    FilterSet,
    IdFilter,
    JobSerializer,
    ModelSerializer,
    Serializer,
    Started,
    address,
    api,
)
from evenmark.errors import InputError
from evenmark.models import Course
from evenmark.tables import csv_bytes

TAG = "LMS"


def _counts(name: str, fields: Any) -> Any:
    return type(name, (Serializer,), {each: serializers.IntegerField() for each in fields})


class RosterSyncSerializer(Serializer):
    lms = serializers.CharField()
    job = JobSerializer(allow_null=True, help_text="The latest sync.")
    outcome = _counts("SyncOutcomeSerializer", Outcome._fields)(allow_null=True)


class PassbackSerializer(Serializer):
    lms = serializers.CharField()
    is_linked = serializers.BooleanField(help_text="An activity in the LMS leads to the exam.")
    may_send = serializers.BooleanField(help_text="The grades are released, and students see them.")
    counts = _counts("DeliveryCountsSerializer", Delivery.State.values)()
    job = JobSerializer(allow_null=True, help_text="The batch under way.")
    error = serializers.CharField(help_text="Why nothing could be sent on the last try.")
    retry_at = serializers.DateTimeField(allow_null=True)


class ResendSerializer(Serializer):
    everybody = serializers.BooleanField(
        default=False, help_text="Also send the grades that have arrived already."
    )


class DeliverySerializer(ModelSerializer):
    code = serializers.CharField(source="examinee.code")

    class Meta:
        model = Delivery
        fields = ["examinee", "code", "state", "value", "out_of", "sent_at", "error", "due_at"]


class DeliveryFilters(FilterSet):
    examinee = IdFilter()
    state = ChoiceFilter(choices=Delivery.State.choices)

    class Meta:
        model = Delivery
        fields: list[str] = []


class GradebookChoicesSerializer(Serializer):
    match = serializers.ChoiceField(
        gradebooks.MATCHES[gradebooks.CANVAS],
        required=False,
        help_text="What the LMS finds students by. The default is what most of them have.",
    )
    out_of = serializers.DecimalField(
        7, 2, min_value=SMALLEST_TOP, max_value=LARGEST_TOP, required=False
    )


class UnmatchedSerializer(Serializer):
    examinee = serializers.IntegerField(source="entry.examinee_id")
    code = serializers.CharField(source="entry.code")
    reason = serializers.CharField()


@api.get("courses/<int:course_id>/lms/sync/", RosterSyncSerializer, tag=TAG)
def read_roster_sync(call: Call, course_id: int) -> dict[str, Any]:
    """Read what the latest roster sync did."""
    context = _context_of(call.find(Course, course_id))
    sync = latest_sync(context)
    return {"lms": context.platform, "job": sync and sync.job, "outcome": sync and sync.outcome}


@api.post("courses/<int:course_id>/lms/sync/", JOB, tag=TAG)
def sync_roster(call: Call, course_id: int) -> Started:
    """Bring a course's members up to date with the LMS."""
    job = request_sync(_context_of(call.find(Course, course_id)), call.user)
    return Started(job, address("read_roster_sync", course_id))


@api.get("exams/<int:exam_id>/passback/", PassbackSerializer, tag=TAG)
def read_passback(call: Call, exam_id: int) -> Standing | None:
    """Read how far the grades have come. Poll this, not the job, which is only one batch."""
    exam = call.find(Exam, exam_id)
    _context_of(exam.course)
    return passback_standing(exam)


@api.post("exams/<int:exam_id>/passback/", JOB, body=ResendSerializer, tag=TAG)
def resend_grades(call: Call, exam_id: int) -> Started:
    """Send at once the grades that are waiting or have failed."""
    job = send_again(call.find(Exam, exam_id), call.user, everybody=call.sent["everybody"])
    return Started(job, address("read_passback", exam_id))


@api.list(
    "exams/<int:exam_id>/passback/grades/", DeliverySerializer, filters=DeliveryFilters, tag=TAG
)
def list_deliveries(call: Call, exam_id: int) -> QuerySet[Delivery]:
    """List each grade's state on its way to the LMS."""
    return deliveries_of(call.find(Exam, exam_id)).select_related("examinee").order_by("examinee")


@api.get(
    "exams/<int:exam_id>/gradebook/<str:lms>/", FILE, query=GradebookChoicesSerializer, tag=TAG
)
def download_gradebook(call: Call, exam_id: int, lms: str) -> HttpResponseBase:
    """Download released grades as the CSV file that `moodle` or `canvas` imports."""
    export = _export(call, exam_id, lms)
    return download(f"{export.table.name} - {lms}.csv", csv_bytes(export.table))


@api.list(
    "exams/<int:exam_id>/gradebook/<str:lms>/unmatched/",
    UnmatchedSerializer,
    query=GradebookChoicesSerializer,
    tag=TAG,
)
def list_unmatched_students(call: Call, exam_id: int, lms: str) -> list[gradebooks.Unmatched]:
    """List those whom Moodle's file leaves out, or whom Canvas can find only by name."""
    return _export(call, exam_id, lms).unmatched


def _context_of(course: Course) -> LtiContext:
    context = LtiContext.objects.filter(course=course).first()
    if context is None:
        raise InputError(_("This course did not come from an LMS."))
    return context


def _export(call: Call, exam_id: int, lms: str) -> Export:
    exam = call.find(Exam, exam_id)
    if lms not in gradebooks.MATCHES:
        raise Http404
    return Gradebook.of(exam).export(lms, call.query.get("match", ""), call.query.get("out_of"))

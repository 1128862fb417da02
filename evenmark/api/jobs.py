"""Background jobs: the 202 that starts one, and reading and cancelling it."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django_filters import CharFilter, ChoiceFilter
from rest_framework import serializers

from evenmark.api.calls import Call
from evenmark.api.errors import Conflict
from evenmark.api.filters import FilterSet, IdFilter
from evenmark.api.routes import api
from evenmark.api.serializers import ModelSerializer, Serializer
from evenmark.models import Job, User
from evenmark.services.access import scoped
from evenmark.services.jobs import recover_jobs

Canceller = Callable[[Job, User], object]
CANCELLERS: dict[str, Canceller] = {}


def cancels(kind: str) -> Callable[[Canceller], Canceller]:
    """Register how a kind of job is cancelled, where a page offers that too."""
    return lambda canceller: CANCELLERS.setdefault(kind, canceller)


class JobSerializer(ModelSerializer):
    can_cancel = serializers.SerializerMethodField()

    class Meta:
        model = Job
        fields = ["id", "course", "kind", "state", "stage", "fraction", "error", "can_cancel"]
        fields += ["created_at", "finished_at"]
        read_only_fields = fields

    def get_can_cancel(self, job: Job) -> bool:
        return job.is_active and job.kind in CANCELLERS


@dataclass
class Started:
    job: Job
    result: str | None = None
    """The `address` at which the outcome will be."""


class StartedSerializer(Serializer):
    job = JobSerializer()
    result = serializers.CharField(allow_null=True, help_text="Where the outcome will be.")


JOB = StartedSerializer


class JobFilters(FilterSet):
    course = IdFilter()
    kind = CharFilter()
    state = ChoiceFilter(choices=Job.State.choices)

    class Meta:
        model = Job
        fields: list[str] = []


@api.list("jobs/", JobSerializer, filters=JobFilters)
def list_jobs(call: Call) -> QuerySet[Job]:
    """List the jobs of your courses, newest first."""
    return scoped(Job, call.user).order_by("-pk")


@api.get("jobs/<int:job_id>/", JobSerializer)
def read_job(call: Call, job_id: int) -> Job:
    """Read a job. Poll this until its state is `done`, `failed` or `cancelled`."""
    job = call.find(Job, job_id)
    if job.is_active:
        recover_jobs()
    return job


@api.post("jobs/<int:job_id>/cancel/", JobSerializer)
def cancel_job(call: Call, job_id: int) -> Job:
    """Cancel a job whose `can_cancel` is true. One that has ended stays as it is."""
    job = call.find(Job, job_id)
    if job.kind not in CANCELLERS:
        raise Conflict(_("This kind of job cannot be cancelled."))
    if job.is_active:
        CANCELLERS[job.kind](job, call.user)
    return call.find(Job, job_id)

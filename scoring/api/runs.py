"""Starting, reading and cancelling scoring runs."""

from dataclasses import replace

from django.db.models import QuerySet
from django_filters import ChoiceFilter
from rest_framework import serializers

from assessment.models import Exam
from evenmark.api import (
    JOB,
    Call,
    FilterSet,
    FlagFilter,
    JobSerializer,
    ModelSerializer,
    Serializer,
    Started,
    address,
    api,
    cancels,
)
from evenmark.models import Job, User
from scoring.engine.options import MAX_DIMENSIONS, MODELS, Options
from scoring.models import Run
from scoring.services import runs
from scoring.services.options import chosen_options, known_allocation, with_allocation


class RunOptionsSerializer(Serializer):
    model = serializers.ChoiceField(MODELS, required=False)
    dimensions = serializers.IntegerField(
        min_value=1,
        max_value=MAX_DIMENSIONS,
        required=False,
        allow_null=True,
        help_text="Null lets the marks choose.",
    )
    seed = serializers.IntegerField(min_value=0, max_value=2**31 - 1, required=False)
    random_allocation = serializers.BooleanField(
        required=False, help_text="Scripts that Evenmark did not deal went to raters at random."
    )
    reference_rater = serializers.CharField(required=False, allow_null=True, help_text="A code.")
    max_draws = serializers.IntegerField(
        min_value=Options.max_draws, max_value=4 * Options.max_draws, required=False
    )


class RunSerializer(ModelSerializer):
    job = JobSerializer()
    options = serializers.DictField(help_text="Empty until an automatic run has been fitted.")
    is_stale = serializers.BooleanField(help_text="The marks or rubric have changed since.")

    class Meta:
        model = Run
        fields = ["id", "exam", "number", "automatic", "options", "converged", "is_stale", "job"]
        validators: list[object] = []


class RunFilters(FilterSet):
    state = ChoiceFilter("job__state", choices=Job.State.choices)
    automatic = FlagFilter()

    class Meta:
        model = Run
        fields: list[str] = []


@api.list("exams/<int:exam_id>/runs/", RunSerializer, filters=RunFilters)
def list_runs(call: Call, exam_id: int) -> QuerySet[Run]:
    """List an exam's runs, newest first. An automatic one is deleted once it is superseded."""
    return call.find(Exam, exam_id).runs.all()


@api.post("exams/<int:exam_id>/runs/", JOB, body=RunOptionsSerializer)
def start_run(call: Call, exam_id: int) -> Started:
    """Score the marks as they stand. An option that is left out stays as it was last chosen.

    If that very run is under way, the answer names it and no other starts.
    """
    exam = call.find(Exam, exam_id)
    options = with_allocation(chosen_options(exam), known_allocation(exam))
    run = runs.start_run(exam, replace(options, **call.sent), call.user)
    return Started(run.job, address("read_run", run))


@api.get("runs/<int:run_id>/", RunSerializer)
def read_run(call: Call, run_id: int) -> Run:
    """Read a run."""
    return call.find(Run, run_id)


@api.post("runs/<int:run_id>/cancel/", RunSerializer)
def cancel_run(call: Call, run_id: int) -> Run:
    """Cancel a run. One that has ended stays as it is."""
    runs.cancel_run(call.find(Run, run_id), call.user)
    return call.find(Run, run_id)


@cancels(runs.JOB_KIND)
def _cancel(job: Job, author: User) -> None:
    for run in Run.objects.filter(job=job):
        runs.cancel_run(run, author)

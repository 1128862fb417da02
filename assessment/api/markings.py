"""Markings: reading them with their revisions, and sending one or many."""

from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery, prefetch_related_objects
from rest_framework import serializers

from assessment.api.codes import CodeFilter, as_stored
from assessment.api.fields import Reason, ReasonSerializer
from assessment.api.marks import MarksSerializer, by_name
from assessment.formats.roster import LONGEST_DETAIL
from assessment.models import Exam, Examinee, Marking, Rater, Revision
from assessment.services.entering import Entered, Entry, enter_markings
from assessment.services.exclusions import exclude_marking
from evenmark.api import Bulk, Call, FilterSet, FlagFilter, Id, IdFilter, Listing, Serializer, api
from evenmark.errors import InputFaults


class RevisionSerializer(MarksSerializer):
    revision = serializers.IntegerField(help_text="Counts from 1. The latest counts.")
    author = serializers.CharField()
    revised_at = serializers.DateTimeField()


class MarkingSerializer(RevisionSerializer):
    id = Id(source="row.pk")
    task = Id(source="row.task_id")
    examinee = Id(source="row.examinee_id")
    examinee_code = serializers.CharField(source="row.examinee.code")
    rater = Id(source="row.rater_id")
    rater_code = serializers.CharField(source="row.rater.code")
    time = serializers.CharField(source="row.time", help_text="Tells a repeat from the first.")
    excluded = serializers.BooleanField(source="row.excluded")


class EntrySerializer(MarksSerializer):
    examinee_code = serializers.CharField()
    rater_code = serializers.CharField()
    task = Id(required=False, help_text="Needed if the exam has several.")
    time = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=LONGEST_DETAIL,
        help_text="Only for a rater who marks a script more than once, which needs `overwrite`.",
    )


class ConsentSerializer(Serializer):
    overwrite = serializers.BooleanField(default=False, help_text="Lets it change what is there.")
    reason = Reason()


class OneEntrySerializer(EntrySerializer, ConsentSerializer):
    pass


class EntriesSerializer(ConsentSerializer):
    markings = Bulk(child=EntrySerializer())


def _cautions() -> serializers.ListField:
    hint = "On marks that are kept but do not count, or perhaps should not."
    return serializers.ListField(child=serializers.CharField(), help_text=hint)


class EnteredMarkingSerializer(MarkingSerializer):
    cautions = _cautions()


class EnteredSerializer(Serializer):
    added = serializers.IntegerField()
    revised = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    markings = serializers.ListField(child=Id(), help_text="Each entry's marking, in order.")
    cautions = _cautions()


class ExclusionSerializer(ReasonSerializer):
    excluded = serializers.BooleanField()


class MarkingFilters(FilterSet):
    task = IdFilter()
    examinee = IdFilter()
    examinee_code = CodeFilter("examinee__code", Examinee)
    rater = IdFilter()
    rater_code = CodeFilter("rater__code", Rater)
    excluded = FlagFilter()

    class Meta:
        model = Marking
        fields: list[str] = []


@api.list("exams/<int:exam_id>/markings/", MarkingSerializer, filters=MarkingFilters)
def list_markings(call: Call, exam_id: int) -> Listing:
    """List an exam's markings, each with its latest marks."""
    return Listing(Marking.objects.filter(task__exam=call.find(Exam, exam_id)), _with_marks)


@api.post("exams/<int:exam_id>/markings/", EnteredMarkingSerializer, body=OneEntrySerializer)
def send_marking(call: Call, exam_id: int) -> dict[str, Any]:
    """Add or revise one marking. A mark that is left out stays, and a repeat changes nothing."""
    exam, sent = call.find(Exam, exam_id), dict(call.sent)
    consent = {name: sent.pop(name) for name in ("overwrite", "reason")}
    try:
        entered = enter_markings(exam, _entries(exam, [sent]), call.user, **consent)
    except InputFaults as error:
        raise InputFaults([(path[1:], why) for path, why in error.faults]) from None
    return read_marking(call, entered.markings[0]) | {"cautions": entered.cautions}


@api.post("exams/<int:exam_id>/markings/bulk/", EnteredSerializer, body=EntriesSerializer)
def send_markings(call: Call, exam_id: int) -> Entered:
    """Add or revise many markings. One fault keeps them all out, and a repeat changes nothing."""
    exam, sent = call.find(Exam, exam_id), dict(call.sent)
    try:
        return enter_markings(exam, _entries(exam, sent.pop("markings")), call.user, **sent)
    except InputFaults as error:
        raise InputFaults([(("markings", *path), why) for path, why in error.faults]) from None


@api.get("markings/<int:marking_id>/", MarkingSerializer)
def read_marking(call: Call, marking_id: int) -> dict[str, Any]:
    """Read a marking."""
    return _with_marks([call.find(Marking, marking_id)])[0]


@api.list("markings/<int:marking_id>/revisions/", RevisionSerializer)
def list_revisions(call: Call, marking_id: int) -> Listing:
    """List every state that a marking has had, oldest first."""
    marking = call.find(Marking, marking_id)
    prefetch_related_objects([marking], "task__criteria")
    revisions: QuerySet[Revision] = marking.revisions.order_by("number")
    return Listing(revisions, lambda page: [_revision(marking, each) for each in page])


@api.post("markings/<int:marking_id>/exclusion/", MarkingSerializer, body=ExclusionSerializer)
def set_marking_exclusion(call: Call, marking_id: int) -> dict[str, Any]:
    """Stop a marking from counting, or let it count again. None is ever deleted."""
    marking, sent = call.find(Marking, marking_id), call.sent
    if marking.excluded != sent["excluded"]:
        exclude_marking(marking, sent["reason"], call.user, excluded=sent["excluded"])
    return read_marking(call, marking_id)


def _entries(exam: Exam, sent: list[dict[str, Any]]) -> list[Entry]:
    people = {"examinee_code": exam.examinees.all(), "rater_code": exam.raters.all()}
    codes = {name: as_stored({each[name] for each in sent}, people[name]) for name in people}
    found = [each | {name: codes[name][each[name]] for name in codes} for each in sent]
    return [Entry(**dict[str, Any](each)) for each in found]


def _with_marks(markings: list[Marking]) -> list[dict[str, Any]]:
    prefetch_related_objects(markings, "examinee", "rater", "task__criteria")
    last = Revision.objects.filter(marking=OuterRef("marking")).order_by("-number").values("pk")
    revisions = Revision.objects.filter(marking__in=markings, pk=Subquery(last[:1]))
    latest = {each.marking_id: each for each in revisions}
    return [_revision(each, latest[each.pk]) | {"row": each} for each in markings]


def _revision(marking: Marking, revision: Revision) -> dict[str, Any]:
    return by_name(marking.task.criteria.all(), revision.marks, revision.comments) | {
        "revision": revision.number,
        "author": revision.author_name,
        "revised_at": revision.created_at,
    }

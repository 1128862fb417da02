"""An exam's examinees."""

from django.db import transaction
from django.db.models import QuerySet
from django_filters import CharFilter, ChoiceFilter
from rest_framework import serializers

from assessment.api.codes import CodeFilter
from assessment.api.fields import Detail, PersonSerializer, details_of
from assessment.api.people import InvitationSerializer, LoseSerializer, remove
from assessment.models import Exam, Examinee, Person
from assessment.services.invitations import invite_again
from assessment.services.participants import save_participant
from assessment.services.people import set_state, set_times
from evenmark.api import Call, FilterSet, Id, SearchFilter, api

DETAILS = ("code", "name", "email", "section")
OWN_TIME = "Their own, in place of the exam's."


class ExamineeSerializer(PersonSerializer):
    id = Id(read_only=True)
    exam = Id(source="exam_id", read_only=True)
    section = Detail(required=False, allow_blank=True)
    state = serializers.ChoiceField(Examinee.State.choices, required=False)
    opens_at = serializers.DateTimeField(required=False, allow_null=True, help_text=OWN_TIME)
    closes_at = serializers.DateTimeField(required=False, allow_null=True, help_text=OWN_TIME)
    has_account = serializers.SerializerMethodField()

    def get_has_account(self, examinee: Examinee) -> bool:
        return examinee.user_id is not None


class ExamineeFilters(FilterSet):
    code = CodeFilter("code", Examinee)
    section = CharFilter()
    state = ChoiceFilter(choices=Examinee.State.choices)
    search = SearchFilter("code", "name", "email")

    class Meta:
        model = Examinee
        fields: list[str] = []


@api.list("exams/<int:exam_id>/examinees/", ExamineeSerializer, filters=ExamineeFilters)
def list_examinees(call: Call, exam_id: int) -> QuerySet[Examinee]:
    """List an exam's examinees."""
    return call.find(Exam, exam_id).examinees.all()


@api.post("exams/<int:exam_id>/examinees/", ExamineeSerializer, body=ExamineeSerializer, status=201)
def create_examinee(call: Call, exam_id: int) -> Examinee:
    """Add one examinee. For many, send a roster."""
    return _save(call, Examinee(exam=call.find(Exam, exam_id)))


@api.get("examinees/<int:examinee_id>/", ExamineeSerializer)
def read_examinee(call: Call, examinee_id: int) -> Examinee:
    """Read an examinee."""
    return call.find(Examinee, examinee_id)


@api.patch("examinees/<int:examinee_id>/", ExamineeSerializer, body=ExamineeSerializer)
def change_examinee(call: Call, examinee_id: int) -> Examinee:
    """Change an examinee's details, state or own times."""
    return _save(call, call.find(Examinee, examinee_id))


@api.delete("examinees/<int:examinee_id>/", query=LoseSerializer)
def remove_examinee(call: Call, examinee_id: int) -> None:
    """Remove an examinee who has no marks."""
    remove(call, call.find(Examinee, examinee_id))


@api.post("examinees/<int:examinee_id>/invitation/", InvitationSerializer)
def invite_examinee(call: Call, examinee_id: int) -> Person:
    """Make a link that ties an account to the examinee. It replaces any earlier link."""
    return invite_again(call.find(Examinee, examinee_id), call.user)


def _save(call: Call, examinee: Examinee) -> Examinee:
    sent, exam = call.sent, examinee.exam
    with transaction.atomic():
        row = save_participant(examinee, call.user, **details_of(sent, DETAILS, examinee.code))
        only = exam.examinees.filter(pk=row.pk)
        if sent.keys() & {"opens_at", "closes_at"}:
            opens, closes = sent.get("opens_at", row.opens_at), sent.get("closes_at", row.closes_at)
            set_times(exam, only, opens, closes, call.user)
        if "state" in sent:
            set_state(row, sent["state"], call.user)
        return only.get()

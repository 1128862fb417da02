"""An exam's raters."""

from django.db import transaction
from django.db.models import QuerySet
from rest_framework import serializers

from assessment.api.codes import CodeFilter
from assessment.api.fields import Detail, PersonSerializer, details_of, row_among, rows_among
from assessment.api.people import InvitationSerializer, LoseSerializer, remove
from assessment.models import Exam, Person, Rater
from assessment.services.conflicts import named_conflicts, set_conflicts
from assessment.services.invitations import invite_again
from assessment.services.participants import add_member_as_rater, save_participant
from evenmark.api import Bulk, Call, FilterSet, Id, Ids, SearchFilter, Serializer, api
from evenmark.models import Role

DETAILS = ("code", "name", "email", "capacity", "sections")
MOST_SCRIPTS = 999_999


class RaterSerializer(PersonSerializer):
    id = Id(read_only=True)
    exam = Id(source="exam_id", read_only=True)
    capacity = serializers.IntegerField(
        min_value=0, max_value=MOST_SCRIPTS, required=False, allow_null=True
    )
    sections = Bulk(child=Detail(), required=False, help_text="Those that they teach.")
    conflicts = Ids(required=False, help_text="The examinees whom they must not mark.")
    conflict_sections = Bulk(child=Detail(), required=False)
    peer = Id(source="peer_id", read_only=True, allow_null=True, help_text="Them as an examinee.")
    dropped_out = serializers.BooleanField(read_only=True)
    excluded = serializers.BooleanField(read_only=True)
    has_account = serializers.SerializerMethodField()

    def get_has_account(self, rater: Rater) -> bool:
        return rater.user_id is not None


class MemberAsRaterSerializer(Serializer):
    member = Id(help_text="An instructor or rater among the course's members.")
    rater = Id(required=False, help_text="Who they are, if the exam already names them.")


class RaterFilters(FilterSet):
    code = CodeFilter("code", Rater)
    search = SearchFilter("code", "name", "email")

    class Meta:
        model = Rater
        fields: list[str] = []


@api.list("exams/<int:exam_id>/raters/", RaterSerializer, filters=RaterFilters)
def list_raters(call: Call, exam_id: int) -> QuerySet[Rater]:
    """List an exam's raters."""
    return call.find(Exam, exam_id).raters.prefetch_related("conflicts")


@api.post("exams/<int:exam_id>/raters/", RaterSerializer, body=RaterSerializer, status=201)
def create_rater(call: Call, exam_id: int) -> Rater:
    """Add one rater. They need an account only to be dealt scripts."""
    return _save(call, Rater(exam=call.find(Exam, exam_id)))


@api.post(
    "exams/<int:exam_id>/raters/member/", RaterSerializer, body=MemberAsRaterSerializer, status=201
)
def create_rater_from_member(call: Call, exam_id: int) -> Rater:
    """Let a member of the course mark the exam."""
    exam = call.find(Exam, exam_id)
    member = row_among(exam.course.memberships.exclude(role=Role.STUDENT), call.sent, "member")
    rater = row_among(exam.raters.all(), call.sent, "rater") if "rater" in call.sent else None
    return add_member_as_rater(exam, member.user, call.user, rater)


@api.get("raters/<int:rater_id>/", RaterSerializer)
def read_rater(call: Call, rater_id: int) -> Rater:
    """Read a rater."""
    return call.find(Rater, rater_id)


@api.patch("raters/<int:rater_id>/", RaterSerializer, body=RaterSerializer)
def change_rater(call: Call, rater_id: int) -> Rater:
    """Change a rater's details or conflicts of interest."""
    return _save(call, call.find(Rater, rater_id))


@api.delete("raters/<int:rater_id>/", query=LoseSerializer)
def remove_rater(call: Call, rater_id: int) -> None:
    """Remove a rater who has given no marks."""
    remove(call, call.find(Rater, rater_id))


@api.post("raters/<int:rater_id>/invitation/", InvitationSerializer)
def invite_rater(call: Call, rater_id: int) -> Person:
    """Make a link that ties an account to the rater. It replaces any earlier link."""
    return invite_again(call.find(Rater, rater_id), call.user)


def _save(call: Call, rater: Rater) -> Rater:
    sent, examinees = call.sent, rater.exam.examinees.all()
    with transaction.atomic():
        row = save_participant(rater, call.user, **details_of(sent, DETAILS, rater.code))
        if sent.keys() & {"conflicts", "conflict_sections"}:
            named = named_conflicts(row)
            if "conflicts" in sent:
                named = rows_among(examinees, sent["conflicts"], "conflicts")
            sections = sent.get("conflict_sections", row.conflict_sections)
            set_conflicts(row, named, sections, call.user)
    return row

"""What the routes of examinees and raters share, and accepting an invitation."""

from django.utils.translation import gettext as _
from rest_framework import serializers

from assessment.models import Person
from assessment.services import invitations
from assessment.services.identities import Participant
from assessment.services.removals import holdings, remove_participants
from evenmark.api import Call, Id, Serializer, api
from evenmark.api.errors import Conflict


class LoseSerializer(Serializer):
    unmarked = serializers.IntegerField(
        default=0, help_text="How many unmarked scripts, or drafts, you agree to lose."
    )


class InvitationSerializer(Serializer):
    token = serializers.CharField(max_length=50)
    link = serializers.SerializerMethodField()
    expires_at = serializers.DateTimeField(read_only=True)

    def get_link(self, person: Person) -> str:
        return str(self.context["request"].build_absolute_uri(invitations.link_of(person)))


class JoinedSerializer(Serializer):
    course = Id(source="course_id")
    code = serializers.CharField()


def remove(call: Call, row: Participant) -> None:
    only, agreed = type(row).objects.filter(pk=row.pk), call.query["unmarked"]
    held = holdings(only)
    if not held.marked and held.unmarked_work > agreed:
        why = _("Their unmarked work would be deleted. To agree, add ?unmarked=%(count)d")
        raise Conflict(why % {"count": held.unmarked_work})
    remove_participants(row.exam, only, call.user, lose=agreed)


@api.post("my/invitations/", JoinedSerializer, body=InvitationSerializer)
def accept_invitation(call: Call) -> Person:
    """Accept an invitation, and so become its examinee or rater throughout the course."""
    return invitations.accept_invitation(call.sent["token"], call.user)

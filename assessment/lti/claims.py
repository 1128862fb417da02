"""What a verified launch says, as plain values that a session can keep."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from assessment.lti.http import is_safe_address
from assessment.lti.tool import DEEP_LINKING
from assessment.lti.values import LmsMember, as_text, full_name, is_id, tidy
from evenmark.errors import InputError
from evenmark.text import storable

CORE = "https://purl.imsglobal.org/spec/lti/claim/"
GRADEBOOK = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
EXAM_PARAMETER = "evenmark_exam"


@dataclass(frozen=True)
class Launch:
    platform_id: int
    deployment_id: str
    subject: str
    roles: list[str]
    name: str
    email: str
    number: str
    language: str
    context_id: str
    course_title: str
    roster_url: str
    line_items_url: str
    scopes: list[str]
    link_id: str
    """Blank in a request for a deep link."""
    link_title: str
    line_item_url: str
    exam_hint: str
    """What Evenmark put in a deep link. A copy of the LMS's course has the original's."""
    return_url: str
    return_data: Any

    @property
    def member(self) -> LmsMember:
        return LmsMember(self.subject, self.roles, self.name, self.email, self.number, True)


def read_claims(platform_id: int, claims: dict[str, Any]) -> Launch:
    """pylti1p3 checks that some claims are there, but not what they hold."""

    def part(name: str) -> dict[str, Any]:
        found = claims.get(name)
        return found if isinstance(found, dict) else {}

    context, link, gradebook = part(f"{CORE}context"), part(f"{CORE}resource_link"), part(GRADEBOOK)
    linking = part(LINKING) if claims[f"{CORE}message_type"] == DEEP_LINKING else {}
    if not context:
        raise InputError(_("This launch came from outside any course. Add Evenmark to a course."))
    if not isinstance(claims[f"{CORE}roles"], list):
        raise malformed("roles")
    if linking and not _address(linking.get("deep_link_return_url")):
        raise malformed("deep_link_return_url")
    return Launch(
        platform_id=platform_id,
        deployment_id=as_text(claims[f"{CORE}deployment_id"]),
        subject=_id(claims["sub"], "sub"),
        roles=_texts(claims[f"{CORE}roles"]),
        name=full_name(claims),
        email=tidy(claims.get("email"), 254),
        number=tidy(part(f"{CORE}lis").get("person_sourcedid")),
        language=tidy(part(f"{CORE}launch_presentation").get("locale") or claims.get("locale")),
        context_id=_id(context.get("id"), "context.id"),
        course_title=tidy(context.get("title")) or tidy(context.get("label")),
        roster_url=_address(part(ROSTER).get("context_memberships_url")),
        line_items_url=_address(gradebook.get("lineitems")),
        scopes=_texts(gradebook.get("scope")),
        link_id="" if linking else _id(link.get("id"), "resource_link.id"),
        link_title=tidy((linking or link).get("title")),
        line_item_url=_address(gradebook.get("lineitem")),
        exam_hint=tidy(part(f"{CORE}custom").get(EXAM_PARAMETER), 18),
        return_url=_address(linking.get("deep_link_return_url")),
        return_data=linking.get("data"),
    )


def malformed(detail: object) -> InputError:
    why = _("The launch is not a valid LTI 1.3 message (%(detail)s). Check the tool in the LMS.")
    return InputError(why % {"detail": detail})


def _id(value: Any, name: str) -> str:
    if not is_id(text := as_text(value)):
        raise malformed(name)
    return text


def _address(value: object) -> str:
    return storable(value) if isinstance(value, str) and is_safe_address(value) else ""


def _texts(value: object) -> list[str]:
    return (
        [storable(each) for each in value if isinstance(each, str)]
        if isinstance(value, list)
        else []
    )

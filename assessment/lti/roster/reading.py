"""Reading a course's members from the LMS, by its Names and Role Provisioning Service."""

from dataclasses import dataclass, field, replace
from typing import Any

from django.utils.translation import gettext as _

from assessment.formats.roster import MOST_PEOPLE
from assessment.lti.calls import Caller, Refusal
from assessment.lti.values import LmsMember, as_text, full_name, is_id, tidy
from assessment.models import LtiContext

SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
STATUSES = ("active", "inactive", "deleted")


@dataclass
class Listing:
    active: dict[str, LmsMember] = field(default_factory=dict)
    inactive: set[str] = field(default_factory=set)
    """Somebody who has moved between sections may be in both."""
    unreadable: int = 0
    entries: int = 0
    pages: int = 0

    def lacks(self, subjects: set[str]) -> set[str]:
        return subjects - self.active.keys() - self.inactive

    def add(self, entry: Any) -> None:
        self.entries += 1
        entry = entry if isinstance(entry, dict) else {}
        subject, roles = as_text(entry.get("user_id")), entry.get("roles")
        status = tidy(entry.get("status")).lower() or "active"
        if is_id(subject) and status in STATUSES[1:]:
            self.inactive.add(subject)
        elif not (is_id(subject) and status in STATUSES and _is_texts(roles)):
            self.unreadable += 1
        elif known := self.active.get(subject):
            self.active[subject] = replace(known, roles=[*known.roles, *roles])
        else:
            email, number = as_text(entry.get("email")), as_text(entry.get("lis_person_sourcedid"))
            self.active[subject] = LmsMember(subject, roles, full_name(entry), email, number)


def read_members(caller: Caller, context: LtiContext) -> Listing:
    """The whole roster, or else an `InputError`."""
    listing = Listing()
    for body in caller.pages(SCOPE, context.roster_url, MEDIA_TYPE):
        if not isinstance(body, dict) or not isinstance(body.get("members"), list):
            raise Refusal(_("The LMS’s answer is not a list of members."))
        if listing.entries + len(body["members"]) > MOST_PEOPLE:
            why = _("The LMS lists more than %(most)s members.")
            raise Refusal(why % {"most": f"{MOST_PEOPLE:,}"})
        listing.pages += 1
        for entry in body["members"]:
            listing.add(entry)
    if not listing.active:
        raise Refusal(_("The LMS lists nobody in this course. It may have ended."))
    return listing


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)

"""Which of Evenmark's roles an LMS's roles amount to."""

import re
from collections.abc import Collection

from evenmark.models import Role

COURSE_ROLE = re.compile(
    r"(?:http://purl\.imsglobal\.org/vocab/lis/v2/membership[#/]|urn:lti:role:ims/lis/)?"
    r"(?P<principal>\w+)(?:[#/](?P<sub>\w+))?"
)
"""Rosters often give the bare name. Roles in the institution or the system do not match."""
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
ASSISTANTS = ("TeachingAssistant", "Grader")


def course_role(lms_roles: Collection[str]) -> Role | None:
    """None for observers, designers, a test student and whoever has no role in the course."""
    if TEST_USER in lms_roles:
        return None
    held = [each.groups("") for each in map(COURSE_ROLE.fullmatch, lms_roles) if each]
    principals = {principal for principal, _sub in held}
    teaching = principals | {sub for principal, sub in held if principal == "Instructor"}
    # Canvas sends an assistant as an instructor too.
    if any(name.startswith(ASSISTANTS) for name in teaching):
        return Role.RATER
    if "Instructor" in principals:
        return Role.INSTRUCTOR
    return Role.STUDENT if "Learner" in principals else None

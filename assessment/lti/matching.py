"""Telling which of a course's people, who came by file, an LMS's member is.

A wrong match shows one student another's grade, and a missed one only lists them twice. So a
number matches only where nothing speaks against it, and the rest is left to an instructor.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.lti.accounts import rows_with
from assessment.models import Exam, LtiContext, LtiIdentity, LtiMember, Person
from assessment.services.exams import lock_course
from assessment.services.identities import ROLES, likeness
from assessment.services.invitations import bind_account, why_not_accept
from assessment.services.removals import holdings, remove_participants
from evenmark.errors import InputError
from evenmark.models import Course, Role, User
from evenmark.services.audit import record, register_action

MATCHED = register_action(
    "lti.matched", gettext_lazy("Matched %(subject)s with %(member)s in the LMS")
)
SERIAL_DIGITS = 3
"""A file's 12 or 012 may be a seat or a line, so it proves nothing without a name or address."""


def sole_numbers(context: LtiContext, members: Sequence[LtiMember]) -> set[str]:
    """The members' numbers, less those that two people in the course have."""
    held = _holders(context, {each.number for each in members} - {""})
    return {number for number, count in held.items() if count == 1}


def _holders(context: LtiContext, numbers: set[str]) -> Counter[str]:
    present = context.members.exclude(lms_role="").values_list("number", flat=True)
    return Counter(rows_with(present, "number", numbers))


def spellings(number: str) -> set[str]:
    """As a spreadsheet, or whoever typed it, may have left the number."""
    return {number, number.upper(), number.lower(), number.lstrip("0") or number}


def find_people(context: LtiContext, roles: dict[LtiMember, str]) -> dict[LtiMember, Person]:
    """For members with numbers of their own, the one person whom each must be."""
    codes = {code for member in roles for code in spellings(member.number)}
    people = list(rows_with(context.course.people.all(), "code", codes))
    accounts = {each.user_id for each in people} - {None}
    launched = set(rows_with(LtiIdentity.objects.values_list("user", flat=True), "user", accounts))
    by_code = defaultdict(list)
    for person in people:
        # A student who was invited before the LMS came moves to it. Staff keep what they have.
        if not person.user_id or (person.role == Role.STUDENT and person.user_id not in launched):
            by_code[person.role, person.code].append(person)
    found, held = {}, _holders(context, codes)
    for member, role in roles.items():
        # 4711 is not 04711 with a zero lost, if it is somebody else's number.
        own = [code for code in spellings(member.number) if code == member.number or not held[code]]
        alike = [each for code in own for each in by_code[role, code]]
        if len(alike := [each for each in alike if _fits(member, each)]) == 1:
            found[member] = alike[0]
    claims = Counter(found.values())
    return {member: person for member, person in found.items() if claims[person] == 1}


def _fits(member: LtiMember, person: Person) -> bool:
    is_serial = person.code.isdigit() and len(person.code.lstrip("0")) <= SERIAL_DIGITS
    verdict = likeness(member, person)
    return not is_serial if verdict is None else verdict


@transaction.atomic
def match_member(member: LtiMember, person: Person, author: User) -> None:
    """Give the member the person's places, in exchange for any empty ones in the same exams."""
    course, user = member.context.course, member.identity.user
    lock_course(course)
    holder = course.people.filter(pk=person.pk).values_list("user", flat=True)
    if not holder or LtiIdentity.objects.filter(user__in=holder).exists():
        raise InputError(_("%(person)s has just been matched or removed.") % {"person": person})
    for model in ROLES:
        exams: Any = model.objects.filter(person=person).values("exam")
        for exam in Exam.objects.filter(pk__in=exams).order_by("pk"):
            own = model.objects.filter(exam=exam, user=user).values_list("pk", flat=True)
            double = model.objects.filter(pk__in=list(own))
            if any(holdings(double)):
                why = _("%(member)s has work or marks of their own in “%(exam)s”.")
                raise InputError(why % {"member": member, "exam": exam})
            if double.exists():
                remove_participants(exam, double, author)
    if why := why_not_accept(person, user):
        raise InputError(why)
    bind_account(person, user, author)
    record(course, author, MATCHED, person, member=str(member))


def unmatched_people(course: Course) -> QuerySet[Person]:
    """Those who came by file or invitation, and whom no launch leads to."""
    return course.people.filter(~Exists(LtiIdentity.objects.filter(user=OuterRef("user"))))

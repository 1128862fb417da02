"""Turning what an LMS says of its people into accounts, roles and places in the linked exams.

A launch and a roster sync both come through `enrol`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext_lazy

from assessment.lti.accounts import identify, rows_with
from assessment.lti.places import give_places
from assessment.lti.roles import course_role
from assessment.lti.switching import switch_places
from assessment.lti.values import LmsMember, is_id, tidy
from assessment.models import LtiContext, LtiMember
from assessment.services.exams import lock_course
from assessment.services.identities import save_rows
from evenmark.models import AuditEntry, Course, Membership, Role, User
from evenmark.services.audit import record, register_action, signature

GIVEN = register_action(
    "lti.role", gettext_lazy("The LMS gave %(subject)s the role of %(role)s"), role=Role
)
LEFT = register_action("lti.left", gettext_lazy("%(subject)s left the course in the LMS"))
JOINED = register_action("lti.students", gettext_lazy("Students who came from the LMS: %(count)s"))
MOODLE_LEARNER = ["Learner"]
"""Moodle's roster gives a non-editing teacher this too, so only their next launch can tell."""
SAID = ("name", "email", "number", "lms_role", "launched_role", "overridden")


@dataclass
class Enrolment:
    """How many people each thing happened to."""

    added: int = 0
    changed: int = 0
    removed: int = 0
    kept: int = 0
    """Their role here differs from the LMS's, because an instructor chose it."""
    ignored: int = 0
    """Observers and the like, who get no account."""
    placed: int = 0
    """New rows in exams."""
    matched: int = 0
    """Found by their number among those whom the course had already."""


def present_subjects(context: LtiContext) -> set[str]:
    """Those whom the LMS last gave a role. Enrol without roles any whom a whole roster lacks."""
    return set(context.members.exclude(lms_role="").values_list("identity__subject", flat=True))


@transaction.atomic
def enrol(context: LtiContext, people: Sequence[LmsMember], author: User = None) -> Enrolment:
    """Bring these people up to date, and nobody else. It is safe to repeat.

    Whoever leaves loses their role, and keeps their work and marks. A role that an instructor
    changed stands, and the last instructor cannot leave.
    """
    lock_course(context.course)
    outcome = Enrolment()
    said = {each.subject: each for each in people if is_id(each.subject)}
    roles = {subject: course_role(each.roles) or "" for subject, each in said.items()}
    members = _members(context, said, roles)
    outcome.ignored = len(people) - len(members)
    accounts = [each.identity.user_id for each in members]
    held = dict(rows_with(context.course.memberships.values_list("user", "role"), "user", accounts))
    changes, edited = {}, []
    for member in members:
        before = [getattr(member, name) for name in SAID]
        subject, now = member.identity.subject, held.get(member.identity.user_id, "")
        _describe(member, said[subject], context.platform.trusts_numbers)
        wanted = roles[subject]
        if said[subject].is_launching:
            member.launched_role = wanted
        elif member.launched_role == Role.INSTRUCTOR and [*said[subject].roles] == MOODLE_LEARNER:
            wanted = Role.INSTRUCTOR
        member.overridden |= now != member.lms_role
        member.overridden &= not (wanted and wanted == now)
        member.lms_role = wanted
        if wanted != now and member.overridden:
            outcome.kept += 1
        elif wanted != now:
            changes[member] = now
        if before != [getattr(member, name) for name in SAID]:
            edited.append(member)
    for member in _last_instructor(context.course, changes):
        member.lms_role = changes.pop(member)
    save_rows(edited, *SAID)
    _change_roles(context.course, changes, author, outcome)
    outcome.matched, outcome.placed = give_places(context, members, author)
    return outcome


def _members(
    context: LtiContext, said: dict[str, LmsMember], roles: dict[str, str]
) -> list[LtiMember]:
    """A row for each who has a role in the LMS's course, or ever had."""
    known = {
        each.identity.subject: each
        for each in rows_with(context.members.select_related("identity"), "identity__subject", said)
    }
    present = [each for subject, each in said.items() if roles[subject]]
    identities = identify(context.platform.issuer, present)
    new = [
        LtiMember(context=context, identity=identities[each.subject])
        for each in present
        if each.subject not in known
    ]
    return [*known.values(), *LtiMember.objects.bulk_create(new)]


def _describe(member: LtiMember, said: LmsMember, trusts_numbers: bool) -> None:
    """A launch and a roster may each leave out what the other gives."""
    member.name = tidy(said.name) or member.name
    member.email = tidy(said.email, 254) or member.email
    member.number = (tidy(said.number) or member.number) if trusts_numbers else ""


def _last_instructor(course: Course, changes: dict[LtiMember, str]) -> list[LtiMember]:
    """One of the instructors, if all are leaving. One who is demoted does not stay."""
    going = [member for member, before in changes.items() if before == Role.INSTRUCTOR]
    if not going or any(member.lms_role == Role.INSTRUCTOR for member in changes):
        return []
    is_all = course.memberships.filter(role=Role.INSTRUCTOR).count() == len(going)
    return [member for member in going if is_all and not member.lms_role][:1]


def _change_roles(
    course: Course, changes: dict[LtiMember, str], author: User, outcome: Enrolment
) -> None:
    leaving = [each.identity.user_id for each in changes if not each.lms_role]
    staying = [each for each in changes if each.lms_role]
    course.memberships.filter(user__in=leaving).delete()
    Membership.objects.bulk_create(
        [Membership(course=course, user_id=m.identity.user_id, role=m.lms_role) for m in staying],
        update_conflicts=True,
        unique_fields=["course", "user"],
        update_fields=["role"],
    )
    students = {each for each in staying if each.lms_role == Role.STUDENT}
    for member in staying:
        if changes[member] or any(not key.startswith(member.lms_role) for key in member.places):
            switch_places(course, member, author)
    outcome.removed, outcome.changed = len(leaving), sum(bool(changes[each]) for each in staying)
    outcome.added = len(staying) - outcome.changed
    # A whole class gets one line, so that it does not bury the rest of the trail.
    crowd = {each for each in students if not changes[each]} if len(students) > 1 else set()
    if crowd:
        record(course, author, JOINED, course, count=len(crowd))
    AuditEntry.objects.bulk_create(
        AuditEntry(
            course=course,
            action=GIVEN if each.lms_role else LEFT,
            subject=str(each),
            details={"role": each.lms_role},
            **signature(author),
        )
        for each in changes
        if each not in crowd
    )

"""What becomes of somebody's places when the LMS changes their role.

It is often for a minute: a Moodle teacher who tries “Switch role to student” launches as one.
"""

from assessment.models import Examinee, LtiMember, Rater
from assessment.services.invitations import bind_account
from assessment.services.removals import holdings, remove_participants
from evenmark.models import Course, Role, User

SET_ASIDE = "set aside"
"""In a member's `places`, the people that they were as staff."""


def switch_places(course: Course, member: LtiMember, author: User) -> None:
    """Under the course's lock, for somebody who has had another role before."""
    user, places = member.identity.user, dict(member.places)
    if member.lms_role == Role.STUDENT:
        # A student must no longer see what they marked as staff.
        staff = course.people.filter(role=Role.RATER, user=user)
        if ids := list(staff.values_list("pk", flat=True)):
            member.places[SET_ASIDE] = ids
            Rater.objects.filter(person__in=ids).update(user=None)
            staff.update(user=None)
    else:
        for person in course.people.filter(pk__in=member.places.pop(SET_ASIDE, []), user=None):
            bind_account(person, user, author)
    if member.lms_role == Role.INSTRUCTOR:
        _leave_exams(course, member, author)
    if member.places != places:
        member.save(update_fields=["places"])


def _leave_exams(course: Course, member: LtiMember, author: User) -> None:
    """An instructor is not graded, but nothing that they wrote is thrown away."""
    for row in Examinee.objects.filter(exam__course=course, user=member.identity.user_id):
        own = Examinee.objects.filter(pk=row.pk)
        if not any(holdings(own)):
            remove_participants(row.exam, own, author)
            member.places.pop(f"{Role.STUDENT} {row.exam_id}", None)

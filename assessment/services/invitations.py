"""Links that let a person into a course, and tie their account to their places in its exams.

The link alone proves who they are. Accepting one never changes an account, only what it may see.
"""

import secrets
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Exam, Examinee, Person, Rater
from assessment.services.exams import lock_course, lock_exam
from assessment.services.identities import (
    ROLES,
    Participant,
    Participants,
    link_people,
    match_peers,
    save_rows,
)
from assessment.signals import results_changed
from evenmark.conf import public_address, setting
from evenmark.errors import InputError
from evenmark.models import Course, Role, User, shown_name
from evenmark.services.audit import record, register_action
from evenmark.services.courses import set_role

INVITED = register_action(
    "people.invited", gettext_lazy("Made invitation links for “%(subject)s”: %(count)s")
)
REISSUED = register_action("person.invited", gettext_lazy("Made a new link for %(subject)s"))
REVOKED = register_action("people.revoked", gettext_lazy("Cancelled invitation links: %(count)s"))
ACCEPTED = register_action("person.joined", gettext_lazy("Accepted the invitation of %(subject)s"))
MOVED = register_action(
    "person.moved",
    gettext_lazy("Accepted the invitation of %(subject)s, in place of the account %(before)s"),
)
LINK_FIELDS = ("token", "expires_at", "mailing", "sent_at")


def invited(people: QuerySet[Person]) -> QuerySet[Person]:
    """Those whose link works now."""
    return people.filter(token__isnull=False, expires_at__gt=timezone.now())


def people_of(rows: Participants) -> QuerySet[Person]:
    return Person.objects.filter(pk__in=rows.values("person"))


def link_of(person: Person) -> str:
    """A whole address where the site's is stated, and otherwise a path."""
    return public_address(reverse("evenmark:invitation", args=[person.token]))


@transaction.atomic
def invite(exam: Exam, rows: Participants, author: User) -> int:
    """Make a link for each row with neither an account nor a link that works. Returns how many."""
    link_people(exam.course)
    lapsed = Q(token=None) | Q(expires_at__lte=timezone.now())
    people = list(people_of(rows.filter(user=None)).filter(lapsed))
    _issue(people)
    if people:
        record(exam.course, author, INVITED, exam, count=len(people))
    return len(people)


@transaction.atomic
def invite_again(row: Participant, author: User) -> Person:
    """Replace the person's link. Any account of theirs keeps its place until the link is used."""
    link_people(row.exam.course)
    person = people_of(type(row).objects.filter(pk=row.pk)).first()
    if person is None:
        raise InputError(_("This person has just been removed."))
    _issue([person])
    record(person.course, author, REISSUED, person)
    return person


def _issue(people: list[Person]) -> None:
    expires_at = timezone.now() + timedelta(days=setting("INVITATION_DAYS"))
    for person in people:
        person.token, person.expires_at = secrets.token_hex(20), expires_at
        person.mailing = person.sent_at = None
    save_rows(people, *LINK_FIELDS)


@transaction.atomic
def revoke(course: Course, people: QuerySet[Person], author: User) -> int:
    """Stop the people's links from working. Returns how many did."""
    lock_course(course)
    if count := invited(people.filter(course=course)).update(**dict.fromkeys(LINK_FIELDS)):
        record(course, author, REVOKED, course, count=count)
    return count


def find_invitation(token: str) -> Person | None:
    """Whose link it is. Somebody whose exams were all deleted is invited to nothing."""
    person = invited(Person.objects.select_related("course")).filter(token=token).first()
    return person if person and (person.examinees.exists() or person.raters.exists()) else None


def why_not_accept(person: Person, user: User) -> str:
    """Why this account cannot be this person, or "" if it can."""
    teaches = person.course.memberships.filter(user=user, role=Role.INSTRUCTOR).exists()
    if teaches and (person.role == Role.STUDENT or person.examinees.exists()):
        return _("You teach this course, and this link is a student’s. Pass it on to them.")
    for model in ROLES:
        exams: Any = model.objects.filter(person=person).values("exam")
        other = model.objects.filter(exam__in=exams, user=user).exclude(person=person).first()
        if other:
            why = _(
                "This account is already %(other)s in the same exam, so it cannot also be "
                "%(person)s. If the link is somebody else’s, sign out and let them use it."
            )
            return why % {"other": other, "person": person}
    return ""


@transaction.atomic
def accept_invitation(token: str, user: User) -> Person:
    """Use up the link: the account becomes a member, and the person in all the course's exams."""
    if found := find_invitation(token):
        link_people(found.course)
    person = find_invitation(token)
    if person is None:
        raise InputError(_("This link has just been used or cancelled."))
    if why := why_not_accept(person, user):
        raise InputError(why)
    course, before = person.course, person.user
    course.memberships.get_or_create(user=user, defaults={"role": person.role})
    bind_account(person, user, user)
    if before is None or before == user:
        record(course, user, ACCEPTED, person)
    else:
        record(course, user, MOVED, person, before=shown_name(before))
        _dismiss(course, before, user)
    return person


def bind_account(person: Person, user: User, author: User) -> None:
    """Under the course's lock, give all of the person's places to the account."""
    was_moved = person.user_id not in (None, user.pk)
    Person.objects.filter(pk=person.pk).update(user=user, **dict.fromkeys(LINK_FIELDS))
    for model in ROLES:
        model.objects.filter(person=person).update(user=user)
    sat, marked = (model.objects.filter(user=user).values("exam") for model in (Examinee, Rater))
    affected = Q(pk__in=sat) | Q(pk__in=marked) if was_moved else Q(pk__in=sat) & Q(pk__in=marked)
    for exam in person.course.exams.filter(affected):
        match_peers(exam, author)
        if was_moved:
            results_changed.send(Exam, exam=lock_exam(exam))


def _dismiss(course: Course, user: User, author: User) -> None:
    """An account that has lost its last place leaves the course, unless it teaches there."""
    member = course.memberships.filter(user=user).exclude(role=Role.INSTRUCTOR)
    if member.exists() and not course.people.filter(user=user).exists():
        set_role(course, user, None, author)

"""Adding and changing one examinee or rater."""

from collections.abc import Container, Sequence
from copy import copy
from typing import Any, TypeVar

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Exam, Examinee, Person, Rater
from assessment.services.conflicts import enforce_conflicts
from assessment.services.exams import lock_course, lock_exam, note_change
from assessment.services.identities import (
    ROLES,
    Participant,
    Participants,
    link_people,
    match_peers,
    save_rows,
)
from assessment.services.invitations import LINK_FIELDS, bind_account, why_not_accept
from assessment.signals import results_changed
from evenmark.errors import InputError
from evenmark.models import User, shown_name
from evenmark.services.audit import record, register_action

Row = TypeVar("Row", Examinee, Rater)

ADDED = register_action("participant.added", gettext_lazy("Added %(subject)s to “%(exam)s”"))
EDITED = register_action(
    "participant.edited", gettext_lazy("Changed %(subject)s in “%(exam)s”: %(changes)s")
)
MEMBER_ADDED = register_action(
    "rater.member", gettext_lazy("Made %(member)s the rater %(subject)s in “%(exam)s”")
)


@transaction.atomic
def save_participant(given: Row, author: User, **details: Any) -> Row:
    """Add a row that is not saved yet, or change the details of one that is."""
    lock_course(given.exam.course)
    exam, model, is_new = lock_exam(given.exam), type(given), given.pk is None
    row = copy(given) if is_new else model.objects.filter(pk=given.pk).first()
    if row is None:
        raise InputError(_("This person has just been removed."))
    before = {name: getattr(row, name) for name in details if getattr(row, name) != details[name]}
    for name, value in details.items():
        setattr(row, name, value)
    if model.objects.filter(exam=exam, code=row.code).exclude(pk=row.pk).exists():
        raise InputError(_("Somebody in this exam already is “%(code)s”.") % {"code": row.code})
    if not (before or is_new):
        return row
    if "code" in before and not (is_new or row.user_id):
        unlink(model.objects.filter(pk=row.pk))
        row.person = None
    row.save()
    copy_to_people([(row, before)])
    settle(exam, author)
    if ("code" in before and not is_new) or (is_new and model is Examinee):
        note_change(exam)
    changes = "; ".join(
        f"{name} {_shown(before[name])} → {_shown(details[name])}" for name in before
    )
    record(exam.course, author, ADDED if is_new else EDITED, row, exam=exam.name, changes=changes)
    return model.objects.get(pk=row.pk)


def _shown(value: Any) -> str:
    text = ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    return f"“{text}”"


def copy_to_people(changes: Sequence[tuple[Participant, Container[str]]]) -> None:
    """Carry each row's changed fields to its person. A link to an old address stops working."""
    people = Person.objects.in_bulk([row.person_id for row, _changed in changes if row.person_id])
    for row, changed in changes:
        if (person := people.get(row.person_id)) is None:
            continue
        if "email" in changed and person.email.lower() not in ("", row.email.lower()):
            for name in LINK_FIELDS:
                setattr(person, name, None)
        for name in ("name", "email", *["code"] * (person.role == ROLES[type(row)])):
            if name in changed:
                setattr(person, name, getattr(row, name))
    save_rows(list(people.values()), "code", "name", "email", *LINK_FIELDS)


def settle(exam: Exam, author: User, apart: Sequence[Participant] = ()) -> None:
    """After rows are added or changed: their people and accounts, peers, and conflicts."""
    link_people(exam.course, apart=apart)
    match_peers(exam, author)
    enforce_conflicts(exam, author)
    results_changed.send(Exam, exam=exam)
    exam.refresh_from_db(fields=["marks_version"])


@transaction.atomic
def add_member_as_rater(exam: Exam, user: User, author: User, rater: Rater | None = None) -> Rater:
    """Let a member mark, as a new rater or as one of the exam's who has no account."""
    link_people(exam.course)
    exam, name = lock_exam(exam), shown_name(user)
    if not exam.course.memberships.filter(user=user).exists():
        raise InputError(_("%(name)s is not a member of this course.") % {"name": name})
    if exam.raters.filter(user=user).exists():
        raise InputError(_("%(name)s is already a rater of this exam.") % {"name": name})
    if rater is None:
        person = exam.course.people.filter(user=user).order_by("role", "pk").first()
        details = {"code": name, "name": getattr(user, "get_full_name", str)()}
        if person:
            details = {"code": person.code, "name": person.name, "email": person.email}
        return save_participant(Rater(exam=exam, user=user, person=person), author, **details)
    person = Person.objects.filter(raters=rater, user=None).first()
    if person is None or person.examinees.exists() or why_not_accept(person, user):
        why = _("%(rater)s is somebody else, or has an account. Give them a new link instead.")
        raise InputError(why % {"rater": rater})
    bind_account(person, user, author)
    record(exam.course, author, MEMBER_ADDED, rater, member=name, exam=exam.name)
    return exam.raters.get(pk=rater.pk)


def unlink(rows: Participants) -> None:
    """Take rows from their people, and forget whoever is then in no exam, with any link."""
    course = rows.values_list("exam__course", flat=True).first()
    people = list(rows.exclude(person=None).values_list("person", flat=True))
    rows.update(person=None, user=None)
    placeless = Person.objects.filter(course=course, examinees=None, raters=None)
    for start in range(0, len(people), 10_000):
        placeless.filter(pk__in=people[start : start + 10_000]).delete()

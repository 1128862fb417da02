"""Giving an LMS's students and assistants their places in the exams that it links to."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext_lazy

from assessment.lti.accounts import rows_with
from assessment.lti.matching import find_people, match_member, sole_numbers
from assessment.models import Exam, Examinee, LtiContext, LtiMember, Person
from assessment.services.exams import lock_exam, note_change
from assessment.services.identities import ROLES, link_people, match_peers, save_rows
from assessment.services.invitations import LINK_FIELDS
from evenmark.errors import InputError
from evenmark.models import Course, Role, User
from evenmark.services.audit import record, register_action

NUMBERS_MATCHED = register_action(
    "lti.numbers", gettext_lazy("Matched with the LMS by student number: %(count)s")
)
UNNUMBERED = "LMS-"
"""Starts the code of a student with no number. A name would catch a namesake's marks."""


def give_places(context: LtiContext, members: Sequence[LtiMember], author: User) -> tuple[int, int]:
    """Under the course's lock. Returns how many people were matched, and how many rows made."""
    course, by_account = context.course, {each.identity.user_id: each for each in members}
    link_people(course)
    held = course.memberships.exclude(role=Role.INSTRUCTOR).values_list("user", "role")
    roles = {by_account[user]: role for user, role in rows_with(held, "user", by_account)}
    roles = {member: roles[member] for member in members if member in roles and member.lms_role}
    before = {member: dict(member.places) for member in roles}
    numbers = sole_numbers(context, list(roles))
    matched = _match(context, {m: role for m, role in roles.items() if m.number in numbers}, author)
    _note_places(course, list(roles))
    _fill_blanks(course, list(roles))
    exams = course.exams.filter(pk__in=context.links.values("exam")).order_by("pk")
    placed = 0
    for model, role in ROLES.items():
        wanting = [member for member in roles if roles[member] == role]
        for exam in exams.filter(releases=None) if wanting else ():
            if new := [each for each in wanting if f"{role} {exam.pk}" not in each.places]:
                placed += _place(lock_exam(exam), model, new, numbers, author)
    save_rows([member for member in roles if member.places != before[member]], "places")
    return matched, placed


def _people_of(course: Course, members: Sequence[LtiMember]) -> dict[tuple[Any, str], Person]:
    """By account and role. Of two, the one that came by file."""
    people = rows_with(course.people.all(), "user", [each.identity.user_id for each in members])
    ranked = sorted(people, key=lambda each: (not each.code.startswith(UNNUMBERED), -each.pk))
    return {(each.user_id, each.role): each for each in ranked}


def _match(context: LtiContext, roles: dict[LtiMember, str], author: User) -> int:
    course = context.course
    people = _people_of(course, list(roles))
    own = {member: people.get((member.identity.user_id, role)) for member, role in roles.items()}
    lacking = {m: roles[m] for m, p in own.items() if not p or p.code.startswith(UNNUMBERED)}
    found = find_people(context, lacking)
    rows = defaultdict(list)
    for model, role in ROLES.items():
        for row in rows_with(model.objects.all(), "person", [each.pk for each in found.values()]):
            rows[row.person_id].append((f"{role} {row.exam_id}", row))
    bound, merged = [], 0
    for member, person in found.items():
        if any(member.places.get(key) == row.pk for key, row in rows[person.pk]):
            continue  # An instructor parted them.
        if member.places:
            with suppress(InputError):
                match_member(member, person, author)
                merged += 1
            continue
        for each in [person, *(row for _key, row in rows[person.pk])]:
            each.user_id = member.identity.user_id
        for name in LINK_FIELDS:
            setattr(person, name, None)
        bound.append(person)
    if bound:
        _save_matches(course, bound, [row for p in bound for _key, row in rows[p.pk]], author)
    return len(bound) + merged


def _save_matches(course: Course, people: list[Person], rows: list[Any], author: User) -> None:
    save_rows(people, "user", *LINK_FIELDS)
    for model in ROLES:
        save_rows([row for row in rows if isinstance(row, model)], "user")
    for exam in course.exams.filter(pk__in={row.exam_id for row in rows}):
        match_peers(exam, author)
    record(course, author, NUMBERS_MATCHED, course, count=len(people))


def _note_places(course: Course, members: Sequence[LtiMember]) -> None:
    by_account = {each.identity.user_id: each for each in members}
    for model, role in ROLES.items():
        rows = model.objects.filter(exam__course=course).values_list("user", "exam", "pk")
        for user, exam, pk in rows_with(rows, "user", by_account):
            by_account[user].places[f"{role} {exam}"] = pk


def _fill_blanks(course: Course, members: Sequence[LtiMember]) -> None:
    """Moodle's roster may withhold the names and addresses that its launches give."""
    by_account = {each.identity.user_id: each for each in members if each.name or each.email}
    for rows in (course.people, *(model.objects.filter(exam__course=course) for model in ROLES)):
        filled = []
        for row in rows_with(rows.filter(Q(name="") | Q(email="")), "user", by_account):
            member, before = by_account[row.user_id], (row.name, row.email)
            row.name, row.email = row.name or member.name, row.email or member.email
            if (row.name, row.email) != before:
                filled.append(row)
        save_rows(filled, "name", "email")


def _place(
    exam: Exam, model: Any, members: list[LtiMember], numbers: set[str], author: User
) -> int:
    course, role = exam.course, ROLES[model]
    people = _people_of(course, members)
    new = [each for each in members if (each.identity.user_id, role) not in people]
    wanted = [_code(each, role, numbers) for each in new]
    codes = _free(wanted, model.objects.filter(exam__course=course), role)
    for member, code in zip(new, codes, strict=True):
        details = {"name": member.name, "email": member.email, "user_id": member.identity.user_id}
        people[details["user_id"], role] = Person(course=course, role=role, code=code, **details)
    Person.objects.bulk_create(people[each.identity.user_id, role] for each in new)
    theirs = [people[each.identity.user_id, role] for each in members]
    codes = _free([each.code for each in theirs], model.objects.filter(exam=exam), role)
    rows = model.objects.bulk_create(
        model(
            exam=exam,
            person=each,
            code=code,
            name=each.name,
            email=each.email,
            user_id=each.user_id,
        )
        for each, code in zip(theirs, codes, strict=True)
    )
    for member, row in zip(members, rows, strict=True):
        member.places[f"{role} {exam.pk}"] = row.pk
    match_peers(exam, author)
    if model is Examinee:
        note_change(exam)
    return len(rows)


def _code(member: LtiMember, role: str, numbers: set[str]) -> str:
    """Reports call a rater by their code, so theirs is their name."""
    if role == Role.RATER and member.name:
        return member.name
    return member.number if member.number in numbers else _unnumbered()


def _unnumbered() -> str:
    return UNNUMBERED + secrets.token_hex(4).upper()


def _free(wanted: list[str], rows: Any, role: str) -> list[str]:
    """The codes, each changed if one of the rows or an earlier one has it."""
    taken, codes = set(rows_with(rows.values_list("code", flat=True), "code", wanted)), []
    for code in wanted:
        if code in taken:
            code = f"{code} ({_unnumbered()})" if role == Role.RATER else _unnumbered()
        taken.add(code)
        codes.append(code)
    return codes

"""Telling which examinees and raters, across a course's exams, are one person.

A code means the same person throughout a course, unless the name and address say otherwise.
Accounts are never looked up here: a row has one only because its person has.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from django.db import transaction
from django.db.models import F, Model, QuerySet
from django.db.models.functions import Lower

from assessment.formats.words import fold
from assessment.models import Assignment, Exam, Examinee, Person, Rater
from assessment.services.assignments import withdraw
from assessment.services.exams import lock_course
from evenmark.models import Course, Role, User

Participant = Examinee | Rater
Participants: TypeAlias = "QuerySet[Any]"
"""Examinees, or raters."""
ROLES: dict[type[Participant], Role] = {Examinee: Role.STUDENT, Rater: Role.RATER}


class Described(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def email(self) -> str: ...


def likeness(one: Described, other: Described) -> bool | None:
    """Whether the name or the address agrees, or None where there is nothing to compare."""
    pairs = [(_letters(one.name), _letters(other.name)), (one.email.lower(), other.email.lower())]
    verdicts = [first == second for first, second in pairs if first and second]
    return any(verdicts) if verdicts else None


def _letters(name: str) -> str:
    """What “Lee, Ann” and “Ann Lee” share."""
    return "".join(sorted(filter(str.isalnum, fold(name))))


def save_rows(rows: Sequence[Model], *fields: str) -> None:
    """As `bulk_update`, whose CASE for every row takes ten times as long."""
    if rows:
        type(rows[0])._default_manager.bulk_create(
            rows, update_conflicts=True, unique_fields=["id"], update_fields=fields
        )


class Directory:
    """A course's people, by code."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.by_code: dict[str, list[Person]] = defaultdict(list)
        for person in course.people.all():
            self.by_code[person.code].append(person)

    def find(self, row: Participant) -> Person | None:
        """The one person whom the row must be. Where it could be two, it is neither."""
        role = ROLES[type(row)]
        candidates = [
            (person, likeness(person, row))
            for person in self.by_code.get(row.code, ())
            if row.user_id in (None, person.user_id)
        ]
        found = [person for person, alike in candidates if alike]
        found = found or [each for each, alike in candidates if alike is None and each.role == role]
        return found[0] if len(found) == 1 else None

    def add(self, row: Participant) -> Person:
        details = {name: getattr(row, name) for name in ("code", "name", "email", "user_id")}
        person = Person(course=self.course, role=ROLES[type(row)], **details)
        self.by_code[row.code].append(person)
        return person


@transaction.atomic
def link_people(course: Course, *, apart: Iterable[Participant] = ()) -> None:
    """Give a person, and so perhaps an account, to each row of the course that has none.

    The rows `apart` become new people, whoever else has their codes.
    """
    lock_course(course)
    strangers = {(type(row), row.pk) for row in apart}
    waiting: dict[tuple[int, type[Participant]], list[Any]] = defaultdict(list)
    for model in ROLES:
        for row in model.objects.filter(exam__course=course, person=None).order_by("exam", "pk"):
            waiting[row.exam_id, model].append(row)
    if not waiting:
        return
    directory = Directory(course)
    for (exam_id, model), rows in waiting.items():
        _link(rows, model.objects.filter(exam=exam_id), directory, strangers)
    for exam in course.exams.filter(pk__in={exam_id for exam_id, _ in waiting}):
        match_peers(exam, None)


def _link(rows: list[Participant], in_exam: Any, directory: Directory, strangers: set[Any]) -> None:
    people = set(in_exam.exclude(person=None).values_list("person", flat=True))
    accounts = set(in_exam.exclude(user=None).values_list("user", flat=True))
    new, known = [], []
    for row in rows:
        person = None if (type(row), row.pk) in strangers else directory.find(row)
        # Nobody sits an exam twice, or marks in it as two raters.
        if person and person.pk not in people and (row.user_id or person.user_id not in accounts):
            row.name = row.name or person.name
            row.email = row.email or person.email
            row.user_id = person.user_id
            person.name, person.email = person.name or row.name, person.email or row.email
            accounts.update(filter(None, [person.user_id]))
            known.append(person)
        else:
            person = directory.add(row)
            new.append(person)
        row.person = person
    Person.objects.bulk_create(new)
    save_rows(known, "name", "email")
    save_rows(rows, "person", "user", "name", "email")


def match_peers(exam: Exam, author: User | None) -> None:
    """Bring `Rater.peer` up to date, and take from peers any script of their own."""
    raters = list(exam.raters.all())
    peers = _peers(raters, exam) if raters else {}
    changed = [rater for rater in raters if rater.peer_id != peers.get(rater.pk)]
    if not changed:
        return
    # Twice, since two raters may be changing places.
    for wanted in ({}, peers):
        for rater in changed:
            rater.peer_id = wanted.get(rater.pk)
        save_rows(changed, "peer")
    own = Assignment.objects.filter(rater__exam=exam, script__examinee=F("rater__peer"))
    withdraw(own.filter(state=Assignment.State.OPEN), author)


def _peers(raters: list[Rater], exam: Exam) -> dict[int, int]:
    """From a rater's id to that of the one examinee with the same account, person or address.

    An address gives no access. It only keeps somebody with two accounts from their own script.
    """
    examinees = list(exam.examinees.values_list("pk", "user", "person", Lower("email")))
    theirs = [(each.pk, each.user_id, each.person_id, each.email.lower()) for each in raters]
    peers: dict[int, int] = {}
    for key in (1, 2, 3):
        sharing, taken = Counter(row[key] for row in examinees), set(peers.values())
        free = {row[key]: row[0] for row in examinees if row[key] and row[0] not in taken}
        for row in theirs:
            if row[0] not in peers and row[key] in free and sharing[row[key]] == 1:
                peers[row[0]] = free.pop(row[key])
    return peers


def reused_codes(
    course: Course, exam: Exam | None, codes: Mapping[type[Participant], set[str]]
) -> dict[type[Participant], set[str]]:
    """Of the codes that are new to the exam, those that somebody has in another of the course."""
    reused = {}
    for model, wanted in codes.items():
        rows = model.objects.filter(exam__course=course)
        elsewhere = wanted.intersection(rows.values_list("code", flat=True))
        reused[model] = elsewhere - set(rows.filter(exam=exam).values_list("code", flat=True))
    return reused

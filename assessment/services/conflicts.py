"""Conflicts of interest: examinees, or whole sections, whom a rater must not mark."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext_lazy

from assessment.models import Assignment, Exam, Examinee, Marking, Rater
from assessment.services.assignments import withdraw
from assessment.services.exams import lock_exam
from assessment.services.marks import counted_markings
from evenmark.models import User
from evenmark.services.audit import record, register_action

CONFLICTS_SET = register_action(
    "rater.conflicts",
    gettext_lazy("Set the conflicts of interest of %(subject)s in “%(exam)s” to: %(conflicts)s"),
)
SECTION_JOINER = re.compile(r",? and |, ")


@transaction.atomic
def set_conflicts(
    rater: Rater, examinees: Collection[Examinee], sections: Collection[str], author: User
) -> None:
    """Replace the rater's conflicts. A section covers those who join it later, too."""
    exam = lock_exam(rater.exam)
    rater.refresh_from_db(fields=["conflict_sections"])
    if (set(examinees), set(sections)) == (set(named_conflicts(rater)), {*rater.conflict_sections}):
        return
    rater.conflict_sections = sorted(set(sections))
    rater.save(update_fields=["conflict_sections"])
    rater.named_conflicts.set(examinees)
    rater.conflicts.set(examinees)
    enforce_conflicts(exam, author)
    listed = ", ".join([*rater.conflict_sections, *sorted(each.code for each in examinees)])
    record(exam.course, author, CONFLICTS_SET, rater, exam=exam.name, conflicts=listed or "–")


def named_conflicts(rater: Rater) -> list[Examinee]:
    """The rater's conflicts, less those that only follow from a section."""
    named, sections = set(rater.named_conflicts.all()), set(rater.conflict_sections)
    return [
        examinee
        for examinee in rater.conflicts.order_by("code")
        if examinee in named or not sections & sections_in(examinee.section)
    ]


def sections_in(section: str) -> set[str]:
    """An LMS lists all of a student's groups in one cell, as “A, B” or “A and B”."""
    return {section, *SECTION_JOINER.split(section)} - {""}


def add_conflicts(pairs: Iterable[tuple[int, int]], *, named: bool) -> None:
    """Add each pair of a rater's and an examinee's ids that is not there yet."""
    pairs = list(pairs)
    for link in (Rater.conflicts.through, Rater.named_conflicts.through)[: 1 + named]:
        rows = [link(rater_id=rater, examinee_id=examinee) for rater, examinee in pairs]
        link.objects.bulk_create(rows, ignore_conflicts=True)  # type: ignore[arg-type]


def enforce_conflicts(exam: Exam, author: User) -> None:
    """Under the exam's lock, spell out the sections and withdraw what must not be marked."""
    raters = dict(exam.raters.exclude(conflict_sections=[]).values_list("pk", "conflict_sections"))
    members = defaultdict(list)
    for pk, section in exam.examinees.values_list("pk", "section") if raters else ():
        for each in sections_in(section):
            members[each].append(pk)
    add_conflicts(
        ((rater, pk) for rater, names in raters.items() for name in names for pk in members[name]),
        named=False,
    )
    waiting = Assignment.objects.filter(rater__exam=exam, state=Assignment.State.OPEN)
    withdraw(waiting.filter(script__examinee__conflicted_raters=F("rater")), author)


def conflicted_markings(exam: Exam) -> QuerySet[Marking]:
    """Markings that still count, although their rater has a conflict or is the examinee."""
    counted = counted_markings(exam)
    conflicted = counted.filter(examinee__conflicted_raters=F("rater")).values("pk")
    return counted.filter(pk__in=conflicted) | counted.filter(examinee=F("rater__peer"))

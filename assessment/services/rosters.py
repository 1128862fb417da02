"""Bringing people into an exam from a file, or from another exam of the course."""

from collections import defaultdict
from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.formats.roster import Entry
from assessment.models import Exam, Examinee, Rater, Roster
from assessment.services.conflicts import add_conflicts
from assessment.services.exams import lock_exam, note_change
from assessment.services.identities import ROLES, link_people, save_rows
from assessment.services.participants import copy_to_people, settle
from assessment.services.people import make_peers_raters
from assessment.services.roster_plans import Change, plan_roster
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action
from evenmark.services.uploads import check_upload_size
from evenmark.tables import Source

IMPORTED = register_action(
    "roster.imported",
    gettext_lazy(
        "Took people from %(source)s into “%(subject)s”: %(added)s new, %(changed)s changed"
    ),
)
DETAILS = {
    Examinee: ("name", "email", "section"),
    Rater: ("name", "email", "sections", "capacity", "conflict_sections"),
}


@transaction.atomic
def hold_roster(exam: Exam, source: Source) -> Roster:
    """Keep the file for its preview, in place of any that was left waiting."""
    check_upload_size(len(source.content))
    lock_exam(exam).rosters.all().delete()
    return exam.rosters.create(name=source.name, content=source.content)


@transaction.atomic
def import_roster(
    exam: Exam, entries: Sequence[Entry], source: str, author: User, *, apart: bool = False
) -> list[Change]:
    """Add and update the people. Returns the changes that mattered.

    With `apart`, the new ones are not the people who have their codes in other exams.
    """
    link_people(exam.course)
    exam = lock_exam(exam)
    return _carry_out(exam, plan_roster(exam, entries), source, author, apart)


@transaction.atomic
def copy_people(exam: Exam, source: Exam, author: User) -> list[Change]:
    """Add the other exam's people with their accounts. States and own times stay behind."""
    if source.course_id != exam.course_id or source == exam:
        raise InputError(_("People can be copied only from another exam of the course."))
    link_people(exam.course)
    exam = lock_exam(exam)
    entries = _entries_of(source)
    changes = plan_roster(exam, list(entries))
    for model in ROLES:
        present = list(model.objects.filter(exam=exam).values_list("person", "user"))
        people, accounts = {each[0] for each in present}, {each[1] for each in present} - {None}
        for change in [each for each in changes if each.is_new and isinstance(each.row, model)]:
            person, user = entries[change.entry]
            if person in people or user in accounts:
                change.row.code = ""
            change.row.person_id, change.row.user_id = person, user
    # Whoever lost their code just now is in the exam already, under another.
    return _carry_out(exam, [each for each in changes if each.row.code], str(source), author, False)


def _entries_of(exam: Exam) -> dict[Entry, tuple[int | None, int | None]]:
    """The exam as a roster, with each entry's person and account."""
    conflicts = defaultdict(list)
    links = Rater.named_conflicts.through.objects.filter(rater__exam=exam)
    for rater, code in links.values_list("rater", "examinee__code"):
        conflicts[rater].append(f"examinee {code}")
    entries = {}
    for row in exam.examinees.order_by("pk"):
        entry = Entry(exam.name, False, row.code, row.name, row.email, (row.section,))
        entries[entry] = row.person_id, row.user_id
    for each in exam.raters.order_by("pk"):
        barred = (*conflicts[each.pk], *(f"section {name}" for name in each.conflict_sections))
        details = (each.code, each.name, each.email, tuple(each.sections), barred, each.capacity)
        entries[Entry(exam.name, True, *details)] = each.person_id, each.user_id
    return entries


def _carry_out(
    exam: Exam, changes: list[Change], source: str, author: User, apart: bool
) -> list[Change]:
    changes = [change for change in changes if change.matters]
    new = [change.row for change in changes if change.is_new]
    changed = [change.row for change in changes if not change.is_new]
    for change in changes:
        if change.is_stranger:
            change.row.person_id = change.row.user_id = None
    for model, fields in DETAILS.items():
        model._default_manager.bulk_create(row for row in new if isinstance(row, model))
        save_rows([row for row in changed if isinstance(row, model)], *fields, "person", "user")
    copy_to_people([(change.row, change.before) for change in changes if not change.is_new])
    pairs = ((each.row.pk, other.pk) for each in changes for other in each.conflicts if other.pk)
    add_conflicts(pairs, named=True)
    settle(exam, author, new if apart else ())
    if any(isinstance(row, Examinee) for row in new):
        note_change(exam)
    if changes:
        counts = {"added": len(new), "changed": len(changed)}
        record(exam.course, author, IMPORTED, exam, source=source, **counts)
    if peers := [change.row.pk for change in changes if change.becomes_peer]:
        make_peers_raters(exam, author, exam.examinees.filter(pk__in=peers))
    return changes

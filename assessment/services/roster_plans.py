"""Working out what a roster would add to an exam and change in it. Nothing here writes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from assessment.formats.faults import Faults
from assessment.formats.roster import Entry
from assessment.models import Exam, Examinee, Rater
from assessment.services.identities import ROLES, Participant, likeness
from assessment.services.typed_names import Names, loose_key
from evenmark.errors import InputError


@dataclass
class Change:
    """An entry, and its row as it would be."""

    entry: Entry
    row: Participant
    is_new: bool
    before: dict[str, Any] = field(default_factory=dict)
    conflicts: list[Examinee] = field(default_factory=list)
    """Those that the rater does not have yet."""
    becomes_peer: bool = False
    is_stranger: bool = False
    """The code now names somebody other than the person whom it meant in the other exams."""

    @property
    def matters(self) -> bool:
        return bool(self.is_new or self.before or self.conflicts or self.becomes_peer)

    def set(self, name: str, value: Any) -> None:
        if value not in ("", None, [], getattr(self.row, name)):
            self.before[name] = getattr(self.row, name)
            setattr(self.row, name, value)


def plan_roster(exam: Exam, entries: Sequence[Entry]) -> list[Change]:
    """A change for each entry, examinees first. A roster adds and updates, and never removes."""
    examinees, raters = list(exam.examinees.all()), list(exam.raters.all())
    sitting = _matched([each for each in entries if not each.is_rater], examinees, exam, Examinee)
    marking = _matched([each for each in entries if each.is_rater], raters, exam, Rater)
    shared = {person for model in ROLES for person in in_other_exams(exam, model, "person")}
    for change in sitting + marking:
        person = change.row.person_id
        change.is_stranger = bool(person) and person in shared
        change.is_stranger &= likeness(change.entry, change.row) is False
        if change.is_stranger:
            change.before |= {"name": change.row.name, "email": change.row.email}
            change.row.name, change.row.email = change.entry.name, change.entry.email
        change.set("name", change.entry.name)
        change.set("email", change.entry.email)
    peers = {rater.peer_id for rater in raters} - {None}
    for change in sitting:
        change.set("section", ", ".join(change.entry.sections))
        change.becomes_peer = change.entry.is_peer and change.row.pk not in peers
    if marking:
        new = [each.row for each in sitting if each.is_new and isinstance(each.row, Examinee)]
        _plan_raters(exam, marking, Names([*examinees, *new]))
    return sitting + marking


def in_other_exams(exam: Exam, model: type[Participant], name: str) -> set[Any]:
    """The values of one field among the examinees, or raters, of the course's other exams."""
    rows = model.objects.filter(exam__course=exam.course_id).exclude(exam=exam)
    return set(rows.values_list(name, flat=True))


def _plan_raters(exam: Exam, changes: list[Change], names: Names) -> None:
    links = Rater.named_conflicts.through.objects.filter(rater__exam=exam)
    named, faults = set(links.values_list("rater", "examinee")), Faults()
    for change in changes:
        entry, rater = change.entry, change.row
        assert isinstance(rater, Rater)
        change.set("sections", sorted(set(map(names.section, names.split(entry.sections)))))
        change.set("capacity", entry.capacity)
        sections = set(rater.conflict_sections)
        for text in names.split(entry.conflicts):
            try:
                conflict = names.conflict(text)
            except InputError as error:
                faults.add(f"{entry.place}: {error}")
                continue
            if isinstance(conflict, str):
                sections.add(conflict)
            elif (rater.pk, conflict.pk) not in named:
                change.conflicts.append(conflict)
        change.set("conflict_sections", sorted(sections))
    faults.refuse()


def _matched(
    entries: list[Entry], rows: Sequence[Participant], exam: Exam, model: type[Participant]
) -> list[Change]:
    """Pair entries with rows by code, and then by whatever else can only mean one of them."""
    by_code = {row.code: row for row in rows}
    paired = {at: by_code.pop(each.code) for at, each in enumerate(entries) if each.code in by_code}
    ways: list[tuple[Callable[[Entry], Iterable[str]], Callable[[Participant], Iterable[str]]]] = [
        (lambda entry: [entry.code], lambda row: [row.code]),
        (lambda entry: [*entry.other_ids, entry.email, entry.name], lambda row: [row.code]),
        (lambda entry: [entry.code], lambda row: [row.email, row.name]),
    ]
    for of_entry, of_row in ways:
        holders, claims = defaultdict(list), defaultdict(list)
        for row in by_code.values():
            for key in set(map(loose_key, filter(None, of_row(row)))):
                holders[key].append(row)
        for at, entry in enumerate(entries if holders else ()):
            keys = () if at in paired else map(loose_key, filter(None, of_entry(entry)))
            fits = {row.code for key in keys for row in holders.get(key, ())}
            if len(fits) == 1 and likeness(entry, by_code[code := fits.pop()]) is not False:
                claims[code].append(at)
        paired |= {ats[0]: by_code.pop(code) for code, ats in claims.items() if len(ats) == 1}
    return [
        Change(entry, paired.get(at) or model(exam_id=exam.pk, code=entry.code), at not in paired)
        for at, entry in enumerate(entries)
    ]

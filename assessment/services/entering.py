"""An instructor's marks for known examinees and raters, as values: all are kept, or none.

As in an upload, a mark that is left out erases nothing, and a repeat changes nothing.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.formats.numbers import show
from assessment.markings import MarkingKey, Marks
from assessment.models import Criterion, Exam, Task
from assessment.services.assignments import close_marked
from assessment.services.exams import lock_exam, note_change
from assessment.services.grading import checked_reason, is_released
from assessment.services.joining import cautions
from assessment.services.marks import add_revisions, latest_comments, stored_markings
from assessment.services.rubrics import criterion_names, exam_rubric
from assessment.services.saved_comments import checked_comment
from assessment.services.scales import criterion_named, read_mark
from evenmark.errors import InputError, InputFaults, Path
from evenmark.models import User
from evenmark.services.audit import record, register_action

ENTERED = register_action(
    "marks.entered",
    gettext_lazy("Sent marks to “%(subject)s”: %(added)s markings added, %(revised)s revised"),
)
ENTERED_BECAUSE = register_action(
    "marks.entered_because",
    gettext_lazy(
        "Sent marks to “%(subject)s”: %(added)s markings added, %(revised)s revised. "
        "Reason: %(reason)s"
    ),
)


@dataclass(frozen=True)
class Entry:
    """One marking. Marks and comments go by the names of the task's criteria."""

    examinee_code: str
    rater_code: str
    marks: Mapping[str, float]
    task: int | None = None
    """None for an exam's only task."""
    time: str | None = None
    """None for the rater's only marking of the script."""
    comments: Mapping[str, str] = field(default_factory=dict)
    comment: str | None = None


class Entered(NamedTuple):
    markings: list[int]
    """The id of each entry's marking."""
    added: int
    revised: int
    unchanged: int
    cautions: list[str]


@transaction.atomic
def enter_markings(
    exam: Exam, entries: Sequence[Entry], author: User, *, overwrite: bool = False, reason: str = ""
) -> Entered:
    """Raises `InputFaults`, whose paths start with the entry's position."""
    exam = lock_exam(exam)
    sheet = _Sheet(exam, entries, overwrite)
    for position, entry in enumerate(entries):
        sheet.read(position, entry)
    if sheet.faults:
        raise InputFaults(sheet.faults)
    stored, changed = sheet.stored, sheet.changed()
    added, released = len(changed.keys() - stored.keys()), is_released(exam)
    counts = {"added": added, "revised": len(changed) - added}
    if changed:
        if released and not reason.strip():
            raise InputError(_("The grades are released, so new marks need a reason."))
        why = {"reason": checked_reason(reason)} if reason.strip() else {}
        add_revisions(exam, changed, stored, author, None, sheet.comments)
        close_marked(exam)
        if released or any(sheet.marks_before(key) != marks for key, marks in changed.items()):
            note_change(exam)
        record(exam.course, author, ENTERED_BECAUSE if why else ENTERED, exam, **counts, **why)
    now = stored_markings(exam, sheet.examinees.values()) if added else stored
    return Entered(
        [now[key].marking_id for key in sheet.marks],
        **counts,
        unchanged=len(entries) - len(changed),
        cautions=cautions(exam, exam_rubric(exam), stored, changed) if changed else [],
    )


class _Sheet:
    """The entries' markings as they would stand, and every fault met on the way."""

    def __init__(self, exam: Exam, entries: Sequence[Entry], overwrite: bool) -> None:
        named = exam.examinees.filter(code__in={each.examinee_code for each in entries})
        self.examinees = dict(named.values_list("code", "pk"))
        raters = exam.raters.filter(code__in={each.rater_code for each in entries})
        self.peer_of = dict(raters.values_list("code", "peer"))
        self.tasks = {task.pk: task for task in exam.tasks.prefetch_related("criteria__levels")}
        self.criteria = {pk: list(task.criteria.all()) for pk, task in self.tasks.items()}
        self.names, self.overwrite = criterion_names(exam), overwrite
        self.stored = stored_markings(exam, self.examinees.values())
        self.comments_before = latest_comments(exam, self.stored, self.examinees.values())
        self.times: dict[tuple[str, ...], list[str]] = {}
        for key in self.stored:
            self.times.setdefault(key[:3], []).append(key.time)
        self.marks: dict[MarkingKey, Marks] = {}
        self.comments: dict[MarkingKey, dict[str, str]] = {}
        self.faults: list[tuple[Path, str]] = []

    def marks_before(self, key: MarkingKey) -> Marks:
        return self.stored[key].marks if key in self.stored else {}

    def changed(self) -> dict[MarkingKey, Marks]:
        return {
            key: marks
            for key, marks in self.marks.items()
            if marks != self.marks_before(key)
            or self.comments[key] != self.comments_before.get(key, {})
        }

    def read(self, position: int, entry: Entry) -> None:
        self.faults += [((position, name), why) for name, why in self._strangers(entry)]
        if (task := self._task(entry)) is None:
            return
        script = (entry.examinee_code, entry.rater_code, task.name)
        times = self.times.get(script, [""]) if entry.time is None else [entry.time]
        key = MarkingKey(*script, times[0])
        if len(times) > 1:
            why = _("This rater has marked this script at several times. Say which.")
            self.faults.append(((position, "time"), why))
        elif key in self.marks:
            self.faults.append(((position,), _("An earlier entry is for the same marking.")))
        elif script in self.times and key not in self.stored and not self.overwrite:
            why = _("This rater has marked this script at another time. Set “overwrite”.")
            self.faults.append(((position, "time"), why))
        self.marks[key] = dict(self.marks_before(key))
        self.comments[key] = dict(self.comments_before.get(key, {}))
        for name, mark in entry.marks.items():
            with self._noting(position, "marks", name):
                self._mark(key, criterion_named(self.criteria[task.pk], name), mark)
        for name, text in entry.comments.items():
            with self._noting(position, "comments", name):
                self._comment(key, str(criterion_named(self.criteria[task.pk], name).pk), text)
        if entry.comment is not None:
            with self._noting(position, "comment"):
                self._comment(key, "", entry.comment)
        if not (entry.marks or key in self.stored):
            self.faults.append(((position, "marks"), _("Give at least one mark.")))

    def _task(self, entry: Entry) -> Task | None:
        if entry.task is None:
            return next(iter(self.tasks.values())) if len(self.tasks) == 1 else None
        return self.tasks.get(entry.task)

    def _strangers(self, entry: Entry) -> Iterator[tuple[str, str]]:
        examinee, rater = entry.examinee_code, entry.rater_code
        if examinee not in self.examinees:
            yield "examinee_code", _("This exam has no examinee “%(code)s”.") % {"code": examinee}
        if rater not in self.peer_of:
            yield "rater_code", _("This exam has no rater “%(code)s”.") % {"code": rater}
        elif self.peer_of[rater] == self.examinees.get(examinee, 0):
            yield "rater_code", _("%(rater)s cannot mark their own work.") % {"rater": rater}
        if self._task(entry) is None:
            yield "task", _("Give the id of one of this exam’s tasks.")

    def _mark(self, key: MarkingKey, criterion: Criterion, given: float) -> None:
        name, mark = self.names[criterion.pk], read_mark(criterion, given)
        if (before := self.marks[key].get(name, mark)) != mark and not self.overwrite:
            why = _("This would change the mark from %(before)s to %(after)s. Set “overwrite”.")
            raise InputError(why % {"before": show(before), "after": show(mark)})
        self.marks[key][name] = mark

    def _comment(self, key: MarkingKey, about: str, given: str) -> None:
        text = checked_comment(given)
        if self.comments[key].pop(about, text) != text and not self.overwrite:
            raise InputError(_("This would change the comment. Set “overwrite”."))
        if text:
            self.comments[key][about] = text

    @contextmanager
    def _noting(self, *path: str | int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.faults.append((path, str(error)))

"""Releasing an exam's grades, and withdrawing them."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.grade_words import describe_rule
from assessment.grading import Cut, Rule
from assessment.models import Exam, Grade, Release
from assessment.services.appeals import finish_appeals
from assessment.services.bases import Basis, released_grades
from assessment.services.exams import lock_exam
from assessment.services.frames import Frame
from assessment.services.grades import Worked, add_versions, draft_grade
from assessment.services.grading import checked_reason, current_release
from assessment.signals import results_changed
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action, signature

RELEASED = register_action(
    "grades.released", gettext_lazy("Released the grades of “%(subject)s”: %(rule)s")
)
RELEASED_AFRESH = register_action(
    "grades.released_afresh",
    gettext_lazy("Released the grades of “%(subject)s” afresh: %(rule)s Reason: %(reason)s"),
)
WITHDRAWN = register_action(
    "grades.withdrawn", gettext_lazy("Withdrew the grades of “%(subject)s”: %(reason)s")
)


@dataclass(frozen=True)
class Draft:
    """Everybody's grade as a release would give it, by examinee's id, and what it would freeze."""

    rule: Rule
    frame: Frame
    grades: dict[int, Grade]
    cut: Cut | None
    calibration: dict[str, Any] | None = None
    run_number: int | None = None

    @classmethod
    def of(
        cls, rule: Rule, frame: Frame, bases: Mapping[int, Basis], worked: Mapping[int, Worked]
    ) -> Self:
        grades = {
            pk: draft_grade(pk, basis, worked.get(pk, Worked()), rule)
            for pk, basis in bases.items()
        }
        cut = rule.cut(grade.value for grade in grades.values() if grade.value is not None)
        for grade in grades.values():
            grade.result = "" if grade.value is None else rule.result(grade.value, cut)
        return cls(rule, frame, grades, cut)

    def digest(self, replaced: Release | None) -> str:
        """Differs if anything does that would be released, or the release that it replaces."""
        grades = [
            (pk, str(each.status), each.value, each.score, each.revisions, each.set_reason)
            for pk, each in self.grades.items()
        ]
        whole = (replaced and replaced.pk, self.rule, self.frame.scoring_terms(), grades)
        return hashlib.sha256(repr(whole).encode()).hexdigest()


def release_draft(exam: Exam, draft: Draft, author: User, reason: str = "") -> Release:
    """Release the draft, which was made under the exam's lock. Only the first needs no reason."""
    number = exam.releases.count() + 1
    reason = checked_reason(reason) if number > 1 else ""
    if all(grade.value is None for grade in draft.grades.values()):
        raise InputError(_("Nobody has a grade yet, so there is nothing to release."))
    before = {each.examinee_id: each for each in released_grades(exam).defer("marks", "revisions")}
    _end_release(exam)
    release = exam.releases.create(
        number=number,
        reason=reason,
        frozen_rule=draft.rule.to_json(),
        cut_grade=draft.cut.grade if draft.cut else None,
        cut_tied=bool(draft.cut and draft.cut.tied),
        frozen_names=draft.frame.to_json(),
        calibration=draft.calibration,
        run_number=draft.run_number,
        **signature(author),
    )
    for grade in draft.grades.values():
        grade.cause = Grade.Cause.RELEASE
    add_versions(release, draft.grades.values(), before, author)
    finish_appeals(exam)
    details = {"rule": describe_rule(draft.rule), "reason": reason, "run": draft.run_number}
    record(exam.course, author, RELEASED_AFRESH if reason else RELEASED, exam, **details)
    return release


@transaction.atomic
def withdraw_release(release: Release, reason: str, author: User) -> None:
    """Students see nothing again. Every grade keeps its history."""
    exam = lock_exam(release.exam)
    if current_release(exam) != release:
        raise InputError(_("This release has just been withdrawn or replaced."))
    record(exam.course, author, WITHDRAWN, exam, reason=checked_reason(reason))
    _end_release(exam)
    results_changed.send(Exam, exam=exam)


def _end_release(exam: Exam) -> None:
    released_grades(exam).update(current=False)
    exam.releases.update(current=False)

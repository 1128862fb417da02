"""What an exam's scores are made of, which cannot change lightly once it has marks."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment import ratings
from assessment.formats.numbers import show
from assessment.models import AgreedMarks, Criterion, Exam, Marking
from assessment.services.exams import lock_exam, note_change
from assessment.services.grading import checked_reason, is_released
from assessment.services.rubrics import criterion_names, exam_rubric, plain_criteria
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action

REWEIGHED = register_action(
    "exam.reweighed",
    gettext_lazy(
        "Changed what counts in “%(subject)s” after marking began, from %(before)s to %(after)s: "
        "%(reason)s"
    ),
)


class Terms(NamedTuple):
    """Held by id and without names, so that wording and order are no part of it."""

    tasks: dict[int, tuple[float, bool]]
    criteria: dict[tuple[int, int], ratings.Criterion]
    tasks_to_choose: int

    @classmethod
    def of(cls, exam: Exam) -> "Terms":
        scales = plain_criteria(exam)
        cells = Criterion.objects.filter(tasks__exam=exam).values_list("tasks", "pk")
        return cls(
            {task.pk: (task.weight, task.optional) for task in exam.tasks.all()},
            {(task, pk): replace(scales[pk], name="") for task, pk in cells},
            exam.tasks_to_choose,
        )

    def reweighs(self, before: "Terms", *, stating: bool) -> bool:
        if (self.tasks.keys(), self.tasks_to_choose) != (
            before.tasks.keys(),
            before.tasks_to_choose,
        ):
            return True
        kept = self.criteria.keys() & before.criteria.keys()
        return not stating and (
            self.tasks != before.tasks
            or any(self.criteria[key].weight != before.criteria[key].weight for key in kept)
        )


def has_marks(exam: Exam) -> bool:
    return Marking.objects.filter(task__exam=exam).exists()


@contextmanager
def changing_terms(
    exam: Exam, author: User, reason: str = "", *, stating: bool = False, quietly: bool = False
) -> Iterator[Exam]:
    """Lock the exam for a change to its tasks or rubrics, and undo one that is not allowed.

    `stating` is for the first weights of an exam whose marks came without any. With
    `quietly`, the caller has more to change and calls `note_change` itself.
    """
    with transaction.atomic():
        exam = lock_exam(exam)
        before, rubric, marked = Terms.of(exam), exam_rubric(exam), has_marks(exam)
        names = _names(exam)
        yield exam
        _cap_choice(exam)
        after, changed = Terms.of(exam), exam_rubric(exam)
        if after != before and is_released(exam):
            raise InputError(
                _("The grades are released, so tasks, scales and weights can no longer change.")
            )
        _check_agreed_marks(exam, before, after)
        if marked and after.reweighs(before, stating=stating):
            if not reason.strip():
                raise InputError(
                    _("This changes what counts, and the exam already has marks. Give a reason.")
                )
            old, new = _weights(rubric, before), _weights(changed, after)
            details = {
                "before": ", ".join(each for each in old if each not in new) or "–",
                "after": ", ".join(each for each in new if each not in old) or "–",
            }
            record(exam.course, author, REWEIGHED, exam, reason=checked_reason(reason), **details)
        if not quietly and (after, changed, _names(exam)) != (before, rubric, names):
            note_change(exam)


def _cap_choice(exam: Exam) -> None:
    """Nobody can answer more optional tasks than there are."""
    if exam.tasks_to_choose > (optional := exam.tasks.filter(optional=True).count()):
        exam.tasks_to_choose = optional
        exam.save(update_fields=["tasks_to_choose"])


def _check_agreed_marks(exam: Exam, before: Terms, after: Terms) -> None:
    """Raters would be compared with a mark that they cannot give."""
    changed = {key: new for key, new in after.criteria.items() if new != before.criteria.get(key)}
    rows = AgreedMarks.objects.filter(script__task__in={task for task, _pk in changed})
    for task, label, marks in rows.values_list("script__task", "script__label", "marks"):
        for key, mark in marks.items():
            scale = changed.get((task, int(key)))
            if scale and scale.disallows(np.array([mark]))[0]:
                why = _(
                    "Practice script %(label)s has an agreed mark of %(mark)s for “%(name)s”, "
                    "which the new scale lacks. Change or delete that practice script first."
                )
                name = criterion_names(exam)[int(key)]
                raise InputError(why % {"label": label, "mark": show(mark), "name": name})


def _names(exam: Exam) -> tuple[dict[int, str], dict[int, str]]:
    """By id, since two rows that swap names and places leave the plain rubric as it was."""
    return criterion_names(exam), dict(exam.tasks.values_list("pk", "name"))


def _weights(rubric: ratings.Rubric, terms: Terms) -> list[str]:
    optional = _(" (optional)")
    return [
        *(f"{each.name} ×{each.weight:g}{optional * each.optional}" for each in rubric.tasks),
        *(f"{each.name} ×{each.weight:g}" for each in rubric.criteria),
        _("%(count)d to choose") % {"count": terms.tasks_to_choose},
    ]

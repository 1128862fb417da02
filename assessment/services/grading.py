"""An exam's grading rule, and whether its grades are released."""

from decimal import Decimal
from itertools import pairwise

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment import grading
from assessment.grade_words import describe_rule
from assessment.grading import Rule, exact, plain
from assessment.models import Exam, Grading, Marking, Release, SetGrade
from assessment.services.exams import lock_exam
from assessment.services.rubrics import exam_rubric, is_inferred
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action
from evenmark.text import storable

MOST_BANDS, LONGEST_BAND_NAME, LONGEST_REASON = 30, 50, 5000
LARGEST_GRADE = Decimal(10**9)
RULE_SET = register_action(
    "grading.set", gettext_lazy("Set the grading rule of “%(subject)s”: %(rule)s")
)
RULE_CHANGED = register_action(
    "grading.changed",
    gettext_lazy(
        "Changed the grading rule of “%(subject)s” from “%(before)s” to “%(rule)s”: %(reason)s"
    ),
)


def grading_of(exam: Exam) -> Grading:
    """The exam's row, which is unsaved while the defaults hold."""
    return Grading.objects.filter(exam=exam).first() or Grading(exam=exam)


def grading_rule(exam: Exam) -> Rule:
    """The rule as it is now set. Released grades follow their release's own."""
    stored = grading_of(exam).rule
    return Rule.from_json(stored) if stored else Rule()


def current_release(exam: Exam) -> Release | None:
    return exam.releases.filter(current=True).defer("calibration", "frozen_names").first()


def is_released(exam: Exam) -> bool:
    return exam.releases.filter(current=True).exists()


def rule_needs_reason(exam: Exam) -> bool:
    """Once marking has begun, unless the marks came by file before any rule could be set."""
    first = Marking.objects.filter(task__exam=exam).order_by("pk").first()
    if exam.releases.exists():
        return True
    return first is not None and (first.marked_at is not None or bool(grading_of(exam).rule))


@transaction.atomic
def set_rule(exam: Exam, rule: Rule, author: User, reason: str = "") -> None:
    """Grades that are released already keep their rule until they are released afresh."""
    exam = lock_exam(exam)
    _check_rule(exam, rule)
    row, before = grading_of(exam), grading_rule(exam)
    if rule == before and row.rule:
        return
    if rule.percent != before.percent and SetGrade.objects.filter(examinee__exam=exam).exists():
        raise InputError(
            _(
                "Some grades were set by hand, and would mean something else in the other unit. "
                "Undo them before you switch between points and percent."
            )
        )
    details = {"rule": describe_rule(rule)}
    if rule != before and (reason.strip() or rule_needs_reason(exam)):
        details |= {"before": describe_rule(before), "reason": checked_reason(reason)}
    record(exam.course, author, RULE_CHANGED if "reason" in details else RULE_SET, exam, **details)
    row.rule = rule.to_json()
    row.save()


def checked_reason(reason: str) -> str:
    reason = storable(reason).strip()
    if not reason:
        raise InputError(_("Give a reason."))
    if len(reason) > LONGEST_REASON:
        raise InputError(_("Keep it within %(most)d characters.") % {"most": LONGEST_REASON})
    return reason


def grade_range(exam: Exam, rule: Rule) -> tuple[Decimal, Decimal]:
    """Bounds on anybody's grade, whichever optional tasks they chose."""
    rubric = exam_rubric(exam)
    criteria = {each.name: each for each in rubric.criteria}
    ends: dict[bool, list[tuple[float, float]]] = {False: [], True: []}
    for task in rubric.tasks:
        own = [criteria[name] for name in task.criteria]
        low = task.weight * sum(each.weight * each.minimum for each in own)
        ends[task.optional].append((low, task.weight * sum(c.weight * c.maximum for c in own)))
    chosen = sorted(high for _low, high in ends[True])[-exam.tasks_to_choose :]
    highest = sum(high for _low, high in ends[False]) + sum(chosen)
    lowest = sum(min(low, 0) for low, _high in ends[False] + ends[True])
    if not rule.percent and (not highest or is_inferred(exam)):
        # Nobody has stated the scale yet, so it may reach past the marks so far.
        return -LARGEST_GRADE if lowest else Decimal(0), LARGEST_GRADE
    return exact(rule.unrounded(lowest, highest), 2), rule.top(highest)


def check_grade(value: Decimal, bounds: tuple[Decimal, Decimal]) -> None:
    lowest, highest = bounds
    if not value.is_finite() or not lowest <= value <= highest:
        raise InputError(
            _("%(value)s is not a possible grade. They run from %(lowest)s to %(highest)s.")
            % {"value": value, "lowest": plain(lowest), "highest": plain(highest)}
        )
    if value != exact(value, 2):
        raise InputError(_("%(value)s has more than two decimals.") % {"value": value})


def _check_rule(exam: Exam, rule: Rule) -> None:
    given = {
        grading.PASS_MARK: rule.pass_mark is not None,
        grading.BANDS: bool(rule.bands),
        grading.PLACES: rule.places is not None,
    }
    if not (
        rule.score in grading.SCORES
        and rule.step in grading.STEPS
        and rule.direction in grading.DIRECTIONS
        and rule.kind in grading.KINDS
        and all(present == (kind == rule.kind) for kind, present in given.items())
    ):
        raise InputError(_("Choose a score, a rounding and one kind of result, with its value."))
    if rule.places is not None and rule.places < 1:
        raise InputError(_("There must be at least one place."))
    bounds = grade_range(exam, rule)
    for value in (rule.pass_mark, *(band.lowest for band in rule.bands)):
        if value is not None:
            check_grade(value, bounds)
    names = {band.name for band in rule.bands}
    if len(names) > MOST_BANDS or not all(0 < len(name) <= LONGEST_BAND_NAME for name in names):
        raise InputError(
            _("There can be %(most)d bands, each with a name of up to %(length)d characters.")
            % {"most": MOST_BANDS, "length": LONGEST_BAND_NAME}
        )
    if len(names) < len(rule.bands) or any(a.lowest <= b.lowest for a, b in pairwise(rule.bands)):
        raise InputError(_("Each band needs a name and a lowest grade that no other band has."))

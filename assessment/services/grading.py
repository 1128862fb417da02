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
RULE_CONFIRMED = register_action(
    "grading.confirmed",
    gettext_lazy(
        "Confirmed the grading rule and set grades of “%(subject)s” out of %(top)s points: %(rule)s"
    ),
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
    """Grades that are released already keep their rule until they are released afresh.

    Setting the same rule again confirms it, and any set grades, after the scale has moved.
    """
    exam = lock_exam(exam)
    _check_rule(exam, rule)
    row, before = grading_of(exam), grading_rule(exam)
    if rule == before and row.rule:
        if moved_top(exam) is not None:
            top = plain(top_of_scale(exam) or Decimal(0))
            record(exam.course, author, RULE_CONFIRMED, exam, rule=describe_rule(rule), top=top)
            note_top(exam)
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
    row.rule, row.top = rule.to_json(), top_of_scale(exam)
    row.save()


def top_of_scale(exam: Exam) -> Decimal | None:
    """The most points that anybody can get; None while the exam has nothing to mark."""
    return exact(_ends(exam)[1], 2) or None


def note_top(exam: Exam) -> None:
    """Record, under the lock, that boundaries and set grades are meant for the present scale."""
    Grading.objects.update_or_create({"top": top_of_scale(exam)}, exam=exam)


def moved_top(exam: Exam) -> Decimal | None:
    """The top that boundaries or set grades in points were chosen for, if it is now another."""
    row = grading_of(exam)
    rule = Rule.from_json(row.rule) if row.rule else Rule()
    if row.top is None or rule.percent:
        return None
    in_points = rule.thresholds or SetGrade.objects.filter(examinee__exam=exam).exists()
    return row.top if in_points and row.top != top_of_scale(exam) else None


def checked_reason(reason: str) -> str:
    reason = storable(reason).strip()
    if not reason:
        raise InputError(_("Give a reason."))
    if len(reason) > LONGEST_REASON:
        raise InputError(_("Keep it within %(most)d characters.") % {"most": LONGEST_REASON})
    return reason


def _ends(exam: Exam) -> tuple[float, float]:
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
    return lowest, highest


def grade_range(exam: Exam, rule: Rule) -> tuple[Decimal, Decimal]:
    """Bounds on anybody's grade, whichever optional tasks they chose."""
    lowest, highest = _ends(exam)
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
    for value in rule.thresholds:
        check_grade(value, bounds)
    names = {band.name for band in rule.bands}
    if len(names) > MOST_BANDS or not all(0 < len(name) <= LONGEST_BAND_NAME for name in names):
        raise InputError(
            _("There can be %(most)d bands, each with a name of up to %(length)d characters.")
            % {"most": MOST_BANDS, "length": LONGEST_BAND_NAME}
        )
    if len(names) < len(rule.bands) or any(a.lowest <= b.lowest for a, b in pairwise(rule.bands)):
        raise InputError(_("Each band needs a name and a lowest grade that no other band has."))

"""The review queue's concerns and intervals, in the reader's language."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment import grading
from assessment.formats.faults import listing
from assessment.grade_words import SCORE_NAMES, result_name
from scoring.services import review
from scoring.services.evidence import Gap, Piece
from scoring.services.review import Concern, Queue

KIND_NAMES = {
    review.PASSED_ON: gettext_lazy("Passed on"),
    review.INCOMPLETE: gettext_lazy("Incomplete"),
    review.SET_ASIDE: gettext_lazy("Marks set aside"),
    review.DISAGREEMENT: gettext_lazy("Raters disagree"),
    review.BORDERLINE: gettext_lazy("Too close to call"),
    review.BAND: gettext_lazy("Near a band’s edge"),
}
WORTH_SAYING = 0.5


def points(value: float) -> str:
    return grading.plain(grading.exact(value, 2))


def explain(queue: Queue, examinee: int, concern: Concern) -> str:
    """A sentence or two, which name the task where the exam has several."""
    task = concern.missing or concern.task
    if concern.boundary:
        return _near(queue, examinee, concern.boundary)
    if concern.assignment:
        said = {"rater": concern.assignment.rater, "note": concern.assignment.note}
        sentence = _("%(rater)s wrote: “%(note)s”") % said
    elif concern.gap and task:
        sentence = _apart(queue, Piece(examinee, task), concern.gap)
    elif concern.kind == review.SET_ASIDE:
        sentence = _(
            "It rests on a rater who marks backwards, or the same for everybody. Unless raw scores "
            "count, it has no grade until somebody else marks it or you set one."
        )
    elif task:
        sentence = _lacking(queue, Piece(examinee, task), has_work=concern.task is not None)
    else:
        wording = _("They have not answered exactly %(count)s of the optional tasks.")
        return wording % {"count": queue.exam.tasks_to_choose}
    if task is None or len(queue.evidence.tasks) == 1:
        return sentence
    return _("%(task)s: %(text)s") % {"task": queue.evidence.tasks[task], "text": sentence}


def describe_interval(queue: Queue, examinee: int) -> str:
    """The score that counts and how sure it is, in the rule's unit; "" if it has none."""
    if (own := queue.margins.intervals.get(examinee)) is None:
        return ""
    score = _in_unit(queue, examinee, own.score)
    lower = _in_unit(queue, examinee, own.lower, ROUND_FLOOR)
    upper = _in_unit(queue, examinee, own.upper, ROUND_CEILING)
    name = SCORE_NAMES[queue.margins.rule.score]
    wording = _("%(name)s %(score)s, which could well be %(lower)s to %(upper)s.")
    return wording % {"name": name, "score": score, "lower": lower, "upper": upper}


def _in_unit(queue: Queue, examinee: int, value: float, outwards: str = "") -> str:
    """An interval's end is rounded `outwards`, so that it is seen to span what it does."""
    rule = queue.margins.rule
    amount = rule.unrounded(value, queue.margins.intervals[examinee].highest)
    if outwards:
        amount = amount.quantize(Decimal("0.1"), outwards)
    return points(float(amount)) + "%" * rule.percent


def _near(queue: Queue, examinee: int, boundary: grading.Boundary) -> str:
    wording = {
        grading.PASSED: _("%(interval)s A pass takes %(edge)s before rounding."),
        grading.PLACED: _("%(interval)s The last place takes %(edge)s before rounding."),
    }.get(boundary.result, _("%(interval)s %(band)s takes %(edge)s before rounding."))
    return wording % {
        "interval": describe_interval(queue, examinee),
        "edge": _in_unit(queue, examinee, boundary.points),
        "band": result_name(boundary.result),
    }


def _apart(queue: Queue, piece: Piece, gap: Gap) -> str:
    sentence = (
        _("The two totals are %(gap)s points apart. Over %(limit)s is unusual.")
        if len(queue.evidence.raters(piece)) == 2
        else _("Any two totals are typically %(gap)s points apart. Over %(limit)s is unusual.")
    ) % {"gap": points(gap.marked), "limit": points(round(gap.limit, 1))}
    if (explained := round(gap.marked - gap.unexplained, 1)) < WORTH_SAYING:
        return sentence
    wording = _("%(apart)s The raters’ usual harshness explains only %(points)s of it.")
    return wording % {"apart": sentence, "points": points(explained)}


def _lacking(queue: Queue, piece: Piece, has_work: bool) -> str:
    if not has_work:
        return _("Nothing was handed in. Record an absence, or set a grade.")
    if not queue.evidence.raters(piece):
        return _("No marking counts.")
    criteria = listing(queue.evidence.unmarked(piece), str)
    return _("No mark for %(criteria)s.") % {"criteria": criteria}

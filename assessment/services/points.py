"""Whether boundaries and set grades still mean what they did, after weights or tasks change."""

from decimal import Decimal

from django.utils.translation import gettext as _

from assessment.formats.faults import listing
from assessment.grading import plain
from assessment.models import Exam, Examinee, SetGrade
from assessment.services.grading import grade_range, grading_rule, moved_top, top_of_scale


def scale_fault(exam: Exam) -> str:
    """What the instructor must mend or confirm before a release; "" if nothing."""
    rule = grading_rule(exam)
    lowest, highest = grade_range(exam, rule)
    ends = {"lowest": plain(lowest), "highest": plain(highest)}
    if outside := [each for each in rule.thresholds if not lowest <= each <= highest]:
        return _(
            "Grades now run from %(lowest)s to %(highest)s, but the rule has a boundary at "
            "%(value)s. Change the rule."
        ) % {"value": plain(outside[0]), **ends}
    by_hand = SetGrade.objects.filter(examinee__exam=exam, examinee__state=Examinee.State.SITTING)
    stranded = by_hand.exclude(value__range=(lowest, highest))
    if codes := sorted(stranded.values_list("examinee__code", flat=True)):
        return _(
            "Grades now run from %(lowest)s to %(highest)s, but those set for %(names)s lie "
            "outside that. Change or undo them."
        ) % {"names": listing(codes), **ends}
    if (former := moved_top(exam)) is None:
        return ""
    return _(
        "The exam was out of %(former)s points when its boundaries or set grades were chosen, and "
        "is now out of %(top)s. Check them, then save the rule to confirm."
    ) % {"former": plain(former), "top": plain(top_of_scale(exam) or Decimal(0))}

"""Deciding a released tie for the last place, as the grades in it change."""

from collections.abc import Collection, Mapping

from django.db.models import Q

from assessment.grading import PLACED, TIED, UNPLACED
from assessment.models import Grade, Release


def decide_tie(
    release: Release, drafts: Collection[Grade], before: Mapping[int, Grade]
) -> list[tuple[Grade, str]]:
    """Give the drafts on the cut their result, and return the others on it whose result changes.

    The drafts' former versions, `before`, are retired already. Nobody loses a place, and a
    newcomer above the cut takes none from the tie.
    """
    cut, places = release.cut, release.rule.places
    if cut is None or not cut.tied or places is None:
        return []
    standing = release.grades.filter(current=True)
    contending = Q(value=cut.grade) | Q(value__gt=cut.grade, cause=Grade.Cause.RELEASE)
    contenders = set(release.grades.filter(contending).values_list("examinee", flat=True))
    above = set(standing.filter(value__gt=cut.grade).values_list("examinee", flat=True))
    above |= {
        each.examinee_id for each in drafts if each.value is not None and each.value > cut.grade
    }
    left = places - len(above & contenders)
    others = list(standing.filter(value=cut.grade))
    arriving = [each for each in drafts if each.value == cut.grade]
    formers = [before[each.examinee_id] for each in arriving if each.examinee_id in before]
    is_won = any((each.value, each.result) == (cut.grade, PLACED) for each in others + formers)
    all_fit = len(others + arriving) <= left
    result = PLACED if is_won or all_fit else TIED if left > 0 else UNPLACED
    for each in arriving:
        each.result = result
    return [(each, result) for each in others if each.result != result]

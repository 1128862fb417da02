"""A rater's practice marks beside the agreed ones, in plain words."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assessment.formats.numbers import show
from assessment.models import AgreedMarks, Criterion


class Compared(NamedTuple):
    criterion: Criterion
    own: float | None
    agreed: float | None
    reason: str

    @property
    def gap(self) -> float | None:
        """None if the rubric has changed since either mark was given."""
        if self.own is None or self.agreed is None:
            return None
        return round(self.own - self.agreed, 8)

    @property
    def words(self) -> str:
        return _("Not compared: the rubric has changed") if self.gap is None else in_words(self.gap)

    @property
    def descriptor(self) -> str:
        """What the rubric says of the agreed mark."""
        if self.agreed is None:
            return ""
        levels = (each for each in self.criterion.levels.all() if each.points >= self.agreed)
        return next((each.descriptor or each.name for each in levels), "")


def compare(
    criteria: Sequence[Criterion], marks: dict[str, float], agreed: AgreedMarks
) -> list[Compared]:
    keyed = {str(each.pk): each for each in criteria}
    return [
        Compared(each, marks.get(key), agreed.marks.get(key), agreed.reasons.get(key, ""))
        for key, each in keyed.items()
    ]


def total_gap(rows: Sequence[Compared]) -> float:
    return sum(row.criterion.weight * (row.gap or 0) for row in rows)


def in_words(gap: float) -> str:
    size = round(abs(gap), 2)
    if not size:
        return _("The same as agreed")
    count = 1 if size == 1 else 2
    if gap > 0:
        words = ngettext("%(size)s point more generous", "%(size)s points more generous", count)
    else:
        words = ngettext("%(size)s point harder", "%(size)s points harder", count)
    return words % {"size": show(size)}


def verdict(rows: Sequence[Compared]) -> str:
    gaps = [row.gap for row in rows if row.gap is not None]
    if not gaps:
        return _("The rubric has changed, so there is nothing to compare.")
    if not any(gaps):
        return _("Your marks are the same as the agreed ones.")
    facts = {"same": gaps.count(0), "all": len(gaps), "words": in_words(total_gap(rows))}
    if not round(total_gap(rows), 2):
        return _("Your total is the agreed one, but you shared the points out differently.")
    if len(gaps) == 1:
        return _("You were %(words)s than the agreed mark.") % facts
    return (
        _("In all, you were %(words)s than the agreed marks. You matched %(same)d of the %(all)d.")
        % facts
    )

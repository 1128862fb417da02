"""What a roster sync did, in numbers and in words."""

from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext_lazy

REMARKS = {
    "placed": ngettext_lazy(
        "The linked exams have %(count)d more examinee or rater.",
        "The linked exams have %(count)d more examinees and raters.",
        "count",
    ),
    "matched": ngettext_lazy(
        "%(count)d person who was already here was found by student number.",
        "%(count)d people who were already here were found by student number.",
        "count",
    ),
    "left": ngettext_lazy(
        "%(count)d person who left has lost access. Their work and marks are kept.",
        "%(count)d people who left have lost access. Their work and marks are kept.",
        "count",
    ),
    "changed": ngettext_lazy(
        "%(count)d person has a new role.", "%(count)d people have a new role.", "count"
    ),
    "kept": ngettext_lazy(
        "%(count)d person keeps what an instructor chose for them here, though the LMS differs.",
        "%(count)d people keep what an instructor chose for them here, though the LMS differs.",
        "count",
    ),
    "instructors_kept": ngettext_lazy(
        "%(count)d instructor stays, though the LMS does not list them as one.",
        "%(count)d instructors stay, though the LMS does not list them as such.",
        "count",
    ),
    "onlookers": ngettext_lazy(
        "%(count)d member was skipped, as an observer or another who neither sits nor marks.",
        "%(count)d members were skipped, as observers or others who neither sit nor mark.",
        "count",
    ),
    "inactive": ngettext_lazy(
        "%(count)d member was skipped, as inactive in the LMS.",
        "%(count)d members were skipped, as inactive in the LMS.",
        "count",
    ),
    "unreadable": ngettext_lazy(
        "%(count)d entry could not be read, so nobody was removed for being off the list.",
        "%(count)d entries could not be read, so nobody was removed for being off the list.",
        "count",
    ),
}


class Outcome(NamedTuple):
    added: int
    left: int
    changed: int
    unchanged: int
    kept: int
    placed: int
    matched: int
    instructors_kept: int
    onlookers: int
    inactive: int
    unreadable: int

    def summary(self) -> str:
        wording = _("%(added)s added, %(left)s left, %(unchanged)s unchanged, %(skipped)s skipped.")
        counts = self._asdict() | {"skipped": self.onlookers + self.inactive + self.unreadable}
        return wording % {name: f"{count:,}" for name, count in counts.items()}

    def remarks(self) -> list[str]:
        counts = self._asdict()
        return [words % {"count": counts[name]} for name, words in REMARKS.items() if counts[name]]

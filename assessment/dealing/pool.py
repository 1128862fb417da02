"""What a deal starts from. Raters, tasks and scripts are known by their positions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from evenmark.arrays import Booleans, Integers
from evenmark.linking import linked_groups

UNLIMITED = 10**9
"""The room of a rater who has no capacity."""


class Paper(NamedTuple):
    """A script, as dealing sees it."""

    examinee: int
    task: int
    panel: int
    """The row of `Pool.panels` that says who may mark it."""
    holders: tuple[int, ...] = ()
    """The raters who count towards its number: they have marked it, or are to."""
    barred: tuple[int, ...] = ()
    """Those who cannot be given it again, such as one who passed it on."""
    dealable: bool = True
    """False for work of which only the marks are here."""


class Given(NamedTuple):
    paper: int
    rater: int


@dataclass(frozen=True, eq=False)
class Pool:
    papers: Sequence[Paper]
    panels: Booleans
    """Shaped (panel, rater). A panel is the raters of one task, or of one section in it."""
    load: Integers
    """How many scripts each rater has already."""
    room: Integers
    """How many more each can take."""
    conflicts: Mapping[int, Sequence[int]] = field(default_factory=dict)
    """From an examinee to the raters who must not mark them, themselves included."""

    @property
    def raters(self) -> int:
        return len(self.load)

    def fit_for(self, paper: int) -> Booleans:
        """Which raters are on its panel and have no conflict."""
        own = self.papers[paper]
        row: Booleans = self.panels[own.panel].copy()
        for rater in self.conflicts.get(own.examinee, ()):
            row[rater] = False
        return row

    def open_to(self, paper: int) -> Booleans:
        """Which raters could be given it, if they had room."""
        own, row = self.papers[paper], self.fit_for(paper)
        for rater in (*own.holders, *own.barred):
            row[rater] = False
        return row

    def held(self) -> list[Given]:
        return [Given(at, rater) for at, own in enumerate(self.papers) for rater in own.holders]

    def groups(self, work: Iterable[Given]) -> Integers:
        """Each rater's linked group once this work is marked, from 1; 0 for one with none."""
        rows = [(*self.papers[paper][:2], rater) for paper, rater in work]
        if not rows:
            return np.zeros(self.raters, np.int64)
        examinee, task, rater = np.array(rows).T
        return linked_groups(np.unique(examinee, return_inverse=True)[1], task, rater, self.raters)

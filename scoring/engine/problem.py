"""A model and its marks, turned into the arrays that the kernels take."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Self

import numpy as np

from evenmark.arrays import Floats, Integers
from scoring.engine.averages import rater_shares
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.response import UNBOUNDED
from scoring.engine.kernels.structures import (
    CELL,
    COHORT,
    MARKING,
    REACH,
    SCRIPT,
    SPREADS,
    Prior,
    Scoring,
    Sections,
    Workspace,
)
from scoring.engine.layout import Layout
from scoring.engine.marks import Marks
from scoring.engine.models import Model
from scoring.engine.scales import Scales

_SEVERITY_IN_A_MARK, _CONSISTENCY_IN_A_MARK, _REACH_IN_A_MARK = 0.2, 0.5, 0.8
_HALO_IN_A_MARKING, _COHORT_IN_A_MEMBER = 0.5, 0.3
"""Information. Only the sampler's speed depends on these."""


def aligned_zeros(size: int) -> Floats:
    """float32 zeros that start on a cache line, so that no vector straddles two."""
    room = np.zeros(size + WIDTH, np.float32)
    start = -room.ctypes.data % 64 // 4
    return room[start : start + size]


def _padded(size: int) -> int:
    return -(-size // WIDTH) * WIDTH


@dataclass(frozen=True, eq=False)
class Problem:
    """Everything that the chains of one fit share."""

    marks: Marks
    scales: Scales
    model: Model
    layout: Layout
    at: Sections
    prior: Prior

    @classmethod
    def of(cls, marks: Marks, scales: Scales, model: Model, dimensions: int) -> Self:
        layout = Layout.of(marks, scales, model.spreads[CELL].scale > 0)
        criteria, tasks = len(scales.counts), len(marks.rubric.tasks)
        width = dimensions + scales.cuts.shape[1]
        loadings_and_thresholds = np.arange(width) < dimensions + scales.counts[:, None] - 1
        loadings_and_thresholds[:, :dimensions] = model.fixed_loading is None
        rater_marks = np.bincount(marks.rater, minlength=_padded(marks.rater_count))
        lane_is_used = np.arange(_padded(len(layout.examinees))) < len(layout.examinees)
        script_is_used = np.zeros(len(layout.blocks.slot_block) * WIDTH, bool)
        script_is_used[layout.script_places] = True
        present = [spread.scale > 0 for spread in model.spreads]
        markings = np.pad(marks.rater_markings, (0, len(rater_marks) - marks.rater_count))
        learns_reach = not model.fixed_reach
        information = [
            _SEVERITY_IN_A_MARK * rater_marks,
            _CONSISTENCY_IN_A_MARK * rater_marks,
            _HALO_IN_A_MARKING * markings[: None if present[MARKING] else 0],
            _REACH_IN_A_MARK * learns_reach * rater_marks[: None if present[REACH] else 0],
            _COHORT_IN_A_MEMBER * layout.cohort_sizes[: None if present[COHORT] else 0],
        ]
        members = [
            *((each > 0) & present[kind] for kind, each in enumerate(information)),
            script_is_used[: None if present[SCRIPT] else 0],
            layout.effect_is_used,
            layout.row_is_used[: None if present[MARKING] else 0],
        ]
        is_learned = [spread.is_learned for spread in model.spreads]
        sections = [
            np.pad(loadings_and_thresholds.ravel(), (0, -criteria * width % WIDTH)),
            np.full(tasks, tasks > 1),
            np.pad(is_learned, (0, -(tasks + SPREADS) % WIDTH)),
            *members[:SCRIPT],
            np.repeat(lane_is_used.reshape(-1, 1, WIDTH), dimensions, 1),
            *members[SCRIPT:],
        ]
        at = Sections(dimensions, width, *accumulate(section.size for section in sections))
        is_live = aligned_zeros(at.end)
        is_live[:] = np.concatenate([section.ravel() for section in sections])
        prior = Prior(
            examinees=len(layout.examinees),
            raters=int(np.count_nonzero(rater_marks)),
            tasks=tasks,
            loading_is_slope=model.loading_is_slope,
            loadings_are_free=model.fixed_loading is None,
            has_lone_scripts=bool(layout.blocks.slot_is_lone.any()),
            loading_sd=model.loading_sd,
            loading_centre_sd=model.loading_centre_sd,
            threshold_counts=scales.counts - 1,
            threshold_anchors=_middle_thresholds(marks, scales),
            threshold_means=_threshold_means(model, scales),
            threshold_sd=model.threshold_sd,
            task_sd=model.task_sd,
            spread_sds=np.array([spread.scale * spread.is_learned for spread in model.spreads]),
            spread_members=np.array([np.count_nonzero(each) for each in members]),
            information=np.concatenate(information).astype("f4"),
            rater_markings=markings.astype("f4"),
            size=int(np.count_nonzero(is_live)),
            is_live=is_live,
        )
        return cls(marks, scales, model, layout, at, prior)

    def criterion_rows(self, natural: Floats) -> Floats:
        """A view shaped (…, criterion, width) of states or natural parameters."""
        criteria, width = len(self.scales.counts), self.at.width
        return natural[..., : criteria * width].reshape(*natural.shape[:-1], criteria, width)

    def workspace(self) -> Workspace:
        at, (criteria, levels) = self.at, self.scales.values.shape
        bounds = (criteria, _padded(levels + 1))
        return Workspace(
            natural=aligned_zeros(at.theta),
            factors=aligned_zeros(at.cohort - at.consistency),
            lane_sums=aligned_zeros(at.severity * WIDTH),
            floors=np.full(bounds, -UNBOUNDED, np.float32),
            ceilings=np.full(bounds, UNBOUNDED, np.float32),
            lone_shares=aligned_zeros(self.layout.largest_tile * WIDTH),
            mark_terms=aligned_zeros(self.layout.largest_tile * 3 * WIDTH),
            mark_qualities=aligned_zeros(self.layout.largest_tile * WIDTH),
            cell_positions=aligned_zeros(criteria * WIDTH),
            cell_gradients=aligned_zeros(criteria * WIDTH),
            row_gradients=aligned_zeros(WIDTH),
            derivatives=aligned_zeros(at.tasks),
            logarithms=aligned_zeros(at.tasks),
            force=aligned_zeros(at.tasks),
        )

    def scoring(self, rater_groups: Integers) -> Scoring:
        """`rater_groups` numbers the linked groups from 1, with 0 for a rater of no marks."""
        marks, places = self.marks, self.layout.script_places
        values = self.scales.values - self.scales.values[:, :1]
        values = values * marks.criterion_weights[:, None]
        task, examinee = marks.task[marks.script_starts], marks.examinee[marks.script_starts]
        weight = marks.task_weights[task]
        most = np.bincount(examinee, weight * (marks.task_criteria @ values[:, -1])[task])
        weights = np.zeros((len(self.layout.blocks.slot_block), WIDTH), np.float32)
        weights.flat[places] = 65535 * weight / np.maximum(most[examinee], 1e-12)
        groups = np.zeros(weights.shape, np.uint32)
        groups.flat[places] = rater_groups[marks.rater[marks.script_starts]]
        shares = rater_shares(marks.rater_markings, rater_groups).astype(np.float32)
        raters = (rater_groups.astype("u4"), shares, int(rater_groups.max()) + 1)
        return Scoring(values.astype(np.float32), weights, groups, *raters)


def level_counts(marks: Marks, scales: Scales) -> Integers:
    """Shaped (criterion, level)."""
    flat = marks.criterion * scales.values.shape[1] + scales.levels(marks)
    return np.bincount(flat, minlength=scales.values.size).reshape(scales.values.shape)


def _middle_thresholds(marks: Marks, scales: Scales) -> Integers:
    below = level_counts(marks, scales).cumsum(1)
    middle = np.abs(below[:, :-1] - below[:, -1:] / 2).argmin(1)
    return np.asarray(np.clip(middle, 0, np.maximum(scales.counts - 2, 0)))


def _threshold_means(model: Model, scales: Scales) -> Floats:
    means = np.zeros(scales.cuts.shape)
    for j, count in enumerate(scales.counts - 1):
        if count > 1:
            end = 1.5 * (count - 1) ** model.threshold_growth
            means[j, :count] = np.linspace(-end, end, count)
    return means

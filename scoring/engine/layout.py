"""Lay the marks out for the sampler, sixteen examinees abreast."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evenmark.arrays import Booleans, Integers
from scoring.engine.cohorts import cohorts_of
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.structures import Blocks
from scoring.engine.marks import Marks, run_starts
from scoring.engine.scales import Scales

_TILE = 32
_FEW_THRESHOLDS = 5
"""Up to this many, looking at all of them costs less than a loop of changing length."""


def _offsets(counts: Integers) -> Integers:
    return np.concatenate([[0], np.cumsum(counts)])


@dataclass(frozen=True, eq=False)
class Layout:
    """The blocks, and where the examinees and their work stand in them."""

    blocks: Blocks
    examinees: Integers
    """The examinees with marks, in the order of their lanes."""
    script_places: Integers
    """Each script's flat index among (slot, lane)."""
    effect_is_used: Booleans
    row_is_used: Booleans
    """Shaped (cell effect, lane) and (row, lane)."""
    largest_tile: int
    """In vectors of marks."""

    @property
    def cohort_sizes(self) -> Integers:
        """Padded with zeros to whole vectors."""
        sizes = np.bincount(self.blocks.block_cohorts.ravel()[: len(self.examinees)])
        return np.pad(sizes, (0, -len(sizes) % WIDTH))

    @classmethod
    def of(cls, marks: Marks, scales: Scales, has_cell_effects: bool) -> Self:
        levels = scales.levels(marks)
        marking_script = marks.script[marks.marking_starts]
        script_examinee = marks.examinee[marks.script_starts]
        script_task = marks.task[marks.script_starts]
        markings = np.bincount(marking_script)
        examinees = _lane_order(marks, scales, levels, markings)
        place = np.zeros(marks.examinee_count, np.int64)
        place[examinees] = np.arange(len(examinees))
        script_block, script_lane = np.divmod(place[script_examinee], WIDTH)

        tasks = len(marks.rubric.tasks)
        slots, script_slot = np.unique(script_block * tasks + script_task, return_inverse=True)
        slot_block, slot_task = np.divmod(slots, tasks)
        rows = np.zeros(len(slots), np.int64)
        np.maximum.at(rows, script_slot, markings)
        cells = marks.task_criteria.sum(1)[slot_task]
        slot_rows, slot_cells, slot_vectors = (
            _offsets(rows),
            _offsets(cells),
            _offsets(rows * cells),
        )
        cell_criterion = np.nonzero(marks.task_criteria[slot_task])[1]

        slot, lane = script_slot[marks.script], script_lane[marks.script]
        nth_marking = marks.marking - _offsets(markings)[marks.script]
        nth_cell = (marks.task_criteria.cumsum(1) - 1)[marks.task, marks.criterion]
        vector = slot_vectors[slot] + nth_marking * cells[slot] + nth_cell
        missing = scales.values.shape[1]
        laid = np.full((slot_vectors[-1], WIDTH), missing, np.uint8)
        laid[vector, lane] = levels
        thresholds = np.zeros(len(laid), np.int64)
        thresholds[vector] = scales.counts[marks.criterion] - 1
        raters = np.full((slot_rows[-1], WIDTH), -1)
        raters[slot_rows[slot] + nth_marking, lane] = marks.rater
        row_is_used = raters >= 0
        raters = np.where(row_is_used, raters, raters.max(1, keepdims=True))
        lone = (markings == 1) & has_cell_effects & (np.mean(markings == 1) > 0.5)
        is_lone = np.zeros((len(slots), WIDTH), np.float32)
        is_lone[script_slot, script_lane] = lone
        has_effects = np.bincount(script_slot, ~lone & has_cell_effects) > 0
        slot_effects = _offsets(cells * has_effects)
        effect_is_used = np.zeros((slot_effects[-1], WIDTH), bool)
        shared = ~lone[marks.script] & has_cell_effects
        effect_is_used[(slot_effects[slot] + nth_cell)[shared], lane[shared]] = True

        tile_slots = np.append(run_starts(slot_vectors[:-1] // _TILE), len(slots))

        def indices(array: Integers) -> Integers:
            return np.ascontiguousarray(array, np.uint32)

        cohorts = np.pad(cohorts_of(marks)[examinees], (0, -len(examinees) % WIDTH), "edge")
        cohorts = cohorts.reshape(-1, WIDTH)
        blocks = Blocks(
            block_cohorts=indices(cohorts),
            block_has_one_cohort=np.ptp(cohorts, 1) == 0,
            tile_slots=indices(tile_slots),
            slot_block=indices(slot_block),
            slot_task=indices(slot_task),
            slot_cells=indices(slot_cells),
            slot_rows=indices(slot_rows),
            slot_effects=indices(slot_effects),
            slot_is_lone=is_lone,
            cell_criterion=indices(cell_criterion),
            row_raters=indices(raters),
            row_has_one_rater=np.ptp(raters, 1) == 0,
            levels=laid,
            spans=_spans(laid.astype(np.int8), missing, thresholds),
        )
        places = script_slot * WIDTH + script_lane
        return cls(
            blocks,
            examinees,
            places,
            effect_is_used,
            row_is_used,
            int(np.diff(slot_vectors[tile_slots]).max()),
        )


def _lane_order(marks: Marks, scales: Scales, levels: Integers, markings: Integers) -> Integers:
    """Put alike examinees side by side.

    Equal shapes waste no lanes. On a long scale, near levels leave few thresholds to look at; on a
    short one it pays more to share the first and last rater, whose sums are then taken at once.
    """
    shapes = np.zeros((len(marks.rubric.tasks), marks.examinee_count), np.int32)
    shapes[marks.task[marks.script_starts], marks.examinee[marks.script_starts]] = markings
    counts = np.bincount(marks.examinee, minlength=marks.examinee_count)
    alike = [np.bincount(marks.examinee, levels, len(counts)) / np.maximum(counts, 1)]
    if scales.cuts.shape[1] <= _FEW_THRESHOLDS:
        firsts = run_starts(marks.examinee)
        for ends in (np.append(firsts[1:], 0) - 1, firsts):
            raters = np.zeros(len(counts))
            raters[marks.examinee[ends]] = marks.rater[ends]
            alike.append(raters)
    order = np.lexsort([*alike, *shapes, *(shapes > 0)])
    return order[counts[order] > 0]


def _spans(levels: Integers, missing: int, thresholds: Integers) -> Integers:
    stop = np.minimum(np.where(levels == missing, -1, levels).max(1) + 1, thresholds)
    start = np.clip(levels.min(1) - 1, 0, stop)
    few = thresholds <= _FEW_THRESHOLDS
    return np.stack([np.where(few, 0, start), np.where(few, thresholds, stop)], 1).astype(np.uint8)

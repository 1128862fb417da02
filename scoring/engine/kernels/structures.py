"""The arrays that the sampler's kernels share."""

from typing import NamedTuple

from evenmark.arrays import Booleans, Floats, Integers

SEVERITY, CONSISTENCY, HALO, REACH, COHORT, SCRIPT, CELL, MARKING = range(8)
SPREADS = 8
LOG_KINDS = (CONSISTENCY, HALO, REACH)
"""These are logarithms of factors. The other kinds are terms of a position."""


class Blocks(NamedTuple):
    """The marks, laid out for sixteen examinees at a time, one in each lane.

    A block has a slot for each task that its examinees did. A slot has a cell for each of the
    task's criteria and a row for each marking, and a row has a vector of levels for each cell.
    """

    block_cohorts: Integers
    """Shaped (block, lane)."""
    block_has_one_cohort: Booleans
    tile_slots: Integers
    """A tile is a run of slots whose marks fit in the processor's first cache."""
    slot_block: Integers
    slot_task: Integers
    slot_cells: Integers
    """Slot s has the cells from slot_cells[s] up to slot_cells[s + 1]; so too the next two."""
    slot_rows: Integers
    slot_effects: Integers
    """A slot has an effect for each of its cells, or none if all its scripts are lone."""
    slot_is_lone: Floats
    """Shaped (slot, lane): 1 for a script of one marking whose cell effects are integrated out."""
    cell_criterion: Integers
    row_raters: Integers
    """Shaped (row, lane). Empty lanes repeat a rater, and have no marks."""
    row_has_one_rater: Booleans
    levels: Integers
    """Shaped (vector, lane), in order of slot, row and cell. No mark is one past every scale."""
    spans: Integers
    """Shaped (vector, 2): the range of thresholds that border on the vector's levels."""


class Sections(NamedTuple):
    """Where each kind of parameter starts in a state. An absent kind has no length.

    A state opens with a row of `width` for each criterion: its loadings, then its thresholds.
    """

    dimensions: int
    width: int
    tasks: int
    spreads: int
    severity: int
    consistency: int
    halo: int
    reach: int
    cohort: int
    theta: int
    script: int
    cell: int
    marking: int
    end: int


class Prior(NamedTuple):
    """The priors, and the shape of the model that they belong to."""

    examinees: int
    raters: int
    tasks: int
    loading_is_slope: bool
    """As in equations 2 and 3, where the loading multiplies thresholds and severity too."""
    loadings_are_free: bool
    has_lone_scripts: bool
    """Their marks depend on the cell effects' spread itself."""
    loading_sd: float
    loading_centre_sd: float
    """Log loadings are normal about a centre, which is normal about zero."""
    threshold_counts: Integers
    threshold_anchors: Integers
    """The threshold of each criterion from which the sampler measures the others."""
    threshold_means: Floats
    threshold_sd: float
    task_sd: float
    spread_sds: Floats
    """The scale of each spread's half-normal prior; zero where the spread is fixed."""
    spread_members: Integers
    information: Floats
    """Roughly what the marks tell of each entry from `severity` up to `theta`."""
    rater_markings: Floats
    size: int
    """How many entries of a state are sampled."""
    is_live: Floats
    """For each entry of a state, 1 where it is sampled and 0 where it is fixed or padding."""


class Workspace(NamedTuple):
    """One chain's scratch arrays."""

    natural: Floats
    """The parameters before `theta` as the model states them, with factors as logarithms."""
    factors: Floats
    """Each rater's consistency × reach, then each one's halo / reach, then each one's reach."""
    lane_sums: Floats
    floors: Floats
    ceilings: Floats
    """Both shaped (criterion, level): the thresholds below and above."""
    lone_shares: Floats
    mark_terms: Floats
    """Three vectors for each of a tile's vectors of marks."""
    mark_qualities: Floats
    """The position of each of those marks' cells, if raters have a reach."""
    cell_positions: Floats
    cell_gradients: Floats
    row_gradients: Floats
    derivatives: Floats
    logarithms: Floats
    force: Floats


class Metric(NamedTuple):
    """A square root of the inverse mass matrix: a block for each criterion, then a diagonal."""

    criteria: Floats
    scales: Floats


class Integrator(NamedTuple):
    """A symmetric step: a turn, then a drift, for each stage, and the first turn once more."""

    turns: Floats
    drifts: Floats


class Tuning(NamedTuple):
    """How trajectories are run."""

    metric: Metric
    integrator: Integrator
    lone_moves: int
    length: float
    gain: float
    """How fast the step size follows the acceptance rate; zero after warm-up."""


class Scoring(NamedTuple):
    """What turns a state into model scores, each as a share of its scale in 16 bits."""

    level_values: Floats
    """Shaped (criterion, level), weighted, from zero."""
    slot_weights: Floats
    slot_groups: Integers
    """Both shaped (slot, lane)."""
    rater_groups: Integers
    rater_shares: Floats
    groups: int


class Chain(NamedTuple):
    """Where one chain stands, and what it has learned for tuning."""

    state: Floats
    heading: Floats
    """The velocity with which the next trajectory would go on."""
    level: Floats
    """One number, uniform within ±1, against which proposals are accepted."""
    proposal: Floats
    velocity: Floats
    gradient: Floats
    step_size: Floats
    gradient_squares: Floats
    gradient_products: Floats
    """Summed over warm-up, and shaped as the metric's two parts."""


class Record(NamedTuple):
    """Room for draws, one in each row. What has no columns is not kept."""

    natural: Floats
    theta: Floats
    scores: Integers


class Curves(NamedTuple):
    """The part of a calibration that says how any rater marks; rows are criteria."""

    loadings: Floats
    discriminations: Floats
    thresholds: Floats
    level_values: Floats
    level_counts: Integers
    task_difficulties: Floats
    spreads: Floats


class Panels(NamedTuple):
    """Shaped (group, lane): the raters whose mean mark is a linked group's average mark."""

    severity: Floats
    consistency: Floats
    halo: Floats
    reach: Floats
    share: Floats


class Terms(NamedTuple):
    """Marks, given or imagined, sorted by owner: those of owner n start at `starts[n]`.

    Here and in `Panels`, the reach multiplies the consistency, and divides the severity and halo.
    """

    starts: Integers
    task: Integers
    criterion: Integers
    severity: Floats
    consistency: Floats
    halo: Floats
    """The standard deviation of the rater's marking effects."""
    reach: Floats
    weight: Floats

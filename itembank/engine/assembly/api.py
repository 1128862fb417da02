"""The entry points of test assembly."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import compress

import numpy as np

from evenmark.arrays import Booleans, Floats, Integers
from itembank.engine.analysis import Analysis, analyse_each
from itembank.engine.assembly.blueprint import Cells, category_levels, ranks_within
from itembank.engine.assembly.demands import Candidate, Demands, Forms, Impossible, Undecided
from itembank.engine.assembly.exchanges import improved
from itembank.engine.assembly.merit import Merit, measure_forms
from itembank.engine.assembly.problem import Clock, Problem, pinned_in
from itembank.engine.assembly.programme import Programme
from itembank.engine.assembly.refusals import check_counts, check_pins, shortages, too_alike
from itembank.engine.knowledge import Knowledge
from itembank.engine.options import OnProgress
from itembank.engine.progress import Reporter, Tick, part
from itembank.engine.results import Question

__all__ = [
    "Candidate",
    "Demands",
    "Forms",
    "Impossible",
    "Knowledge",
    "Undecided",
    "assemble",
    "assemble_questions",
    "measure_forms",
]

USE_COST, LUCK = 100.0, 0.05
"""Beside an average item's information: one earlier use, and the most that the seed adds."""
OFFERED = 4
"""How many items the programme is offered for each that it should take."""
READ_AT_LEAST, READ_FOR_A_PLACE = 1000, 4


def assemble(
    candidates: Sequence[Candidate],
    demands: Demands,
    knowledge: Knowledge,
    on_progress: OnProgress | None = None,
) -> Forms:
    """Pick the forms. `knowledge` must cover the candidates, and may cover other items too.

    Raises `Impossible`, with what to relax, or `Undecided` if time runs out first.
    """
    check_counts(candidates, demands)
    return _assemble(candidates, demands, knowledge, Reporter(on_progress, {"picking": 1}))


def assemble_questions(
    questions: Sequence[Question],
    candidates: Sequence[Candidate],
    demands: Demands,
    on_progress: OnProgress | None = None,
    semantic: bool = True,
) -> Forms:
    """As `assemble`, given each candidate's text in the same order.

    Reading items is the slow part. So of a bank that is far larger than the forms it reads a
    promising sample, and the rest only if that does not give forms that share nothing.
    """
    check_counts(candidates, demands)
    analyses: dict[str, Analysis] = {}

    def among(rows: Sequence[int]) -> Forms:
        report = Reporter(on_progress, {"reading": 6, "neighbours": 1, "picking": 3})
        unread = [row for row in rows if candidates[row].id not in analyses]
        read = analyse_each([questions[row] for row in unread], semantic, report.stage("reading"))
        analyses.update(zip((candidates[row].id for row in unread), read, strict=True))
        knowledge = Knowledge.of(analyses, report.stage("neighbours"))
        return _assemble([candidates[row] for row in rows], demands, knowledge, report)

    if 2 * len(sample := _sample(candidates, demands)) <= len(candidates):
        with suppress(Impossible, Undecided):
            if not (forms := among(sample.tolist())).shared:
                return forms
    return among(range(len(candidates)))


def _assemble(
    candidates: Sequence[Candidate], demands: Demands, knowledge: Knowledge, report: Reporter
) -> Forms:
    tick, clock = report.stage("picking"), Clock(demands.seconds)
    problem = Problem.of(candidates, demands, knowledge)
    check_pins(problem)
    chance = np.random.default_rng(demands.seed)
    costs = LUCK * chance.random(len(candidates)) - problem.merit.worth
    chosen = _one_by_one(problem, costs, chance, clock, part(tick, 0, 0.4))
    chosen = improved(problem, chosen, chance, clock, part(tick, 0.4, 0.8))
    if problem.uses(chosen).max() > 1:
        apart = _all_at_once(problem, costs, clock, part(tick, 0.8, 0.9))
        if apart is not None:
            chosen = improved(problem, apart, chance, clock, part(tick, 0.9, 1))
    uses = problem.uses(chosen)
    items = tuple(tuple(compress(problem.knowledge.ids, form)) for form in chosen)
    return Forms(items, int((uses > 1).sum()), int(uses.max()), clock.interfered)


def _one_by_one(
    problem: Problem, costs: Floats, chance: np.random.Generator, clock: Clock, tick: Tick
) -> Booleans:
    """Each form takes the best of the least used items, so it fails only if any form would."""
    chosen, forms = problem.pinned.copy(), problem.demands.forms
    everything = np.arange(len(costs))
    for form in range(forms):
        uses = problem.uses(chosen)[problem.knowledge.copies]
        own = costs + USE_COST * (uses - uses.min()) + LUCK * chance.random(len(costs))
        pinned, step = problem.pinned[[form]], part(tick, form / forms, (form + 1) / forms)
        for rows in (_offered(problem, own, pinned[0]), everything):
            programme = Programme(problem, pinned, rows, clock, step)
            if (found := programme.cheapest(own)) is not None:
                chosen[form] = found[0]
                break
        else:
            raise _refusal(programme, for_sharing=False)
    return chosen


def _offered(problem: Problem, costs: Floats, pinned: Booleans) -> Integers:
    """The few cheapest items of each cell and band, with at most two of a group."""
    cells, bands = problem.cells, problem.bands
    kinds = problem.knowledge.groups.astype(np.intp) * len(cells.paths) + cells.of_item
    costs = np.where(ranks_within(kinds, costs) < 2, costs, np.inf)
    is_offered = ranks_within(cells.of_item, costs) < OFFERED * cells.counts[cells.of_item]
    for band in bands.of_item.T:
        is_offered |= ranks_within(band, costs) < OFFERED * bands.least[band]
    return np.flatnonzero(is_offered | pinned)


def _all_at_once(problem: Problem, costs: Floats, clock: Clock, tick: Tick) -> Booleans | None:
    """Forms that share nothing, which the first forms' choices may have stood in the way of."""
    cells, demands = problem.cells, problem.demands
    sizes = np.bincount(cells.of_item, minlength=len(cells.paths))
    if shortages(cells, sizes, demands.forms):
        return None
    rows = np.flatnonzero(cells.counts[cells.of_item])
    programme = Programme(problem, problem.pinned, rows, clock, tick)
    if demands.share:
        with suppress(Undecided):
            return programme.cheapest(costs)
        return None
    if (found := programme.cheapest(costs)) is None:
        raise _refusal(programme, for_sharing=True)
    return found


def _refusal(programme: Programme, for_sharing: bool) -> Impossible:
    shortfalls = None
    with suppress(Undecided):  # The demands are known to be impossible; only the advice suffers.
        shortfalls = programme.shortfalls()
    return too_alike(programme.problem, shortfalls, for_sharing)


def _sample(candidates: Sequence[Candidate], demands: Demands) -> Integers:
    """The best of each cell, and the best of each category in proportion to its size."""
    cells, chance = Cells.of(candidates, demands), np.random.default_rng(demands.seed)
    costs = LUCK * chance.random(len(candidates)) - Merit.of(candidates).worth
    finest = [cells.of_item, *category_levels(candidates, cells)][-1]
    standing = (ranks_within(finest, costs) + chance.random(len(costs))) / np.bincount(finest)[
        finest
    ]
    places = demands.forms * cells.counts[cells.of_item]
    depth = max(READ_FOR_A_PLACE, READ_AT_LEAST / (demands.forms * demands.length))
    is_read = ranks_within(cells.of_item, standing) < depth * places
    is_read |= ranks_within(cells.of_item, costs) < 2 * places
    return np.flatnonzero(is_read | pinned_in(candidates, demands).any(axis=0))

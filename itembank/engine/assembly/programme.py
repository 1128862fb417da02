"""Picking items as a mixed-integer programme, with x[form, item] = 1 where a form takes an item.

    Σ x[f, i] over a cell = its count        x[f, i] + x[f, j] ≤ 1 for a matched pair
    Σ x[f, i] over a group ≤ 1               Σ x[f, i] over all forms and an item's copies ≤ 1

A form's count in each band may stray from its bounds, at the band's cost.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import block_array, eye_array, kron, triu, vstack

from evenmark.arrays import Booleans, Floats, Integers
from evenmark.wording import gettext as _
from itembank.engine.arrays import Sparse, membership, sparse
from itembank.engine.assembly.demands import Undecided
from itembank.engine.assembly.problem import Clock, Problem
from itembank.engine.progress import Tick

OUT_OF_TIME, INFEASIBLE = 1, 2
GAP, NODES = 0.01, 20
"""The search ends this near the best, or after so many nodes if it has any solution."""
FIRST_SECONDS = 8
MOST_VARIABLES = 300_000


@dataclass(frozen=True)
class Programme:
    """For some forms that share nothing, from some of the items."""

    problem: Problem
    pinned: Booleans
    """Those forms' rows of the problem's."""
    rows: Integers
    """The items to pick from, which include the pinned."""
    clock: Clock
    tick: Tick

    def cheapest(self, costs: Floats) -> Booleans | None:
        """(forms, all items), or None where it is proved that these items give no such forms."""
        bands, forms = self.problem.bands, len(self.pinned)
        met, labels = np.unique(bands.of_item[self.rows], return_inverse=True)
        places = np.repeat(np.arange(len(self.rows)), bands.of_item.shape[1])
        in_band = sparse(np.ones(len(places)), labels.ravel(), places, (len(met), len(self.rows)))
        each, strays = eye_array(forms), eye_array(forms * len(met))
        rules, least, most = self._rules()
        blocks: list[list[Any]] = [[rules, None, None], [kron(each, in_band), strays, -strays]]
        prices = np.append(np.tile(costs[self.rows], forms), np.tile(bands.costs[met], 2 * forms))
        found = self._solve(
            prices,
            LinearConstraint(
                block_array(blocks),
                np.concatenate([least, np.tile(bands.least[met], forms)]),
                np.concatenate([most, np.tile(bands.most[met], forms)]),
            ),
        )
        if found is None:
            return None
        chosen = np.zeros_like(self.pinned)
        chosen[:, self.rows] = found[: forms * len(self.rows)].reshape(forms, -1) > 0.5
        return chosen

    def shortfalls(self) -> Integers | None:
        """How many fewer to ask of each cell, for forms that can be had. None if pins forbid."""
        cells, (rules, least, most) = len(self.problem.cells.paths), self._rules()
        given_up = np.tile(np.arange(cells), len(self.pinned))
        relief = sparse(
            np.ones(len(given_up)), np.arange(len(given_up)), given_up, (len(most), cells)
        )
        costs = np.concatenate([np.zeros(rules.shape[1]), np.ones(cells)])
        found = self._solve(costs, LinearConstraint(block_array([[rules, relief]]), least, most))
        return None if found is None else found[-cells:].round().astype(np.intp)

    def _rules(self) -> tuple[Sparse, Floats, Floats]:
        """The demands as a matrix with its bounds. Each form's cells come first."""
        cells, knowledge, rows = self.problem.cells, self.problem.knowledge, self.rows
        forms, count = len(self.pinned), len(rows)
        if forms * count > MOST_VARIABLES:
            raise Undecided(
                _(
                    "There are too many ways to deal these items to tell whether the forms can "
                    "avoid sharing any. Let them share items, or ask for fewer or shorter forms."
                )
            )
        shape = (len(cells.paths), count)
        in_cell = sparse(np.ones(count), cells.of_item[rows], np.arange(count), shape)
        ends = np.concatenate(triu(knowledge.pairs[rows][:, rows], 1).nonzero())
        pair = np.tile(np.arange(len(ends) // 2), 2)
        in_pair = sparse(np.ones(len(ends)), pair, ends, (len(ends) // 2, count))
        apart = vstack([_sets(knowledge.groups[rows]), in_pair])
        once = kron(np.ones((1, forms)), membership(knowledge.copies[rows]))
        each = eye_array(forms)
        rules = vstack([kron(each, in_cell), kron(each, apart), once], "csr", np.float32)
        counts = np.tile(cells.counts, forms)
        rest = np.ones(rules.shape[0] - len(counts))
        return rules, np.concatenate([counts, 0 * rest]), np.concatenate([counts, rest])

    def _solve(self, costs: Floats, constraint: LinearConstraint) -> Floats | None:
        pinned = self.pinned[:, self.rows].ravel()
        least, most = np.zeros(len(costs)), np.full(len(costs), self.problem.demands.length + 1)
        least[: len(pinned)], most[: len(pinned)] = pinned, 1
        seconds, nodes = FIRST_SECONDS, NODES
        # The solver cannot be interrupted, so it gets short turns, with a tick between them.
        while left := self.clock.left():
            self.tick(0)
            result = milp(
                costs,
                integrality=np.ones(len(costs), int),
                bounds=Bounds(least, most),
                constraints=constraint,
                options={"time_limit": min(seconds, left), "node_limit": nodes, "mip_rel_gap": GAP},
            )
            if result.status == INFEASIBLE:
                return None
            if result.x is not None:
                self.clock.interfered |= result.status == OUT_OF_TIME
                return np.asarray(result.x)
            seconds, nodes = 2 * seconds, min(10 * nodes, 10**9)
        raise Undecided(
            _(
                "Time ran out before any forms were found, though there may be some. "
                "Shorter or fewer forms, or forms that may share items, are quicker to find."
            )
        )


def _sets(labels: Integers) -> Sparse:
    """A row for each label that several items have."""
    return membership(labels)[np.flatnonzero(np.bincount(labels) > 1)]

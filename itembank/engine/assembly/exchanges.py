"""Improving whole forms by trading items, between forms or with the bank, within the demands.

It sees to what a linear programme cannot price: gaps between the forms, pairs that are close
without being matches, and two forms that have many of their shared items in common.
"""

import numpy as np

from evenmark.arrays import Booleans, Floats, Integers
from itembank.engine.assembly.blueprint import ranks_within
from itembank.engine.assembly.problem import Clock, Problem
from itembank.engine.knowledge import dense_row
from itembank.engine.progress import Tick

CLOSENESS_COST, OVERLAP_COST = 3.0, 0.02
"""Costs are in units of an average item's information."""
USE_COST = 1e6
"""Even use of the items comes before everything else."""
MOST_ROUNDS, MOST_STEPS, OFFERS, LEAST_GAIN = 12, 12_000, 500, 1e-4


def improved(
    problem: Problem, chosen: Booleans, chance: np.random.Generator, clock: Clock, tick: Tick
) -> Booleans:
    """Offer each unpinned place its best trade in turn, until a round brings none."""
    market, steps = Market(problem, chosen, chance), 0
    places = np.flatnonzero(market.is_free)
    limit = min(MOST_ROUNDS * len(places), MOST_STEPS)
    traded = True
    while traded and steps < limit:
        traded = False
        for place in chance.permutation(places)[: limit - steps].tolist():
            if not clock.left():
                return market.chosen
            tick((steps := steps + 1) / limit)
            traded |= market.trade(place)
    return market.chosen


class Market:
    """The forms, with running totals from which the cost of any trade follows at once."""

    def __init__(self, problem: Problem, chosen: Booleans, chance: np.random.Generator) -> None:
        self.problem, self.chance = problem, chance
        self.forms, self.items = np.nonzero(chosen)
        """For each place in any form."""
        self.is_free = ~problem.pinned[self.forms, self.items]
        self.closeness = CLOSENESS_COST * problem.knowledge.closeness
        self.chosen = np.zeros_like(chosen)
        self.near = np.zeros(chosen.shape)
        self.clashes = np.zeros(chosen.shape, np.int16)
        self.in_band = np.zeros((len(chosen), len(problem.bands.costs)))
        self.traits = np.zeros((len(chosen), problem.merit.traits.shape[1]))
        self.overlaps = np.zeros((len(chosen), len(chosen)))
        self.uses = np.zeros(len(problem.knowledge.copies), np.intp)
        for form, item in zip(self.forms.tolist(), self.items.tolist(), strict=True):
            self._count(form, item, 1)
        cells = problem.cells
        ranks = ranks_within(
            cells.of_item, chance.random(chosen.shape[1]) / 1e3 - problem.merit.worth
        )
        self.is_promising = ranks < len(chosen) * cells.counts[cells.of_item] + OFFERS

    def trade(self, place: int) -> bool:
        """Make the best trade for the item in this place, if any is a gain."""
        form, item = int(self.forms[place]), int(self.items[place])
        cells, copies = self.problem.cells.of_item, self.problem.knowledge.copies
        close, same = dense_row(self.closeness, item), self.problem.knowledge.same_as(item)
        fits = (cells == cells[item]) & (self.clashes[form] == same) & ~self.chosen[form]

        more_uses = self.uses[copies] - self.uses[copies[item]] + (copies != copies[item])
        wanted = (more_uses < 0) | ((more_uses == 0) & self.is_promising)
        spares = self._some(np.flatnonzero(fits & wanted))
        worth = self.problem.merit.worth
        replacing = self._change(form, item, spares, close[spares], 1 - 1 / len(self.chosen))
        replacing += USE_COST * more_uses[spares] + worth[item] - worth[spares]

        welcome = self.clashes[self.forms, item] == same[self.items]
        welcome &= ~self.chosen[self.forms, item]
        places = self._some(np.flatnonzero(self.is_free & fits[self.items] & welcome))
        forms, others = self.forms[places], self.items[places]
        exchanging = self._change(form, item, others, close[others])
        exchanging += self._change(forms, others, item, close[others])
        if self.uses.max() > 1:
            replacing += self._overlapping(form, item, spares)
            exchanging += self._overlapping(form, item, others, forms)

        costs = np.concatenate([replacing, exchanging])
        if costs.min(initial=0) > -LEAST_GAIN:
            return False
        best = int(costs.argmin())
        self._put(place, int(np.concatenate([spares, others])[best]))
        if best >= len(spares):
            self._put(int(places[best - len(spares)]), item)
        return True

    def _some(self, offers: Integers) -> Integers:
        return offers if len(offers) <= OFFERS else self.chance.choice(offers, OFFERS, False)

    def _change(
        self,
        form: int | Integers,
        out: int | Integers,
        into: int | Integers,
        close: Floats,
        unshared: float = 1,
    ) -> Floats:
        """What a form would pay for one item in place of another. The arguments broadcast.

        `unshared` is the part of its move that the mean of all forms does not follow.
        """
        bands, traits = self.problem.bands, self.problem.merit.traits
        cost = self.near[form, into] - close - self.near[form, out]
        step, gap = traits[into] - traits[out], self.traits[form] - self.traits.mean(axis=0)
        cost += (step * (2 * gap + unshared * step)).sum(axis=-1)
        row, left, joined = np.asarray(form)[..., None], bands.of_item[out], bands.of_item[into]
        had, has = self.in_band[row, left], self.in_band[row, joined]
        leaving = 1.0 * (had <= bands.least[left]) - (had > bands.most[left])
        joining = 1.0 * (has >= bands.most[joined]) - (has < bands.least[joined])
        cost += (bands.costs[left] * (leaving + joining) * (left != joined)).sum(axis=-1)
        return np.asarray(cost)

    def _overlapping(
        self, form: int, item: int, others: Integers, givers: Integers | None = None
    ) -> Floats:
        """The change in the squares of how many items each two forms have in common."""
        steps = 1.0 * self.chosen[:, others].T - self.chosen[:, item]
        steps[:, form] = 0
        if givers is None:
            return np.asarray(
                OVERLAP_COST * (steps * (2 * self.overlaps[form] + steps)).sum(axis=1)
            )
        steps[np.arange(len(givers)), givers] = 0
        gaps = self.overlaps[form] - self.overlaps[givers]
        return np.asarray(OVERLAP_COST * (2 * steps * (gaps + steps)).sum(axis=1))

    def _put(self, place: int, item: int) -> None:
        self._count(int(self.forms[place]), int(self.items[place]), -1)
        self._count(int(self.forms[place]), item, 1)
        self.items[place] = item

    def _count(self, form: int, item: int, sign: int) -> None:
        problem = self.problem
        self.chosen[form, item] = False
        self.overlaps[form] += sign * self.chosen[:, item]
        self.overlaps[:, form] = self.overlaps[form]
        self.chosen[form, item] = sign > 0
        self.near[form] += sign * dense_row(self.closeness, item)
        self.clashes[form, problem.knowledge.same_as(item)] += sign
        self.in_band[form, problem.bands.of_item[item]] += sign
        self.traits[form] += sign * problem.merit.traits[item]
        self.uses[problem.knowledge.copies[item]] += sign

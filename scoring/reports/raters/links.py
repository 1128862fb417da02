"""Who is linked to whom by the scripts that they share, and where those links are thin."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from scipy.sparse import csgraph, csr_array

from evenmark.arrays import Booleans, Integers
from evenmark.charts.networks import Edge, Network
from scoring.engine.diagnoses import Links
from scoring.engine.results import Result
from scoring.reports.details import Grid
from scoring.reports.facts import heeded_markings, shared_scripts
from scoring.reports.findings import cautions
from scoring.reports.findings.values import Finding
from scoring.reports.listing import Column, Listing
from scoring.reports.texts import Texts, count, listed, number, numbers, range_of

FIRM_LINK = 5
"""The fewest scripts that should hold one set of raters to the rest."""
MOST_DRAWN, MOST_SEARCHED = 40, 500
BANDS = (1, 2, 3, 6, 11, 51)


class ThinLink(NamedTuple):
    """Only so many scripts join the raters of `side` to the rest of their group."""

    side: Integers
    scripts: int


@dataclass(frozen=True)
class Linking:
    result: Result

    @cached_property
    def links(self) -> Links:
        """Within groups. A rater who is set aside links nobody."""
        links, group = self.result.diagnosis.links, self.result.raters.linked_group
        kept = (group[links.rater] == group[links.other]) & (group[links.rater] > 0)
        return Links(links.rater[kept], links.other[kept], links.scripts[kept])

    @cached_property
    def _forest(self) -> tuple[Integers, Integers]:
        """The strongest links that span the raters: a depth-first order, and their parents."""
        links, size = self.links, len(self.result.raters.raters)
        # A last node, joined to all by the weakest links, makes one tree of the whole forest.
        ends = np.append(links.rater, np.arange(size)), np.append(links.other, np.full(size, size))
        lengths = np.append(1 / links.scripts, np.full(size, 2.0))
        tree = csgraph.minimum_spanning_tree(csr_array((lengths, ends), (size + 1, size + 1)))
        order, parents = csgraph.depth_first_order(tree, size, directed=False)
        return order[1:], parents

    @cached_property
    def thin_links(self) -> list[ThinLink]:
        """The thinnest first. Each cuts the forest at one link, and counts every script across."""
        group = self.result.raters.linked_group
        if len(group) > MOST_SEARCHED or self.result.options.random_allocation:
            return []
        (order, parents), (script, rater) = self._forest, heeded_markings(self.result)
        below = np.eye(len(group) + 1, len(group), dtype=bool)
        for node in order[::-1]:
            below[parents[node]] |= below[node]
        found = []
        for node in order[parents[order] < len(group)]:
            sides = below[node], (group == group[node]) & ~below[node]
            near, far = (np.bincount(script, side[rater]) > 0 for side in sides)
            if (across := int(np.sum(near & far))) < FIRM_LINK:
                found.append(ThinLink(np.flatnonzero(min(sides, key=np.sum)), across))
        return sorted(found, key=lambda each: (-len(each.side), each.scripts))

    @cached_property
    def findings(self) -> list[Finding]:
        apart = cautions.unlinked(self.result) or cautions.own_parts(self.result)
        return [each for each in (apart or self._linked(), self._thin()) if each]

    def _linked(self) -> Finding | None:
        active = self.result.raters.linked_group > 0
        if self.result.linked_groups > 1 or active.sum() < 2:
            return None
        shared = shared_scripts(self.result)[active]
        if self.result.options.random_allocation:
            sentence = _(
                "Scripts were dealt at random, which links raters even where they share none."
            )
        elif shared.any():
            sentence = _("Scripts that the typical rater shares with colleagues: %(count)s.")
            sentence %= {"count": number(float(np.median(shared)), 0)}
        else:
            sentence = _(
                "They share no script, but are linked through examinees and tasks that they have "
                "in common."
            )
        return Finding(
            "linked", "note", _("All the raters are linked, so they can be compared"), (sentence,)
        )

    def _thin(self) -> Finding | None:
        if not self.thin_links:
            return None
        first, ids = self.thin_links[0], self.result.raters.raters
        sentences = [
            ngettext(
                "Only %(count)s script joins %(raters)s to the other raters.",
                "Only %(count)s scripts join %(raters)s to the other raters.",
                first.scripts,
            )
            % {"count": first.scripts, "raters": listed(ids[n] for n in first.side)}
        ]
        if others := np.setdiff1d(
            [n for each in self.thin_links for n in each.side], first.side
        ).tolist():
            also = _("Also thinly linked: %(raters)s.")
            sentences.append(also % {"raters": listed(ids[n] for n in others)})
        sentences.append(
            _(
                "So thin a link tells little and corrects little. Five to ten shared scripts "
                "would make it firm."
            )
        )
        return Finding("thin-links", "caution", _("Some links are thin"), tuple(sentences))

    @cached_property
    def networks(self) -> list[Network]:
        """One for each group, unless there are too many raters to draw."""
        ids, group, links = self.result.raters.raters, self.result.raters.linked_group, self.links
        if len(ids) > MOST_DRAWN:
            return []
        order, is_thin = self._forest[0], self._crosses_a_thin_link()
        found = []
        for each in np.flatnonzero(np.bincount(group)[1:] > 1) + 1:
            members = order[group[order] == each].tolist()
            edges = [
                Edge(
                    members.index(links.rater[n]),
                    members.index(links.other[n]),
                    int(links.scripts[n]),
                    bool(is_thin[n]),
                )
                for n in np.flatnonzero(group[links.rater] == each)
            ]
            title = _("Group %(number)s") % {"number": each}
            if self.result.linked_groups == 1:
                title = _("Shared scripts")
            found.append(Network(title, [ids[n] for n in members], edges))
        return found

    def _crosses_a_thin_link(self) -> Booleans:
        links, crosses = self.links, np.zeros(len(self.links.rater), bool)
        for each in self.thin_links:
            crosses |= np.isin(links.rater, each.side) != np.isin(links.other, each.side)
        return crosses

    @property
    def lone_raters(self) -> str:
        group, ids = self.result.raters.linked_group, self.result.raters.raters
        alone = np.flatnonzero((np.bincount(group)[group] == 1) & (group > 0))
        return listed(ids[n] for n in alone) if len(alone) else ""

    @cached_property
    def pairs(self) -> Listing | None:
        """The graph as a table."""
        links, ids = self.links, self.result.raters.raters
        if not (self.networks and len(links.rater)):
            return None
        fields = {
            "rater": Texts(ids, links.rater),
            "other": Texts(ids, links.other),
            "scripts": numbers(links.scripts, 0),
        }
        columns = [
            Column(_("Rater"), "rater", numeric=False),
            Column(_("Colleague"), "other", numeric=False),
            Column(_("Shared scripts"), "scripts"),
        ]
        return Listing(_("The links as a table"), fields, columns, page_rows=10)

    @cached_property
    def overview(self) -> list[Grid]:
        """In place of a graph that could not be read."""
        group = self.result.raters.linked_group
        if len(group) <= MOST_DRAWN:
            return []
        sizes, shared = np.bincount(group)[1:], shared_scripts(self.result)[group > 0]
        by_size = [
            (label, count(within.sum()), count(sizes[within].sum()))
            for label, within in _bands(sizes)
        ]
        by_scripts = [(label, count(within.sum())) for label, within in _bands(shared)]
        return [
            Grid(
                _("Sizes of the linked groups"),
                (_("Raters in a group"), _("Groups"), _("Raters")),
                by_size if len(sizes) > 1 else [],
            ),
            Grid(_("Scripts shared with colleagues"), (_("Scripts"), _("Raters")), by_scripts),
        ]


def _bands(values: Integers) -> list[tuple[str, Booleans]]:
    """The bands that hold some value, each named by its least and greatest."""
    band = np.digitize(values, BANDS)
    found = []
    for each in np.unique(band):
        low, high = (count(end(values[band == each])) for end in (np.min, np.max))
        found.append((low if low == high else range_of(low, high), band == each))
    return found

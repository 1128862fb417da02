"""Turning the engine's trees into outlines, and carrying corrections from one to the next."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace
from itertools import count

from itembank.engine.results import Category
from itembank.outline import Outline

LEAST_OVERLAP = 0.5
"""Two categories are one and the same if they share this much of all their items."""


def graft(outline: Outline, categories: Iterable[Category], parent: int | None = None) -> list[int]:
    """Add the engine's categories as new nodes, and file their items there."""
    keys = []
    for category in categories:
        names = (f"{category.name} {n}" if n > 1 else category.name for n in count(1))
        key = outline.child(next(n for n in names if outline.find(n, parent) is None), parent)
        outline.nodes[key].terms = list(category.terms)
        outline.nodes[key].samples = [int(item) for item in category.samples]
        if category.children:
            graft(outline, category.children, key)
        else:
            outline.file(map(int, category.items), key)
        keys.append(key)
    return keys


def split_into(outline: Outline, key: int, parts: Iterable[Category]) -> None:
    """Put the parts where the node was. Its subcategories are shared out whole among them."""
    old, children = deepcopy(outline), outline.children()[key]
    outline.remove(key)
    keys = graft(outline, parts, old.nodes[key].parent)
    for child, part in _shared_out(old, children, outline).items():
        copies = {key: part}
        for each in old.walk(child):
            node = old.nodes[each]
            parent = copies[old.lineage(each)[-2]]
            copies[each] = outline.child(node.name, parent)
            outline.nodes[copies[each]] = replace(node, parent=parent)
        for item in old.items(child):
            outline.file([item], copies[old.places[item]], pin=item in old.pinned)
    totals, below = outline.totals(), outline.children()
    for part in keys:
        outline.nodes[part].corrected = True
        if not totals[part] and not below[part]:
            outline.remove(part)


def _shared_out(old: Outline, children: list[int], split: Outline) -> dict[int, int]:
    """Each child goes to the part with most of its items, once every part has had its pick."""
    parts = [key for key in split.nodes if key not in old.nodes]
    shares: dict[tuple[int, int], float] = {}
    for child in children:
        counts = Counter(split.places.get(item) for item in old.items(child))
        shares |= {(child, part): counts[part] / max(counts.total(), 1) for part in parts}
    best = sorted(shares, key=lambda pair: -shares[pair])
    homes: dict[int, int] = {}
    for child, part in best:
        if child not in homes and part not in homes.values():
            homes[child] = part
    for child, part in best:
        homes.setdefault(child, part)
    return {child: homes[child] for child in children}


def carry_over(old: Outline, fresh: Outline) -> None:
    """Give a fresh tree the corrections that were made to an old one.

    A corrected category keeps its name, its subcategories and its items, and a pinned item keeps
    its category. Each hangs beneath whatever the fresh tree now calls its parent.
    """
    held = {key for key in old.nodes if any(old.nodes[up].corrected for up in old.lineage(key))}
    staying = {
        item: key
        for item, key in old.places.items()
        if item in fresh.places and (key in held or item in old.pinned)
    }
    staying |= _newcomers(old, fresh, held)
    needed = {up for key in {*held, *staying.values()} for up in old.lineage(key)}
    successors = _successors(old, fresh, needed - held)
    for key in old.walk():
        if key in needed and key not in successors:
            node = old.nodes[key]
            parent = None if node.parent is None else successors[node.parent]
            successors[key] = fresh.child(node.name, parent)
            copy = fresh.nodes[successors[key]]
            copy.corrected |= node.corrected
            copy.terms, copy.samples = node.terms or copy.terms, node.samples or copy.samples
    totals = fresh.totals()
    awaiting = [key for key, node in fresh.nodes.items() if node.corrected and not totals[key]]
    for item, key in staying.items():
        fresh.file([item], successors[key], pin=item in old.pinned)
    fresh.prune(spared=[*awaiting, *(successors[key] for key in held)])
    totals = fresh.totals()
    fresh.nodes = dict(sorted(fresh.nodes.items(), key=lambda each: -totals[each[0]]))


def corrected_since(earlier: Outline, now: Outline) -> Outline:
    """The outline with only those corrections marked that the earlier one lacks."""
    later = deepcopy(now)
    moved = {item for item, key in now.places.items() if earlier.places.get(item) != key}
    merged_into = {
        now.places[i]
        for i in moved
        if earlier.places.get(i, 0) not in now.nodes and i in earlier.places
    }
    later.pinned &= moved
    for key, node in later.nodes.items():
        node.corrected &= node != earlier.nodes.get(key) or key in merged_into
    return later


def _newcomers(old: Outline, fresh: Outline, held: set[int]) -> dict[int, int]:
    """New items follow their fresh category, where most of it goes to corrected ones."""
    origins: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for item, key in fresh.places.items():
        if item in old.places:
            origins[key][old.places[item]] += 1
    leads = {}
    for key, counts in origins.items():
        kept = Counter({origin: n for origin, n in counts.items() if origin in held})
        if 2 * kept.total() > counts.total():
            leads[key] = kept.most_common(1)[0][0]
    return {
        item: leads[key]
        for item, key in fresh.places.items()
        if item not in old.places and key in leads
    }


def _successors(old: Outline, fresh: Outline, keys: set[int]) -> dict[int, int]:
    """For each old node, the fresh one at its level that has much the same items, if any."""
    moves = Counter((key, fresh.places[i]) for i, key in old.places.items() if i in fresh.places)
    shared: Counter[tuple[int, int]] = Counter()
    for (before, after), n in moves.items():
        shared.update(
            dict.fromkeys(zip(old.lineage(before), fresh.lineage(after), strict=False), n)
        )
    old_totals, fresh_totals = old.totals(), fresh.totals()
    return {
        before: after
        for (before, after), n in shared.items()
        if before in keys and n >= LEAST_OVERLAP * (old_totals[before] + fresh_totals[after] - n)
    }

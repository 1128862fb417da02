"""A category tree with its items, as a plain value. Proposed and accepted trees are both this."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from evenmark.errors import InputError
from evenmark.wording import gettext as _

FORMAT = 1
MOST_LEVELS = 30
SEPARATOR = " › "
Path = tuple[str, ...]


@dataclass
class Node:
    name: str
    parent: int | None
    corrected: bool = False
    terms: list[str] = field(default_factory=list)
    samples: list[int] = field(default_factory=list)


@dataclass
class Outline:
    nodes: dict[int, Node] = field(default_factory=dict)
    """New nodes take ids below 0, which no stored category has."""
    places: dict[int, int] = field(default_factory=dict)
    """From each filed item to its node."""
    pinned: set[int] = field(default_factory=set)
    """Items that the instructor filed."""

    def __post_init__(self) -> None:
        self._named = {(node.parent, node.name): key for key, node in self.nodes.items()}
        self._lowest = min([0, *self.nodes])

    def packed(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "nodes": [[key, vars(node)] for key, node in self.nodes.items()],
            "places": list(self.places.items()),
            "pinned": sorted(self.pinned),
        }

    @classmethod
    def unpacked(cls, data: dict[str, Any]) -> Self:
        nodes = {key: Node(**fields) for key, fields in data["nodes"]}
        return cls(nodes, dict(data["places"]), set(data["pinned"]))

    def lineage(self, key: int | None) -> list[int]:
        """The node's ancestors from the top, then the node."""
        keys = []
        while key is not None:
            keys.append(key)
            key = self.nodes[key].parent
        return keys[::-1]

    def path(self, key: int | None) -> Path:
        return tuple(self.nodes[each].name for each in self.lineage(key))

    def label(self, key: int | None) -> str:
        return SEPARATOR.join(self.path(key))

    def children(self) -> defaultdict[int | None, list[int]]:
        below: defaultdict[int | None, list[int]] = defaultdict(list)
        for key, node in self.nodes.items():
            below[node.parent].append(key)
        return below

    def walk(self, top: int | None = None) -> Iterator[int]:
        """`top` and every node below it, parents first."""
        below = self.children()
        waiting = below[None][::-1] if top is None else [top]
        while waiting:
            yield (key := waiting.pop())
            waiting += below[key][::-1]

    def items(self, key: int) -> list[int]:
        """Those at or below the node."""
        keys = set(self.walk(key))
        return [item for item, place in self.places.items() if place in keys]

    def totals(self) -> Counter[int]:
        """How many items are at or below each node."""
        totals: Counter[int] = Counter()
        for key, count in Counter(self.places.values()).items():
            totals.update(dict.fromkeys(self.lineage(key), count))
        return totals

    def find(self, name: str, parent: int | None) -> int | None:
        return self._named.get((parent, name))

    def child(self, name: str, parent: int | None) -> int:
        """The parent's child of this name, which is made if need be."""
        if (parent, name) not in self._named:
            self._check_depth(len(self.lineage(parent)) + 1)
            self._lowest -= 1
            self.nodes[self._lowest] = Node(name, parent)
            self._named[parent, name] = self._lowest
        return self._named[parent, name]

    def reach(self, path: Sequence[str], top: int | None = None) -> int | None:
        """The node at this path below `top`, which is made if need be."""
        for name in path:
            top = self.child(name, top)
        return top

    def add(self, name: str, parent: int | None) -> int:
        self._check_free(name, parent)
        key = self.child(name, parent)
        self.nodes[key].corrected = True
        return key

    def rename(self, key: int, name: str) -> None:
        self._put(key, name, self.nodes[key].parent)

    def move(self, key: int, parent: int | None, new_name: str = "") -> None:
        self._check_outside(key, parent)
        self._put(key, new_name or self.nodes[key].name, parent)
        self._check_depth(max(len(self.lineage(each)) for each in self.walk(key)))

    def merge(self, key: int, into: int) -> None:
        """Give the node's items and children to another. Children of one name merge too."""
        self._check_outside(key, into)
        gone = self.nodes[key]
        # Frees its name for a child, where it merges into its own parent.
        del self._named[gone.parent, gone.name]
        for child in self.children()[key]:
            if (namesake := self.find(self.nodes[child].name, into)) is None:
                self.move(child, into)
            else:
                self.merge(child, namesake)
        self.places |= {item: into for item, place in self.places.items() if place == key}
        del self.nodes[key]
        kept = self.nodes[into]
        kept.terms = list(dict.fromkeys([*kept.terms[:4], *gone.terms[:4]]))
        kept.corrected = True

    def file(self, items: Iterable[int], key: int | None, *, pin: bool = False) -> None:
        for item in items:
            if key is None:
                self.places.pop(item, None)
            else:
                self.places[item] = key
            if pin and key is not None:
                self.pinned.add(item)
            else:
                self.pinned.discard(item)

    def remove(self, key: int) -> None:
        """Delete the node and those below it. Their items go to its parent."""
        self.file(self.items(key), self.nodes[key].parent)
        self._drop(list(self.walk(key)))

    def prune(self, spared: Iterable[int] = ()) -> None:
        """Delete each node that leads to no item and to none of the spared."""
        ends = {*self.places.values(), *spared} & self.nodes.keys()
        self._drop(self.nodes.keys() - {each for key in ends for each in self.lineage(key)})

    def _drop(self, keys: Iterable[int]) -> None:
        for key in keys:
            node = self.nodes.pop(key)
            del self._named[node.parent, node.name]

    def _put(self, key: int, name: str, parent: int | None) -> None:
        node = self.nodes[key]
        if self.find(name, parent) != key:
            self._check_free(name, parent)
        del self._named[node.parent, node.name]
        node.name, node.parent, node.corrected = name, parent, True
        self._named[parent, name] = key

    def _check_free(self, name: str, parent: int | None) -> None:
        if self.find(name, parent) is not None:
            raise InputError(
                _("There is already a “%(name)s” there. Merge the two, or rename one.")
                % {"name": name}
            )

    def _check_outside(self, key: int, target: int | None) -> None:
        if key in self.lineage(target):
            raise InputError(_("A category cannot go inside itself."))

    def _check_depth(self, depth: int) -> None:
        if depth > MOST_LEVELS:
            raise InputError(
                _("Categories can be %(limit)s levels deep at most.") % {"limit": MOST_LEVELS}
            )

"""A rubric with all of its wording, as plain values: what the editor and the files hold."""

from dataclasses import dataclass, field
from typing import NamedTuple

from assessment.ratings import Criterion

MOST_CRITERIA, MOST_LEVELS, MOST_CELLS = 200, 1_001, 20_000
LONGEST_NAME, LONGEST_TEXT = 200, 5_000
LARGEST_NUMBER = 1_000_000


class GridLevel(NamedTuple):
    points: float
    name: str = ""
    descriptor: str = ""


@dataclass(frozen=True)
class GridRow:
    """A criterion, with its levels from the highest down.

    With `span`, any mark from its first number to its second is allowed, and the levels, if there
    are any, only describe bands.
    """

    name: str
    levels: tuple[GridLevel, ...] = ()
    span: tuple[float, float] | None = None
    weight: float = 1.0
    description: str = ""
    id: int | None = field(default=None, compare=False)
    """Of the stored criterion that this stands for."""

    @classmethod
    def of(cls, scale: Criterion, description: str = "") -> "GridRow":
        levels = tuple(map(GridLevel, reversed(scale.levels)))
        span = None if levels else (scale.minimum, scale.maximum)
        return cls(scale.name, levels, span, scale.weight, description)

    @property
    def is_worded(self) -> bool:
        return bool(self.description) or any(each.name or each.descriptor for each in self.levels)

    @property
    def scale(self) -> Criterion:
        if self.span:
            return Criterion(self.name, *self.span, self.weight)
        points = tuple(sorted(level.points for level in self.levels))
        return Criterion(self.name, points[0], points[-1], self.weight, points)


@dataclass(frozen=True)
class Grid:
    name: str
    rows: tuple[GridRow, ...]
    notes: tuple[str, ...] = field(default=(), compare=False)
    """What a reader left out or assumed, in sentences."""
    guessed: bool = field(default=False, compare=False)
    """The file gave no points, so somebody must check them."""

"""Questions as plain values without Django: what the formats read and write."""

from dataclasses import dataclass, field
from enum import StrEnum

IMAGE_FOLDER = "images/"
"""An item's HTML refers to its own files as this, then the percent-encoded name."""
NOTICE_TYPES = ("description", "random", "text", "text_only_question")
"""The formats' names for what stands among questions, but asks nothing."""


class ItemType(StrEnum):
    CHOICE = "choice"
    TRUE_FALSE = "truefalse"
    SHORT_ANSWER = "shortanswer"
    NUMERICAL = "numerical"
    ESSAY = "essay"
    OTHER = "other"
    """Searched and grouped by its text, but not editable."""


@dataclass(frozen=True)
class Choice:
    """An option, or an accepted answer. A true/false item has two: true, then false."""

    text: str
    """HTML for an option; plain text for a short answer or a number."""
    credit: float = 0.0
    """The share of the item's points, from −1 to 1."""
    feedback: str = ""
    tolerance: float = 0.0


@dataclass(frozen=True)
class Image:
    """A file that the item's HTML refers to. Most are images."""

    name: str
    content: bytes


@dataclass(frozen=True)
class Original:
    """A question as its own format wrote it, for what `Item` has no field for."""

    format: str
    type: str
    """The format's own name for the kind of question."""
    text: str


@dataclass(frozen=True)
class Item:
    """One question. Its HTML is kept as it came, and is sanitised only for display."""

    id: str
    """The id that it has outside Evenmark; empty where its file gave none."""
    type: ItemType
    stem: str
    name: str = ""
    choices: tuple[Choice, ...] = ()
    multiple: bool = False
    """Several options may be chosen at once."""
    feedback: str = ""
    points: float = 1.0
    path: tuple[str, ...] = ()
    """Categories from coarse to fine; empty for an unfiled item."""
    tags: tuple[str, ...] = ()
    images: tuple[Image, ...] = ()
    extra: dict[str, str] = field(default_factory=dict)
    """Further columns of a table, by heading."""
    original: Original | None = None

    @property
    def is_notice(self) -> bool:
        kind = self.original.type if self.original else ""
        return self.type is ItemType.OTHER and kind in NOTICE_TYPES


@dataclass(frozen=True)
class Fault:
    """A question that could not be read."""

    place: str
    cause: str


@dataclass(frozen=True)
class BankReading:
    """The questions that could be read, those that could not, and anything left out."""

    format: str
    items: tuple[Item, ...]
    faults: tuple[Fault, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Loss:
    """Something that a format cannot carry."""

    item: int
    """The item's position among those to be written."""
    what: str
    whole_item: bool = False


@dataclass(frozen=True)
class Export:
    """A file, and everything that it lacks."""

    content: bytes
    losses: tuple[Loss, ...] = ()

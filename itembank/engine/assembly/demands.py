"""What assembly takes and gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from evenmark.errors import InputError
from evenmark.wording import gettext as _
from itembank.engine.options import MOST_SEED
from itembank.engine.results import CategoryPath
from itembank.response import Parameters

MOST_FORMS, MOST_LENGTH, MOST_PLACES, MOST_SECONDS = 100, 500, 10_000, 3600


class Impossible(InputError):
    """No forms meet the demands, and that is proved. The message says what to relax."""


class Undecided(InputError):
    """The search ended without forms, though there may be some."""


@dataclass(frozen=True)
class Candidate:
    """An item that a form may take."""

    id: str
    path: CategoryPath = ()
    parameters: Parameters | None = None
    doubtful: bool = False
    """Its key looks wrong, so it is the last choice."""
    name: str = ""
    """What messages call it, in place of its id."""


@dataclass(frozen=True)
class Demands:
    forms: int
    length: int
    quotas: Mapping[CategoryPath, int] = field(default_factory=dict)
    """Exactly so many in each form from a category, those of its subcategories included."""
    pins: Sequence[tuple[int, str]] = ()
    """A form, counted from 1, and an item that it must have."""
    share: bool = True
    """Where there are too few items, forms share as few as they can rather than being refused."""
    allow_related: bool = False
    """Items on the same knowledge may meet in a form. Duplicates never do."""
    seed: int = 1
    seconds: float = 60

    def __post_init__(self) -> None:
        limits = [
            (1, self.forms, MOST_FORMS, _("The number of forms must be from 1 to %(limit)s.")),
            (1, self.length, MOST_LENGTH, _("A form’s length must be from 1 to %(limit)s.")),
            (
                1,
                self.forms * self.length,
                MOST_PLACES,
                _("The forms together can hold %(limit)s items at most."),
            ),
            (0, self.seed, MOST_SEED, _("The seed must be from 0 to %(limit)s.")),
            (0, self.seconds, MOST_SECONDS, _("The time limit is %(limit)s seconds at most.")),
        ]
        quota = _("A category can give from 0 to %(limit)s items, which is a form’s length.")
        limits += [(0, count, self.length, quota) for count in self.quotas.values()]
        for least, value, most, why in limits:
            if not least <= value <= most:
                raise InputError(why % {"limit": f"{most:,}"})
        if () in self.quotas:
            raise InputError(_("Choose a category for each number of items."))
        for form, _item in self.pins:
            if not 1 <= form <= self.forms:
                why = _("An item is pinned in form %(form)d. Unpin it, or keep that form.")
                raise Impossible(why % {"form": form})


@dataclass(frozen=True)
class Forms:
    items: tuple[tuple[str, ...], ...]
    """Each form's ids, in the order of the candidates."""
    shared: int
    """How many items stand in more than one form. An item and its duplicates count as one."""
    most_uses: int
    """The most forms that any one item stands in."""
    hurried: bool
    """Time ran out, so better forms may exist, and the same seed may give others."""

"""The ids, text and people in what an LMS sends, whether in a launch or a roster."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evenmark.text import storable

MAX_ID_LENGTH = 255
VARIABLE = re.compile(r"\$\w+(\.\w+)+")
"""An LMS sends a variable that it has no value for as it stands, such as “$Person.sourcedId”."""


@dataclass(frozen=True)
class LmsMember:
    """Somebody as the LMS describes them. With no `roles`, they have left the course."""

    subject: str
    roles: Sequence[str] = ()
    name: str = ""
    email: str = ""
    number: str = ""
    is_launching: bool = False

    @property
    def alias(self) -> str:
        """What tells them apart where the LMS withholds names."""
        return tidy(self.email) or tidy(self.number) or self.subject


def is_id(value: object) -> bool:
    """Whether an LMS's id can be kept just as it is. Cutting one short could make two alike."""
    return isinstance(value, str) and 0 < len(value) <= MAX_ID_LENGTH and storable(value) == value


def as_text(value: object) -> str:
    """Some LMSs give an id as a number."""
    return str(value) if type(value) in (str, int) else ""


def tidy(value: object, length: int = 200) -> str:
    """An LMS's text on one line."""
    text = " ".join(storable(as_text(value)).split())[:length]
    return "" if VARIABLE.fullmatch(text) else text


def full_name(said: Mapping[str, Any]) -> str:
    parts = (tidy(said.get(each)) for each in ("given_name", "family_name"))
    return tidy(said.get("name")) or " ".join(parts).strip()

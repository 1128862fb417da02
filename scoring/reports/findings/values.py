"""One thing that a report says."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """`topic` is a fixed name for code; `title` and `sentences` are for the reader."""

    topic: str
    level: Literal["note", "caution", "stop"]
    title: str
    sentences: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

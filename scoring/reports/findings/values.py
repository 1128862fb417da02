"""One thing that a report says."""

from dataclasses import dataclass
from typing import Literal

from django.utils.translation import gettext as _

from evenmark.wording import paragraph


@dataclass(frozen=True)
class Finding:
    """`topic` is a fixed name for code; `title` and `sentences` are for the reader."""

    topic: str
    level: Literal["note", "caution", "stop"]
    title: str
    sentences: tuple[str, ...]

    @property
    def text(self) -> str:
        """Japanese puts no space after its full stop."""
        return paragraph(self.sentences)

    @property
    def title_as_sentence(self) -> str:
        return _("%(sentence)s.") % {"sentence": self.title}

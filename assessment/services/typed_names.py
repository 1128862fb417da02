"""Telling which examinee or section somebody means by what they typed."""

import re
from collections import defaultdict
from collections.abc import Iterable

from django.utils.translation import gettext as _

from assessment.formats.spelling import unpadded
from assessment.formats.words import fold
from assessment.models import Examinee
from assessment.services.conflicts import sections_in
from evenmark.errors import InputError

KIND = re.compile(r"(?:(section|クラス)|examinee|受験者)[ :：]+(.+)", re.IGNORECASE)


class Names:
    """An exam's examinees and sections, as people type them in a list."""

    def __init__(self, examinees: Iterable[Examinee]) -> None:
        self.sections: dict[str, str] = {}
        self.codes: dict[str, Examinee] = {}
        self.others: dict[str, list[Examinee]] = defaultdict(list)
        for examinee in examinees:
            self.sections |= {fold(name): name for name in sections_in(examinee.section)}
            self.codes[examinee.code] = examinee
            spellings = (examinee.code, examinee.name, examinee.email, str(examinee))
            for key in {loose_key(text) for text in spellings if text}:
                self.others[key].append(examinee)

    def split(self, cells: Iterable[str]) -> list[str]:
        """The items of lists, without parting “Lee, Ann” where that is a name."""
        items = list(cells)
        for separator in ("[;；|\n]", "[,、，]", " and "):
            parts = [[item] if self._knows(item) else re.split(separator, item) for item in items]
            items = [part.strip() for each in parts for part in each if part.strip()]
        spaced = [item.split() if not self._knows(item) else [item] for item in items]
        return [
            part
            for item, parts in zip(items, spaced, strict=True)
            for part in (parts if all(map(self._knows, parts)) else [item])
        ]

    def _knows(self, text: str) -> bool:
        texts = [text, kind[2]] if (kind := KIND.fullmatch(text)) else [text]
        return any(fold(each) in self.sections or loose_key(each) in self.others for each in texts)

    def section(self, text: str) -> str:
        return self.sections.get(fold(text), text)

    def examinee(self, text: str) -> Examinee:
        found = [self.codes[text]] if text in self.codes else self.others.get(loose_key(text), [])
        if len(found) > 1:
            why = _("“%(name)s” could be several examinees. Give the number.")
            raise InputError(why % {"name": text})
        if not found:
            why = _(
                "“%(name)s” is not in this exam. Check the spelling, or add the examinees first."
            )
            raise InputError(why % {"name": text})
        return found[0]

    def conflict(self, text: str) -> Examinee | str:
        """An examinee, or the name of a section."""
        is_section, is_person = fold(text) in self.sections, loose_key(text) in self.others
        if is_section and is_person:
            why = _("Write “section %(name)s” or “examinee %(name)s”, since it could be either.")
            raise InputError(why % {"name": text})
        if not (is_section or is_person) and (kind := KIND.fullmatch(text)):
            text, is_section = kind[2], bool(kind[1])
        return self.section(text) if is_section else self.examinee(text)


def loose_key(text: str) -> str:
    """Alike for 007 and 7, and for “Lee, Ann” and “ann lee”."""
    parts = text.replace(",", " ").split() if text.isascii() else [text]
    return unpadded("".join(sorted(map(fold, parts))))

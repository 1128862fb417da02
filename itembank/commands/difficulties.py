"""Items' difficulties, from further columns of their file."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from evenmark.errors import InputError
from evenmark.wording import gettext as _
from itembank.formats.answers import folded
from itembank.formats.results.words import number_in
from itembank.formats.table.headings import word_of
from itembank.items import Item
from itembank.response import Parameters
from itembank.shares import USUAL_DISCRIMINATION, imported_shares, parameters_of

UNCLEAR_HEADINGS = ("difficulty", "難易度", "困難度")
"""Files put logits, shares, and grades from 1 to 5 under these, so they are never assumed."""
BLANKS = ("", "-", "na", "n/a", "nan", "null", "none")
MOST_LOGITS = 20


class Columns:
    """Each is read as a dictionary by the items' positions, without those that have no value."""

    def __init__(self, file: object, items: Sequence[Item], ids: Sequence[str]) -> None:
        self.file, self.items, self.ids = file, items, ids
        self.headings = {word_of(name): name for item in items for name in item.extra}

    def logits(self, name: str) -> dict[int, float]:
        values = {at: number_in(text) for at, text in self._cells(name).items()}
        valid = {at: n for at, n in values.items() if n is not None and abs(n) <= MOST_LOGITS}
        wanted = _("a number from -%(most)s to %(most)s")
        return self._complete(name, valid, wanted % {"most": MOST_LOGITS})

    def shares(self, name: str) -> dict[int, float]:
        cells = ((at, None, [("p_correct", text)]) for at, text in self._cells(name).items())
        return self._complete(name, imported_shares(cells), _("a share, such as 0.62 or 62%"))

    def _cells(self, name: str) -> dict[int, str]:
        if (word := word_of(name)) not in self.headings:
            others = _(", ").join(self.headings.values())
            fault = (
                _("%(file)s has no column “%(name)s”. Its further columns: %(others)s.")
                if others
                else _("%(file)s has no column “%(name)s”. Its further columns: none.")
            )
            raise InputError(fault % {"file": self.file, "name": name, "others": others})
        return {
            at: text
            for at, item in enumerate(self.items)
            for heading, text in item.extra.items()
            if word_of(heading) == word and folded(text) not in BLANKS
        }

    def _complete(self, name: str, values: dict[int, float], wanted: str) -> dict[int, float]:
        for at, text in self._cells(name).items():
            if at not in values:
                fault = _("%(file)s, item %(id)s: “%(text)s” under %(name)s is not %(wanted)s.")
                place = {"file": self.file, "id": self.ids[at], "name": name}
                raise InputError(fault % {**place, "text": text[:40], "wanted": wanted})
        return values


def read_parameters(
    arguments: Namespace, items: Sequence[Item], ids: Sequence[str]
) -> tuple[dict[int, Parameters], list[str]]:
    """By the items' positions, with a note on what was found."""
    columns = Columns(arguments.bank, items, ids)
    if arguments.difficulty:
        slopes = columns.logits(arguments.discrimination) if arguments.discrimination else {}
        found = {
            at: Parameters(difficulty, slopes.get(at, USUAL_DISCRIMINATION), 0, calibrated=True)
            for at, difficulty in columns.logits(arguments.difficulty).items()
        }
    elif arguments.discrimination:
        raise InputError(_("--discrimination needs --difficulty."))
    else:
        cells = ((at, None, list(item.extra.items())) for at, item in enumerate(items))
        name = arguments.share_right
        shares = columns.shares(name) if name else imported_shares(cells)
        found = {at: replace(parameters_of(p, p, p), calibrated=True) for at, p in shares.items()}
    if found:
        return found, [
            _("Difficulties in the file: items %(count)s.") % {"count": f"{len(found):,}"}
        ]
    advice = _("The column “%(name)s” is not used. Name it with --difficulty or --share-right.")
    unclear = (name for word, name in columns.headings.items() if word in UNCLEAR_HEADINGS)
    return found, [advice % {"name": name} for name in unclear]

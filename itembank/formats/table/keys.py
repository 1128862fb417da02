"""Which choice an answer cell means. “2” may be the second choice, or the one that reads 2."""

from collections import Counter
from collections.abc import Iterable, Sequence

from evenmark.wording import gettext as _
from itembank.formats.aiken import CHOICE
from itembank.formats.answers import label_position, labels_in, positions_by_text
from itembank.formats.gathering import Broken, quoted
from itembank.formats.table.cells import listed

CLEAR_MAJORITY = 4


class AnswerKey:
    """Settles a doubtful answer by the habit that the sheet's other rows show."""

    def __init__(
        self, rows: Iterable[tuple[Sequence[str], str]], first_number: int, numbered: bool
    ) -> None:
        """`rows` are choices and an answer cell; `numbered` is whether the heading says so."""
        self.numbered = numbered
        self.habits: Counter[str] = Counter()
        from_zero = from_one = 0
        for texts, answer in rows:
            if not answer or not any(texts):  # A typed answer says nothing about choices.
                continue
            labels = labels_in(answer)
            is_label = bool(self._by_label(texts, labels, 1) or self._by_label(texts, labels, 0))
            if not is_label:
                self.habits["text"] += bool(_by_text(texts, answer))
            elif answer in texts:
                continue
            elif labels[0].isdigit():
                self.habits["number"] += 1
                from_zero += "0" in labels
                from_one += str(_filled(texts)) in labels
            else:
                self.habits["letter"] += 1
        self.first_number = 0 if from_zero and not from_one else first_number

    def right(self, texts: Sequence[str], answer: str) -> list[int]:
        """The positions of the right choices among `texts`, in which blanks keep their places."""
        labels = labels_in(answer)
        by_label = self._by_label(texts, labels, self.first_number)
        if by_label and labels[0].isalpha() and self.habits["letter"] >= self.habits["text"]:
            return by_label
        by_text = _by_text(texts, answer)
        if not by_label and not by_text:
            raise Broken(
                _("Its answer %(answer)s is not one of its choices.") % {"answer": quoted(answer)}
            )
        if not by_label or not by_text or by_label == by_text:
            return by_label or by_text
        numbers, others = self.habits["number"], self.habits["text"] + self.habits["letter"]
        if labels[0].isdigit() and (self.numbered or numbers > CLEAR_MAJORITY * others):
            return by_label
        if labels[0].isalpha() or others > CLEAR_MAJORITY * numbers:
            return by_text
        raise Broken(
            _(
                "Its answer %(answer)s could be a choice's number or another choice's text. "
                "Give the choice's letter."
            )
            % {"answer": quoted(answer)}
        )

    @staticmethod
    def _by_label(texts: Sequence[str], labels: Sequence[str], first_number: int) -> list[int]:
        positions = sorted({label_position(label, first_number) for label in labels})
        return positions if all(0 <= at < len(texts) and texts[at] for at in positions) else []


def _by_text(texts: Sequence[str], answer: str) -> list[int]:
    if whole := positions_by_text(texts, answer):
        return whole
    if lettered := CHOICE.fullmatch(answer):  # As in “B) Paris”, where both must agree.
        named = [label_position(label) for label in labels_in(lettered[1])]
        if named == positions_by_text(texts, lettered[2]):
            return named
    parts = [positions_by_text(texts, part) for part in listed(answer)[: len(texts) + 1]]
    return sorted({part[0] for part in parts}) if all(parts) else []


def _filled(texts: Sequence[str]) -> int:
    return sum(map(bool, texts))

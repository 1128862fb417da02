"""Which of the kept answers count now, and what each is worth on its item as it stands."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from django.db.models import Exists, OuterRef, QuerySet

from itembank.carrying import Carry, may_be_reworded, same_question
from itembank.content import unpack_lightly
from itembank.formats.results.cells import Marked
from itembank.items import Item
from itembank.models import Answer, BankItem, ItemRuling, ItemVersion


@dataclass(frozen=True)
class History:
    """An item's versions, by number."""

    versions: dict[int, Item]
    carries: dict[int, Carry]
    """From each version that asks what the latest does."""
    key_is_right: bool

    @classmethod
    def of(cls, versions: dict[int, Item], ruling: ItemRuling | None = None) -> "History":
        latest = max(versions)
        same = same_question(versions, ruling.reworded if ruling else ()) if latest > 1 else {1}
        carries = {number: Carry(versions[number], versions[latest]) for number in same}
        return cls(versions, carries, bool(ruling and ruling.key_is_right))

    @property
    def latest(self) -> Item:
        return self.versions[max(self.versions)]

    @property
    def last_rewording(self) -> int | None:
        """The version that cut the earlier answers off, if it may have changed only the words."""
        before = max(self.versions.keys() - self.carries.keys(), default=None)
        if before and may_be_reworded(self.versions[before], self.versions[before + 1]):
            return before + 1
        return None

    def worth(self, version: int, marked: Marked) -> Marked | None:
        return self.carries[version](marked) if version in self.carries else None


def histories(items: QuerySet[BankItem]) -> dict[int, History]:
    versions: dict[int, dict[int, Item]] = defaultdict(dict)
    rows = ItemVersion.objects.filter(item__in=items).order_by()
    for item, number, content in rows.values_list("item", "number", "content"):
        versions[item][number] = unpack_lightly(content)
    rulings = {each.pk: each for each in ItemRuling.objects.filter(item__in=items)}
    return {item: History.of(own, rulings.get(item)) for item, own in versions.items()}


def answered(items: QuerySet[BankItem]) -> QuerySet[BankItem]:
    return items.filter(Exists(Answer.objects.filter(item=OuterRef("pk"))))


def as_marked(credit: float, chosen: str, typed: str) -> Marked:
    return Marked(credit, tuple(map(int, chosen.split())), typed)


def counted_answers(
    answers: QuerySet[Answer], known: dict[int, History]
) -> dict[int, dict[int, Marked]]:
    """By item, then student. Of a student's answers to an item, the first that was kept counts.

    A later one that earned the same and says what was chosen stands in for one that does not, so
    Moodle's Responses add to its Grades.
    """

    @cache
    def worth(item: int, version: int, credit: float, chosen: str, typed: str) -> Marked | None:
        history = known.get(item)
        return history.worth(version, as_marked(credit, chosen, typed)) if history else None

    counted: dict[int, dict[int, Marked]] = defaultdict(dict)
    columns = ("student", "item", "version", "credit", "chosen", "typed")
    for student, item, *given in answers.order_by("pk").values_list(*columns):
        marked = worth(item, *given)
        if marked and counted[item].setdefault(student, marked) == Marked(round(marked.credit, 2)):
            counted[item][student] = marked
    return counted

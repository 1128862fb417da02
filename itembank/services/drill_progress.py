"""How a student, and the class, are doing by topic."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from django.db.models import Count, F, FloatField, QuerySet, Sum
from django.db.models.functions import Cast

from evenmark.models import User
from itembank.adaptive import first_attempts, likely_share
from itembank.models import Bank, DrillTally
from itembank.outline import Outline
from itembank.services.drills import answers_so_far, attempts_at, own_turns
from itembank.services.offering import Offer
from itembank.services.opening import practicable

FEWEST_ANSWERS = 5
GOOD_SHARE = 60
"""A topic is going well or needs work only when its whole range is on one side of this."""
MOST_MISSED = 10

Standing = Literal["too_few", "unclear", "good", "weak"]


@dataclass(frozen=True)
class Progress:
    """One student's, over the items of a topic that are on offer."""

    topic: int | None
    name: str
    questions: int
    tried: int
    right_first_time: int
    to_revisit: int
    low: int | None
    """With `high`, a 90% range for the percentage that they would get right unprepared."""
    high: int | None

    @property
    def standing(self) -> Standing:
        if self.low is None or self.high is None:
            return "too_few"
        return (
            "good" if self.low >= GOOD_SHARE else "weak" if self.high <= GOOD_SHARE else "unclear"
        )


@dataclass(frozen=True)
class ClassProgress:
    topic: int | None
    name: str
    items: int
    """Those that may be opened."""
    open: int
    """Those that students are given, which leaves out the next two."""
    held_back: int
    key_looks_wrong: int
    answers: int
    """First tries only, like `right`."""
    right: int

    @property
    def opened(self) -> int:
        return self.open + self.held_back + self.key_looks_wrong

    @property
    def percent_right(self) -> int | None:
        return round(100 * self.right / self.answers) if self.answers >= FEWEST_ANSWERS else None


class OwnProgress:
    def __init__(self, bank: Bank, student: User, offer: Offer, tree: Outline) -> None:
        self.offer, self.tree = offer, tree
        self.attempts = attempts_at(offer, answers_so_far(own_turns(bank, student)))
        self.counts = totals(tree, offered_by_category(offer))

    def of(self, topic: int | None) -> Progress:
        rows = self.offer.within(self.tree, topic)
        own = [each for each in self.attempts if rows[each.row]]
        firsts = first_attempts(own)
        low = high = None
        if len(firsts) >= FEWEST_ANSWERS:
            ends = likely_share(self.offer.curves, rows, own)
            low, high = 5 * int(20 * ends[0]), 5 * int(np.ceil(20 * ends[1]))
        return Progress(
            topic,
            self.tree.label(topic),
            questions=self.counts[topic],
            tried=len(firsts),
            right_first_time=sum(each.credit == 1 for each in firsts),
            to_revisit=sum(credit < 1 for credit in dict(own).values()),
            low=low,
            high=high,
        )


def own_history(bank: Bank, student: User, offer: Offer) -> list[int]:
    """The ids of the answered turns whose items are still on offer, the latest first."""
    turns = own_turns(bank, student).exclude(answered_at=None).order_by("-answered_at", "-pk")
    items = dict(turns.values_list("pk", "item"))
    offered = offer.rows_of(items.values())
    return [pk for pk, item in items.items() if item in offered]


def class_progress(bank: Bank, offer: Offer, tree: Outline) -> dict[int | None, ClassProgress]:
    """For the whole bank, and each category with something to open or some answers."""
    by_category = practicable(bank).order_by().values_list("category")
    tallies = bank.drill_tallies.values_list("item__category")
    sums = list(tallies.annotate(Sum("answers"), Sum("right")))
    items, offered, held, doubted, answers, right = (
        totals(tree, counts)
        for counts in (
            by_category.annotate(Count("pk")),
            offered_by_category(offer),
            Counter(offer.held_back.values()).items(),
            Counter(offer.doubted.values()).items(),
            ((category, count) for category, count, _ in sums),
            ((category, count) for category, _, count in sums),
        )
    )
    columns = (items, offered, held, doubted, answers, right)
    return {
        key: ClassProgress(key, tree.label(key), *(column[key] for column in columns))
        for key in (None, *tree.walk())
        if key is None or items[key] or answers[key]
    }


def students_practising(bank: Bank) -> int:
    return bank.drills.filter(is_trial=False).exclude(last_answered_at=None).count()


def most_missed(bank: Bank) -> QuerySet[DrillTally]:
    """Of the items that more students miss than not. One miss in one try ranks below many."""
    tallies = bank.drill_tallies.filter(answers__gte=FEWEST_ANSWERS, answers__gt=2 * F("right"))
    share = Cast(F("right") + 1, FloatField()) / (F("answers") + 2)
    return tallies.select_related("item").order_by(share, "pk")[:MOST_MISSED]


def offered_by_category(offer: Offer) -> Iterable[tuple[int, int]]:
    categories, counts = np.unique(offer.categories, return_counts=True)
    return zip(categories.tolist(), counts.tolist(), strict=True)


def totals(tree: Outline, counts: Iterable[tuple[int | None, int]]) -> Counter[int | None]:
    """From counts in categories to counts at or below them, and under None in all."""
    found: Counter[int | None] = Counter()
    for category, count in counts:
        above = tree.lineage(category) if category in tree.nodes else []
        found.update(dict.fromkeys([None, *above], count))
    return found


def subtopics(tree: Outline, topic: int | None, sizes: Mapping[int | None, int]) -> list[int]:
    """Those that have any size. One that holds all of the topic gives way to its own."""
    below = tree.children()
    found = [key for key in below[topic] if sizes.get(key)]
    while len(found) == 1 and sizes[found[0]] == sizes[topic]:
        if not (lower := [key for key in below[found[0]] if sizes.get(key)]):
            break
        found = lower
    return found

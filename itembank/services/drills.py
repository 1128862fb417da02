"""Giving a student their next question, and taking their answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from evenmark.arrays import Booleans
from evenmark.errors import InputError
from evenmark.models import Membership, Role, User
from evenmark.services.access import scoped
from evenmark.text import storable
from itembank.adaptive import Attempt, Reason, choose_next
from itembank.answering import CHOSEN_TYPES, Outcome, mark_answer
from itembank.content import Content, unpack
from itembank.models import Bank, Drill, DrillTally, DrillTurn, ItemVersion, OpenItem
from itembank.ordering import shuffled_order
from itembank.services.answers import record_answer
from itembank.services.categories import category_tree
from itembank.services.knowledge import duplicates_of, same_knowledge
from itembank.services.offering import Offer, current_offer

CHANGED = "changed"
"""The reason for a turn that takes the place of one whose item was edited."""


class Withdrawn(InputError):
    """The turn can no longer be shown or answered."""


class AlreadyAnswered(InputError):
    """The first answer stands."""


@dataclass(frozen=True)
class Given:
    """An answer, or with `gives_up` a request to be shown the right one."""

    options: Sequence[int] = ()
    """Counted from 1, in the order shown."""
    text: str = ""
    gives_up: bool = False


def drill_banks(user: User) -> QuerySet[Bank]:
    """Those that a student or an instructor may practise in. The rest are not even named."""
    is_open = Exists(OpenItem.objects.filter(bank=OuterRef("pk")))
    has_practised = Exists(Drill.objects.filter(bank=OuterRef("pk"), user=user.pk))
    banks = scoped(Bank, user, Role.STUDENT) | scoped(Bank, user, Role.INSTRUCTOR)
    return banks.filter(is_open | has_practised)


def is_trial(bank: Bank, user: User) -> bool:
    """Only a student's answers count."""
    students = Membership.objects.filter(course=bank.course_id, role=Role.STUDENT)
    return not students.filter(user=user).exists()


def own_turns(bank: Bank, user: User) -> QuerySet[DrillTurn]:
    return DrillTurn.objects.filter(
        drill__bank=bank, drill__user=user, drill__is_trial=is_trial(bank, user)
    )


def answers_so_far(turns: QuerySet[DrillTurn]) -> list[tuple[int, float]]:
    """Each item and credit, the earliest first."""
    answered = turns.exclude(answered_at=None).order_by("answered_at", "pk")
    return list(answered.values_list("item", "credit"))


def attempts_at(offer: Offer, answers: Sequence[tuple[int, float]]) -> list[Attempt]:
    rows = offer.rows_of(item for item, _credit in answers)
    return [Attempt(rows[item], credit) for item, credit in answers if item in rows]


def content_of(turn: DrillTurn) -> Content:
    content: Content = ItemVersion.objects.get(item=turn.item_id, number=turn.version).content
    return content


def check_shown(turn: DrillTurn) -> None:
    """A held item is refused in the same words as a closed one, which hides that it is held."""
    if turn.item_id not in current_offer(turn.drill.bank):
        raise Withdrawn(_("This question is no longer open for practice."))
    if not turn.answered_at and turn.version != turn.item.version:
        raise Withdrawn(_("The instructor has changed this question since it was given to you."))


@transaction.atomic
def forget_trial(bank: Bank, author: User) -> None:
    bank.drills.filter(user=author, is_trial=True).delete()


def next_turn(
    bank: Bank, student: User, topic: int | None, chance: np.random.Generator | None = None
) -> DrillTurn:
    """The topic's question that awaits an answer, so that asking twice skips none; or a new one."""
    chance, offer, tree = (
        chance or np.random.default_rng(),
        current_offer(bank),
        category_tree(bank),
    )
    if topic is not None and topic not in tree.nodes:
        raise InputError(_("That topic no longer exists. Choose another."))
    allowed, turns = offer.within(tree, topic), own_turns(bank, student)
    if not allowed.any():
        raise InputError(_("No questions are open for practice here at the moment."))
    latest = turns.filter(topic=topic).select_related("item").order_by("-pk")
    before = latest.first()
    waiting = before if before and not before.answered_at and before.item_id in offer else None
    if waiting and waiting.version == waiting.item.version:
        return waiting
    # Choosing may have to load the index, which nobody should wait for behind a lock.
    item, reason = (
        (waiting.item_id, CHANGED) if waiting else _choose(bank, offer, allowed, turns, chance)
    )
    version = ItemVersion.objects.get(item=item, number=F("item__version"))
    with transaction.atomic():
        drills = Drill.objects.select_for_update()
        drill, _new = drills.get_or_create(
            bank=bank, user=student, is_trial=is_trial(bank, student)
        )
        if (meanwhile := latest.first()) and meanwhile != before:
            return meanwhile
        return drill.turns.create(
            topic_id=topic,
            item_id=item,
            version=version.number,
            reason=reason,
            order=shuffled_order(unpack(version.content), chance),
        )


def _choose(
    bank: Bank,
    offer: Offer,
    allowed: Booleans,
    turns: QuerySet[DrillTurn],
    chance: np.random.Generator,
) -> tuple[int, Reason]:
    answers = answers_so_far(turns)
    copies = duplicates_of(bank, {item for item, _credit in answers})
    elsewhere = turns.filter(answered_at=None, version=F("item__version"))
    familiar = set(elsewhere.values_list("item", flat=True)).union(*copies.values())
    related: set[int] = set()
    if answers and answers[-1][1] < 1 and (missed := answers[-1][0]) in offer:
        related = set(same_knowledge(bank, [missed])[missed]) - set(copies[missed])
    row, reason = choose_next(
        offer.curves,
        allowed,
        attempts_at(offer, answers),
        chance,
        offer.rows_of(related).values(),
        offer.rows_of(familiar).values(),
    )
    return int(offer.ids[row]), reason


def answer_turn(turn: DrillTurn, given: Given) -> DrillTurn:
    """Mark the answer and keep it. What is no answer at all is refused, and costs nothing."""
    check_shown(turn)
    with transaction.atomic():
        drill = Drill.objects.select_for_update().filter(pk=turn.drill_id).first()
        if drill is None or not drill.turns.filter(pk=turn.pk, answered_at=None).exists():
            raise AlreadyAnswered(_("You have answered this already. Your first answer stands."))
        item = unpack(content_of(turn))
        is_chosen = item.type in CHOSEN_TYPES
        typed = "" if is_chosen or given.gives_up else storable(given.text).strip()
        positions = dict(enumerate(turn.order, 1))
        answer = [positions.get(number, -1) for number in given.options] if is_chosen else typed
        outcome = Outcome(0, ()) if given.gives_up else mark_answer(item, answer)
        is_first = not drill.turns.filter(item=turn.item_id).exclude(answered_at=None).exists()
        turn.credit, turn.matched, turn.typed = outcome.credit, list(outcome.matched), typed
        turn.answered_at = drill.last_answered_at = timezone.now()
        turn.save(update_fields=["credit", "matched", "typed", "answered_at"])
        drill.save(update_fields=["last_answered_at"])
        if is_first and not drill.is_trial and not is_trial(drill.bank, drill.user):
            chosen = outcome.matched if is_chosen else ()
            # A follow-up comes just after its point was given away, and would look far too easy.
            if turn.reason != Reason.SAME_KNOWLEDGE:
                record_answer(turn.item, turn.version, drill.user, outcome.credit, chosen, typed)
            DrillTally.objects.get_or_create(bank=drill.bank, item=turn.item)
            DrillTally.objects.filter(item=turn.item).update(
                answers=F("answers") + 1, right=F("right") + int(outcome.is_right)
            )
    return turn

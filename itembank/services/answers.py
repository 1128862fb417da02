"""Keeping students' answers, and noting that the statistics have fallen behind them."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef
from django.utils import timezone
from django.utils.crypto import salted_hmac

from evenmark.models import User
from evenmark.text import storable
from itembank.carrying import changes_figures
from itembank.content import unpack_lightly
from itembank.models import (
    Answer,
    Bank,
    BankItem,
    Calibration,
    ItemRuling,
    ItemStatistics,
    ItemVersion,
)
from itembank.services.banks import batches
from itembank.signals import answers_changed

PRACTICE_PACE = timedelta(minutes=10)
"""Answers given in practice gather for this long before they are calibrated."""
LONGEST_TYPED = 200


def pseudonym(bank_id: int, identity: str) -> int:
    """The same number for the same student throughout one bank, and no clue to who they are."""
    digest = salted_hmac(f"evenmark.answers.{bank_id}", identity, algorithm="sha256").digest()
    return int.from_bytes(digest[:8], signed=True)


def stored_choice(chosen: Iterable[int]) -> str:
    return " ".join(map(str, sorted(set(chosen))))


def stored_text(typed: str) -> str:
    """Nothing for text that is too long to keep whole, as part of it could not be marked again."""
    return storable(typed) if len(typed) <= LONGEST_TYPED else ""


@transaction.atomic
def record_answer(
    item: BankItem,
    version: int,
    student: User,
    credit: float,
    chosen: Iterable[int] = (),
    typed: str = "",
) -> bool:
    """Keep an answer given in practice. Only a first attempt is kept; says whether this was one.

    `version` is the one that was shown, `chosen` the positions among its `choices` from 0, and
    `typed` a short answer or a number.
    """
    given = {"chosen": stored_choice(chosen), "typed": stored_text(typed)}
    _row, is_first = Answer.objects.get_or_create(
        item=item,
        source=None,
        student=pseudonym(item.bank_id, f"account {student.pk}"),
        defaults={"version": version, "credit": credit, **given},
    )
    if is_first:
        Calibration.objects.get_or_create(bank_id=item.bank_id)
        settled = Calibration.objects.filter(bank=item.bank_id, due_at=None)
        if settled.update(due_at=timezone.now() + PRACTICE_PACE):
            answers_changed.send(Bank, bank=item.bank)
    return is_first


@transaction.atomic
def request_calibration(bank: Bank, *, afresh: bool = False) -> None:
    """Ask for one now. `afresh` says that a fit under way rests on answers that no longer count."""
    Calibration.objects.get_or_create(bank=bank)
    Calibration.objects.filter(bank=bank).update(
        due_at=timezone.now(), revision=F("revision") + int(afresh)
    )
    answers_changed.send(Bank, bank=bank)


def drop_statistics(bank: Bank, items: Sequence[int]) -> None:
    """For items whose figures no longer hold. They have none until the next calibration."""
    for batch in batches(items):
        ItemStatistics.objects.filter(item__in=batch).delete()
    request_calibration(bank, afresh=True)


def note_new_versions(bank: Bank, items: Iterable[int]) -> None:
    """Call in the transaction that gives these items a new version."""
    has_answers = Exists(Answer.objects.filter(item=OuterRef("item")))
    last_two = ItemVersion.objects.filter(has_answers, number__gte=F("item__version") - 1)
    changed = []
    for batch in batches(items):
        rows = list(last_two.filter(item__in=batch).order_by("item", "number"))
        stale = [
            after.item_id
            for before, after in zip(rows[::2], rows[1::2], strict=True)
            if changes_figures(unpack_lightly(before.content), unpack_lightly(after.content))
        ]
        ItemRuling.objects.filter(item__in=stale).update(key_is_right=False)
        changed += stale
    if changed:
        drop_statistics(bank, changed)

"""What an instructor can say of an item that its answers cannot, and which answers are lost."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action
from itembank.models import BankItem, ItemRuling
from itembank.services.answers import drop_statistics
from itembank.services.banks import lock_bank
from itembank.services.counting import History, histories

KEY_CONFIRMED = register_action(
    "item.key_confirmed", gettext_lazy("Confirmed the key of “%(item)s” in “%(subject)s”")
)
REWORDED = register_action(
    "item.reworded",
    gettext_lazy("Kept the earlier answers to the reworded “%(item)s” in “%(subject)s”"),
)


class Uncounted(NamedTuple):
    reworded: int = 0
    """Answers to another question."""
    rekeyed: int = 0
    """Answers under another key, of which only the credit is known."""
    may_be_kept: bool = False


def uncounted_answers(item: BankItem) -> Uncounted:
    earlier = item.given_answers.filter(version__lt=item.version)
    bare = Count("pk", filter=Q(chosen="", typed=""))
    kinds = list(earlier.values_list("version").annotate(count=Count("pk"), bare=bare))
    if not kinds:
        return Uncounted()
    history = _history(item)
    carries = history.carries
    reworded = sum(count for version, count, _bare in kinds if version not in carries)
    rekeyed = sum(n for v, _count, n in kinds if v in carries and not carries[v].keeps_key)
    return Uncounted(reworded, rekeyed, bool(reworded and history.last_rewording))


@transaction.atomic
def confirm_key(item: BankItem, version: int, author: User) -> None:
    """Say that this version's key is right after all, so that the item is calibrated."""
    _lock_version(item, version)
    ItemRuling.objects.update_or_create(item=item, defaults={"key_is_right": True})
    record(item.bank.course, author, KEY_CONFIRMED, item.bank, item=str(item))
    drop_statistics(item.bank, [item.pk])


@transaction.atomic
def keep_earlier_answers(item: BankItem, version: int, author: User) -> None:
    """Say that the last change to the item's wording left it the same question."""
    _lock_version(item, version)
    number = _history(item).last_rewording
    if number is None:
        raise InputError(_("This item has no earlier wording whose answers could count."))
    ruling = ItemRuling.objects.get_or_create(item=item)[0]
    ruling.reworded.append(number)
    ruling.save()
    record(item.bank.course, author, REWORDED, item.bank, item=str(item))
    drop_statistics(item.bank, [item.pk])


def _history(item: BankItem) -> History:
    return histories(BankItem.objects.filter(pk=item.pk))[item.pk]


def _lock_version(item: BankItem, version: int) -> None:
    if not lock_bank(item.bank).items.filter(pk=item.pk, version=version).exists():
        raise InputError(_("Somebody changed this item meanwhile. Look at it again first."))

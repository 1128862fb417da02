"""Opening items for students' practice, and closing them."""

import uuid
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action
from itembank.answering import MARKED_TYPES, can_be_marked
from itembank.content import unpack
from itembank.models import Bank, BankItem, OpenItem
from itembank.services.banks import lock_bank
from itembank.services.categories import category_tree
from itembank.services.items import contents

OPENED = register_action(
    "drill.opened", gettext_lazy("Opened items of “%(subject)s” for students’ practice (%(count)s)")
)
CLOSED = register_action(
    "drill.closed", gettext_lazy("Closed items of “%(subject)s” to students’ practice (%(count)s)")
)


@dataclass(frozen=True)
class Opened:
    count: int
    drafts: int
    """Left closed, like those below."""
    unmarkable: int


def practicable(bank: Bank) -> QuerySet[BankItem]:
    """The items that may be opened."""
    return bank.items.filter(state=BankItem.State.APPROVED, type__in=MARKED_TYPES)


def items_under(bank: Bank, topic: int | None) -> QuerySet[BankItem]:
    """Those at or below a category, or with None all."""
    if topic is None:
        return bank.items.all()
    if topic not in (tree := category_tree(bank)).nodes:
        raise InputError(_("That category no longer exists."))
    return bank.items.filter(category__in=list(tree.walk(topic)))


def without_key(bank: Bank, items: QuerySet[BankItem]) -> set[int]:
    """Such as a survey's questions. A key that is only a picture has no text either."""
    suspects = contents(bank, items.filter(answer="").values_list("pk", flat=True))
    return {pk for pk, content in suspects.items() if not can_be_marked(unpack(content))}


@transaction.atomic
def open_items(bank: Bank, items: QuerySet[BankItem], author: User) -> Opened:
    """Only these very items: one that joins their category later stays closed."""
    closed = items.filter(bank=lock_bank(bank), opening=None)
    approved = closed.filter(state=BankItem.State.APPROVED)
    ids = set(approved.filter(type__in=MARKED_TYPES).values_list("pk", flat=True))
    ids -= without_key(bank, approved.filter(type__in=MARKED_TYPES))
    drafts = closed.filter(state=BankItem.State.DRAFT).count()
    opened = Opened(len(ids), drafts, approved.count() - len(ids))
    OpenItem.objects.bulk_create(OpenItem(bank=bank, item_id=pk) for pk in sorted(ids))
    if ids:
        _note(bank, author, OPENED, len(ids))
    return opened


@transaction.atomic
def close_items(bank: Bank, items: QuerySet[BankItem], author: User) -> int:
    """Students' answers are kept, and show again if the items are opened again."""
    count, _kinds = lock_bank(bank).open_items.filter(item__in=items.values("pk")).delete()
    if count:
        _note(bank, author, CLOSED, count)
    return count


def _note(bank: Bank, author: User, action: str, count: int) -> None:
    Bank.objects.filter(pk=bank.pk).update(opening_stamp=uuid.uuid4().hex)
    record(bank.course, author, action, bank, count=count)

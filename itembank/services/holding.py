"""The items that an exam still needs to be unseen."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.errors import InputError
from evenmark.models import Job, User
from evenmark.services.audit import record, register_action
from itembank.models import Assembly, Bank, BankItem, DuplicatePair, FormItem
from itembank.services.banks import lock_bank

RELEASED = register_action(
    "assembly.over", gettext_lazy("Said that “%(subject)s” is over, which frees its items")
)
HELD = register_action(
    "assembly.held", gettext_lazy("Held the items of “%(subject)s” out of practice again")
)


def held_items(bank: Bank) -> QuerySet[BankItem]:
    """Those in the forms of an exam to come, and whatever would give one of them away.

    That is their duplicates in the bank, and their exact copies in any bank of the course.
    """
    placed = FormItem.objects.filter(
        assembly__bank__course=bank.course_id, assembly__holds_items=True
    )
    exact = bank.items.filter(digest__in=placed.values("item__digest")).values("pk")
    # A pair never spans banks, and naming the bank again would have every item of it looked at.
    return BankItem.objects.filter(
        Q(pk__in=exact)
        | Q(pk__in=DuplicatePair.objects.filter(first__in=exact).values("second"))
        | Q(pk__in=DuplicatePair.objects.filter(second__in=exact).values("first"))
    )


@transaction.atomic
def set_holding(assembly: Assembly, holds: bool, author: User) -> None:
    """Say that the exam is over, or with `holds` that it is still to come after all."""
    bank = lock_bank(assembly.bank)
    is_busy = bank.assemblies.filter(pk=assembly.pk, job__state__in=Job.ACTIVE).exists()
    if not holds and (is_busy or not assembly.places.exists()):
        raise InputError(_("The forms are not ready, so the exam cannot be over."))
    if bank.assemblies.filter(pk=assembly.pk, holds_items=not holds).update(holds_items=holds):
        record(bank.course, author, HELD if holds else RELEASED, assembly)
    assembly.holds_items = holds

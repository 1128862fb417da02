"""The two queues that an instructor works through: duplicates, and suggested places."""

from django.db import transaction
from django.db.models import Min, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action
from itembank.models import Bank, BankItem, DuplicatePair
from itembank.services.banks import in_use, lock_bank
from itembank.services.categories import changing_categories
from itembank.services.items import set_state

BOTH_KEPT = register_action(
    "duplicates.dismissed", gettext_lazy("Kept both copies of “%(item)s” in “%(subject)s”")
)
RETIRED = BankItem.State.RETIRED


def open_pairs(bank: Bank) -> QuerySet[DuplicatePair]:
    pairs = DuplicatePair.objects.filter(first__bank=bank, dismissed=False)
    return pairs.exclude(first__state=RETIRED).exclude(second__state=RETIRED)


@transaction.atomic
def settle_pair(pair: DuplicatePair, retire: int | None, author: User) -> None:
    """Retire one of the two, or with None keep both and never ask again."""
    bank = lock_bank(pair.first.bank)
    if not open_pairs(bank).contains(pair):
        raise InputError(_("That pair has been settled already."))
    if retire is None:
        DuplicatePair.objects.filter(pk=pair.pk).update(dismissed=True)
        record(bank.course, author, BOTH_KEPT, bank, item=str(pair.first))
    else:
        set_state(bank, bank.items.filter(pk=retire), RETIRED, author)


def suggestions(bank: Bank) -> QuerySet[BankItem]:
    """The unfiled items that have a suggested place, the surest first."""
    unfiled = in_use(bank).filter(category=None).exclude(suggested_category=None)
    return unfiled.order_by("-confidence", "pk")


def take_suggestions(bank: Bank, items: QuerySet[BankItem], author: User) -> int:
    """File these of the bank's `suggestions` as suggested."""
    with changing_categories(bank, author, _("Filed items as suggested")) as outline:
        places = list(items.values_list("pk", "suggested_category"))
        for item, category in places:
            outline.file([item], category)
    return len(places)


def exact_copies(bank: Bank) -> QuerySet[BankItem]:
    """Items that are like an earlier one in everything, unless the instructor wants both."""
    earliest = in_use(bank).values("digest").annotate(earliest=Min("pk")).values("earliest")
    wanted = DuplicatePair.objects.filter(first__bank=bank, dismissed=True).values("second")
    return in_use(bank).exclude(pk__in=earliest).exclude(pk__in=wanted)


def retire_exact_copies(bank: Bank, author: User) -> int:
    return set_state(bank, exact_copies(bank), RETIRED, author)

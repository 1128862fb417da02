"""The items that an exam still needs to be unseen."""

from django.db.models import QuerySet

from itembank.models import Bank, BankItem


def held_items(bank: Bank) -> QuerySet[BankItem]:
    return bank.items.filter(form_places__assembly__holds_items=True)

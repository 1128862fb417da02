"""The world's estimates of difficulty."""

from itembank.models import BankEstimates


def furnish_estimates(bank_id):
    BankEstimates.objects.get_or_create(bank_id=bank_id)

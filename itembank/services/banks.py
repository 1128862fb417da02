"""Starting, renaming and deleting banks, and noting that one has changed."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.errors import InputError
from evenmark.models import Course, Job, User
from evenmark.services.audit import record, register_action
from evenmark.services.jobs import start_job
from itembank.models import Bank, BankEstimates, BankItem

INDEX_JOB = "itembank.index"
CREATED = register_action("bank.created", gettext_lazy("Started the item bank “%(subject)s”"))
RENAMED = register_action("bank.renamed", gettext_lazy("Renamed “%(before)s” to “%(subject)s”"))
DELETED = register_action("bank.deleted", gettext_lazy("Deleted the item bank “%(subject)s”"))
IDS_IN_A_QUERY = 10_000

Value = TypeVar("Value")


@transaction.atomic
def create_bank(course: Course, name: str, author: User) -> Bank:
    _check_name(course.banks.all(), name)
    record(course, author, CREATED, name)
    return Bank.objects.create(course=course, name=name)


@transaction.atomic
def rename_bank(bank: Bank, name: str, author: User) -> None:
    _check_name(bank.course.banks.exclude(pk=bank.pk), name)
    record(bank.course, author, RENAMED, name, before=bank.name)
    bank.name = name
    bank.save(update_fields=["name"])


@transaction.atomic
def delete_bank(bank: Bank, author: User) -> None:
    """Its jobs go too, so a worker that is busy with it stops."""
    bank = lock_bank(bank)
    jobs = [job for pair in bank.proposals.values_list("job", "split_job") for job in pair]
    jobs += bank.assemblies.values_list("job", flat=True)
    jobs += BankEstimates.objects.filter(bank=bank).values_list("job", flat=True)
    jobs += [bank.index_job_id] if bank.index_job_id else []
    record(bank.course, author, DELETED, bank)
    bank.delete()
    Job.objects.filter(pk__in=jobs).delete()


def lock_bank(bank: Bank) -> Bank:
    """The bank as it stands, which nobody else can change until the transaction ends."""
    return Bank.objects.select_for_update(no_key=True).get(pk=bank.pk)


def note_change(bank: Bank) -> None:
    """Call in the transaction of any change to items or categories."""
    Bank.objects.filter(pk=bank.pk).update(revision=F("revision") + 1)
    request_indexing(bank)


@transaction.atomic
def request_indexing(bank: Bank) -> None:
    """A job that is under way asks again when it ends, if the bank has changed meanwhile."""
    bank = lock_bank(bank)
    previous = bank.index_job
    if previous is None or not previous.is_active:
        bank.index_job = start_job(INDEX_JOB, bank.course)
        bank.save(update_fields=["index_job"])
        if previous:
            previous.delete()


def in_use(bank: Bank) -> QuerySet[BankItem]:
    """The items that are not retired."""
    return bank.items.exclude(state=BankItem.State.RETIRED)


def batches(values: Iterable[Value]) -> Iterator[list[Value]]:
    """Lists that are short enough to be a query's parameters."""
    rest = iter(values)
    while batch := list(islice(rest, IDS_IN_A_QUERY)):
        yield batch


def _check_name(others: QuerySet[Bank], name: str) -> None:
    if others.filter(name=name).exists():
        why = _("This course has a bank called “%(name)s”. Choose another name, or use that bank.")
        raise InputError(why % {"name": name})

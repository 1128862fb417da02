"""Asking for a proposed tree, and correcting it. None of this touches the bank's own categories."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evenmark.errors import InputError
from evenmark.models import Job, User
from evenmark.services.audit import record, register_action
from evenmark.services.jobs import cancel_job, start_job
from itembank.engine.options import Options
from itembank.models import Bank, Proposal
from itembank.outline import Outline
from itembank.services.banks import in_use, lock_bank, note_change

ORGANISE_JOB, SPLIT_JOB = "itembank.organise", "itembank.split"
STARTED = register_action("proposal.started", gettext_lazy("Started organising “%(subject)s”"))
CANCELLED = register_action(
    "proposal.cancelled", gettext_lazy("Cancelled the organising of “%(subject)s”")
)
FEWEST_ITEMS = 4
STEPS_KEPT = 20


def current_proposal(bank: Bank) -> Proposal | None:
    return bank.proposals.filter(job__state=Job.State.DONE).first()


def busy_job(bank: Bank) -> Job | None:
    """The run or the split that is under way, if any."""
    jobs = (job for each in bank.proposals.all() for job in (each.job, each.split_job))
    return next((job for job in jobs if job and job.is_active), None)


@transaction.atomic
def start_organising(
    bank: Bank, options: Options, author: User, *, keep_corrections: bool = True
) -> Proposal:
    _check_idle(lock_bank(bank))
    if in_use(bank).count() < FEWEST_ITEMS:
        raise InputError(
            _("A bank needs at least %(n)d items to be organised.") % {"n": FEWEST_ITEMS}
        )
    ended = bank.proposals.exclude(job__state=Job.State.DONE)
    Job.objects.filter(pk__in=list(ended.values_list("job", flat=True))).delete()
    record(bank.course, author, STARTED, bank, options=asdict(options))
    return bank.proposals.create(
        job=start_job(ORGANISE_JOB, bank.course),
        options=asdict(options),
        keeps_corrections=keep_corrections,
    )


@transaction.atomic
def cancel_organising(bank: Bank, author: User) -> bool:
    job = busy_job(bank)
    cancelled = job is not None and cancel_job(job)
    if cancelled:
        record(bank.course, author, CANCELLED, bank)
    return cancelled


def proposed_outline(proposal: Proposal, *, newcomers: bool = True) -> Outline:
    """The tree as last corrected, with the items that are now in use."""
    outline = Outline.unpacked(proposal.steps.all()[0].outline)
    for item, key, _confidence in proposal.newcomers if newcomers else ():
        if key in outline.nodes:
            outline.places.setdefault(item, key)
    outline.file(
        outline.places.keys() - set(in_use(proposal.bank).values_list("pk", flat=True)), None
    )
    return outline


@contextmanager
def correcting(proposal: Proposal, correction: str) -> Iterator[Outline]:
    """Yield the proposed outline, and keep what the block makes of it as a step to undo."""
    with transaction.atomic():
        proposal = locked(proposal)
        outline = proposed_outline(proposal)
        yield outline
        proposal.steps.create(outline=outline.packed(), correction=correction)
        old = list(proposal.steps.values_list("pk", flat=True)[STEPS_KEPT + 1 :])
        proposal.steps.filter(pk__in=old).delete()
        _reopen(proposal)


def last_correction(proposal: Proposal) -> str:
    """What `undo_correction` would undo; empty if there is nothing."""
    corrections = list(proposal.steps.values_list("correction", flat=True)[:2])
    return corrections[0] if len(corrections) == 2 else ""


@transaction.atomic
def undo_correction(proposal: Proposal) -> str:
    proposal = locked(proposal)
    if not (correction := last_correction(proposal)):
        raise InputError(_("There is no correction to undo."))
    proposal.steps.all()[0].delete()
    _reopen(proposal)
    return correction


@transaction.atomic
def start_split(proposal: Proposal, key: int, parts: int | None) -> None:
    proposal = locked(proposal)
    outline = proposed_outline(proposal)
    if key not in outline.nodes:
        raise InputError(_("That category is no longer in the proposal."))
    if 0 < len(outline.children()[key]) < (parts or 2):
        raise InputError(_("This category has too few subcategories for that many parts."))
    if len(outline.items(key)) < (parts or 2):
        raise InputError(_("This category has too few items for that many parts."))
    previous = proposal.split_job
    proposal.split_job = start_job(SPLIT_JOB, proposal.bank.course)
    proposal.split_request = {"node": key, "parts": parts}
    proposal.save(update_fields=["split_job", "split_request"])
    if previous:
        previous.delete()


def locked(proposal: Proposal) -> Proposal:
    """The proposal as it stands, provided that no job is about to replace or change it."""
    bank = lock_bank(proposal.bank)
    _check_idle(bank)
    latest = current_proposal(bank)
    if latest is None or latest != proposal:
        raise InputError(_("A newer proposal has replaced this one."))
    return latest


def _reopen(proposal: Proposal) -> None:
    Proposal.objects.filter(pk=proposal.pk).update(accepted=False)
    note_change(proposal.bank)


def _check_idle(bank: Bank) -> None:
    if busy_job(bank):
        raise InputError(_("Evenmark is working on this bank’s proposal. Wait, or cancel that."))

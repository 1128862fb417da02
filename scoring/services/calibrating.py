"""Keeping each bank's item statistics up with its answers, one job at a time.

As with exams, what is due is read from the rows, so a lost message only delays it by a minute.
"""

from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from evenmark.models import Job
from evenmark.services.jobs import every_minute, start_job
from itembank.models import Bank, Calibration
from itembank.signals import answers_changed

JOB_KIND = "scoring.calibrate"
SWEEP = "scoring.services.calibrating.sweep"


@receiver(answers_changed)
def _on_change(bank: Bank, **kwargs: Any) -> None:
    every_minute(SWEEP, "calibrate items")
    catch_up(bank)


@receiver(post_delete, sender=Calibration)
def _stop_with_the_bank(instance: Calibration, **kwargs: Any) -> None:
    Job.objects.filter(pk=instance.job_id or 0).delete()


def sweep() -> None:
    for bank in Bank.objects.filter(calibration__due_at__lte=timezone.now()):
        catch_up(bank)


@transaction.atomic
def catch_up(bank: Bank) -> None:
    """Queue a calibration if one is due and none is under way."""
    due = Calibration.objects.select_for_update().filter(bank=bank, due_at__lte=timezone.now())
    if (state := due.first()) is None:
        return
    previous = state.job
    if previous is None or not previous.is_active:
        due.update(due_at=None, job=start_job(JOB_KIND, bank.course))
        if previous:
            previous.delete()

"""The job that sends queued grades.

A score cannot be unsent, so unlike other jobs this one notes each as it goes. It does one batch
and starts the next, which lets other work have a turn.
"""

import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from assessment.lti.calls import Caller, Outage, Refusal
from assessment.lti.passback.delivering import ColumnsChanged, Courier
from assessment.lti.passback.queueing import AFRESH, JOB_KIND, State, due_deliveries, start_sending
from assessment.models import Delivery, LtiContext, Passback
from assessment.services.exams import lock_exam
from evenmark.errors import InputError
from evenmark.models import Job
from evenmark.tasks import Report, register_job

BATCH, BATCH_SECONDS = 500, 120
OUTAGES_IN_A_ROW = 3
"""When so many students' first tries fail, the whole LMS is taken to be down."""
FIRST_WAIT, LONGEST_WAIT, MOST_TRIES = 60, 60 * 60, 175
"""The wait doubles up to an hour, so it gives up after a week."""


@register_job(JOB_KIND)
def send_grades(job: Job, report: Report) -> Callable[[], None]:
    passback = Passback.objects.filter(job=job).select_related("exam").first()
    if passback is None:
        return lambda: None
    try:
        _send_batch(passback, report)
    except ColumnsChanged:
        pass
    except InputError as failure:
        return partial(_end, passback, failure)
    return partial(_end, passback, None)


def _send_batch(passback: Passback, report: Report) -> None:
    """Raises if no more can be sent for now. One student's failure is theirs alone."""
    context, done = LtiContext.objects.get(course=passback.exam.course_id), 0
    due = due_deliveries(passback).order_by("tries", "pk")
    batch = list(due.values_list("pk", flat=True)[:BATCH])
    caller = Caller(context.platform, lambda: report("sending", done / max(len(batch), 1)))
    courier, outages = Courier(passback, context, caller), 0
    deadline = time.monotonic() + BATCH_SECONDS
    courier.make_column()
    while done < len(batch) and time.monotonic() < deadline:
        try:
            caller.patiently(partial(courier.deliver, batch[done]))
            outages = 0
        except (Outage, Refusal) as failure:
            if isinstance(failure, Outage) and failure.general:
                raise
            row = courier.row
            courier.settle(_later(failure, row.tries) or _failed(failure, row))
            outages = outages + 1 if isinstance(failure, Outage) and not row.tries else 0
            if outages >= OUTAGES_IN_A_ROW:
                raise
        done += 1


def _end(passback: Passback, failure: InputError | None) -> None:
    lock_exam(passback.exam)
    later = _later(failure, passback.tries) if failure else {}
    if failure and not later:
        waiting = passback.deliveries.filter(state=State.WAITING)
        waiting.update(state=State.FAILED, error=str(failure))
    Passback.objects.filter(pk=passback.pk).update(**later or AFRESH)
    start_sending(passback)


def _later(failure: InputError, tries: int) -> dict[str, Any]:
    """The fields that put off another try; none if there is to be no other."""
    if not isinstance(failure, Outage) or tries + 1 >= MOST_TRIES:
        return {}
    wait = timedelta(seconds=max(failure.wait, min(FIRST_WAIT * 2**tries, LONGEST_WAIT)))
    return {"error": str(failure), "tries": tries + 1, "due_at": timezone.now() + wait}


def _failed(failure: InputError, row: Delivery) -> dict[str, Any]:
    why, examinee = str(failure), row.examinee
    if examinee.user and not examinee.exam.course.memberships.filter(user=examinee.user).exists():
        why = _("This student has left the course. %(cause)s") % {"cause": why}
    return {"state": State.FAILED, "error": why}

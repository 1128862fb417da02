"""The exams' background jobs."""

from collections.abc import Callable

from assessment.services.mailings import MAILING, send_mailing
from evenmark.models import Job
from evenmark.tasks import Report, register_job


@register_job(MAILING)
def mail_invitations(job: Job, report: Report) -> Callable[[], None]:
    send_mailing(job, report)
    return lambda: None

"""Sending invitation links by e-mail, in the background."""

from collections.abc import Callable
from smtplib import SMTPRecipientsRefused

from django.core import mail
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Person
from assessment.services.exams import lock_course
from assessment.services.invitations import invited, link_of
from evenmark.conf import can_send_mail, text_setting
from evenmark.errors import InputError
from evenmark.models import Course, Job, User
from evenmark.rendering import render_to_string
from evenmark.services.audit import record, register_action
from evenmark.services.jobs import start_job

MAILING = "assessment.invitations"
MAILED = register_action(
    "people.mailed", gettext_lazy("Had invitation links sent by e-mail: %(count)s")
)
# Servers hang up on a connection that carries many messages.
MESSAGES_A_CONNECTION = 20


def unsent(people: QuerySet[Person]) -> QuerySet[Person]:
    """Those with an address, whose link has not gone and is not about to."""
    waiting = invited(people).filter(sent_at=None).exclude(email="")
    return waiting.exclude(mailing__state__in=Job.ACTIVE)


@transaction.atomic
def mail_invitations(course: Course, people: QuerySet[Person], author: User) -> int:
    """Have the links that are `unsent` sent. Returns how many."""
    if not can_send_mail():
        raise InputError(_("This site does not send e-mail. Download the links instead."))
    lock_course(course)
    waiting = unsent(people.filter(course=course))
    if not waiting.exists():
        return 0
    count = waiting.update(mailing=start_job(MAILING, course))
    record(course, author, MAILED, course, count=count)
    return count


def send_mailing(job: Job, report: Callable[[str, float], None]) -> None:
    """Note each message as it goes, since it cannot be unsent if the job starts again."""
    waiting = invited(Person.objects.filter(mailing=job, sent_at=None)).select_related("course")
    waiting = waiting.order_by("pk")
    ids = list(waiting.values_list("pk", flat=True))
    for start in range(0, len(ids), MESSAGES_A_CONNECTION):
        report("sending", start / len(ids))
        try:
            with mail.get_connection() as connection:
                for person in waiting.filter(pk__in=ids[start : start + MESSAGES_A_CONNECTION]):
                    try:
                        connection.send_messages([_message(person)])
                    except (SMTPRecipientsRefused, ValueError):
                        continue
                    waiting.filter(token=person.token).update(sent_at=timezone.now())
        except OSError as error:
            why = _("The mail server could not be used: %(error)s")
            raise InputError(why % {"error": error}) from error


def _message(person: Person) -> mail.EmailMessage:
    subject = _("Your invitation to %(course)s") % {"course": " ".join(person.course.name.split())}
    context = {"person": person, "link": link_of(person)}
    body = render_to_string("assessment/invitation_mail.txt", context)
    return mail.EmailMessage(subject, body, text_setting("MAIL_FROM"), [person.email])

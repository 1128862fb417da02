"""Deciding what an LMS's gradebook should hold, and queueing whatever differs from that.

Grades are queued in the transaction that changes them, under the exam's lock. The rows are the
truth, so a lost message, a killed worker or an outage only delays them until the next sweep.
"""

from contextlib import suppress
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Delivery, Exam, LtiIdentity, LtiLink, Passback
from assessment.services.disclosure import disclosure_of
from assessment.services.exams import lock_exam
from assessment.services.gradebook import Gradebook
from assessment.services.grading import is_released
from assessment.services.identities import save_rows
from assessment.signals import results_changed
from evenmark.errors import InputError
from evenmark.models import Job, User
from evenmark.services.audit import record, register_action
from evenmark.services.jobs import every_minute, start_job

JOB_KIND = "assessment.passback"
SWEEP = "assessment.lti.passback.queueing.sweep"
RESENT = register_action(
    "lti.resent", gettext_lazy("Had grades of “%(subject)s” sent to the LMS again: %(count)s")
)
State = Delivery.State
AFRESH: dict[str, Any] = {"error": "", "tries": 0, "due_at": None}


def may_send(exam: Exam) -> bool:
    """A gradebook shows its grades to students, so it gets only those that they see here."""
    return is_released(exam) and disclosure_of(exam).shows_grade


def columns_of(passback: Passback) -> list[str]:
    """The columns of the exam's activities or, while they have none, Evenmark's own."""
    links = LtiLink.objects.filter(exam=passback.exam_id)
    unusable = {"", *passback.deleted_columns}
    linked = set(links.values_list("line_item_url", flat=True)) - unusable
    return sorted(linked or {passback.own_column} - unusable)


def cells_wanted(delivery: Delivery, columns: list[str]) -> list[list[str]]:
    has_score = delivery.subject and delivery.value is not None
    return [[column, delivery.subject] for column in columns] if has_score else []


def due_deliveries(passback: Passback | OuterRef) -> QuerySet[Delivery]:
    return Delivery.objects.filter(_is_due(), passback=passback, state=State.WAITING)


def _is_due() -> Q:
    return Q(due_at=None) | Q(due_at__lte=timezone.now())


@receiver(results_changed)
def _on_results(exam: Exam, **kwargs: Any) -> None:
    queue_grades(exam)


@receiver(post_save, sender=LtiLink)
def _on_link(instance: LtiLink, raw: bool, **kwargs: Any) -> None:
    """Every launch may save its link, so this is cheap unless the columns have changed."""
    passback = None if raw else Passback.objects.filter(exam=instance.exam_id).first()
    if not raw and (passback is None or columns_of(passback) != passback.planned_columns):
        queue_grades(instance.exam)


@receiver(post_delete, sender=LtiLink)
def _on_unlink(instance: LtiLink, **kwargs: Any) -> None:
    """What its column holds stays there."""
    for exam in Exam.objects.filter(pk=instance.exam_id):
        queue_grades(exam)


@transaction.atomic
def queue_grades(exam: Exam) -> None:
    """Make every examinee's delivery agree with the release, and have the changes sent."""
    issuer = exam.lti_links.values_list("context__platform__issuer", flat=True).first()
    if issuer is None:
        Passback.objects.filter(exam=exam).delete()
        return
    exam = lock_exam(exam)
    passback, wanted = Passback.objects.filter(exam=exam).first(), {}
    if may_send(exam):
        book = Gradebook.of(exam)
        passback = passback or Passback(exam=exam, language=translation.get_language() or "")
        passback.top = book.top
        wanted = {each.examinee_id: (each.value, each.out_of) for each in book.entries}
    if passback is None:
        return
    before, passback.planned_columns = passback.planned_columns, columns_of(passback)
    passback.save()
    if before != passback.planned_columns:
        _requeue(passback.deliveries.filter(state=State.FAILED))
    known = LtiIdentity.objects.filter(issuer=issuer, user__in=exam.examinees.values("user"))
    subjects = dict(known.values_list("user", "subject"))
    rows = {each.examinee_id: each for each in passback.deliveries.all()}
    aimed = []
    for pk, user in exam.examinees.order_by("pk").values_list("pk", "user"):
        row = rows.get(pk) or Delivery(passback=passback, examinee_id=pk)
        value, out_of = wanted.get(pk, (None, None))
        if _aim(row, subjects.get(user, ""), value, out_of, passback):
            aimed.append(row)
    fields = ("state", "subject", "value", "out_of", "version", *AFRESH)
    save_rows([row for row in aimed if row.pk], *fields)
    Delivery.objects.bulk_create(row for row in aimed if not row.pk)
    start_sending(passback)


def _aim(
    row: Delivery, subject: str, value: Decimal | None, out_of: Decimal | None, passback: Passback
) -> bool:
    """Point the row at this grade. False if it has it already, in every column."""
    aim = (subject, value, None if value is None else out_of)
    if row.pk and aim == (row.subject, row.value, row.out_of):
        cells = cells_wanted(row, passback.planned_columns)
        if row.state != State.SENT or all(cell in row.cells for cell in cells):
            return False
    row.subject, row.value, row.out_of = aim
    row.state = State.WAITING if row.cells else state_once_done(row, State.WAITING)
    row.version, row.error, row.tries, row.due_at = row.version + 1, "", 0, None
    return True


def _requeue(rows: QuerySet[Delivery]) -> None:
    rows.update(state=State.WAITING, version=F("version") + 1, **AFRESH)


def state_once_done(row: Delivery, with_score: str = State.SENT) -> str:
    return State.NOTHING if row.value is None else with_score if row.subject else State.NO_ACCOUNT


@transaction.atomic
def send_again(exam: Exam, author: User, *, everybody: bool = False) -> Job:
    """Queue the grades that have not arrived, or all of them, and try at once."""
    exam = lock_exam(exam)
    Passback.objects.filter(exam=exam).update(
        language=translation.get_language() or "",
        **AFRESH | ({"deleted_columns": []} if everybody else {}),
    )
    states = [State.WAITING, State.FAILED, *[State.SENT] * everybody]
    rows = Delivery.objects.filter(passback__exam=exam)
    _requeue(rows.filter(state__in=states))
    queue_grades(exam)
    count = rows.filter(state=State.WAITING).count()
    if not count:
        raise InputError(_("There is nothing to send."))
    record(exam.course, author, RESENT, exam, count=count)
    return Job.objects.get(pk__in=Passback.objects.filter(exam=exam).values("job"))


def start_sending(passback: Passback) -> None:
    """Under the exam's lock. One job at a time keeps an older grade from overtaking a newer."""
    every_minute(SWEEP, "send grades")
    if _ready().filter(pk=passback.pk).exists():
        with translation.override(passback.language or None):
            job = start_job(JOB_KIND, passback.exam.course)
        Passback.objects.filter(pk=passback.pk).update(job=job)


def _ready() -> QuerySet[Passback]:
    idle = Passback.objects.filter(_is_due()).exclude(job__state__in=Job.ACTIVE)
    return idle.filter(Exists(due_deliveries(OuterRef("pk"))))


def sweep() -> None:
    """Take up whatever is due, and the grades of students who have gained an account since."""
    identity = LtiIdentity.objects.filter(
        user=OuterRef("examinee__user"),
        issuer=OuterRef("passback__exam__lti_links__context__platform__issuer"),
    )
    joined = Delivery.objects.filter(Exists(identity), state=State.NO_ACCOUNT)
    exams = {*joined.values_list("passback__exam", flat=True).distinct()}
    for exam in Exam.objects.filter(pk__in=exams | {*_ready().values_list("exam", flat=True)}):
        # The only refusal is that the exam has just been deleted.
        with suppress(InputError):
            queue_grades(exam)

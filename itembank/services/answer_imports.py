"""Holding a file of answers for its preview, importing it, and taking an import back."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_q.models import Schedule

from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action, signature
from evenmark.services.uploads import check_upload_size
from evenmark.tables import Source
from itembank.models import Answer, AnswerImport, AnswerUpload, Bank
from itembank.services.answer_plans import AnswerPlan
from itembank.services.answers import (
    drop_statistics,
    pseudonym,
    request_calibration,
    stored_choice,
    stored_text,
)
from itembank.services.banks import batches, lock_bank

IMPORTED = register_action(
    "answers.imported",
    gettext_lazy("Imported students’ answers from “%(file)s” into “%(subject)s” (%(count)s)"),
)
REMOVED = register_action(
    "answers.removed", gettext_lazy("Removed the answers of “%(file)s” from “%(subject)s”")
)
HELD_FOR = timedelta(hours=2)
NAME_LENGTH, MOST_NAMED = 255, 20


@transaction.atomic
def hold_answers(bank: Bank, source: Source) -> AnswerUpload:
    check_upload_size(len(source.content))
    upload = bank.answer_uploads.create(name=source.name[:NAME_LENGTH], content=source.content)
    Schedule.objects.create(
        name="Evenmark: discard a file of answers",
        func=f"{__name__}.discard_old_uploads",
        schedule_type=Schedule.ONCE,
        next_run=upload.created_at + HELD_FOR,
    )
    return upload


def discard_old_uploads() -> None:
    AnswerUpload.objects.filter(created_at__lte=timezone.now() - HELD_FOR).only("pk").delete()


def _pseudonyms(plan: AnswerPlan) -> dict[int, int]:
    return {row: pseudonym(plan.bank.pk, f"file {who}") for row, who in plan.identities.items()}


def _digest(plan: AnswerPlan) -> str:
    """Keyed, since it is made from who the students are."""
    return f"{pseudonym(plan.bank.pk, plan.digest):x}"


def earlier_import(plan: AnswerPlan) -> AnswerImport | None:
    """The import that brought these very answers, if there was one."""
    return plan.bank.answer_imports.filter(digest=_digest(plan)).first()


def returning_students(plan: AnswerPlan) -> int:
    """How many of the file's students have answered one of its items before."""
    seen: set[int] = set()
    for items in batches({candidate.key for _match, candidate in plan.imported}):
        seen.update(
            Answer.objects.filter(item__in=items).values_list("student", flat=True).distinct()
        )
    return len(seen.intersection(_pseudonyms(plan).values()))


def refuse_faults(plan: AnswerPlan) -> None:
    """For a caller who may have seen no preview, and so would not know what was left out."""
    if plan.faulty:
        named = ", ".join(f"{each.number} ({each.fault})" for each in plan.faulty[:MOST_NAMED])
        why = _(
            "These questions cannot be imported: %(questions)s. Correct them or leave them out."
        )
        raise InputError(why % {"questions": named})


@transaction.atomic
def import_answers(plan: AnswerPlan, author: User) -> AnswerImport:
    bank = lock_bank(plan.bank)
    if not plan.answer_count:
        raise InputError(_("No question of the file is matched with an item, and can be read."))
    if earlier := earlier_import(plan):
        why = _("These answers were imported already, from “%(file)s”.")
        raise InputError(why % {"file": earlier.name})
    source = bank.answer_imports.create(
        name=plan.name[:NAME_LENGTH],
        digest=_digest(plan),
        student_count=plan.student_count,
        item_count=len({candidate.key for _match, candidate in plan.imported}),
        answer_count=plan.answer_count,
        **signature(author),
    )
    students = _pseudonyms(plan)
    for batch in batches(plan.answers()):
        Answer.objects.bulk_create(
            Answer(
                item_id=candidate.key,
                version=candidate.version,
                source_id=source.pk,
                student=students[row],
                credit=marked.credit,
                chosen=stored_choice(marked.chosen),
                typed=stored_text(marked.typed),
            )
            for row, candidate, marked in batch
        )
    record(bank.course, author, IMPORTED, bank, file=source.name, count=plan.answer_count)
    request_calibration(bank)
    return source


@transaction.atomic
def remove_import(source: AnswerImport, author: User) -> None:
    bank = lock_bank(source.bank)
    items = list(source.answers.values_list("item", flat=True).distinct())
    if AnswerImport.objects.filter(pk=source.pk).delete()[0]:
        record(bank.course, author, REMOVED, bank, file=source.name)
        drop_statistics(bank, items)

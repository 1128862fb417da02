"""An instructor putting in examinees' work. What it replaces is kept."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Assignment, Exam, Examinee, FormerScript, Script, ScriptFile, Task
from assessment.services import scripts
from assessment.services.assignments import withdraw
from assessment.services.exams import lock_exam
from assessment.services.people import set_states
from assessment.services.receiving import no_shows
from assessment.services.storage import ROWS, in_parts, storing
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action, signature

UPLOADED = register_action("script.uploaded", gettext_lazy("Uploaded work for %(subject)s"))
REMOVED = register_action("script.emptied", gettext_lazy("Took the work out of %(subject)s"))
CHANGED = register_action(
    "script.changed", gettext_lazy("Changed the marked work in %(subject)s. Reason: %(reason)s")
)


@dataclass
class Delivery:
    """Files for one examinee, beside what their script has now."""

    examinee: Examinee
    files: list[ScriptFile]
    script: Script
    """Not yet saved, if they have none."""
    present: list[ScriptFile]
    marked: bool
    has_choice: bool

    @property
    def has_work(self) -> bool:
        return bool(self.present or self.script.text.strip())

    @property
    def adds_nothing(self) -> bool:
        return {each.digest for each in self.files} <= {each.digest for each in self.present}

    @property
    def needs_reason(self) -> bool:
        return self.has_work and self.marked

    def new_files(self, replace: bool) -> list[ScriptFile]:
        if self.files and not self.has_choice:
            raise InputError(_("They have already answered as many optional tasks as they may."))
        return scripts.new_files([] if replace else self.present, self.files)


def plan_deliveries(
    task: Task, examinees: QuerySet[Examinee], files: Iterable[ScriptFile]
) -> list[Delivery]:
    """One for each of the examinees, with the files whose `examinee` they are."""
    theirs = task.scripts.filter(examinee__in=examinees)
    script_of = {script.examinee_id: script for script in theirs}
    marked = set(task.markings.filter(examinee__in=examinees).values_list("examinee", flat=True))
    others = scripts.other_choices(task).filter(examinee__in=examinees)
    chosen = Counter(others.values_list("examinee", flat=True))
    arriving, present = defaultdict(list), defaultdict(list)
    for file in files:
        arriving[file.examinee_id].append(file)
    for file in ScriptFile.objects.filter(script__in=theirs):
        present[file.script_id].append(file)
    deliveries = []
    for each in examinees.order_by("code"):
        script = script_of.get(each.pk) or Script(task=task, examinee=each)
        script.examinee = each
        has_choice = chosen[each.pk] < max(task.exam.tasks_to_choose, 1)
        deliveries.append(
            Delivery(
                each, arriving[each.pk], script, present[script.pk], each.pk in marked, has_choice
            )
        )
    return deliveries


def lock_deliveries(
    task: Task, examinees: QuerySet[Examinee], files: Iterable[ScriptFile]
) -> list[Delivery]:
    """As planned, with the examinees kept from saving until the transaction ends."""
    task.exam = lock_exam(task.exam)
    list(examinees.select_for_update().values_list("pk"))
    return plan_deliveries(task, examinees, files)


def deliver(
    task: Task, deliveries: list[Delivery], replace: bool, reason: str, author: User
) -> None:
    """Carry out locked deliveries. Whoever was absent has now sat the exam."""
    marked = [each.script for each in deliveries if each.needs_reason]
    if marked and not reason.strip():
        raise InputError(_("Give a reason for changing work that has been marked."))
    arriving = [(each.script, each.new_files(replace)) for each in deliveries]
    Script.objects.bulk_create([each for each, _files in arriving if not each.pk], ROWS)
    if replace:
        _keep_former([each for each in deliveries if each.has_work], reason, author)
    now = timezone.now()
    for some in in_parts(task.scripts.all(), [each.pk for each, files in arriving if files]):
        some.update(saved_at=now, set_aside=False, handed_in_at=Coalesce("handed_in_at", now))
    theirs = task.scripts.filter(examinee=OuterRef("examinee")).values("pk")
    attached = [file.pk for _script, files in arriving for file in files]
    for files in in_parts(ScriptFile.objects.all(), attached):
        files.update(script=Subquery(theirs), batch=None)
    for script in marked:
        record(task.exam.course, author, CHANGED, scripts.title_of(script), reason=reason)
    came = [each.examinee for each in deliveries if each.files]
    if absent := [each.pk for each in came if each.state == Examinee.State.ABSENT]:
        set_states(
            task.exam, Examinee.objects.filter(pk__in=absent), Examinee.State.SITTING, author
        )


def _keep_former(deliveries: list[Delivery], reason: str, author: User) -> None:
    formers = [
        FormerScript(script=each.script, text=each.script.text, reason=reason, **signature(author))
        for each in deliveries
    ]
    FormerScript.objects.bulk_create(formers, ROWS)
    latest = FormerScript.objects.filter(script=OuterRef("script")).values("pk")[:1]
    for some in in_parts(Script.objects.all(), [each.script.pk for each in deliveries]):
        ScriptFile.objects.filter(script__in=some).update(former=Subquery(latest), script=None)
        some.update(text="", version=F("version") + 1, handed_in_at=None)


def upload_for(
    task: Task,
    examinee: Examinee,
    uploads: Sequence[scripts.Uploaded],
    author: User,
    *,
    replace: bool = False,
    reason: str = "",
) -> Script:
    """Hand in for one examinee, at any time. Replacing with no files takes their work out."""
    with storing(task.exam, scripts.contents(uploads)) as files, transaction.atomic():
        for file in files:
            file.examinee = examinee
        ScriptFile.objects.bulk_update(files, ["examinee"])
        [delivery] = lock_deliveries(task, task.exam.examinees.filter(pk=examinee.pk), files)
        if delivery.adds_nothing and not (replace and delivery.has_work):
            raise InputError(_("The script has these files.") if files else _("Choose a file."))
        deliver(task, [delivery], replace, reason, author)
        script = delivery.script
        if not files:
            withdraw(script.assignments.filter(state=Assignment.State.OPEN), author)
        record(task.exam.course, author, UPLOADED if files else REMOVED, scripts.title_of(script))
    return script


@transaction.atomic
def mark_no_shows_absent(exam: Exam, author: User) -> int:
    """Returns how many there were."""
    exam = lock_exam(exam)
    return set_states(exam, no_shows(exam), Examinee.State.ABSENT, author)

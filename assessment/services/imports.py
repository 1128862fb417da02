"""Working out what an upload would do, and then doing all of it or none."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.formats import Reading, read_grids, read_ratings, read_rubric
from assessment.grids import Grid
from assessment.markings import MarkingKey
from assessment.merging import Existing, Merge, merge, rubric_alone
from assessment.models import Exam, Examinee, Rater, Upload
from assessment.ratings import Rubric
from assessment.rescaling import reweighs
from assessment.services.absences import Absences, plan_absences, record_absences
from assessment.services.assignments import close_marked
from assessment.services.exams import create_exam, lock_course, lock_exam, note_change
from assessment.services.grading import checked_reason, is_released
from assessment.services.identities import Participant, link_people, reused_codes
from assessment.services.joining import cautions, check_no_own_marks, check_rubric_file, existing_of
from assessment.services.marks import Stored, add_participants, add_revisions, stored_markings
from assessment.services.rubrics import is_inferred
from assessment.services.terms import changing_terms
from assessment.services.uploaded_rubrics import save_rubric
from assessment.services.uploads import upload_choices, upload_sources
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action

IMPORTED = register_action(
    "marks.imported",
    gettext_lazy(
        "Imported %(files)s into “%(subject)s”: %(added)s marks added, %(changed)s changed"
    ),
)
IMPORTED_LATE = register_action(
    "marks.imported_after_release",
    gettext_lazy(
        "Imported %(files)s into “%(subject)s” after its release: %(added)s marks added, "
        "%(changed)s changed. Reason: %(reason)s"
    ),
)


@dataclass(frozen=True)
class Plan:
    """What the upload holds, and what it would do to the exam as of `marks_version`."""

    upload: Upload
    reading: Reading
    merge: Merge
    inferred: bool
    changes_rubric: bool
    stored: dict[MarkingKey, Stored]
    marks_version: int
    absences: Absences
    is_released: bool = False
    had_tasks: bool = False
    needs_reason: bool = False
    """It adds a task to an exam that has marks, or changes a weight."""
    cautions: Sequence[str] = ()
    """Sentences on marks that will not count as they stand."""
    wording: Sequence[Grid] = ()
    """What the rubric's file says in words."""
    reused: Sequence[str] = ()
    """The new examinees' and raters' codes that somebody has in another exam of the course."""

    @property
    def changes_nothing(self) -> bool:
        return not (self.affected or self.merge.new_examinees or self.changes_rubric)

    @property
    def affected(self) -> list[str]:
        """The examinees whose marks or state it changes."""
        marked = {key.examinee for key in self.merge.revised}
        return sorted(marked.union(self.absences.absent, self.absences.excused))

    @property
    def regrades(self) -> bool:
        """Whether released grades may change, which takes a reason."""
        return self.is_released and bool(self.affected)

    @property
    def needs_consent(self) -> bool:
        """Whether it does more than add marks, as the wrong file for the exam would."""
        merged = self.merge
        return bool(merged.changes or merged.repeats or (merged.new_parts and self.had_tasks))


def plan_import(upload: Upload) -> Plan:
    """Read the upload. Raises `InputError` for a fault, and `Ambiguous` for a question."""
    choices, stated, wording = upload_choices(upload), None, []
    existing, stored, version = Existing({}, Rubric((), ()), ()), {}, 0
    if exam := Exam.objects.filter(uploads=upload).first():
        # The version is read first, so a change made meanwhile can only make the plan look old.
        version, stored = exam.marks_version, stored_markings(exam)
        existing = existing_of(exam, stored)
        stated = None if existing.inferred and not is_released(exam) else existing.rubric
    for source in upload_sources(upload, is_rubric=True):
        stated, wording = read_rubric(source, choices), read_grids(source, choices)
    sources = upload_sources(upload, is_rubric=False)
    if stated and exam and not sources:
        reading = Reading(rubric_alone(stated, existing), previews=(), notes=())
    else:
        reading = read_ratings(sources, stated, choices)
    inferred = existing.inferred and not wording
    merged = merge(existing, reading.ratings, stated=stated is not None, case=choices.case)
    changes_rubric = (merged.rubric, inferred) != (existing.rubric, existing.inferred)
    if exam and changes_rubric:
        check_rubric_file(exam, existing, merged.rubric)
    if exam:
        check_no_own_marks(exam, merged)
    return Plan(
        *(upload, reading, merged, inferred, changes_rubric, stored, version),
        absences=plan_absences(exam, reading, merged),
        is_released=exam is not None and is_released(exam),
        had_tasks=bool(existing.rubric.tasks),
        needs_reason=bool(stored) and reweighs(existing.rubric, merged.rubric, existing.inferred),
        cautions=cautions(exam, merged.rubric, existing.markings, merged.revised) if exam else (),
        wording=wording,
        reused=sorted(set().union(*_reused(upload, merged).values())),
    )


def _reused(upload: Upload, merged: Merge) -> dict[type[Participant], set[str]]:
    examinees = {key.examinee for key in merged.revised}.union(merged.new_examinees)
    raters = {key.rater for key in merged.revised}
    return reused_codes(upload.course, upload.exam, {Examinee: examinees, Rater: raters})


def suggested_name(upload: Upload) -> str:
    files = [file for file in upload.files.all() if not file.is_rubric]
    return PurePath(files[0].name).stem[:200] if len(files) == 1 else ""


@transaction.atomic
def carry_out(
    plan: Plan,
    author: User,
    *,
    name: str = "",
    consent: bool = False,
    reason: str = "",
    same_people: bool = False,
) -> Exam:
    """Import the plan's marks, into a new exam of this name unless the upload has an exam.

    An upload is imported once, however often this is asked for. A bare number may have been given
    out afresh, so it brings its holder's account from another exam only with `same_people`.
    """
    lock_course(plan.upload.course)
    upload = Upload.objects.select_for_update().filter(pk=plan.upload.pk).first()
    if upload is None:
        raise InputError(_("This upload has just been discarded."))
    if upload.exam and upload.imported_at:
        return upload.exam
    reused = _reused(upload, plan.merge)
    # Rows can do without a person until the course has people, or two of them share a code.
    links = any(reused.values()) or upload.course.people.exists()
    if links:
        link_people(upload.course)
    exam = lock_exam(upload.exam) if upload.exam else create_exam(upload.course, name)
    if (exam.marks_version, is_released(exam)) != (plan.marks_version, plan.is_released):
        raise InputError(_("The exam has just changed. Check the preview, and import again."))
    if plan.needs_consent and not consent:
        raise InputError(_("This upload changes what the exam has. Tick the box to agree."))
    why = {"reason": checked_reason(reason)} if plan.regrades else {}
    if plan.changes_rubric:
        with changing_terms(exam, author, reason, stating=is_inferred(exam), quietly=True):
            save_rubric(exam, plan.merge.rubric, plan.inferred, plan.wording)
    add_participants(Examinee, exam, plan.merge.new_examinees)
    add_revisions(exam, plan.merge.revised, plan.stored, author, upload)
    close_marked(exam)
    announced = record_absences(exam, plan.absences, author)
    # Other services have changed their own copies of the row.
    exam.refresh_from_db()
    if not (announced or plan.changes_nothing):
        note_change(exam)
    upload.exam, upload.imported_at = exam, timezone.now()
    upload.save()
    if links:
        link_people(exam.course, apart=() if same_people else _unlinked(exam))
    counts = {"added": plan.merge.added, "changed": len(plan.merge.changes)}
    record(
        exam.course,
        author,
        IMPORTED_LATE if why else IMPORTED,
        exam,
        files=str(upload),
        **counts,
        **why,
    )
    return exam


def _unlinked(exam: Exam) -> list[Participant]:
    return [*exam.examinees.filter(person=None), *exam.raters.filter(person=None)]

"""Reading an exam's marks, and adding revisions to them."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from assessment.markings import MarkingKey, Markings, Marks, as_ratings
from assessment.models import Criterion, Exam, Examinee, Marking, Rater, Revision, Upload
from assessment.ratings import Ratings
from assessment.services.rubrics import criterion_names, exam_rubric
from assessment.signals import marking_submitted
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import signature


class Stored(NamedTuple):
    """A marking's latest revision."""

    marking_id: int
    number: int
    marks: Marks


def counted_markings(exam: Exam) -> QuerySet[Marking]:
    """The markings that scores rest on."""
    return Marking.objects.filter(
        task__exam=exam,
        excluded=False,
        rater__excluded=False,
        examinee__state=Examinee.State.SITTING,
    )


def _revisions(exam: Exam, examinees: Collection[int] | None) -> QuerySet[Revision]:
    if examinees is None:
        return Revision.objects.filter(marking__task__exam=exam)
    return Revision.objects.filter(marking__examinee__in=examinees)


def stored_markings(
    exam: Exam, examinees: Collection[int] | None = None
) -> dict[MarkingKey, Stored]:
    """All of the exam's, or only those of some of its examinees, by id."""
    names = {str(pk): name for pk, name in criterion_names(exam).items()}
    revisions = _revisions(exam, examinees).order_by("pk")
    keys = ("examinee__code", "rater__code", "task__name", "time")
    rows = revisions.values_list("marking", "number", "marks", *(f"marking__{key}" for key in keys))
    return {
        MarkingKey(*key): Stored(
            marking_id, number, {names[pk]: mark for pk, mark in marks.items() if pk in names}
        )
        for marking_id, number, marks, *key in rows.iterator()
    }


def exam_ratings(exam: Exam) -> Ratings:
    """The marks that count. Hold the exam's lock, or they may be of two moments."""
    marked_at = dict(counted_markings(exam).values_list("pk", "marked_at"))
    markings = {
        _timed(key, marked_at[stored.marking_id]): stored.marks
        for key, stored in stored_markings(exam).items()
        if stored.marking_id in marked_at
    }
    if not markings:
        raise InputError(_("This exam has no marks that count yet."))
    sitting = exam.examinees.filter(state=Examinee.State.SITTING).values_list("code", flat=True)
    return as_ratings(markings, exam_rubric(exam), sitting)


def _timed(key: MarkingKey, marked_at: datetime | None) -> MarkingKey:
    return key._replace(time=f"{marked_at:%Y-%m-%d %H:%M:%S}") if marked_at else key


def add_revisions(
    exam: Exam,
    markings: Markings,
    stored: dict[MarkingKey, Stored],
    author: User,
    upload: Upload | None,
    comments: Mapping[MarkingKey, dict[str, str]] | None = None,
) -> None:
    """Give each of the markings a revision, making any marking, examinee or rater that is new.

    The caller holds the exam's lock, so that `stored` is current, and calls `note_change`.
    Without `comments`, each marking keeps those that it has.
    """
    new = [key for key in markings if key not in stored]
    examinees = add_participants(Examinee, exam, (key.examinee for key in new))
    raters = add_participants(Rater, exam, (key.rater for key in new))
    tasks = dict(exam.tasks.values_list("name", "pk"))
    created = Marking.objects.bulk_create(
        Marking(
            examinee_id=examinees[key.examinee],
            rater_id=raters[key.rater],
            task_id=tasks[key.task],
            time=key.time,
        )
        for key in new
    )
    latest = stored | {key: Stored(row.pk, 0, {}) for key, row in zip(new, created, strict=True)}
    criteria, signed = _criterion_ids(exam), signature(author)
    comments = latest_comments(exam, stored) if comments is None else comments
    revisions = Revision.objects.bulk_create(
        Revision(
            marking_id=latest[key].marking_id,
            number=latest[key].number + 1,
            marks={criteria[key.task, name]: mark for name, mark in marks.items()},
            comments=comments.get(key, {}),
            upload_id=upload.pk if upload else None,
            **signed,
        )
        for key, marks in markings.items()
    )
    if revisions:
        marking_submitted.send(Revision, exam=exam, revisions=revisions)


def latest_comments(
    exam: Exam, stored: dict[MarkingKey, Stored], examinees: Collection[int] | None = None
) -> dict[MarkingKey, dict[str, str]]:
    keys = {(each.marking_id, each.number): key for key, each in stored.items()}
    revisions = _revisions(exam, examinees).exclude(comments={})
    rows = revisions.values_list("marking", "number", "comments").iterator()
    return {keys[row[:2]]: row[2] for row in rows if row[:2] in keys}


def _criterion_ids(exam: Exam) -> dict[tuple[str, str], int]:
    """From a task's name and a plain criterion's, to the task's own row for it."""
    names = criterion_names(exam)
    rows = Criterion.objects.filter(tasks__exam=exam).values_list("tasks__name", "pk")
    return {(task, names[pk]): pk for task, pk in rows}


def add_participants(
    model: type[Examinee] | type[Rater], exam: Exam, codes: Iterable[str]
) -> dict[str, int]:
    """Make a row for each code that has none, and return the ids of all the exam's codes."""
    known = model.objects.filter(exam=exam).values_list("code", "pk")
    missing = sorted(set(codes) - dict(known).keys())
    model.objects.bulk_create(model(exam_id=exam.pk, code=code) for code in missing)  # type: ignore[misc]
    return dict(known.all())

"""Making, copying, editing and deleting rubrics, in a course's library or in an exam."""

from contextlib import nullcontext
from dataclasses import replace

import numpy as np
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.formats import read_grids
from assessment.formats.words import fold
from assessment.grids import LONGEST_NAME, Grid, GridLevel, GridRow
from assessment.models import Exam, Marking, Revision, Rubric
from assessment.services.exams import lock_exam
from assessment.services.grids import GridError, check_grid, grid_of, write_grid
from assessment.services.terms import changing_terms
from evenmark.errors import InputError
from evenmark.models import Course, User
from evenmark.services.audit import record, register_action
from evenmark.tables import Source

MOST_IMPORTED = 100
CREATED = register_action("rubric.created", gettext_lazy("Made the rubric “%(subject)s”"))
EDITED = register_action("rubric.edited", gettext_lazy("Edited the rubric “%(subject)s”"))
DELETED = register_action("rubric.deleted", gettext_lazy("Deleted the rubric “%(subject)s”"))


class StaleRubric(InputError):
    """The rubric was saved by somebody else after this edit began."""


def starter_grid(name: str = "") -> Grid:
    titles = (_("Excellent"), _("Good"), _("Fair"), _("Poor"))
    levels = tuple(GridLevel(3.0 - at, title) for at, title in enumerate(titles))
    return Grid(name, (GridRow(_("Quality"), levels),))


def is_marked_against(rubric: Rubric) -> bool:
    return Marking.objects.filter(task__rubric=rubric).exists()


@transaction.atomic
def create_rubric(course: Course, grid: Grid, author: User, exam: Exam | None = None) -> Rubric:
    """In the exam, or else the library. A name that is taken there gains a number."""
    check_grid(grid)
    taken = set(Rubric.objects.filter(course=course, exam=exam).values_list("name", flat=True))
    name = free_name(grid.name, taken)
    rubric = Rubric.objects.create(course=course, exam=exam, name=name)
    write_grid(rubric, grid)
    record(course, author, CREATED, _title(rubric))
    return rubric


def free_name(wanted: str, taken: set[str]) -> str:
    name, copy = wanted, 1
    while name in taken:
        copy += 1
        name = f"{wanted[: LONGEST_NAME - 10]} {copy}"
    return name


def copy_rubric(rubric: Rubric, author: User, exam: Exam | None = None) -> Rubric:
    return create_rubric(rubric.course, grid_of(rubric), author, exam)


@transaction.atomic
def import_rubrics(course: Course, source: Source, author: User) -> list[tuple[Rubric, Grid]]:
    """Put all of the file's rubrics in the library, or none. One that is there is not doubled."""
    grids, library = read_grids(source), Rubric.objects.filter(course=course, exam=None)
    if len(grids) > MOST_IMPORTED:
        raise InputError(_("A file can hold %(most)d rubrics.") % {"most": MOST_IMPORTED})
    found = []
    for grid in grids:
        twins = (each for each in library.filter(name=grid.name) if grid_of(each) == grid)
        found.append((next(twins, None) or create_rubric(course, grid, author), grid))
    return found


@transaction.atomic
def save_grid(rubric: Rubric, grid: Grid, version: int, author: User, reason: str = "") -> Rubric:
    """Replace the rubric as of `version`. A row keeps its marks through its `id`."""
    check_grid(grid)
    exam, stating = rubric.exam, rubric.inferred
    with changing_terms(exam, author, reason, stating=stating) if exam else nullcontext():
        rubric = _locked(rubric)
        before = grid_of(rubric)
        if rubric.version != version:
            raise StaleRubric(
                _("This rubric was changed elsewhere after you opened it, so yours is not saved.")
            )
        others = Rubric.objects.filter(course=rubric.course, exam=exam).exclude(pk=rubric.pk)
        if grid.name != rubric.name and others.filter(name=grid.name).exists():
            raise InputError(_("Another rubric here has this name. Choose another."))
        if is_marked_against(rubric):
            _check_under_marks(rubric, before, grid)
        new = write_grid(rubric, grid)
        for task in rubric.tasks.all():
            task.criteria.add(*new)
            if not task.criteria.exists():
                task.criteria.set(rubric.criteria.all())
        rubric.name, rubric.inferred, rubric.version = grid.name, False, version + 1
        rubric.save()
        record(rubric.course, author, EDITED, _title(rubric))
    return rubric


def matched_by_name(grid: Grid, rubric: Rubric) -> Grid:
    """A file's grid as an edit of the rubric: each criterion stands for its namesake."""
    ids = {fold(name): pk for name, pk in rubric.criteria.values_list("name", "pk")}
    return replace(grid, rows=tuple(replace(row, id=ids.get(fold(row.name))) for row in grid.rows))


@transaction.atomic
def delete_rubric(rubric: Rubric, author: User) -> None:
    if rubric.exam:
        lock_exam(rubric.exam)
    if _locked(rubric).tasks.exists():
        raise InputError(_("A task is marked on this rubric. Give the task another one first."))
    record(rubric.course, author, DELETED, _title(rubric))
    rubric.delete()


def _locked(rubric: Rubric) -> Rubric:
    locked = Rubric.objects.select_for_update().filter(pk=rubric.pk).first()
    if locked is None:
        raise InputError(_("This rubric has just been deleted."))
    return locked


def _title(rubric: Rubric) -> str:
    return f"{rubric.exam} / {rubric}" if rubric.exam else rubric.name


def _check_under_marks(rubric: Rubric, before: Grid, after: Grid) -> None:
    old = {row.id: row for row in before.rows}
    if len(after.rows) != len(old) or {row.id for row in after.rows} != old.keys():
        raise InputError(_("This rubric has marks, so criteria cannot be added or removed."))
    given = _marks_given(rubric) if rubric.inferred else {}
    faults: list[tuple[int | None, str]] = []
    for at, row in enumerate(after.rows):
        marks = np.array(sorted(given.get(str(row.id), ())), float)
        if not rubric.inferred and not _same_scale(old[row.id], row):
            why = _("%(name)s: It has marks, so its points cannot change.")
            faults.append((at, why % {"name": row.name}))
        elif len(off := marks[row.scale.disallows(marks)]):
            why = _("%(name)s: The exam already has marks that this scale lacks: %(marks)s.")
            listed = ", ".join(f"{mark:g}" for mark in off[:10])
            faults.append((at, why % {"name": row.name, "marks": listed}))
    if faults:
        raise GridError(faults)


def _same_scale(before: GridRow, after: GridRow) -> bool:
    """A bare range may gain bands, which only describe it."""
    old, new = ({level.points for level in row.levels} for row in (before, after))
    return before.span == after.span and (old == new or not old)


def _marks_given(rubric: Rubric) -> dict[str, set[float]]:
    """By criterion, the marks of the latest revisions."""
    revisions = Revision.objects.filter(marking__task__rubric=rubric).order_by("number")
    given: dict[str, set[float]] = {}
    for marks in dict(revisions.values_list("marking", "marks").iterator()).values():
        for criterion, mark in marks.items():
            given.setdefault(criterion, set()).add(mark)
    return given

"""Keeping the rubric that came with an upload, or that its marks imply."""

from collections.abc import Sequence
from dataclasses import replace

from assessment import ratings
from assessment.formats.words import fold
from assessment.grids import Grid, GridRow
from assessment.models import Exam, Rubric, Task
from assessment.services.grids import grid_of, write_grid
from assessment.services.library import free_name


def save_rubric(
    exam: Exam, rubric: ratings.Rubric, inferred: bool, wording: Sequence[Grid] = ()
) -> None:
    """Make the rows of an exam with at most one rubric in use say what the value says.

    The caller has checked that the marks fit it. What the exam says in words stays, and where
    it says nothing, `wording` fills in.
    """
    if (first := exam.tasks.first()) is None:
        name = free_name(exam.name, set(exam.rubrics.values_list("name", flat=True)))
        own = Rubric.objects.create(course=exam.course, exam=exam, name=name)
    else:
        own = first.rubric
    stored = {row.name: row for row in grid_of(own).rows}
    offered = {fold(row.name): row for grid in wording for row in grid.rows}
    rows = [
        _row(each, stored.get(each.name), offered.get(fold(each.name))) for each in rubric.criteria
    ]
    write_grid(own, Grid(own.name, tuple(rows)))
    own.inferred, own.version = inferred, own.version + 1
    own.save()
    criteria = dict(own.criteria.values_list("name", "pk"))
    for position, task in enumerate(rubric.tasks):
        values = {"position": position, "weight": task.weight, "optional": task.optional}
        row = Task.objects.update_or_create(values | {"rubric": own}, exam=exam, name=task.name)[0]
        row.criteria.set([criteria[name] for name in task.criteria])


def _row(scale: ratings.Criterion, stored: GridRow | None, offered: GridRow | None) -> GridRow:
    fitting = [row for row in (stored, offered) if row and row.scale.same_marks(scale)]
    row = next((each for each in fitting if each.is_worded), GridRow.of(scale))
    return replace(row, name=scale.name, weight=scale.weight, id=stored.id if stored else None)

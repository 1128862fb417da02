from dataclasses import replace

from assessment.grids import Grid, GridLevel
from assessment.models import Release
from assessment.services.grids import grid_of
from assessment.services.library import create_rubric, save_grid
from assessment.services.tasks import TaskDraft, save_task
from evenmark.services.audit import signature
from tests import factories

MARKED = "examinee,rater,Content,Style\nS1,R1,3,2\n"


def levels(*points):
    return tuple(GridLevel(each, f"L{each}", f"Earns {each}") for each in points)


def add_task(exam, author, name, *rows, **draft):
    """With a rubric of its own, of the same name."""
    rubric = create_rubric(exam.course, Grid(name, rows), author)
    return save_task(exam, None, TaskDraft(name, rubric=rubric, **draft), author, "Planned")


def upload(exam, author, text=MARKED, *, reason="", **options):
    plan = factories.plan_import(
        factories.uploaded(exam.course, author, text, exam=exam, **options)
    )
    factories.carry_out(plan, author, consent=True, reason=reason)
    exam.refresh_from_db()
    return plan


def edit_first(rubric, author, reason="", **changes):
    """Save the rubric with its first criterion changed."""
    rubric.refresh_from_db()
    grid = grid_of(rubric)
    rows = (replace(grid.rows[0], **changes), *grid.rows[1:])
    return save_grid(rubric, replace(grid, rows=rows), rubric.version, author, reason)


def release(exam):
    blank = {"frozen_rule": {}, "frozen_names": {}}
    return Release.objects.create(exam=exam, number=1, **blank, **signature(None))

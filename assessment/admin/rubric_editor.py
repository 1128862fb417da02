"""The rubric editor. Its script saves in the background, so a refusal leaves the page as typed."""

import json
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from assessment.admin.rubrics import RubricFileForm, list_url
from assessment.formats import numbers, read_grids
from assessment.grids import Grid, GridLevel, GridRow
from assessment.models import Rubric
from assessment.services.grading import is_released
from assessment.services.grids import GridError, grid_of
from assessment.services.library import (
    StaleRubric,
    create_rubric,
    is_marked_against,
    matched_by_name,
    save_grid,
    starter_grid,
)
from assessment.services.terms import has_marks
from evenmark.admin.pages import find
from evenmark.admin.site import site
from evenmark.errors import InputError
from evenmark.models import Course
from evenmark.text import storable


@site.page("courses/<int:course_id>/rubrics/new/", "new_rubric", "GET POST")
def new_rubric(request: HttpRequest, course_id: int) -> HttpResponse:
    course = find(request, Course, course_id)
    if request.method == "POST":
        return _answer(request, course, None)
    return _editor(request, course, None, starter_grid())


@site.page("rubrics/<int:rubric_id>/", "rubric", "GET POST")
def rubric_page(request: HttpRequest, rubric_id: int) -> HttpResponse:
    rubric = find(request, Rubric, rubric_id)
    if request.method == "POST":
        return _answer(request, rubric.course, rubric)
    exam, marked = rubric.exam, is_marked_against(rubric)
    released = exam is not None and rubric.tasks.exists() and is_released(exam)
    return _editor(
        request,
        rubric.course,
        rubric,
        grid_of(rubric),
        released=released,
        fixed_criteria=marked or released,
        fixed_points=(marked and not rubric.inferred) or released,
        asks_reason=exam and not released and not rubric.inferred and has_marks(exam),
    )


def _editor(
    request: HttpRequest, course: Course, rubric: Rubric | None, grid: Grid, **context: Any
) -> HttpResponse:
    library = reverse("evenmark:rubrics", args=[course.pk])
    return site.render(
        request,
        "assessment/admin/rubric_editor.html",
        _("Edit the rubric") if rubric else _("Write a rubric"),
        trail=[course, rubric.exam] if rubric and rubric.exam else [course],
        course=course,
        rubric=rubric,
        grid=_as_typed(grid),
        back=list_url(rubric) if rubric else library,
        **context,
    )


def _answer(request: HttpRequest, course: Course, rubric: Rubric | None) -> JsonResponse:
    """A file comes back as grids for the page to show. A grid is saved."""
    try:
        if (form := RubricFileForm(request.POST, request.FILES)).is_valid():
            grids = read_grids(form.source())
            matched = [matched_by_name(grid, rubric) if rubric else grid for grid in grids]
            return JsonResponse({"grids": list(map(_as_typed, matched))})
        grid, version = _from_typed(request.POST.get("grid", ""))
        if rubric:
            saved = save_grid(rubric, grid, version, request.user, request.POST.get("reason", ""))
        else:
            saved = create_rubric(course, grid, request.user)
    except GridError as error:
        return JsonResponse({"faults": error.faults})
    except InputError as error:
        faults = [(None, line) for line in str(error).splitlines()]
        return JsonResponse({"faults": faults, "stale": isinstance(error, StaleRubric)})
    messages.success(request, _("Saved the rubric “%(name)s”.") % {"name": saved.name})
    return JsonResponse({"next": list_url(saved)})


def _as_typed(grid: Grid) -> dict[str, Any]:
    rows = [
        {
            "id": row.id,
            "name": row.name,
            "description": row.description,
            "weight": row.weight,
            "ranged": bool(row.span),
            "minimum": row.scale.minimum,
            "maximum": row.scale.maximum,
            "levels": [level._asdict() for level in row.levels],
        }
        for row in grid.rows
    ]
    return {"name": grid.name, "rows": rows, "notes": grid.notes}


def _from_typed(text: str) -> tuple[Grid, int]:
    try:
        typed = json.loads(text)
        return Grid(_line(typed["name"]), tuple(map(_row, typed["rows"]))), int(typed["version"])
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        raise InputError(_("The rubric did not arrive whole. Save it again.")) from None


def _row(typed: dict[str, Any]) -> GridRow:
    """What is not a number becomes NaN or infinite, which `check_grid` names."""
    levels = (
        GridLevel(numbers.parse(each["points"]), _line(each["name"]), _text(each["descriptor"]))
        for each in typed["levels"]
    )
    span = numbers.parse(typed["minimum"]), numbers.parse(typed["maximum"])
    return GridRow(
        _line(typed["name"]),
        tuple(sorted(levels, reverse=True)),
        span if typed["ranged"] else None,
        numbers.parse(typed["weight"]),
        _text(typed["description"]),
        int(typed["id"]) if typed["id"] else None,
    )


def _text(typed: str) -> str:
    return storable(typed).strip()


def _line(typed: str) -> str:
    return " ".join(_text(typed).split())

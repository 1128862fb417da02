"""Rubrics, in a course's library and in its exams."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.utils.translation import gettext as _
from rest_framework import serializers

from assessment.admin.rubrics import export
from assessment.api.fields import Name, Reason, sources
from assessment.grids import LONGEST_TEXT, MOST_CRITERIA, MOST_LEVELS, Grid, GridLevel, GridRow
from assessment.models import Rubric
from assessment.services import library
from assessment.services.grids import GridError
from evenmark.api import FILE, Bulk, Call, FilterSet, FlagFilter, Id, IdFilter, Serializer, api
from evenmark.api.errors import Conflict
from evenmark.errors import InputFaults
from evenmark.models import Course
from evenmark.services.access import scoped


def _wording() -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_TEXT, default="", allow_blank=True)


class LevelSerializer(Serializer):
    points = serializers.FloatField()
    name = Name(default="", allow_blank=True)
    descriptor = _wording()


class CriterionSerializer(Serializer):
    id = Id(required=False, help_text="Lets a criterion be renamed and keep its marks.")
    name = Name()
    description = _wording()
    weight = serializers.FloatField(default=1.0)
    levels = Bulk(child=LevelSerializer(), max_length=MOST_LEVELS, default=list)
    ranged = serializers.BooleanField(
        default=False, help_text="Any mark from minimum to maximum will do, as with no levels."
    )
    minimum = serializers.FloatField(default=0.0)
    maximum = serializers.FloatField(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs["ranged"] = attrs["ranged"] or not attrs["levels"]
        if attrs["ranged"] and "maximum" not in attrs:
            raise serializers.ValidationError(_("Give it levels, or a maximum."))
        return attrs


class RubricSerializer(Serializer):
    id = Id(read_only=True)
    course = Id(source="course_id", read_only=True)
    exam = Id(source="exam_id", read_only=True, allow_null=True, help_text="Null in the library.")
    name = Name()
    inferred = serializers.BooleanField(read_only=True, help_text="Its scales follow the marks.")
    version = serializers.IntegerField(read_only=True)
    criteria = Bulk(child=CriterionSerializer(), max_length=MOST_CRITERIA)


class EditedRubricSerializer(RubricSerializer):
    version = serializers.IntegerField(min_value=0, help_text="The one that you read.")
    reason = Reason()


class RubricFileSerializer(Serializer):
    file = serializers.FileField(allow_empty_file=True)


class ImportedRubricsSerializer(Serializer):
    rubrics = RubricSerializer(many=True)
    notes = serializers.ListField(child=serializers.CharField())


class RubricFilters(FilterSet):
    exam = IdFilter()
    in_library = FlagFilter("exam", "isnull")

    class Meta:
        model = Rubric
        fields: list[str] = []


@api.list("courses/<int:course_id>/rubrics/", RubricSerializer, filters=RubricFilters)
def list_rubrics(call: Call, course_id: int) -> QuerySet[Rubric]:
    """List a course's rubrics: those of its library, and its exams' copies."""
    rubrics = scoped(Rubric, call.user).filter(course=call.find(Course, course_id))
    return rubrics.prefetch_related("criteria__levels")


@api.post("courses/<int:course_id>/rubrics/", RubricSerializer, body=RubricSerializer, status=201)
def create_rubric(call: Call, course_id: int) -> Rubric:
    """Put a rubric in the course's library. A name that is taken gains a number."""
    course = call.find(Course, course_id)
    with _placing_faults():
        return library.create_rubric(course, _grid(call.sent), call.user)


@api.post(
    "courses/<int:course_id>/rubrics/file/", ImportedRubricsSerializer, body=RubricFileSerializer
)
def import_rubrics(call: Call, course_id: int) -> dict[str, Any]:
    """Put a spreadsheet's rubrics in the library. One that is there is not doubled."""
    course = call.find(Course, course_id)
    found = library.import_rubrics(course, sources([call.sent["file"]])[0], call.user)
    notes = [f"{rubric}: {note}" for rubric, grid in found for note in grid.notes]
    return {"rubrics": [rubric for rubric, _grid in found], "notes": notes}


@api.get("rubrics/<int:rubric_id>/", RubricSerializer)
def read_rubric(call: Call, rubric_id: int) -> Rubric:
    """Read a rubric."""
    return call.find(Rubric, rubric_id)


@api.put("rubrics/<int:rubric_id>/", RubricSerializer, body=EditedRubricSerializer)
def replace_rubric(call: Call, rubric_id: int) -> Rubric:
    """Replace a rubric. If its `version` has moved since you read it, the answer is 409."""
    rubric, grid = call.find(Rubric, rubric_id), _grid(call.sent)
    pairs = zip(grid.rows, library.matched_by_name(grid, rubric).rows, strict=True)
    taken = {row.id for row in grid.rows} - {None}
    rows = tuple(given if given.id or named.id in taken else named for given, named in pairs)
    grid = replace(grid, rows=rows)
    with _placing_faults():
        return library.save_grid(rubric, grid, call.sent["version"], call.user, call.sent["reason"])


@api.delete("rubrics/<int:rubric_id>/")
def delete_rubric(call: Call, rubric_id: int) -> None:
    """Delete a rubric that no task is marked on."""
    library.delete_rubric(call.find(Rubric, rubric_id), call.user)


@api.get("rubrics/<int:rubric_id>/file/", FILE)
def export_rubric(call: Call, rubric_id: int) -> HttpResponseBase:
    """Download a rubric as a workbook."""
    return export(call, rubric_id)


def _grid(sent: dict[str, Any]) -> Grid:
    rows = (
        GridRow(
            each["name"],
            tuple(sorted((GridLevel(**level) for level in each["levels"]), reverse=True)),
            (each["minimum"], each["maximum"]) if each["ranged"] else None,
            each["weight"],
            each["description"],
            each.get("id"),
        )
        for each in sent["criteria"]
    )
    return Grid(sent["name"], tuple(rows))


@contextmanager
def _placing_faults() -> Iterator[None]:
    try:
        yield
    except library.StaleRubric as error:
        raise Conflict(str(error)) from None
    except GridError as error:
        faults = [(() if at is None else ("criteria", at), why) for at, why in error.faults]
        raise InputFaults(list(faults)) from None

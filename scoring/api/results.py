"""What a finished run found. The figures are those of its files."""

from typing import Any

from django.http import HttpResponseBase
from django.utils.translation import gettext as _
from rest_framework import serializers

from assessment.api.codes import as_known
from evenmark.api import FILE, Call, Figure, Listing, Serializer, api
from evenmark.api.errors import Conflict
from scoring.admin.downloads import run_file
from scoring.engine.results import Result
from scoring.models import Run
from scoring.reports.tables import main_rows, summary
from scoring.reports.withholding import supported
from scoring.services.runs import run_result

Row = dict[str, Any]


class RunSummarySerializer(Serializer):
    is_stale = serializers.BooleanField(help_text="The marks or rubric have changed since.")
    converged = serializers.BooleanField(help_text="If not, the run gives no scores.")
    model = serializers.CharField()
    dimensions = serializers.IntegerField()
    max_rhat = Figure()
    min_ess = Figure()
    linked_groups = serializers.IntegerField(help_text="Scores compare only within a group.")
    examinees = serializers.IntegerField()
    incomplete_examinees = serializers.IntegerField()
    raters = serializers.IntegerField()
    markings = serializers.IntegerField()
    details = serializers.DictField(help_text="The rest of summary.json.")


class ExamineeScoreSerializer(Serializer):
    examinee_code = serializers.CharField(source="examinee")
    status = serializers.CharField(help_text="`scored`, or why there is no adjusted score.")
    raw_score = Figure()
    adjusted_score = Figure()
    model_score = Figure()
    model_lower = Figure()
    model_upper = Figure()
    linked_group = serializers.IntegerField(allow_null=True)
    details = serializers.DictField(help_text="The other columns of examinees.csv.")


class RaterMeasureSerializer(Serializer):
    rater_code = serializers.CharField(source="rater")
    markings = serializers.IntegerField()
    severity_points = Figure(help_text="How many points harder than the others they mark.")
    severity = Figure()
    severity_lower = Figure()
    severity_upper = Figure()
    consistency = Figure()
    flags = serializers.ListField(child=serializers.CharField())
    linked_group = serializers.IntegerField(allow_null=True)
    details = serializers.DictField(help_text="The other columns of raters.csv.")


class CriterionMeasureSerializer(Serializer):
    name = serializers.CharField()
    loadings = serializers.ListField(child=Figure(), help_text="One for each dimension.")
    levels = serializers.ListField(child=Figure())
    thresholds = serializers.ListField(child=Figure(), help_text="Between the levels.")


class CodeSerializer(Serializer):
    code = serializers.CharField(required=False, help_text="Only the row that has this code.")


@api.get("runs/<int:run_id>/summary/", RunSummarySerializer)
def read_run_summary(call: Call, run_id: int) -> Row:
    """Read a finished run in a few figures, whether or not it converged."""
    run = call.find(Run, run_id)
    return _with_details(
        [summary(_result(run)) | {"is_stale": run.is_stale}], RunSummarySerializer
    )[0]


@api.list("runs/<int:run_id>/examinees/", ExamineeScoreSerializer, query=CodeSerializer)
def list_examinee_scores(call: Call, run_id: int) -> Listing:
    """List each examinee's scores, in rubric points."""
    rows = _rows(call, run_id, "examinee")
    return Listing(rows, lambda page: _with_details(page, ExamineeScoreSerializer))


@api.list("runs/<int:run_id>/raters/", RaterMeasureSerializer, query=CodeSerializer)
def list_rater_measures(call: Call, run_id: int) -> Listing:
    """List each rater's severity, consistency and flags."""
    rows = _rows(call, run_id, "rater")
    rows = [row | {"flags": row["flags"].split(";") if row["flags"] else []} for row in rows]
    return Listing(rows, lambda page: _with_details(page, RaterMeasureSerializer))


@api.list("runs/<int:run_id>/criteria/", CriterionMeasureSerializer)
def list_criterion_measures(call: Call, run_id: int) -> list[Any]:
    """List each criterion's loadings and thresholds."""
    return list(supported(_settled(call.find(Run, run_id))).criteria)


@api.get("runs/<int:run_id>/files/<str:name>", FILE)
def read_run_file(call: Call, run_id: int, name: str) -> HttpResponseBase:
    """Download `report.html`, `results.xlsx`, or a table such as `examinees.csv`."""
    return run_file(call, call.find(Run, run_id).pk, name=name)


def _result(run: Run) -> Result:
    if (result := run_result(run)) is None:
        raise Conflict(_("This run has no results. Its job says why."))
    return result


def _settled(run: Run) -> Result:
    result = _result(run)
    if not run.converged:
        raise Conflict(_("The fit did not settle on an answer, so this run gives no scores."))
    return result


def _rows(call: Call, run_id: int, kind: str) -> list[Row]:
    rows = main_rows(_settled(call.find(Run, run_id)), f"{kind}s")
    if not call.query:
        return rows
    wanted = as_known([call.query["code"]], {row[kind] for row in rows}).values()
    return [row for row in rows if row[kind] in wanted]


def _with_details(rows: list[Row], shape: type[Serializer]) -> list[Row]:
    named = {field.source for field in shape().fields.values()}
    return [row | {"details": {key: row[key] for key in row if key not in named}} for row in rows]

"""`evenmark score`: read the marks, fit the model, and write the tables and the report."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from assessment.formats import Ambiguous
from evenmark.commands.console import ProgressLine, say
from evenmark.commands.folder import REPORT, OutputFolder, write_summary
from evenmark.errors import InputError
from evenmark.tables import csv_bytes
from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop
from scoring.commands.arguments import parser, run_options, ways_to_settle
from scoring.commands.inputs import Inputs, input_paths
from scoring.engine.anchoring.files import CALIBRATION_FILE, calibration_bytes
from scoring.reports.findings import findings
from scoring.reports.page import standalone_report
from scoring.reports.standalone import ensure_settings
from scoring.reports.tables import TABLE_NAMES, predictions_table, result_tables, summary
from scoring.reports.texts import listed
from scoring.reports.withholding import supported_predictions

if TYPE_CHECKING:
    from scoring.engine.api import Fit

DONE, BAD_INPUT, NOT_CONVERGED, INTERRUPTED = 0, 2, 3, 130
DRAWS = "draws.npz"
DATA_FILES = (*(f"{name}.csv" for name in TABLE_NAMES), DRAWS, CALIBRATION_FILE)
STAGES = {
    "dimensions": gettext_noop("Choosing the dimensions"),
    "warmup": gettext_noop("Warming up"),
    "sampling": gettext_noop("Sampling"),
    "scoring": gettext_noop("Scoring"),
}


def run(command_line: Sequence[str]) -> int:
    """Run the command, and return its exit status."""
    arguments = parser().parse_intermixed_args(command_line)
    ensure_settings(arguments.language)
    folder = OutputFolder(arguments.out, input_paths(arguments), DATA_FILES)
    try:
        return _score(arguments, folder)
    except InputError as error:
        remedy = ways_to_settle(error) if isinstance(error, Ambiguous) else []
        folder.failed("score", "\n".join([str(error), *remedy]))
        return BAD_INPUT
    except KeyboardInterrupt:
        folder.interrupted("score")
        return INTERRUPTED


def _score(arguments: Namespace, folder: OutputFolder) -> int:
    inputs = Inputs.read(arguments)
    folder.check()
    read = _(
        "Read: marks %(marks)s, examinees %(examinees)s, raters %(raters)s, "
        "criteria %(criteria)s, tasks %(tasks)s."
    ) % {name: f"{count:,}" for name, count in inputs.reading.counts.items()}
    say("\n".join([read, *inputs.reading.notes]))
    if strangers := inputs.strangers:
        say(
            _("Not among the marks, and so predicted as typical: %(names)s.")
            % {"names": listed(strangers)}
        )

    from scoring.engine.api import score_ratings  # Loads numba, which bad input need not wait for.

    with closing(ProgressLine(STAGES)) as progress:
        ratings, options = inputs.reading.ratings, run_options(arguments)
        fit = score_ratings(
            ratings, options, progress.show, keep_theta=arguments.save_draws, anchor=inputs.anchor
        )
    with folder.replacing() as staging:
        _write(staging, fit, inputs, arguments)

    report = [f"- {finding.title_as_sentence}" for finding in findings(fit.result)]
    say("\n".join([*report, folder.where_to_look()]), sys.stdout)
    if fit.result.convergence.converged:
        return DONE
    if inputs.anchor:
        fault = _(
            "the fit did not converge, so the tables have raw scores only. "
            "The anchor may not suit these marks. Try without it."
        )
    else:
        fault = _(
            "the fit did not converge, so the tables have raw scores only. "
            "Try a --max-draws above %(draws)s, or --dimensions 1."
        ) % {"draws": arguments.max_draws}
    say(f"evenmark score: {fault}")
    return NOT_CONVERGED


def _write(folder: Path, fit: "Fit", inputs: Inputs, arguments: Namespace) -> None:
    tables = list(result_tables(fit.result).values())
    if inputs.asked is not None:
        predictions = supported_predictions(fit.predict(inputs.asked), fit.result)
        tables.append(predictions_table(predictions))
    for table in tables:
        (folder / f"{table.name}.csv").write_bytes(csv_bytes(table))
    if arguments.save_draws:
        draws: dict[str, Any] = fit.draws()
        np.savez(folder / DRAWS, **draws)
    if fit.result.calibration:
        (folder / CALIBRATION_FILE).write_bytes(calibration_bytes(fit.result.calibration))
    title = listed(path.name for path in arguments.ratings)
    page = standalone_report(fit.result, title, inputs.reading.notes)
    (folder / REPORT).write_bytes(page.encode(errors="replace"))
    write_summary(folder, summary(fit.result))

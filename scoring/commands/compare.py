"""`evenmark compare`: what differs between two folders that `evenmark score` wrote."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from evenmark.commands.arguments import add_language, folder
from evenmark.commands.console import say
from evenmark.commands.folder import REPORT, SUMMARY, OutputFolder, write_summary
from evenmark.errors import InputError
from evenmark.tables import Source, Table, csv_bytes, read_sheets
from evenmark.wording import gettext as _
from scoring.commands.score import BAD_INPUT, DONE
from scoring.reports.comparing.page import TABLE_NAMES, Comparison
from scoring.reports.comparing.pairing import Pairing
from scoring.reports.comparing.sides import TABLES, Side
from scoring.reports.standalone import ensure_settings


def parser() -> ArgumentParser:
    made = ArgumentParser(
        prog="evenmark compare",
        description="Say what differs between two runs of evenmark score, and whose scores move.",
        epilog="Exit status: 0 when done; 2 for bad input.",
    )
    made.add_argument("first", type=Path, metavar="DIR", help="the earlier run's folder")
    made.add_argument("second", type=Path, metavar="DIR", help="the later run's folder")
    made.add_argument("--out", required=True, type=folder, metavar="DIR", help="for the results")
    add_language(made)
    return made


def run(command_line: Sequence[str]) -> int:
    """Run the command, and return its exit status."""
    arguments = parser().parse_args(command_line)
    ensure_settings(arguments.language)
    out = OutputFolder(arguments.out, [], [f"{name}.csv" for name in TABLE_NAMES])
    try:
        _compare(arguments, out)
    except InputError as error:
        out.failed("compare", str(error))
        return BAD_INPUT
    return DONE


def _compare(arguments: Namespace, out: OutputFolder) -> None:
    comparison = Comparison(Pairing(_side(arguments.first), _side(arguments.second)))
    out.check()
    pair = comparison.pair
    with out.replacing() as staging:
        for name, table in comparison.tables().items():
            (staging / f"{name}.csv").write_bytes(csv_bytes(table))
        (staging / REPORT).write_bytes(comparison.standalone().encode(errors="replace"))
        figures = {
            "runs": [side.name for side in pair.sides],
            "score": pair.kind,
            "shared_examinees": int(pair.is_shared.sum()),
            "moved": int(pair.has_moved.sum()),
        }
        write_summary(staging, figures)
    lines = [f"- {each.title_as_sentence}" for each in (*comparison.causes, *comparison.effects)]
    last = _("Open %(path)s for the full comparison.") % {"path": out.path / REPORT}
    say("\n".join([*lines, last]), sys.stdout)


def _side(path: Path) -> Side:
    summary = Source.from_path(path / SUMMARY)
    try:
        figures = json.loads(summary.content)
        tables = {name: _table(path / f"{name}.csv") for name in TABLES}
        return Side.of(str(path), figures, tables)
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise InputError(
            _(
                "%(path)s is not as this version of evenmark score leaves its folder. "
                "Score it again."
            )
            % {"path": path}
        ) from error


def _table(path: Path) -> Table:
    sheet = read_sheets(Source.from_path(path))[0]
    return Table(path.stem, sheet.row(0), [sheet.row(n) for n in range(1, len(sheet))])

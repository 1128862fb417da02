"""`evenmark organize`: read a bank, organise it, and write the tables and the report."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from evenmark.commands.arguments import add_language, folder, whole
from evenmark.commands.console import ProgressLine, say
from evenmark.commands.folder import REPORT, OutputFolder, write_summary
from evenmark.errors import InputError
from evenmark.tables import csv_bytes
from evenmark.wording import gettext_noop, speaking
from itembank.commands.reading import (
    TRANSLATED,
    add_reading_options,
    read_questions,
    say_what_was_read,
)
from itembank.commands.report import findings, report_page
from itembank.commands.tables import TABLE_NAMES, result_tables, summary
from itembank.engine.options import METHODS, MOST_LEVELS, MOST_SEED, Options

DONE, BAD_INPUT, INTERRUPTED = 0, 2, 130
MOST_GROUPS = 1_000_000
STAGES = {
    "reading": gettext_noop("Reading the items"),
    "neighbours": gettext_noop("Finding similar items"),
    "groups": gettext_noop("Grouping"),
    "tree": gettext_noop("Building the tree"),
    "duplicates": gettext_noop("Looking for duplicates"),
    "map": gettext_noop("Drawing the map"),
    "filing": gettext_noop("Suggesting places"),
}


def parser() -> ArgumentParser:
    made = ArgumentParser(
        prog="evenmark organize",
        usage="%(prog)s BANK --out DIR [options]",
        description="Find which questions test the same knowledge, and sort them into a tree.",
        epilog="Exit status: 0 when done; 2 for bad input; 130 when interrupted.",
    )
    add, usual = made.add_argument, "(default: %(default)s)"
    add("bank", type=Path, metavar="BANK", help="Moodle XML, GIFT, Aiken, QTI, CSV, xlsx or JSONL")
    add("--out", required=True, type=folder, metavar="DIR", help="the folder for the results")
    add("--method", choices=METHODS, metavar="NAME", help=f"{', '.join(METHODS)} {usual}")
    add("--groups", type=whole(1, MOST_GROUPS), metavar="N", help="(default: found from the items)")
    add("--levels", type=whole(1, MOST_LEVELS), metavar="N", help=f"the most in the tree {usual}")
    add("--seed", type=whole(0, MOST_SEED), metavar="N", help=usual)
    add_reading_options(made)
    add_language(made)
    made.set_defaults(**vars(Options()))
    return made


def run(command_line: Sequence[str]) -> int:
    """Run the command, and return its exit status."""
    arguments = parser().parse_args(command_line)
    out = OutputFolder(arguments.out, [arguments.bank], [f"{name}.csv" for name in TABLE_NAMES])
    with speaking(arguments.language, *TRANSLATED):
        try:
            _organize(arguments, out)
        except InputError as error:
            out.failed("organize", str(error))
            return BAD_INPUT
        except KeyboardInterrupt:
            out.interrupted("organize")
            return INTERRUPTED
    return DONE


def _organize(arguments: Namespace, out: OutputFolder) -> None:
    _items, questions, notes = read_questions(arguments)
    out.check()
    say_what_was_read(len(questions), notes)
    options = Options(**{name: getattr(arguments, name) for name in vars(Options())})

    from itembank.engine.api import organize  # Loads scipy, which bad input need not wait for.

    with closing(ProgressLine(STAGES)) as progress:
        result = organize(questions, options, progress.show)
    figures = summary(result, options, notes)
    found = findings(result, questions, options)
    with out.replacing() as staging:
        for table in result_tables(result, questions):
            (staging / f"{table.name}.csv").write_bytes(csv_bytes(table))
        page = report_page(
            result, questions, arguments.bank.name, [*found, *notes], arguments.language
        )
        (staging / REPORT).write_bytes(page.encode(errors="replace"))
        write_summary(staging, figures)
    lines = [f"- {finding}" for finding in found]
    say("\n".join([*lines, out.where_to_look()]), sys.stdout)

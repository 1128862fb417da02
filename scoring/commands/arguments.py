"""The options of `evenmark score`, and how they settle an ambiguous file."""

import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from dataclasses import fields
from pathlib import Path

from assessment.formats import Ambiguous, ReadChoices
from assessment.formats import choices as answers
from evenmark.commands.arguments import add_language, folder, whole
from evenmark.wording import gettext as _
from scoring.engine.options import MAX_DIMENSIONS, MODELS, Options

LARGEST_SEED = 2**31 - 1
EXIT_STATUSES = (
    "Exit status: 0 when done; 2 for bad input; 3 when the fit did not converge, in which case "
    "the files are written without corrected scores; 130 when interrupted."
)
# For each field of ReadChoices: its option's placeholder, its help, and its allowed values.
READING_HELP: dict[str, tuple[str, str, Collection[str]]] = {
    "layout": ("NAME", "what the columns of marks stand for", answers.LAYOUT_LABELS),
    "encoding": ("NAME", "a text file's encoding, such as utf-8 or cp932", {}),
    "sheet": ("NAME", "the sheet of a workbook that holds the marks", {}),
    "parts": ("KIND", "what several files or sheets stand for", answers.PARTS_LABELS),
    "decimal": ("MARK", "the decimal separator", answers.DECIMAL_LABELS),
    "dates": ("ORDER", "how to read a date such as 3/4/2025", answers.DATE_LABELS),
    "case": ("ANSWER", "whether ids such as Ann and ANN are one person", answers.CASE_LABELS),
    "roles": ("HEADING=ROLE", "what a column holds (repeat for each)", answers.ROLE_LABELS),
}


def parser() -> ArgumentParser:
    made = ArgumentParser(
        prog="evenmark score",
        usage="%(prog)s RATINGS [RATINGS ...] --out DIR [options]",
        description="Correct rubric scores for how hard each rater marks, and write a report.",
        epilog=EXIT_STATUSES,
    )
    add = made.add_argument
    add("ratings", nargs="+", type=Path, metavar="RATINGS", help="CSV, TSV, xlsx or Facets files")
    add("--out", required=True, type=folder, metavar="DIR", help="the folder for the results")
    add("--rubric", type=Path, metavar="FILE", help="levels and weights (default: as observed)")
    add("--predict", type=Path, metavar="FILE", help="markings whose totals to predict")
    add("--save-draws", action="store_true", help="write the posterior draws to draws.npz")
    add_language(made)

    add = made.add_argument_group("the model").add_argument
    add(
        "--model",
        choices=MODELS,
        metavar="NAME",
        help=f"{', '.join(MODELS)} (default: %(default)s)",
    )
    add("--dimensions", type=_dimensions, metavar="auto|N", help="of ability (default: auto)")
    add("--seed", type=whole(0, LARGEST_SEED), metavar="N", help="(default: %(default)s)")
    add("--random-allocation", action="store_true", help="scripts were dealt to raters at random")
    add("--reference-rater", metavar="ID", help="report against this rater, not the average one")
    add(
        "--max-draws",
        type=whole(1, LARGEST_SEED),
        metavar="N",
        help="give up after this many draws a chain (default: %(default)s)",
    )
    add = made.add_argument_group(
        "anchoring", "Score against an earlier sitting's raters."
    ).add_argument
    add("--anchor", type=Path, metavar="FILE", help="that run's calibration.json, or its folder")
    add(
        "--free",
        action="append",
        default=[],
        metavar="RATER",
        help="measure them afresh (repeat for each)",
    )
    made.set_defaults(**vars(Options()))

    group = made.add_argument_group("reading the files", "Needed only where a message asks.")
    for field in fields(ReadChoices):
        metavar, text, allowed = READING_HELP.get(field.name, ("VALUE", "", {}))
        group.add_argument(
            option_for(field.name),
            dest=field.name,
            action="append",
            default=[],
            metavar=metavar,
            help=f"{text}: {', '.join(allowed)}" if allowed else text,
        )
    return made


def run_options(arguments: Namespace) -> Options:
    return Options(**{field.name: getattr(arguments, field.name) for field in fields(Options)})


def read_choices(arguments: Namespace) -> ReadChoices:
    choices = ReadChoices()
    for field in fields(ReadChoices):
        for value in getattr(arguments, field.name):
            choices = choices.answer(field.name, value)
    return choices


def option_for(field: str) -> str:
    return "--role" if field == "roles" else f"--{field.replace('_', '-')}"


def ways_to_settle(error: Ambiguous) -> list[str]:
    """A line for each answer, which starts with the option as a shell takes it."""
    option = option_for(error.field)
    typed = [
        f"{option}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"
        for value, _label in error.answers
    ]
    if not typed:
        return [_("Run again with %(option)s.") % {"option": option}]
    width = max(map(len, typed))
    lines = (
        f"  {text:{width}}  {each.label}" for text, each in zip(typed, error.answers, strict=True)
    )
    return [_("Run again with one of these:"), *lines]


def _dimensions(text: str) -> int | None:
    return None if text == "auto" else whole(1, MAX_DIMENSIONS)(text)

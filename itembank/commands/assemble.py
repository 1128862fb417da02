"""`evenmark assemble`: pick parallel test forms from a file of questions."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from evenmark.commands.arguments import add_language, folder, whole
from evenmark.commands.console import ProgressLine, say
from evenmark.commands.folder import OutputFolder, write_summary
from evenmark.errors import InputError
from evenmark.tables import Table, csv_bytes
from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop, paragraph, speaking
from itembank.commands.convert import ITEMS_SHOWN, loss_lines
from itembank.commands.difficulties import read_parameters
from itembank.commands.organize import BAD_INPUT, DONE, INTERRUPTED, STAGES
from itembank.commands.reading import (
    TRANSLATED,
    add_reading_options,
    read_questions,
    say_what_was_read,
)
from itembank.engine.assembly.demands import (
    MOST_FORMS,
    MOST_LENGTH,
    MOST_SECONDS,
    Candidate,
    Demands,
    Forms,
    Undecided,
)
from itembank.engine.assembly.merit import measure_forms
from itembank.engine.options import MOST_SEED
from itembank.engine.results import CategoryPath
from itembank.formats import EXPORT_FORMATS, write_bank
from itembank.items import Item

UNDECIDED = 3
TABLE = "forms.csv"
FORM_FILES = [
    f"form-{number}{each.extension}"
    for number in range(1, MOST_FORMS + 1)
    for each in EXPORT_FORMATS.values()
]


def parser() -> ArgumentParser:
    made = ArgumentParser(
        prog="evenmark assemble",
        usage="%(prog)s BANK --out DIR --forms N --length N [options]",
        description="Pick equally hard test forms, in each of which no two items test the same "
        "knowledge.",
        epilog="Exit status: 0 when done; 2 for bad input, or demands that cannot be met; "
        "3 if time ran out first; 130 when interrupted.",
    )
    add, usual = made.add_argument, "(default: %(default)s)"
    add("bank", type=Path, metavar="BANK", help="Moodle XML, GIFT, Aiken, QTI, CSV, xlsx or JSONL")
    add("--out", required=True, type=folder, metavar="DIR", help="the folder for the results")
    add("--forms", required=True, type=whole(1, MOST_FORMS), metavar="N", help="how many")
    add("--length", required=True, type=whole(1, MOST_LENGTH), metavar="N", help="items in each")
    repeated: dict[str, Any] = {"action": "append", "default": []}
    add("--quota", type=_quota, metavar="CATEGORY=N", help="as Biology/Cells=4", **repeated)
    add("--pin", type=_pin, metavar="FORM=ID", help="an item that a form must have", **repeated)
    add("--no-sharing", action="store_true", help="fail rather than let forms share items")
    add("--allow-related", action="store_true", help="keep only duplicates apart in a form")
    scale = made.add_mutually_exclusive_group().add_argument
    scale("--share-right", metavar="COLUMN", help="the share of students who got each item right")
    scale("--difficulty", metavar="COLUMN", help="each item's difficulty in logits")
    add("--discrimination", metavar="COLUMN", help="goes with --difficulty (default: 1 for all)")
    formats = f"also write each form as {', '.join(EXPORT_FORMATS)}"
    add("--format", choices=EXPORT_FORMATS, metavar="NAME", help=formats)
    add("--seed", type=whole(0, MOST_SEED), default=Demands.seed, metavar="N", help=usual)
    limit = f"the longest to search {usual}"
    add("--seconds", type=whole(1, MOST_SECONDS), default=Demands.seconds, metavar="N", help=limit)
    add_reading_options(made)
    add_language(made)
    return made


def run(command_line: Sequence[str]) -> int:
    """Run the command, and return its exit status."""
    arguments = parser().parse_args(command_line)
    out = OutputFolder(arguments.out, [arguments.bank], [TABLE, *FORM_FILES])
    with speaking(arguments.language, *TRANSLATED):
        try:
            _assemble(arguments, out)
        except Undecided as error:
            out.failed("assemble", paragraph([str(error), _("--seconds allows more time.")]))
            return UNDECIDED
        except InputError as error:
            out.failed("assemble", str(error))
            return BAD_INPUT
        except KeyboardInterrupt:
            out.interrupted("assemble")
            return INTERRUPTED
    return DONE


def _assemble(arguments: Namespace, out: OutputFolder) -> None:
    items, questions, notes = read_questions(arguments)
    questions = [each for each, item in zip(questions, items, strict=True) if not item.is_notice]
    items, ids = tuple(item for item in items if not item.is_notice), [q.id for q in questions]
    parameters, more = read_parameters(arguments, items, ids)
    candidates = [Candidate(q.id, q.path, parameters.get(at)) for at, q in enumerate(questions)]
    demands = Demands(
        arguments.forms,
        arguments.length,
        _quotas(arguments, {item.path for item in items}),
        arguments.pin,
        share=not arguments.no_sharing,
        allow_related=arguments.allow_related,
        seed=arguments.seed,
        seconds=arguments.seconds,
    )
    out.check()
    say_what_was_read(len(items), [*notes, *more])

    from itembank.engine.assembly.api import assemble_questions  # Bad input need not wait for it.

    with closing(
        ProgressLine({**STAGES, "picking": gettext_noop("Picking the forms")})
    ) as progress:
        forms = assemble_questions(
            questions, candidates, demands, progress.show, arguments.semantic
        )
    row_of = {item: row for row, item in enumerate(ids)}
    rows = [[row_of[item] for item in form] for form in forms.items]
    measures = measure_forms([[candidates[row] for row in form] for form in rows])
    scores = [each.expected_score for each in measures]
    cells: list[list[int | str]] = [
        [number, ids[row], "/".join(items[row].path), questions[row].stem[:200]]
        for number, form in enumerate(rows, 1)
        for row in form
    ]
    with out.replacing() as staging:
        table = Table("forms", ["form", "item", "path", "stem"], cells)
        (staging / TABLE).write_bytes(csv_bytes(table))
        for number, form in enumerate(rows if arguments.format else [], 1):
            _write_form(staging, number, [items[row] for row in form], arguments.format)
        figures = {"forms": demands.forms, "length": demands.length, "seed": demands.seed}
        figures |= {name: getattr(forms, name) for name in ("shared", "most_uses", "hurried")}
        told = [each.mean_information for each in measures]
        write_summary(staging, {**figures, "expected_scores": scores, "information": told})
    wrote = _("Wrote %(path)s: forms %(forms)s, items in each %(length)s.")
    wrote %= {"path": out.path / TABLE, "forms": demands.forms, "length": demands.length}
    say("\n".join([wrote, *(f"- {line}" for line in _findings(forms, scores))]), sys.stdout)


def _write_form(staging: Path, number: int, items: list[Item], format: str) -> None:
    name = _("Form %(number)d") % {"number": number}
    export = write_bank([replace(item, path=(name,)) for item in items], format)
    (staging / f"form-{number}{EXPORT_FORMATS[format].extension}").write_bytes(export.content)
    for line in loss_lines(items, export.losses, ITEMS_SHOWN):
        say(_("Form %(number)d. %(loss)s") % {"number": number, "loss": line})


def _findings(forms: Forms, scores: list[float | None]) -> Iterator[str]:
    if forms.shared:
        yield _(
            "Too few different items were found to go round, so the forms share "
            "%(shared)s of them. None is in more than %(most)s forms."
        ) % {"shared": f"{forms.shared:,}", "most": forms.most_uses}
    elif len(scores) > 1:
        yield _("The forms have no item in common.")
    if known := [score for score in scores if score is not None]:
        yield _("Expected scores run from %(low).2f to %(high).2f.") % {
            "low": min(known),
            "high": max(known),
        }
    else:
        yield _("Too few difficulties are known to say how hard each form is.")
    if forms.hurried:
        yield _("Time ran out, so better forms may exist, and this seed may give others next time.")


def _quotas(arguments: Namespace, paths: set[CategoryPath]) -> dict[CategoryPath, int]:
    """A category goes by its whole path, or by any end of it that no other has."""
    known = sorted({path[:depth] for path in paths for depth in range(1, len(path) + 1)})
    quotas: dict[CategoryPath, int] = {}
    for name, count in arguments.quota:
        found = [path for path in known if "/".join(path) == name]
        found = found or [path for path in known if "/".join(path).endswith(f"/{name}")]
        if len(found) != 1:
            named = ["/".join(path) for path in found or sorted(known, key=len)]
            paths_shown = "; ".join(named[:ITEMS_SHOWN]) + ("; …" if named[ITEMS_SHOWN:] else "")
            if found:
                fault = _("%(file)s has several categories “%(name)s”. Choose from: %(paths)s")
            elif named:
                fault = _("%(file)s has no category “%(name)s”. Choose from: %(paths)s")
            else:
                fault = _("%(file)s has no category “%(name)s”.")
            raise InputError(fault % {"file": arguments.bank, "name": name, "paths": paths_shown})
        if found[0] in quotas:
            raise InputError(_("--quota names “%(name)s” twice.") % {"name": name})
        quotas[found[0]] = count
    return quotas


def _quota(text: str) -> tuple[str, int]:
    name, _sign, count = text.rpartition("=")
    if not name.strip():
        raise ArgumentTypeError(f"“{text}” is not like Biology/Cells=4")
    return name.strip(), whole(0, MOST_LENGTH)(count.strip())


def _pin(text: str) -> tuple[int, str]:
    form, _sign, item = text.partition("=")
    if not item:
        raise ArgumentTypeError(f"“{text}” is not like 1=q17")
    return whole(1, MOST_FORMS)(form), item

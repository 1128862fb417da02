"""Reading the bank that a command is given."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path

from evenmark.commands.console import say
from evenmark.errors import InputError
from evenmark.tables import Source
from evenmark.wording import gettext as _
from itembank.engine.questions import question_of
from itembank.engine.results import Question
from itembank.formats import read_bank
from itembank.items import Fault, Item

FAULTS_SHOWN = 20
TRANSLATED = ("itembank", "evenmark")


def add_reading_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--no-semantic", dest="semantic", action="store_false", help="use no sentence embeddings")
    add("--encoding", metavar="NAME", help="a text file's encoding, such as utf-8 or cp932")
    add("--skip-broken", action="store_true", help="go on without questions that cannot be read")


def read_questions(arguments: Namespace) -> tuple[tuple[Item, ...], list[Question], list[str]]:
    """The items, each as a question with an id of its own, and notes on how they were read."""
    reading = read_bank(Source.from_path(arguments.bank), arguments.encoding)
    faults = fault_lines(arguments.bank, reading.faults)
    if faults and not (arguments.skip_broken and reading.items):
        unlisted = len(faults) - FAULTS_SHOWN
        more = [_("and %(count)s more.") % {"count": f"{unlisted:,}"}] if unlisted > 0 else []
        remedy = [_("Mend these, or leave them out with --skip-broken.")] if reading.items else []
        raise InputError("\n".join([*faults[:FAULTS_SHOWN], *more, *remedy]))
    if not reading.items:
        raise InputError(_("%(name)s has no questions.") % {"name": arguments.bank})
    notes = [*reading.notes, *(_("Left out: %(fault)s") % {"fault": fault} for fault in faults)]

    given, seen = {item.id for item in reading.items}, {""}
    questions = []
    for position, item in enumerate(reading.items, 1):
        name = item.id
        if name in seen:
            tries = (f"{item.id}{'#' * marks}{position}" for marks in count(1))
            name = next(each for each in tries if each not in given)
        seen.add(name)
        questions.append(replace(question_of(item), id=name))
    if seen - given - {""}:
        notes.append(
            _("An item whose id is missing or repeated goes by # and its place in the file.")
        )
    return reading.items, questions, notes


def fault_lines(bank: Path, faults: Iterable[Fault]) -> list[str]:
    line = _("%(file)s, %(place)s: %(cause)s")
    return [line % {"file": bank, "place": each.place, "cause": each.cause} for each in faults]


def say_what_was_read(items: int, notes: Iterable[str]) -> None:
    say("\n".join([_("Read: items %(count)s.") % {"count": f"{items:,}"}, *notes]))

"""`evenmark convert`: write a file of questions in another format, and list what is lost."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from evenmark.commands.arguments import add_language
from evenmark.commands.console import say
from evenmark.commands.folder import unwritable
from evenmark.errors import InputError
from evenmark.tables import Source
from evenmark.wording import gettext as _
from evenmark.wording import speaking
from itembank.commands.reading import TRANSLATED, fault_lines
from itembank.formats import EXPORT_FORMATS, read_bank, write_bank
from itembank.items import Item, Loss

DONE, BAD_INPUT = 0, 2
# Moodle gives its own GIFT files the extension .txt.
BY_EXTENSION = {each.extension: name for name, each in EXPORT_FORMATS.items()} | {".txt": "gift"}
ITEMS_SHOWN = 10


def parser() -> ArgumentParser:
    made = ArgumentParser(
        prog="evenmark convert",
        description="Write a file of questions in another format, and list what it cannot carry.",
        epilog="Exit status: 0 when done; 2 for bad input, even if some questions were written.",
    )
    add = made.add_argument
    add("bank", type=Path, metavar="BANK", help="Moodle XML, GIFT, Aiken, QTI, CSV, xlsx or JSONL")
    add("out", type=Path, metavar="OUT", help=f"the file to write: {_extensions()}")
    add("--encoding", metavar="NAME", help="a text file's encoding, such as utf-8 or cp932")
    add("--skip-broken", action="store_true", help="exit with 0 though some cannot be read")
    add("--all-losses", action="store_true", help=f"name every item, not {ITEMS_SHOWN} a loss")
    add_language(made)
    return made


def run(command_line: Sequence[str]) -> int:
    """Run the command, and return its exit status."""
    arguments = parser().parse_args(command_line)
    with speaking(arguments.language, *TRANSLATED):
        try:
            return _convert(arguments)
        except InputError as error:
            say(f"evenmark convert: {error}")
            return BAD_INPUT


def _convert(arguments: Namespace) -> int:
    bank, out = arguments.bank, arguments.out
    files = {"bank": bank, "out": out}
    format = BY_EXTENSION.get(out.suffix.lower())
    if format is None:
        raise InputError(
            _("%(out)s should end in one of %(extensions)s.")
            % {"out": out, "extensions": _extensions()}
        )
    source = Source.from_path(bank)
    if os.path.realpath(out) == os.path.realpath(bank):
        raise InputError(
            _("%(out)s is the file being read. Give the new file another name.") % files
        )
    reading = read_bank(source, arguments.encoding)
    faults = fault_lines(bank, reading.faults)
    if remarks := [*faults, *reading.notes]:
        say("\n".join(remarks))
    if not reading.items:
        raise InputError(
            _("no question in %(bank)s could be read, so nothing was written.") % files
        )

    export = write_bank(reading.items, format)
    shown = len(reading.items) if arguments.all_losses else ITEMS_SHOWN
    for line in loss_lines(reading.items, export.losses, shown):
        say(line)
    count = len(reading.items) - len({loss.item for loss in export.losses if loss.whole_item})
    label = _(EXPORT_FORMATS[format].label)
    if not count:
        raise InputError(
            _("no question in %(bank)s fits the format of %(out)s, so nothing was written.") % files
        )
    _replace(out, export.content)
    total = len(reading.items) + len(faults)
    wrote = _("Wrote %(out)s (%(format)s): questions %(count)s of %(total)s.")
    say(
        wrote % {"out": out, "format": label, "count": f"{count:,}", "total": f"{total:,}"},
        sys.stdout,
    )
    if faults and not arguments.skip_broken:
        raise InputError(_("the broken questions were left out. Mend them, or add --skip-broken."))
    return DONE


def loss_lines(items: Sequence[Item], losses: Sequence[Loss], shown: int) -> Iterator[str]:
    """A line for each kind of loss, with whole questions first."""
    positions: dict[tuple[bool, str], list[int]] = {}
    for loss in sorted(losses, key=lambda loss: not loss.whole_item):
        positions.setdefault((loss.whole_item, loss.what), []).append(loss.item)
    for (whole, what), each in positions.items():
        names = [items[at].id or items[at].name or f"#{at + 1}" for at in each[:shown]]
        named = _(", ").join(names)
        if len(each) > shown:
            more = f"{len(each) - shown:,}"
            named = _("%(items)s and %(count)s more") % {"items": named, "count": more}
        line = (
            _("Left out: %(what)s (%(items)s).")
            if whole
            else _("Not carried: %(what)s (%(items)s).")
        )
        yield line % {"what": what, "items": named}


def _extensions() -> str:
    return ", ".join(f"{each.extension} ({_(each.label)})" for each in EXPORT_FORMATS.values())


def _replace(path: Path, content: bytes) -> None:
    """Write all of the file or none, so that a full disk spares the earlier one."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".evenmark-", dir=path.parent) as folder:
            staged = Path(folder, path.name)
            staged.write_bytes(content)
            staged.replace(path)
    except OSError as error:
        raise unwritable(path, error) from error

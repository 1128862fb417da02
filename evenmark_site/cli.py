"""The `evenmark` command. It imports nothing slow until it knows what was asked for."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

# Commands that work on files, and so need neither a database nor the site's settings.
FILE_COMMANDS = {
    "score": "scoring.commands.score",
    "compare": "scoring.commands.compare",
    "organize": "itembank.commands.organize",
    "convert": "itembank.commands.convert",
    "assemble": "itembank.commands.assemble",
}
BAD_INPUT, INTERRUPTED = 2, 130

HELP = """\
usage: evenmark COMMAND [options]

Fair rubric grades when several people mark, and item banks that sort themselves.

commands:
  score     score a spreadsheet of marks, and write tables and a report
  compare   say what differs between two folders of scores
  organize  sort a file of questions into a named tree, and find its duplicates
  convert   write a file of questions in another format
  assemble  pick parallel test forms from a file of questions
  serve     run the site and its worker
  worker    run only the worker, as on a second machine
  demo      run the site on a sample course
  adduser   add someone who can sign in to the site
  unlock    let someone sign in after too many wrong passwords
  backup    write all the site's data to one file
  restore   read such a file back
  help      list the site's other commands, such as migrate and changepassword

`evenmark COMMAND --help` gives a command's options."""


def main(arguments: Sequence[str] | None = None) -> int:
    command, *rest = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if command in ("-h", "--help"):
        print(HELP)
        return 0
    if command == "--version":
        from importlib.metadata import version

        print("evenmark", version("evenmark"))
        return 0
    # The chains have threads of their own. BLAS's would only spin, and it counts them on loading.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        if command in FILE_COMMANDS:
            return _run_on_files(FILE_COMMANDS[command], rest)
        return run_on_site(["evenmark", command, *rest])
    except KeyboardInterrupt:
        print("\nevenmark: interrupted.", file=sys.stderr)
        return INTERRUPTED


def run_on_site(arguments: list[str]) -> int:
    """Run one of Django's commands. A wrong setting, or a database that is away, is one line."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evenmark_site.settings")
    if arguments[1:2] == ["demo"]:
        # Before the settings are read, since they choose the data folder and make its files.
        os.environ["EVENMARK_DEMO"] = "1"
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    from evenmark.errors import InputError

    try:
        execute_from_command_line(arguments)
    except (InputError, OperationalError) as error:
        if "--traceback" in arguments:
            raise
        lead = "" if isinstance(error, InputError) else "The database cannot be used: "
        print(f"evenmark: {lead}{' '.join(str(error).split())}", file=sys.stderr)
        return BAD_INPUT
    return 0


def _run_on_files(module: str, arguments: Sequence[str]) -> int:
    # A site's settings, left in the environment, would bring its apps and data folder.
    os.environ.pop("DJANGO_SETTINGS_MODULE", None)
    # Searching numba's many objects for garbage, as it loads and at exit, is time wasted.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    return int(import_module(module).run(arguments))


if __name__ == "__main__":
    sys.exit(main())

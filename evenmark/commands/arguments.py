"""Kinds of value that the commands' options take."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from evenmark.wording import LANGUAGES


def add_language(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--language",
        choices=LANGUAGES,
        default="en",
        help="of messages and any report (default: %(default)s)",
    )


def folder(text: str) -> Path:
    if not text:  # An unset shell variable, which would otherwise mean the current folder.
        raise ArgumentTypeError("name a folder")
    return Path(text)


def whole(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise ArgumentTypeError(f"“{text}” is not a whole number from {least} to {most}")
        return int(text)

    return parse

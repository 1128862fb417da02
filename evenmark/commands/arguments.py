"""Kinds of value that the commands' options take."""

from argparse import ArgumentTypeError
from collections.abc import Callable
from pathlib import Path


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

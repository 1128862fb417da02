"""What a command says: progress and faults on stderr, findings on stdout."""

import re
import sys
from collections.abc import Mapping
from typing import Protocol, TextIO
from unicodedata import east_asian_width

from evenmark.wording import gettext as _

CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
BAR_WIDTH = 24


class Progress(Protocol):
    @property
    def stage(self) -> str: ...

    @property
    def fraction(self) -> float: ...


def say(text: str, stream: TextIO | None = None) -> None:
    """Print text that may hold users' names, whatever they are and whatever the encoding."""
    stream = stream or sys.stderr
    print(_printable(text, stream), file=stream, flush=True)


def _printable(text: str, stream: TextIO) -> str:
    encoding = stream.encoding or "utf-8"
    return CONTROL_CHARACTERS.sub(" ", text).encode(encoding, "replace").decode(encoding)


class ProgressLine:
    """One line that redraws itself in a terminal; in a log, a line for each stage and tenth."""

    def __init__(self, stages: Mapping[str, str]) -> None:
        self.stages = stages
        self.live = sys.stderr.isatty()
        self.logged: tuple[str, int] | None = None
        self.width = 0

    def show(self, progress: Progress) -> None:
        stage = _(self.stages.get(progress.stage, progress.stage))
        text = f"{progress.fraction:4.0%} {stage}"
        if self.live:
            bar = "#" * round(progress.fraction * BAR_WIDTH)
            self._redraw(f"[{bar:{BAR_WIDTH}}] {text}")
        elif (step := (progress.stage, int(progress.fraction * 10))) != self.logged:
            self.logged = step
            say(text)

    def close(self) -> None:
        if self.width:
            self._redraw("")

    def _redraw(self, text: str) -> None:
        text = _printable(text, sys.stderr)
        width = sum(2 if east_asian_width(each) in "WF" else 1 for each in text)
        print(f"\r{text}{' ' * (self.width - width)}\r", end="", file=sys.stderr, flush=True)
        self.width = width

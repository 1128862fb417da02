"""Moodle XML cut into its questions before any is parsed.

A stray & then costs one question and not the file, and a large file is never one large tree.
"""

import re
from collections.abc import Iterator

LANDMARK = re.compile(
    r"<(?:!\[CDATA\[.*?(?:\]\]>|\Z)|!--.*?(?:-->|\Z)"
    r"|(?P<start>question(?:\s[^<>]*+)?/?>)|(?P<end>/question\s*>))",
    re.DOTALL,
)


def questions_in(text: str) -> Iterator[tuple[int, str]]:
    """The line on which each <question> starts, and its XML."""
    line, counted = 1, 0
    for start, end in _spans(text):
        line += text.count("\n", counted, start)
        counted = start
        yield line, text[start:end]


def _spans(text: str) -> Iterator[tuple[int, int]]:
    start = depth = 0
    for mark in LANDMARK.finditer(text):
        if mark.lastgroup == "start":
            # A plugin may nest a <question> of its own, but one with a type is the next question.
            if depth and "type" in mark[0]:
                yield start, mark.start()
                depth = 0
            start = start if depth else mark.start()
            depth += 1
        if depth and (mark.lastgroup == "end" or (mark["start"] or "").endswith("/>")):
            depth -= 1
            if not depth:
                yield start, mark.end()
    if depth:
        yield start, len(text)

"""The process at the other end of `isolation`. It has no database, and one file at a time."""

import importlib
import os
import pickle
import signal
import sys
from contextlib import suppress
from typing import Any

from django.conf import settings

from assessment.files.chunks import open_chunks

MOST_BYTES = 2 * 2**30


def main() -> None:
    requests, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    # Whatever a library prints must not be taken for an answer.
    os.dup2(2, 1)

    def send(kind: str, value: Any) -> None:
        pickle.dump((kind, value), answers)
        answers.flush()

    def fetch(number: int) -> bytes:
        send("chunk", number)
        chunk: bytes = pickle.load(requests)
        return chunk

    settings.configure(USE_I18N=False)
    # Now, so that a broken installation is not blamed on a file.
    importlib.import_module("assessment.files.rendering")
    _limit_memory()
    send("ready", None)
    while True:
        work, size, seconds = pickle.load(requests)
        _limit_time(seconds)
        try:
            answer = "done", work(open_chunks(size, fetch))
        except Exception as error:
            answer = "failed", repr(error)
        _limit_time(0)
        send(*answer)


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        # Only a host's own limit, if it is lower already, is refused.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _limit_time(seconds: float) -> None:
    """The timer's signal has no handler, so it ends the process even in the middle of C code."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        main()

"""Reading students' files in other processes, so that none can hang or crash the server.

A reader is kept for the next file, because starting one costs many pages' worth. It asks for the
chunks that it needs, so a page of a long scan does not cost the whole file.
"""

import io
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.spawn import get_executable
from typing import IO, Any, TypeVar

from assessment.files.chunks import CHUNK

Value = TypeVar("Value")

MOST_READERS = 4
WAITED_PER_SECOND = 6
"""The limit is on CPU time, so that a busy machine condemns no file. The clock is a backstop."""

_turns = threading.BoundedSemaphore(MOST_READERS)
_idle: list["_Reader"] = []


class Unreadable(Exception):
    """The file is damaged, crashed its reader, or took too much time or memory."""


def isolated(work: Callable[[IO[bytes]], Value], content: IO[bytes], seconds: float) -> Value:
    """`work(content)` in another process, within so many seconds of CPU. `work` is pickled."""
    with _turns:
        reader = _idle_reader() or _Reader()
        try:
            value: Value = reader.run(work, content, seconds)
        except BaseException:
            reader.stop()
            raise
        _idle.append(reader)
        return value


def _idle_reader() -> "_Reader | None":
    with suppress(IndexError):
        while (reader := _idle.pop()).process.poll() is not None:
            reader.stop()
        return reader
    return None


class _Reader:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [get_executable(), "-P", "-m", "assessment.files.reader"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            # Ctrl-C would pass for a bad file. A reader ends when its input closes.
            start_new_session=True,
        )
        try:
            self._receive()
        except Unreadable:
            self.stop()
            raise RuntimeError("The process that reads scripts' files could not start.") from None

    def run(self, work: Callable[[IO[bytes]], Any], content: IO[bytes], seconds: float) -> Any:
        backstop = threading.Timer(seconds * WAITED_PER_SECOND, self.process.kill)
        backstop.start()
        try:
            self._send((work, content.seek(0, io.SEEK_END), seconds))
            while (message := self._receive())[0] == "chunk":
                content.seek(message[1] * CHUNK)
                self._send(content.read(CHUNK))
        finally:
            backstop.cancel()
        if message[0] == "failed":
            raise Unreadable(message[1])
        return message[1]

    def stop(self) -> None:
        with suppress(OSError), self.process:
            self.process.kill()

    def _send(self, message: object) -> None:
        assert self.process.stdin
        # If the reader has ended, the next `_receive` says so.
        with suppress(OSError):
            pickle.dump(message, self.process.stdin)
            self.process.stdin.flush()

    def _receive(self) -> tuple[str, Any]:
        assert self.process.stdout
        try:
            message: tuple[str, Any] = pickle.load(self.process.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise Unreadable(f"its reader ended with status {self.process.wait()}") from None
        return message

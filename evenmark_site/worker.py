"""The django-q2 cluster that `evenmark serve` keeps running, as `python -m evenmark_site.worker`.

Unlike `qcluster` it never waits for a job: a job that is cut short is recovered and run again.
"""

import multiprocessing
import os
import sys
import threading
import uuid
from typing import Any

from django_q.cluster import Sentinel


class Cluster(Sentinel):  # type: ignore[misc]
    def guard(self) -> None:
        threading.Thread(target=_end_with_parent, daemon=True).start()
        super().guard()

    def reincarnate(self, process: Any) -> None:
        # A process that dies while idle takes a queue's lock with it, and its successor would
        # wait for that for ever. Only a whole new cluster mends it.
        if process not in self.pool or process.timer.value == -1:
            _end()
        super().reincarnate(process)


def _end_with_parent() -> None:
    """The parent holds the other end of standard input, which closes however the parent ends."""
    os.read(sys.stdin.fileno(), 1)
    _end()


def _end() -> None:
    for child in multiprocessing.active_children():
        child.kill()
    os._exit(0)


if __name__ == "__main__":
    Cluster(multiprocessing.Event(), multiprocessing.Event(), uuid.uuid4())

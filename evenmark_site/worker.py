"""The django-q2 cluster that the supervisor keeps running, as `python -m evenmark_site.worker`.

Unlike `qcluster` it never waits for a job: a job that is cut short is recovered and run again.
"""

import logging
import multiprocessing
import os
import sys
import threading
import time
import uuid
from typing import Any

from django.db import close_old_connections
from django_q.cluster import Sentinel
from django_q.pusher import pusher

from evenmark_site.health import WORKER_BEAT_SECONDS, note_living_worker

logger = logging.getLogger(__name__)


class Cluster(Sentinel):  # type: ignore[misc]
    def guard(self) -> None:
        threading.Thread(target=_end_with_parent, daemon=True).start()
        super().guard()

    def spawn_pusher(self) -> Any:
        return self.spawn_process(_keep_pushing, self.task_queue, self.event_out, self.broker)

    def reincarnate(self, process: Any) -> None:
        # A process that dies while idle takes a queue's lock with it, and its successor would
        # wait for that for ever. Only a whole new cluster mends it.
        if process not in self.pool or process.timer.value == -1:
            _end()
        super().reincarnate(process)


def _keep_pushing(*arguments: Any) -> None:
    """django-q2's pusher ends when the broker is away, which would end the running jobs too."""
    threading.Thread(target=_keep_beating, daemon=True).start()
    while True:
        pusher(*arguments)


def _keep_beating() -> None:
    while True:
        try:
            close_old_connections()
            note_living_worker()
        except Exception as error:
            logger.warning("The worker could not say that it is alive: %s", error)
        time.sleep(WORKER_BEAT_SECONDS)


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

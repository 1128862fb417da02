"""Keeps the worker running beside the web server, and stops it with the server."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

logger = logging.getLogger(__name__)


@contextmanager
def worker_running() -> Iterator[None]:
    stopping = threading.Event()
    keeper = threading.Thread(target=_keep_worker, args=[stopping], daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()


def _keep_worker(stopping: threading.Event) -> None:
    # -P keeps a folder named "scoring" in the working directory from hiding ours.
    command = [sys.executable, "-P", "-m", "evenmark_site.worker"]
    while True:
        with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as worker:
            while worker.poll() is None and not stopping.wait(0.5):
                pass
            # Elsewhere, closing its standard input is enough for it to end its children.
            if sys.platform != "win32":
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(worker.pid, signal.SIGKILL)
        if stopping.wait(1):
            return
        logger.warning("The worker stopped. Starting another.")

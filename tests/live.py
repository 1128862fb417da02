"""The real `evenmark serve` or `evenmark demo`, on loopback, for as long as a test needs it."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
PATIENCE = 240


def wait_for(condition):
    """The condition's first true value. The deadline only keeps a broken test from hanging."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value


def processes():
    """From the id of each living process to its parent's."""
    found = (each.info for each in psutil.process_iter(["pid", "ppid", "status"]))
    return {each["pid"]: each["ppid"] for each in found if each["status"] != psutil.STATUS_ZOMBIE}


def site_environment(folder, **variables):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("EVENMARK_", "DJANGO_"))}
    return inherited | {"EVENMARK_DATA_DIR": str(folder / "data"), **variables}


class Server:
    def __init__(self, process, log):
        self.process = process
        self.log = log

    @property
    def output(self):
        return self.log.read_text()

    def printed(self, pattern):
        return re.search(pattern, self.output)[1]

    @property
    def address(self):
        return self.printed(r"running at (\S+)/\n")

    def is_ready(self):
        assert self.process.poll() is None, self.output
        return "Ctrl-C" in self.output

    def descendants(self):
        found, parents = [self.process.pid], processes()
        for pid in found:
            found += [child for child, parent in parents.items() if parent == pid]
        return found[1:]


@contextmanager
def running(folder, command="serve", *, python=sys.executable, **variables):
    log = folder / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [python, "-m", "evenmark_site.cli", command, "--port", "0"],
            cwd=folder,
            env=site_environment(folder, **variables),
            stdout=output,
            stderr=output,
        )
    try:
        server = Server(process, log)
        wait_for(server.is_ready)
        yield server
    finally:
        process.send_signal(signal.SIGTERM)
        process.wait(PATIENCE)

"""The real `evenmark serve` or `evenmark demo`, on loopback, for as long as a test needs it."""

import os
import re
import signal
import subprocess
import sys
import time
import uuid
from contextlib import closing, contextmanager
from functools import cache
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import psutil

ROOT = Path(__file__).resolve().parents[1]
PATIENCE = 240
REDIS_NUMBERS = count(1)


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


def new_database(server_url):
    """The address of an empty database on that PostgreSQL server."""
    import psycopg

    name = f"site_{uuid.uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
    return f"{server_url.rpartition('/')[0]}/{name}"


@cache
def stores_of(folder):
    """Under `tests.services`, each folder's site has a database and a queue of its own there."""
    if "TEST_DATABASE_URL" not in os.environ:
        return {}
    return {
        "EVENMARK_DATABASE_URL": new_database(os.environ["TEST_DATABASE_URL"]),
        "EVENMARK_REDIS_URL": f"{os.environ['TEST_REDIS_URL']}?db={next(REDIS_NUMBERS)}",
    }


def site_environment(folder, **variables):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("EVENMARK_", "DJANGO_"))}
    return inherited | {"EVENMARK_DATA_DIR": str(folder / "data")} | stores_of(folder) | variables


def evenmark(folder, *arguments, **variables):
    """Run one command of the site in this folder, to its end."""
    command = [sys.executable, "-m", "evenmark_site.cli", *map(str, arguments)]
    environment = site_environment(folder, **variables)
    return subprocess.run(command, env=environment, capture_output=True, text=True)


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

    def get(self, path, **headers):
        """The answer as it came, with no redirect followed."""
        with closing(HTTPConnection(urlsplit(self.address).netloc, timeout=PATIENCE)) as connection:
            connection.request("GET", path, headers=headers)
            answer = connection.getresponse()
            return answer.status, answer.read(), answer.headers

    def descendants(self):
        found, parents = [self.process.pid], processes()
        for pid in found:
            found += [child for child, parent in parents.items() if parent == pid]
        return found[1:]


@contextmanager
def running(folder, command="serve", **variables):
    log = folder / "server.log"
    arguments = command.split() + ([] if command == "worker" else ["--port", "0"])
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "evenmark_site.cli", *arguments],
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

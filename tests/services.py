"""A private PostgreSQL and Redis, in a folder that is thrown away.

    python -m tests.services python -m pytest

runs a command with the tests' settings pointing at them. They listen only on sockets in that
folder, so they never meet the machine's own servers.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from tests.live import PATIENCE, new_database, wait_for

# PostgreSQL refuses to run as root.
OWNER = {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}


def program(name):
    """Debian keeps PostgreSQL's programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return shutil.which(name) or (str(debian[-1]) if debian else None)


def are_installed():
    return all(map(program, ("initdb", "postgres", "redis-server")))


class Service:
    stop_signal = signal.SIGTERM

    def start(self):
        with (self.folder / f"{type(self).__name__}.log").open("a") as log:
            # In a session of its own, so that Ctrl-C reaches the tests before their database.
            self.process = subprocess.Popen(
                self.command, cwd=self.folder, stdout=log, stderr=log, process_group=0, **OWNER
            )
        wait_for(lambda: self.process.poll() is not None or self.is_ready())
        assert self.process.poll() is None, Path(log.name).read_text()

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(PATIENCE)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *details):
        self.stop()


class Postgres(Service):
    stop_signal = signal.SIGINT  # does not wait for clients

    def __init__(self, folder):
        self.folder = folder
        self.url = f"postgresql://evenmark@{quote(str(folder), safe='')}:5432/postgres"
        # Sorting by language, as on most servers, differs more from SQLite's than the C locale.
        options = "-U evenmark -A trust -E UTF8 --no-locale --locale-provider=icu --icu-locale=en"
        make = [program("initdb"), "-D", "postgres", "--no-sync", *options.split()]
        subprocess.run(make, cwd=folder, check=True, stdout=subprocess.DEVNULL, **OWNER)
        self.command = [program("postgres"), "-D", "postgres", "-F", "-h", "", "-k", folder]
        self.command += ["-p", "5432"]  # only names the socket

    def is_ready(self):
        lock = self.folder / "postgres/postmaster.pid"
        return lock.exists() and lock.read_text().split()[-1:] == ["ready"]

    def new_database(self):
        return new_database(self.url)


class Redis(Service):
    def __init__(self, folder):
        self.folder = folder
        self.socket = folder / "redis.sock"
        self.url = f"unix://{self.socket}"
        self.command = [program("redis-server"), "--port", "0", "--unixsocket", self.socket]
        self.command += ["--save", "", "--databases", "1000"]

    def is_ready(self):
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(self.socket)) == 0


@contextmanager
def private_services():
    with tempfile.TemporaryDirectory(prefix="evenmark-services-") as name:
        if OWNER:
            shutil.chown(name, OWNER["user"])
        with Postgres(Path(name)) as postgres, Redis(Path(name)) as redis:
            yield postgres, redis


if __name__ == "__main__":
    if not are_installed():
        sys.exit("This needs PostgreSQL 15 or later and Redis: apt install postgresql redis-server")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with private_services() as (postgres, redis):
        found = {"TEST_DATABASE_URL": postgres.url, "TEST_REDIS_URL": redis.url}
        command = subprocess.Popen(sys.argv[1:], env=os.environ | found)
        # Ctrl-C reaches the command by itself, and it needs the services until it has tidied up.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *details: command.terminate())
        sys.exit(command.wait())

"""The host project, copied out of the checkout and run with a given Python."""

import os
import shutil
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.live import site_environment, wait_for

PROJECT = Path(__file__).parent / "project"


class Host:
    def __init__(self, python, folder):
        self.python, self.folder = python, folder / "host"
        shutil.copytree(PROJECT, self.folder)
        self.environment = site_environment(folder, CAMPUS_FOLDER=str(self.folder))
        self.log = self.folder / "log"

    def manage(self, *arguments):
        command = [self.python, "manage.py", *arguments]
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True
        )

    def run(self, *arguments):
        done = self.manage(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    @contextmanager
    def serving(self):
        """Yields the address of its web server, with its own django-q cluster beside that."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            place = f"127.0.0.1:{free.getsockname()[1]}"
        with ExitStack() as stack:
            log = stack.enter_context(self.log.open("a"))
            for arguments in (["runserver", place, "--noreload", "--nostatic"], ["qcluster"]):
                process = subprocess.Popen(
                    [self.python, "-u", "manage.py", *arguments],
                    cwd=self.folder,
                    env=self.environment,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
                stack.callback(process.wait)
                stack.callback(os.killpg, process.pid, signal.SIGKILL)
            wait_for(lambda: "Quit the server" in self.log.read_text())
            yield f"http://{place}"

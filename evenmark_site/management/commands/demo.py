import os
import sys
from typing import Any, NoReturn

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection, connections

from evenmark_site.demo import SIGN_INS, demo_password, prepare_demo
from evenmark_site.management.commands import serve
from evenmark_site.sample import sample_marks


class Command(serve.Command):
    help = "Serve a sample course of made-up exams and questions, in a data folder of its own."

    def handle(self, *args: Any, host: str, port: int | None, **options: Any) -> None:
        if not settings.IS_DEMO:
            raise CommandError("These settings are a real site's. Run `evenmark demo`.")
        if not connection.introspection.table_names():
            self.stdout.write("Preparing the demo…")
        call_command("migrate", interactive=False, verbosity=0)
        if prepare_demo():
            # Scoring the released exam loaded numba, which a web process can do without.
            self.start_afresh(host, port)
        super().handle(*args, host=host, port=port, **options)

    def start_afresh(self, host: str, port: int | None) -> NoReturn:
        self.stdout.flush()
        connections.close_all()
        command = [sys.executable, "-P", "-m", "django", "demo", f"--host={host}"]
        command += [] if port is None else [f"--port={port}"]
        os.execv(sys.executable, command)

    def prepare(self, address: str) -> str:
        sample = settings.DATA_DIR / "made-up-marks.csv"
        sample.write_bytes(sample_marks(60, seed=3).content)
        accounts = "".join(f"  Username: {name:12}{what}\n" for name, what in SIGN_INS.items())
        return (
            "This is a demo: its people, essays, marks and questions are made up. Sign in with\n"
            f"{accounts}  Password: {demo_password()} for all three\n"
            f"To try an upload, use {sample}"
        )

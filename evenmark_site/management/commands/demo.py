import os
import sys
from typing import Any

from django.conf import settings

from evenmark_site.demo import USERNAME, prepare_demo
from evenmark_site.management.commands import serve
from evenmark_site.sample import sample_marks


class Command(serve.Command):
    help = "Serve a sample course of made-up marks and questions, in a data folder of its own."

    def handle(self, *args: Any, host: str, port: int | None, **options: Any) -> None:
        if not settings.IS_DEMO:
            # The settings have already chosen the real database, so start afresh.
            command = [sys.executable, "-P", "-m", "django", "demo", f"--host={host}"]
            command += [] if port is None else [f"--port={port}"]
            os.execve(sys.executable, command, os.environ | {"EVENMARK_DEMO": "1"})
        super().handle(*args, host=host, port=port, **options)

    def prepare(self, address: str) -> str:
        password = prepare_demo()
        sample = settings.DATA_DIR / "made-up-marks.csv"
        sample.write_bytes(sample_marks(60, seed=3).content)
        return (
            "This is a demo, and its marks and questions are made up. Sign in with\n"
            f"  Username: {USERNAME}\n  Password: {password}\n"
            f"To try an upload, use {sample}"
        )

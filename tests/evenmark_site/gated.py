"""Settings for a real worker on the tests' database, with a job that waits for a file to appear."""

import os
import signal
import time
from pathlib import Path

from django.apps import AppConfig

from evenmark_site.settings import *  # noqa: F403
from evenmark_site.settings import DATABASES, INSTALLED_APPS

DATABASES["default"]["NAME"] = os.environ.get("TEST_DATABASE", DATABASES["default"]["NAME"])
INSTALLED_APPS.append(f"{__name__}.GatedConfig")


def gated(job, report):
    from evenmark.models import Course

    with Path("starts").open("a") as starts:
        print(os.getpid(), file=starts)
    if Path("fatal").exists():
        os.kill(os.getpid(), signal.SIGKILL)
    try:
        while not Path("gate").exists():
            report("waiting", 0.5)
            time.sleep(0.02)
    finally:
        Path(f"left-{os.getpid()}").touch()
    return lambda: Course.objects.create(name=f"Saved by {os.getpid()}")


class GatedConfig(AppConfig):
    name = __name__

    def ready(self):
        from evenmark.tasks import register_job

        register_job("gated")(gated)

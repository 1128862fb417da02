import time
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from evenmark_site.starting import site_running
from evenmark_site.supervisor import worker_running


class Command(BaseCommand):
    help = "Bring the database up to date, then run background jobs and no web server."

    def handle(self, *args: Any, **options: Any) -> None:
        with site_running(), worker_running():
            self.stdout.write(
                f"Evenmark's worker is running, with room for {settings.Q_CLUSTER['workers']} "
                f"jobs at once.\nIts data is in {settings.DATA_PLACE}. Press Ctrl-C to stop."
            )
            self.stdout.flush()
            while True:
                time.sleep(60)

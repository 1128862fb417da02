from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser

from evenmark_site import environment
from evenmark_site.backups.reading import restore_backup
from evenmark_site.folder import KEY_FILE


class Command(BaseCommand):
    help = "Read a file from `evenmark backup` into this site, on either kind of database."
    # They would open the database, which may be what is damaged.
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--replace", action="store_true", help="Set aside the data that the site has now."
        )

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        done = restore_backup(file, replace)
        self.stdout.write(
            f"Restored {done.rows:,} rows to {settings.DATA_PLACE}, "
            f"as they were at {done.made_at[:16].replace('T', ' ')} UTC."
        )
        if done.set_aside:
            self.stdout.write(f"What was there before is in {done.set_aside}.")
        if environment.text("SECRET_KEY") not in ("", done.secret_key):
            self.stdout.write(
                "EVENMARK_SECRET_KEY is not the backup's key. Unset it, or set it to what is now "
                f"in {settings.DATA_DIR / KEY_FILE}."
            )

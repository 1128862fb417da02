from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from evenmark_site.backups.writing import write_backup


class Command(BaseCommand):
    help = "Write all the site's data and its secret key to one file. The site can keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="A new file, such as evenmark-monday.zip.")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        rows = write_backup(file)
        self.stdout.write(f"Wrote {rows:,} rows and the secret key to {file}. Keep it private.")

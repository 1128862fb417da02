from typing import Any

from django.contrib.auth import get_user_model
from django.core.management import BaseCommand, CommandError, CommandParser

from evenmark_site.limits import unlock


class Command(BaseCommand):
    help = "Let somebody sign in at once, after too many wrong passwords."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        if not get_user_model().objects.filter(username=username).exists():
            raise CommandError(f"There is no account named {username}.", returncode=2)
        self.stdout.write(f"{username} can sign in. Wrong passwords forgotten: {unlock(username)}.")

from typing import Any

from django.contrib.auth import get_user_model
from django.core.management import BaseCommand, CommandError, CommandParser


class Command(BaseCommand):
    help = "Let an account admit an LMS and start courses. It still sees only its own."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--remove", action="store_true", help="Take that away instead.")

    def handle(self, *args: Any, username: str, remove: bool, **options: Any) -> None:
        if not get_user_model().objects.filter(username=username).update(is_superuser=not remove):
            raise CommandError(f"There is no account named {username}.", returncode=2)
        self.stdout.write(f"{username} is {'not ' * remove}an administrator.")

from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import transaction
from django.utils.crypto import get_random_string

from evenmark.services.courses import create_course


class Command(BaseCommand):
    help = "Make an account with a random password, and print the password once."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--course", help="Also start a course of this name, which they teach.")

    def handle(self, *args: Any, username: str, course: str | None, **options: Any) -> None:
        call_command("migrate", interactive=False, verbosity=0)
        user = get_user_model()(username=username)
        password = get_random_string(16)
        user.set_password(password)
        with transaction.atomic():
            try:
                user.full_clean()
            except ValidationError as error:
                raise CommandError(" ".join(error.messages), returncode=2) from None
            user.save()
            if course:
                create_course(course, user)
        self.stdout.write(f"Username: {user.get_username()}\nPassword: {password}")
        if not course:
            self.stdout.write("An instructor can now add them on a course's Members page.")

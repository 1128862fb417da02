"""The names of people whose usernames were made up for them."""

from django.conf import settings
from django.db import models

from evenmark.models.courses import User

MADE_UP = "lti-"
"""How such a username starts."""


class AccountName(models.Model):
    """It is kept apart from the account, because a host's user model may have no field for it."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="evenmark_name"
    )
    text = models.TextField()

    def __str__(self) -> str:
        return self.text


def shown_name(user: User) -> str:
    """What pages and the audit trail call an account. Lists select `user__evenmark_name`."""
    username = str(user.get_username())
    if username.startswith(MADE_UP) and hasattr(user, "evenmark_name"):
        return str(user.evenmark_name)
    return username

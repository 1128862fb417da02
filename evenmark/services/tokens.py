"""Making, finding and revoking API tokens."""

import hashlib
import secrets
from collections.abc import Callable
from datetime import timedelta

from django.contrib.auth import get_user_model
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from evenmark.errors import InputError
from evenmark.models import ApiToken, User

PREFIX = "evenmark_"
"""Lets a scanner for leaked secrets, or a person, see what one is."""
MOST_TOKENS = 20
USE_NOTED_EVERY = timedelta(minutes=1)
Bar = Callable[[User], bool]
BARS: list[Bar] = []


def register_bar(bar: Bar) -> Bar:
    """Register a higher app's reason why an account's tokens do not work for now."""
    BARS.append(bar)
    return bar


@transaction.atomic
def create_token(user: User, name: str, *, days: int | None = None, read_only: bool = False) -> str:
    """Make a token and return its secret, which cannot be had again."""
    get_user_model()._default_manager.select_for_update(no_key=True).get(pk=user.pk)
    names = list(ApiToken.objects.filter(user=user).values_list("name", flat=True))
    if name in names:
        raise InputError(_("You already have a token with this name."))
    if len(names) >= MOST_TOKENS:
        why = _("You can have %(most)d tokens at most. Revoke one first.")
        raise InputError(why % {"most": MOST_TOKENS})
    secret = PREFIX + secrets.token_hex(32)
    ApiToken.objects.create(
        user=user,
        name=name,
        digest=_digest(secret),
        ending=secret[-4:],
        read_only=read_only,
        expires_at=timezone.now() + timedelta(days=days) if days else None,
    )
    return secret


def revoke_token(user: User, token_id: int) -> bool:
    """End one of the user's tokens at once. False if they have no such token."""
    return bool(ApiToken.objects.filter(user=user, pk=token_id).delete()[0])


def use_token(secret: str) -> ApiToken | None:
    """The token that the secret opens, unless it has expired or its account is barred."""
    token = ApiToken.objects.select_related("user").filter(digest=_digest(secret)).first()
    if token is None or token.has_expired or not token.user.is_active:
        return None
    if any(bar(token.user) for bar in BARS):
        return None
    now = timezone.now()
    # A write on every call would make readers queue for SQLite's one lock.
    if token.last_used_at is None or now - token.last_used_at >= USE_NOTED_EVERY:
        ApiToken.objects.filter(pk=token.pk).update(last_used_at=now)
    return token


def _digest(secret: str) -> str:
    # 256 random bits cannot be guessed, so a slow password hash would only slow every call.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()

"""Limits on guessing passwords and on asking for resets, counted in the database.

An address is never shut out as a whole, since it may be a classroom's. A browser that has signed
in to an account before is counted by itself, so no stranger can shut its owner out.
"""

import math
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from django.utils.crypto import get_random_string, salted_hmac
from django.utils.translation import ngettext

from evenmark.models import User
from evenmark_site.models import Attempt
from evenmark_site.proxy import Handler, parsed_address

WINDOW = timedelta(minutes=10)
GUESSES = 5
"""At one account, from one address or familiar browser."""
GUESSES_FROM_ANYWHERE = 25
"""At one account. Its familiar browsers have a count of their own."""
SPRAYING, GUESSES_WHILE_SPRAYING = 100, 2
"""An address with this many failures, at whatever accounts, gets fewer guesses at each."""
RESETS_AN_HOUR = 3
COOKIE, COOKIE_AGE = "evenmark_browser", timedelta(days=365)
TOO_MANY = "too_many_guesses"


@contextmanager
def guessing(request: HttpRequest, username: str) -> Iterator[None]:
    """Guard a block that raises on a wrong password. Past a limit, raise `ValidationError`.

    The guess is counted before it is checked, so that many at once gain nothing.
    """
    account = _account(username)
    browser = request.get_signed_cookie(COOKIE, None, account, COOKIE_AGE)
    source = _digest("browser", browser) if browser else _digest("address", _network(request))
    guess = Attempt(subject=account, source=source, is_familiar=bool(browser))
    _refuse_past_limit(guess)
    _record(guess, WINDOW)
    try:
        _refuse_past_limit(guess)
    except ValidationError:
        guess.delete()
        raise
    yield
    Attempt.objects.filter(subject=account, source=source).delete()


def note_sign_in(request: HttpRequest, user: User, **more: Any) -> None:
    """Receives `user_logged_in`, which an invitation and a reset send too."""
    if user.has_usable_password():
        vars(request)["signed_in_as"] = user.get_username()


def remembering_browsers(get_response: Handler) -> Handler:
    """Middleware. A sign-in makes the browser familiar to that account, in place of the last."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if username := vars(request).get("signed_in_as"):
            _remember(request, response, username)
        return response

    return middleware


def _remember(request: HttpRequest, response: HttpResponseBase, username: str) -> None:
    account = _account(username)
    response.set_signed_cookie(
        COOKIE,
        get_random_string(16),
        account,
        max_age=COOKIE_AGE,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )


def unlock(username: str) -> int:
    """Forget the wrong guesses at an account, and say how many there were."""
    return _current().filter(subject=_account(username)).delete()[0]


def may_send_reset(email: str) -> bool:
    sent = _current().filter(subject=(subject := _digest("reset", email.lower())))
    if sent.count() >= RESETS_AN_HOUR:
        return False
    _record(Attempt(subject=subject), timedelta(hours=1))
    return sent.count() <= RESETS_AN_HOUR


def _refuse_past_limit(guess: Attempt) -> None:
    others = _current().exclude(pk=guess.pk or 0).order_by("-expires_at")
    from_here = others.filter(source=guess.source)
    allowed = GUESSES if from_here[:SPRAYING].count() < SPRAYING else GUESSES_WHILE_SPRAYING
    barring = list(from_here.filter(subject=guess.subject)[allowed - 1 : allowed])
    alike = others.filter(subject=guess.subject, is_familiar=guess.is_familiar)
    barring += alike[GUESSES_FROM_ANYWHERE - 1 : GUESSES_FROM_ANYWHERE]
    if barring:
        wait = max(each.expires_at for each in barring) - timezone.now()
        minutes = max(1, math.ceil(wait.total_seconds() / 60))
        message = ngettext(
            "Too many wrong passwords have been tried for this account. Try again in "
            "%(minutes)d minute, or ask whoever runs this server to unlock it.",
            "Too many wrong passwords have been tried for this account. Try again in "
            "%(minutes)d minutes, or ask whoever runs this server to unlock it.",
            minutes,
        )
        raise ValidationError(message, TOO_MANY, {"minutes": minutes})


def _record(attempt: Attempt, lifetime: timedelta) -> None:
    Attempt.objects.filter(expires_at__lte=timezone.now()).delete()
    attempt.expires_at = timezone.now() + lifetime
    attempt.save()


def _current() -> QuerySet[Attempt]:
    return Attempt.objects.filter(expires_at__gt=timezone.now())


def _network(request: HttpRequest) -> str:
    """One IPv6 customer has a whole /64 of addresses to choose from."""
    address = parsed_address(request.META.get("REMOTE_ADDR", ""))
    if address and address.version == 6:
        return address.packed[:8].hex()
    return str(address)


def _account(username: str) -> str:
    return _digest("account", unicodedata.normalize("NFKC", username))


def _digest(kind: str, value: str) -> str:
    return salted_hmac(f"evenmark.limits.{kind}", value, algorithm="sha256").hexdigest()

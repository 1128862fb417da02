"""Signing in by a launch, and what the session remembers of it."""

import secrets
import time
from dataclasses import asdict

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest
from django.utils.translation import gettext as _

from assessment.lti.claims import Launch
from assessment.models import LtiPlatform
from evenmark.errors import InputError
from evenmark.models import User

LAUNCHED = "evenmark_lti"
UNFINISHED = "evenmark_lti_launches"
LIFETIME_SECONDS = 24 * 60 * 60
"""The LMS never says when somebody signs out or loses their account."""
MAX_UNFINISHED = 5


def sign_in(request: HttpRequest, user: User, platform: LtiPlatform) -> None:
    # Signing in again would change the CSRF token under an exam that is open in another tab.
    if request.user != user:
        auth.login(request, user, _backend_for(user))
    request.session[LAUNCHED] = [platform.pk, time.time() + LIFETIME_SECONDS]
    request.session.set_expiry(0)


def _backend_for(user: User) -> str:
    for path in settings.AUTHENTICATION_BACKENDS:
        backend = auth.load_backend(path)
        if hasattr(backend, "get_user") and backend.get_user(user.pk) == user:
            return str(path)
    raise InputError(_("Your account here is switched off. An administrator can switch it on."))


def launching_platform(request: HttpRequest) -> LtiPlatform | None:
    """Whence the session came. One that is too old, or whose platform is suspended, ends here."""
    if LAUNCHED not in request.session:
        return None
    pk, until = request.session[LAUNCHED]
    platform = LtiPlatform.objects.filter(pk=pk, admitted=True).first()
    if platform is None or time.time() > until:
        auth.logout(request)
        return None
    return platform


def hold(request: HttpRequest, launch: Launch) -> str:
    """Keep a launch while its instructor chooses. Each tab's has a key of its own."""
    key, held = secrets.token_hex(8), request.session.get(UNFINISHED, [])
    request.session[UNFINISHED] = [*held, [key, asdict(launch)]][-MAX_UNFINISHED:]
    return key


def held_launch(request: HttpRequest, key: str) -> Launch | None:
    values = dict(request.session.get(UNFINISHED, [])).get(key)
    return Launch(**values) if values else None

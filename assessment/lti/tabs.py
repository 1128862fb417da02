"""Carrying a launched session from the LMS's frame into a new tab, which has other cookies.

The tab shares the frame's session, so signing out, or the next person's launch, ends both.
"""

import secrets
from importlib import import_module

from django.conf import settings
from django.core import signing
from django.http import HttpRequest
from django.utils.translation import get_language

from assessment.lti.logins import use_once
from assessment.lti.sessions import launching_platform

SALT = "evenmark.lti.tab"
LIFETIME_SECONDS = 60


def tab_pass(request: HttpRequest) -> str:
    carried = [request.session.session_key, get_language(), secrets.token_hex(16)]
    return signing.dumps(carried, salt=SALT)


def take_session(request: HttpRequest, given: str) -> str | None:
    """Use up the pass. Returns the frame's language, or None if nobody was signed in."""
    # Or another site could sign this browser in as somebody of its choosing.
    if request.headers.get("Sec-Fetch-Site") != "same-origin":
        return None
    try:
        key, language, nonce = signing.loads(given, salt=SALT, max_age=LIFETIME_SECONDS)
    except signing.BadSignature:
        return None
    if not use_once(nonce):
        return None
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    request.session.modified = True
    return str(language) if launching_platform(request) else None

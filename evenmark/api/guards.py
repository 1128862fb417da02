"""Who is calling, and how often they may."""

import hashlib
import math
from time import time
from typing import Any

from django.core.cache import caches
from django.core.cache.backends.dummy import DummyCache
from django.core.cache.backends.locmem import LocMemCache
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.request import Request

from evenmark.conf import setting
from evenmark.models import ApiToken, User
from evenmark.services.tokens import use_token

MINUTE = 60
OWN_CACHE = LocMemCache("evenmark-api", {"OPTIONS": {"MAX_ENTRIES": 100_000}})
"""For a host that has switched caching off."""


class TokenOrSession(BaseAuthentication):
    """A call with a token is judged by that alone, whatever cookies come with it."""

    def authenticate(self, request: Request) -> tuple[User, ApiToken | None]:
        scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() in ("bearer", "token"):
            if token := use_token(secret.strip()):
                return token.user, token
            why = _("This token is wrong, has expired or was revoked.")
        elif session := SessionAuthentication().authenticate(request):
            return session[0], None
        else:
            why = _("Send an API token in the header “Authorization: Bearer …”.")
        # Only failures are turned away, or one bad script would lock out a whole campus.
        count_call("API_FAILURES_PER_MINUTE", request.META.get("REMOTE_ADDR"))
        raise exceptions.AuthenticationFailed(why)

    def authenticate_header(self, request: Request) -> str:
        return 'Bearer realm="Evenmark"'


def count_call(limit: str, caller: Any) -> None:
    """Raise a 429 if the caller has used up the setting's allowance for this minute."""
    cache = OWN_CACHE if isinstance(caches["default"], DummyCache) else caches["default"]
    minute, seconds = divmod(time(), MINUTE)
    key = f"evenmark:{limit}:{hashlib.sha256(str(caller).encode()).hexdigest()}:{minute:.0f}"
    # DRF's own throttles read and rewrite a list of times, which loses parallel calls.
    try:
        count = 1 if cache.add(key, 1, 2 * MINUTE) else cache.incr(key)
    except ValueError:  # The cache dropped the key between the two.
        count = 1
    if count > setting(limit):
        wait = math.ceil(MINUTE - seconds)
        why = _("There have been too many calls. Try again in %(seconds)d s.") % {"seconds": wait}
        refusal = exceptions.Throttled(detail=why)
        vars(refusal).update(wait=wait)
        raise refusal

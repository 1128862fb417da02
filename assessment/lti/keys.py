"""Evenmark's own key, and the platforms' public keys."""

from typing import Any

import requests
from django.core.cache import cache
from django.utils.crypto import salted_hmac
from pylti1p3.dynamic_registration import generate_key_pair

from assessment.lti.http import LimitedSession
from assessment.models import LtiKey, LtiPlatform

KEYS_KEPT_SECONDS = 60 * 60
REFETCH_PAUSE_SECONDS = 30
MAX_KEYS_BYTES = 200_000


def tool_key() -> LtiKey:
    """The key, made when it is first wanted. Of two machines that make one at once, one wins."""
    if key := LtiKey.objects.filter(pk=1).first():
        return key
    private, public = generate_key_pair(2048)
    pair = {"private_key": private, "public_key": public}
    return LtiKey.objects.get_or_create(pk=1, defaults=pair)[0]


def cache_key(kind: str, *parts: object) -> str:
    """A key that every cache takes, whatever the parts hold."""
    return f"evenmark-lti-{kind}-{salted_hmac(kind, repr(parts)).hexdigest()}"


def platform_keys(platform: LtiPlatform, *, doubted: bool = False) -> list[dict[str, Any]]:
    """The platform's RSA keys. Raises `requests.RequestException` if there are none to be had.

    Keys that are `doubted` may have been rotated, and are fetched again. Anybody can cause that
    doubt, so it is heeded only now and then.
    """
    name = cache_key("keys", platform.keys_url)
    keys: list[dict[str, Any]] | None = cache.get(name)
    if keys is None or (doubted and cache.add(f"{name}-doubted", True, REFETCH_PAUSE_SECONDS)):
        keys = _fetch_keys(platform.keys_url)
        cache.set(name, keys, KEYS_KEPT_SECONDS)
    return keys


def _fetch_keys(address: str) -> list[dict[str, Any]]:
    with LimitedSession(MAX_KEYS_BYTES) as session:
        response = session.get(address)
    response.raise_for_status()
    found = response.json()
    listed = found.get("keys") if isinstance(found, dict) else None
    if not isinstance(listed, list):
        raise requests.exceptions.InvalidJSONError("The answer is not a key set.")
    return [key for key in listed if isinstance(key, dict) and key.get("kty") == "RSA"]

"""Evenmark's own key, and the platforms' public keys."""

from hashlib import sha256
from typing import Any

from django.core.cache import cache
from django.utils.translation import gettext as _
from pylti1p3.dynamic_registration import generate_key_pair

from assessment.lti.http import call_for_json
from assessment.models import LtiKey, LtiPlatform
from evenmark.errors import InputError

KEYS_KEPT_SECONDS = 60 * 60
REFETCH_PAUSE_SECONDS = 30


def tool_key() -> LtiKey:
    """The key, made when it is first wanted. Of two machines that make one at once, one wins."""
    if key := LtiKey.objects.filter(pk=1).first():
        return key
    private, public = generate_key_pair(2048)
    pair = {"private_key": private, "public_key": public}
    return LtiKey.objects.get_or_create(pk=1, defaults=pair)[0]


def platform_keys(platform: LtiPlatform, *, doubted: bool = False) -> list[dict[str, Any]]:
    """The platform's RSA keys. Raises `InputError` if there are none to be had.

    Keys that are `doubted` may have been rotated, and are fetched again. Anybody can cause that
    doubt, so it is heeded only now and then.
    """
    name = f"evenmark-lti-keys-{sha256(platform.keys_url.encode()).hexdigest()}"
    keys: list[dict[str, Any]] | None = cache.get(name)
    if keys is None or (doubted and cache.add(f"{name}-doubted", True, REFETCH_PAUSE_SECONDS)):
        keys = fetch_keys(platform.keys_url)
        cache.set(name, keys, KEYS_KEPT_SECONDS)
    return keys


def fetch_keys(address: str) -> list[dict[str, Any]]:
    listed = call_for_json("GET", address).get("keys")
    keys = [key for key in listed if isinstance(key, dict)] if isinstance(listed, list) else []
    if rsa_keys := [key for key in keys if key.get("kty") == "RSA"]:
        return rsa_keys
    why = _("There is no RSA key at %(address)s. Correct the key set’s address.")
    raise InputError(why % {"address": address})

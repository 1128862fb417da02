"""Signed calls to a platform's services."""

import time
from collections.abc import Iterable

from django.utils.translation import gettext as _
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector

from assessment.lti.http import LimitedSession
from assessment.lti.keys import tool_key
from assessment.models import LtiPlatform
from evenmark.errors import InputError

TOKEN_MARGIN_SECONDS = 30


class Connector(ServiceConnector):
    """Keeps its own access tokens. pylti1p3's cache would share one among an issuer's clients,
    and every school on Canvas has the same issuer."""

    def __init__(self, platform: LtiPlatform) -> None:
        super().__init__(registration_of(platform), LimitedSession())
        self.tokens: dict[str, tuple[str, float]] = {}

    def _scope_key(self, scopes: Iterable[str]) -> str:
        return " ".join(sorted(scopes))

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, good_until = self.tokens.get(scope_key, (None, 0))
        return token if time.monotonic() < good_until else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        lifetime = float(expires_in or 300) - TOKEN_MARGIN_SECONDS
        self.tokens[scope_key] = access_token, time.monotonic() + lifetime


def registration_of(platform: LtiPlatform) -> Registration:
    """The platform as pylti1p3 knows one, with Evenmark's key."""
    key = tool_key()
    return (
        Registration()
        .set_issuer(platform.issuer)
        .set_client_id(platform.client_id)
        .set_auth_token_url(platform.token_url)
        .set_auth_audience(platform.token_audience)
        .set_tool_private_key(key.private_key)
        .set_tool_public_key(key.public_key)
    )


def connector(platform: LtiPlatform) -> Connector:
    """Raises `InputError` if the platform is suspended. Its calls raise pylti1p3's
    `LtiServiceException` for an error status, and `requests.RequestException` for all else."""
    if not platform.admitted:
        why = _("An administrator has suspended %(lms)s, so Evenmark does not call it.")
        raise InputError(why % {"lms": platform})
    return Connector(platform)

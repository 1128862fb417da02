"""Deciding whether a launch is genuine, and saying what to mend where it is not.

pylti1p3 reads the token, checks its signature and knows the messages. It lets a token be used twice
or have no expiry, skips the state for a token that it has seen, and looks only at the first
audience, so those steps are Evenmark's own.
"""

import time
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from jwcrypto.common import JWException  # type: ignore[import-untyped]
from jwt import PyJWTError
from pylti1p3.exception import LtiException
from pylti1p3.message_launch import MessageLaunch
from pylti1p3.registration import Registration

from assessment.lti.claims import CORE, Launch, malformed, read_claims
from assessment.lti.keys import platform_keys
from assessment.lti.logins import Login, use_once
from assessment.lti.platforms import note_deployment
from assessment.lti.tool import DEEP_LINKING
from assessment.lti.values import as_text, is_id, tidy
from assessment.models import LtiPlatform
from evenmark.errors import InputError

CLOCK_SKEW_SECONDS = 60
MAX_TOKEN_LENGTH = 100_000
MESSAGES = ("LtiResourceLinkRequest", DEEP_LINKING)
CHECKED_APART = ("aud", "exp", "iat", "nbf", "sub", "jti")
"""PyJWT's refusal of one of these would pass for a wrong signature."""
ALGORITHMS = ("RS256", "RS384", "RS512")


class Token(MessageLaunch[Any, Any, Any, Any]):
    """pylti1p3's launch, for its steps to be taken one at a time."""

    def __init__(self, text: str) -> None:
        super().__init__(None, None, session_service=object(), cookie_service=object())
        self.text = text
        self.set_auto_validation(False)
        signature_only: Any = {f"verify_{claim}": False for claim in CHECKED_APART}
        self.set_jwt_verify_options(signature_only)
        self.validate_jwt_format()
        self.header: Any = self._jwt["header"]
        self.claims: Any = self._jwt["body"]

    def _get_request_param(self, key: str) -> str:
        return self.text

    def is_signed_with(self, keys: Any) -> bool:
        self._registration = Registration().set_key_set({"keys": keys})
        try:
            return bool(self.validate_jwt_signature())
        except (LtiException, JWException, PyJWTError):
            return False


def verify_launch(request: HttpRequest, login: Login) -> Launch:
    """Use up the login, or raise `InputError`. No message repeats the token, state or nonce."""
    platform, token = login.platform, _read_token(request)
    _check_addressing(token.claims, platform)
    _check_signature(token, platform)
    _check_times(token.claims)
    if token.claims.get("nonce") != login.nonce:
        raise InputError(_("The launch’s “nonce” is not that of its login. It may be a replay."))
    if login.cookie not in request.COOKIES and not login.is_used():
        why = _(
            "This launch began in another browser or window, or its cookie was lost. Check that "
            "the LMS has the same host name in the login and redirect addresses."
        )
        raise InputError(why)
    if not use_once(login.nonce):
        raise InputError(_("This launch has been used already. Going back or reloading does that."))
    _check_deployment(as_text(token.claims.get(f"{CORE}deployment_id")), platform)
    if token.claims.get(f"{CORE}message_type") not in MESSAGES:
        raise malformed("message_type")
    try:
        token.validate_message()
    except (LtiException, AttributeError) as error:
        raise malformed(error) from None
    return read_claims(platform.pk, token.claims)


def _read_token(request: HttpRequest) -> Token:
    if error := request.POST.get("error"):
        why = _(
            "The LMS would not sign the launch (%(error)s). Sign in to it again. If that does not "
            "help, check the client ID, and set the tool to open in a new window."
        )
        raise InputError(
            why % {"error": tidy(f"{error} {request.POST.get('error_description', '')}")}
        )
    text = request.POST.get("id_token", "")
    try:
        token = Token(text) if len(text) <= MAX_TOKEN_LENGTH else None
    except LtiException:
        token = None
    if not (token and isinstance(token.header, dict) and isinstance(token.claims, dict)):
        raise malformed("id_token")
    token.claims = {name: value for name, value in token.claims.items() if value is not None}
    return token


def _check_addressing(claims: dict[str, Any], platform: LtiPlatform) -> None:
    if claims.get("iss") != platform.issuer:
        why = _("The launch is from the issuer “%(sent)s”, not “%(own)s”. Correct the issuer.")
        raise InputError(why % {"sent": tidy(claims.get("iss")), "own": platform.issuer})
    audience, client = claims.get("aud"), platform.client_id
    audiences = audience if isinstance(audience, list) else [audience]
    # With several audiences, the authorised party must say which is meant.
    party = claims.get("azp", client if len(audiences) == 1 else None)
    if client not in audiences or party != client:
        why = _("The launch is meant for “%(sent)s”, not “%(own)s”. Correct the client ID.")
        sent = party if party not in (None, client) else ", ".join(map(str, audiences))
        raise InputError(why % {"sent": tidy(sent), "own": client})


def _check_signature(token: Token, platform: LtiPlatform) -> None:
    if token.header.get("alg") not in ALGORITHMS:
        raise InputError(_("The launch is not signed with RSA. Set the LMS to sign with RS256."))
    keys = (platform_keys(platform, doubted=doubted) for doubted in (False, True))
    if not any(map(token.is_signed_with, keys)):
        why = _("The launch’s signature fits no key at %(address)s. Correct the key set’s address.")
        raise InputError(why % {"address": platform.keys_url})


def _check_times(claims: dict[str, Any]) -> None:
    times = {"nbf": 0} | {name: claims[name] for name in ("exp", "iat", "nbf") if name in claims}
    for name in ("exp", "iat", "nbf"):
        value = times.get(name)
        if not (isinstance(value, int | float) and abs(value) < 1e11):
            raise malformed(name)
    now = time.time()
    if (late := now - times["exp"]) > CLOCK_SKEW_SECONDS:
        why = _("The launch expired %(count)s seconds ago. If all do, set both servers’ clocks.")
        raise InputError(why % {"count": round(late)})
    if (early := max(times["iat"], times["nbf"]) - now) > CLOCK_SKEW_SECONDS:
        why = _("The launch is dated %(count)s seconds in the future. Set both servers’ clocks.")
        raise InputError(why % {"count": round(early)})


def _check_deployment(deployment: str, platform: LtiPlatform) -> None:
    if not is_id(deployment):
        raise malformed("deployment_id")
    if deployment not in platform.deployment_ids:
        note_deployment(platform, deployment)
        why = _("The deployment “%(id)s” is not admitted. Admit it on this LMS’s page.")
        raise InputError(why % {"id": deployment})

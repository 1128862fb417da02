"""The OpenID Connect login that precedes a launch.

Its state is signed rather than stored, so any machine can finish what another began, and a
stranger cannot fill a table. A cookie ties it to one browser. pylti1p3's own login keeps the state
in a cache, and never uses up a nonce.
"""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode, urlsplit

from django.core import signing
from django.utils import timezone
from django.utils.translation import gettext as _

from assessment.lti.values import is_id, tidy
from assessment.models import LtiNonce, LtiPlatform
from evenmark.errors import InputError

LIFETIME = timedelta(minutes=10)
SALT = "evenmark.lti.state"
PASSED_ON = ("login_hint", "lti_message_hint")


@dataclass(frozen=True)
class Login:
    platform: LtiPlatform
    nonce: str

    @property
    def state(self) -> str:
        return signing.TimestampSigner(salt=SALT).sign(f"{self.platform.pk}.{self.nonce}")

    @property
    def cookie(self) -> str:
        """Each has its own, since a page may hold two launches."""
        return f"lti_login_{self.nonce}"

    def platform_address(self, asked: Mapping[str, Any], launch_url: str) -> str:
        """Where the platform signs the launch."""
        query = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": self.platform.client_id,
            "redirect_uri": launch_url,
            "state": self.state,
            "nonce": self.nonce,
            **hints_in(asked),
        }
        joiner = "&" if urlsplit(self.platform.login_url).query else "?"
        return self.platform.login_url + joiner + urlencode(query)

    def is_used(self) -> bool:
        return LtiNonce.objects.filter(value=self.nonce).exists()


def use_once(nonce: str) -> bool:
    """True only once, whichever machine asks."""
    now = timezone.now()
    LtiNonce.objects.filter(expires_at__lt=now).delete()
    # Twice as long, as machines' clocks differ.
    return LtiNonce.objects.get_or_create({"expires_at": now + 2 * LIFETIME}, value=nonce)[1]


def hints_in(asked: Mapping[str, Any]) -> dict[str, str]:
    return {name: asked[name] for name in PASSED_ON if name in asked}


def start_login(asked: Mapping[str, Any]) -> Login:
    issuer, client = asked.get("iss"), asked.get("client_id")
    if not (is_id(issuer) and asked.get("login_hint")) or (client and not is_id(client)):
        why = _("The LMS sent no usable “iss” and “login_hint”. Check that it uses LTI 1.3 here.")
        raise InputError(why)
    platforms = LtiPlatform.objects.filter(issuer=issuer)
    found = list((platforms.filter(client_id=client) if client else platforms)[:2])
    said = {"issuer": tidy(issuer), "client": tidy(client) or "–"}
    if not found:
        why = _(
            "No LMS is registered with the issuer “%(issuer)s” and the client ID “%(client)s”. "
            "Register it, or correct those two values."
        )
        raise InputError(why % said)
    if len(found) > 1:
        why = _("“%(issuer)s” is registered twice and sent no client ID. Remove one registration.")
        raise InputError(why % said)
    return Login(_admitted(found[0]), secrets.token_hex(16))


def resume_login(state: str) -> Login:
    try:
        pk, nonce = signing.TimestampSigner(salt=SALT).unsign(state, LIFETIME).split(".")
    except signing.SignatureExpired:
        raise InputError(
            _("This launch began more than ten minutes ago, and has expired.")
        ) from None
    except signing.BadSignature:
        why = _(
            "This launch has no “state” that Evenmark made. Check that the LMS uses LTI 1.3 and "
            "the login address, and that all of Evenmark’s machines have the same secret key."
        )
        raise InputError(why) from None
    return Login(_admitted(LtiPlatform.objects.filter(pk=pk).first()), nonce)


def _admitted(platform: LtiPlatform | None) -> LtiPlatform:
    if platform is None or not platform.admitted:
        raise InputError(_("This LMS is suspended, or has not been admitted yet. Admit it."))
    return platform

"""Dynamic registration, by a link that an administrator makes for one LMS and that works once."""

import re
import secrets
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from pylti1p3.dynamic_registration import DynamicRegistration

from assessment.lti.http import call_for_json, is_safe_address, origin_of
from assessment.lti.platforms import save_platform
from assessment.lti.tool import DEEP_LINKING, NAME, PLACEMENTS, SCOPES, Tool
from assessment.lti.values import as_text, is_id, tidy
from assessment.models import LtiPlatform, LtiRegistrationLink
from evenmark.errors import InputError
from evenmark.text import storable

LIFETIME = timedelta(hours=24)
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
CANVAS = re.compile(
    r"https://(canvas(\.beta|\.test)?\.instructure|sso(\.beta|\.test)?\.canvaslms)\.com"
)
"""Hosted Canvas speaks from these, whatever the school's own address."""
ENDPOINTS = {
    "login_url": "authorization_endpoint",
    "token_url": "token_endpoint",
    "keys_url": "jwks_uri",
}


class Request(DynamicRegistration):
    """pylti1p3 words the request. Its own calls have no limits, and lack the token Canvas wants."""

    client_name = NAME

    def __init__(self, tool: Tool) -> None:
        self.tool, self.description = tool, tool.description

    def get_initiate_login_uri(self) -> str:
        return self.tool.login_url

    def get_jwks_uri(self) -> str:
        return self.tool.keys_url

    def get_redirect_uris(self) -> list[str]:
        return [self.tool.launch_url]

    def get_target_link_uri(self) -> str:
        return self.tool.launch_url

    def get_domain(self) -> str:
        return self.tool.domain

    def get_scopes(self) -> list[str]:
        return SCOPES

    def get_claims(self) -> list[str]:
        return ["iss", "sub", "name", "given_name", "family_name", "email"]

    def get_messages(self) -> list[dict[str, Any]]:
        link = {"type": DEEP_LINKING, "target_link_uri": self.tool.launch_url, "label": NAME}
        return [link | {"placements": PLACEMENTS}]

    def get_logo_uri(self) -> str:
        return ""

    def body(self) -> dict[str, Any]:
        data = self.lti_registration_data()
        data[TOOL]["https://canvas.instructure.com/lti/privacy_level"] = "public"
        return {name: value for name, value in data.items() if value}


def live_links() -> QuerySet[LtiRegistrationLink]:
    return LtiRegistrationLink.objects.filter(expires_at__gt=timezone.now()).order_by("-pk")


def make_link(name: str, origin: str, trusts_numbers: bool) -> LtiRegistrationLink:
    now = timezone.now()
    LtiRegistrationLink.objects.filter(expires_at__lte=now).delete()
    return LtiRegistrationLink.objects.create(
        token=secrets.token_hex(20),
        name=name,
        origin=origin,
        trusts_numbers=trusts_numbers,
        expires_at=now + LIFETIME,
    )


def register(link: LtiRegistrationLink, address: str, token: str, tool: Tool) -> LtiPlatform:
    """Use up the link, and register with the LMS whose OpenID configuration is at the address."""
    if not address:
        raise InputError(_("Paste this link into the LMS, which opens it. It has not been used."))
    if (origin := origin_of(address)) != link.origin and not CANVAS.fullmatch(origin):
        why = _("This link was made for %(own)s, but the request names “%(sent)s”. Make another.")
        raise InputError(why % {"own": link.origin, "sent": origin})
    if not re.fullmatch(r"[!-~]*", token):
        raise _unusable("registration_token")
    if not live_links().filter(pk=link.pk).delete()[0]:
        raise InputError(_("This link has just been used or cancelled."))
    try:
        return _register(link, address, token, tool)
    except InputError:
        link.save()
        raise


def _register(link: LtiRegistrationLink, address: str, token: str, tool: Tool) -> LtiPlatform:
    offer = call_for_json("GET", address, token)
    for name in ("issuer", "registration_endpoint", *ENDPOINTS.values()):
        value = offer.get(name)
        if not (isinstance(value, str) and value == storable(value) and is_safe_address(value)):
            raise _unusable(name)
    # Accounts belong to an issuer, so an LMS that could name another's could be any of its users.
    issuer, origin = origin_of(offer["issuer"]), origin_of(address)
    is_canvas = CANVAS.fullmatch(issuer) and CANVAS.fullmatch(origin)
    if not is_id(offer["issuer"]) or not (issuer == origin or is_canvas):
        why = _(
            "The LMS at %(own)s calls itself “%(sent)s”. If that is right, register it by hand."
        )
        raise InputError(why % {"own": origin, "sent": tidy(offer["issuer"])})
    answer = call_for_json("POST", offer["registration_endpoint"], token, Request(tool).body())
    if not is_id(answer.get("client_id")):
        raise _unusable("client_id")
    settled = answer.get(TOOL)
    deployment = as_text(settled.get("deployment_id")) if isinstance(settled, dict) else ""
    # Canvas gives a bare host name here, and takes its token address.
    audience = tidy(offer.get("authorization_server"))
    return save_platform(
        LtiPlatform(),
        None,
        name=link.name,
        issuer=offer["issuer"],
        client_id=answer["client_id"],
        deployment_ids=[deployment] if is_id(deployment) else [],
        token_audience=audience if origin_of(audience) else "",
        origins=[link.origin],
        trusts_numbers=link.trusts_numbers,
        admitted=True,
        **{field: offer[name] for field, name in ENDPOINTS.items()},
    )


def _unusable(name: str) -> InputError:
    why = _("The LMS sent no usable “%(name)s”. Register it by hand instead.")
    return InputError(why % {"name": name})

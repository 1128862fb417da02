"""What an LMS must be told about Evenmark."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from evenmark.conf import public_address

NAME = "Evenmark"
SCOPES = [
    "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem",
    "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly",
    "https://purl.imsglobal.org/spec/lti-ags/scope/score",
    "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly",
]
DEEP_LINKING = "LtiDeepLinkingRequest"
PLACEMENTS = ["assignment_selection", "link_selection"]
"""Canvas's names for choosing a tool in an assignment, and in a module."""


def whole_address(request: HttpRequest, page: str, *args: object) -> str:
    return request.build_absolute_uri(public_address(reverse(f"evenmark:{page}", args=args)))


@dataclass(frozen=True)
class Tool:
    login_url: str
    launch_url: str
    keys_url: str

    @classmethod
    def at(cls, request: HttpRequest) -> "Tool":
        return cls(*(whole_address(request, f"lti_{page}") for page in ("login", "launch", "keys")))

    @property
    def domain(self) -> str:
        return urlsplit(self.launch_url).netloc

    @property
    def description(self) -> str:
        return _("Fair rubric grades when several people mark")

    def canvas_configuration(self) -> dict[str, Any]:
        """What Canvas's “Paste JSON” takes."""
        link = {"message_type": DEEP_LINKING, "target_link_uri": self.launch_url}
        placements = [{"placement": each, **link} for each in PLACEMENTS]
        size = {"selection_width": 800, "selection_height": 650}
        extension = {
            "platform": "canvas.instructure.com",
            "domain": self.domain,
            "privacy_level": "public",
            "settings": {"text": NAME, **size, "placements": placements},
        }
        return {
            "title": NAME,
            "description": self.description,
            "oidc_initiation_url": self.login_url,
            "target_link_uri": self.launch_url,
            "public_jwk_url": self.keys_url,
            "scopes": SCOPES,
            "extensions": [extension],
        }

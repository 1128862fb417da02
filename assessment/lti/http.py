"""Calls to a platform, each limited in time and size. pylti1p3 sets no limit of its own."""

import time
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from django.utils.translation import gettext as _

from evenmark.errors import InputError

TIMEOUT_SECONDS = (5, 20)
"""To connect, and between two parts of an answer."""
DEADLINE_SECONDS = 60
MAX_BYTES = 50_000_000
"""Moodle sends a whole roster as one page."""
MAX_DOCUMENT_BYTES = 500_000
DEFAULT_PORTS = {"http": 80, "https": 443}


class AnswerRefused(requests.RequestException):
    """The address is not a safe one, or the answer is too large or leads elsewhere."""


def origin_of(address: str) -> str:
    """The scheme, host and port as a browser writes them, or "" if it is no web address."""
    try:
        parts = urlsplit(address)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        return ""
    # It goes into a header, and must mean the same host to every parser.
    is_plain = host and all(each.isalnum() or each in "-._" for each in host)
    if parts.scheme not in DEFAULT_PORTS or not is_plain or "@" in parts.netloc:
        return ""
    return f"{parts.scheme}://{host}" + f":{port}" * (
        port not in (None, DEFAULT_PORTS[parts.scheme])
    )


def is_safe_address(address: str) -> bool:
    """Whether it has TLS, as LTI requires, or else never leaves the machine."""
    origin = urlsplit(origin_of(address))
    host = origin.hostname or ""
    return origin.scheme == "https" or host == "127.0.0.1" or host.split(".")[-1] == "localhost"


class LimitedSession(requests.Session):
    """Every failure is a `requests.RequestException`. A redirect is one: it could lead anywhere."""

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        super().__init__()
        self.max_bytes = max_bytes
        self.headers["User-Agent"] = "Evenmark"

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Otherwise requests reads a redirect's whole body, even when told not to follow it."""

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        if not is_safe_address(request.url or ""):
            raise AnswerRefused(_("The address does not start with https://."))
        deadline = time.monotonic() + DEADLINE_SECONDS
        options.update(timeout=TIMEOUT_SECONDS, stream=True, allow_redirects=False)
        with super().send(request, **options) as response:
            if response.is_redirect:
                why = _("The answer is a redirect (%(status)s).")
                raise AnswerRefused(why % {"status": response.status_code})
            response._content = self._read(response, deadline)
            response._content_consumed = True  # type: ignore[attr-defined]
        return response

    def _read(self, response: requests.Response, deadline: float) -> bytes:
        body = bytearray()
        try:
            # read1 returns whatever has come, so a trickle cannot outlast the deadline.
            while part := response.raw.read1(65_536, decode_content=True):
                body += part
                if len(body) > self.max_bytes:
                    why = _("The answer is larger than %(most)s bytes.")
                    raise AnswerRefused(why % {"most": f"{self.max_bytes:,}"})
                if time.monotonic() > deadline:
                    raise requests.Timeout(f"The answer took over {DEADLINE_SECONDS} seconds.")
        except urllib3.exceptions.HTTPError as error:
            raise requests.ConnectionError(error) from error
        return bytes(body)


def call_for_json(method: str, address: str, token: str = "", body: Any = None) -> dict[str, Any]:
    """A small JSON object, or an `InputError` that says why not without repeating any secret."""
    headers = {"Accept": "application/json"} | (
        {"Authorization": f"Bearer {token}"} if token else {}
    )
    try:
        with LimitedSession(MAX_DOCUMENT_BYTES) as session:
            response = session.request(method, address, headers=headers, json=body)
        found = response.json() if response.ok else None
        if isinstance(found, dict):
            return found
        cause = f"HTTP {response.status_code}"
    except AnswerRefused as error:
        cause = str(error).rstrip(".。")
    except (requests.RequestException, RecursionError) as error:
        cause = type(error).__name__
    why = _(
        "Evenmark’s server could not read %(address)s (%(cause)s). Check that address, its "
        "certificate and any firewall between them."
    )
    raise InputError(why % {"address": address.partition("?")[0][:200], "cause": cause})

"""Calling a platform's services from a job: what each failure means, and trying again."""

import json
import time
from collections.abc import Callable, Iterator
from datetime import UTC
from email.utils import parsedate_to_datetime
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urljoin

import requests
from django.utils import timezone
from django.utils.translation import gettext as _
from pylti1p3.exception import LtiServiceException

from assessment.lti.connections import connector
from assessment.lti.http import AnswerRefused, origin_of
from assessment.lti.values import tidy
from assessment.models import LtiPlatform
from evenmark.errors import InputError

Result = TypeVar("Result")

PAUSES = (1, 2, 4)
"""Seconds between the tries within one job."""
LONGEST_PAUSE, LONGEST_RETRY_AFTER = 30, 24 * 60 * 60
MOST_PAGES = 4000


class Refusal(InputError):
    """The LMS said no, and would again."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class Outage(InputError):
    """It may work later. `general` says that any other call would fail now too."""

    def __init__(self, message: str, wait: float = 0, *, general: bool = False) -> None:
        super().__init__(message)
        self.wait, self.general = wait, general


class Caller:
    def __init__(self, platform: LtiPlatform, go_on: Callable[[], None]) -> None:
        """`go_on` raises once the job should stop."""
        self.connector, self.go_on = connector(platform), go_on

    def patiently(self, attempt: Callable[[], Result]) -> Result:
        """Try again after each outage, unless that would hold the worker for long."""
        for seconds in PAUSES:
            self.go_on()
            try:
                return attempt()
            except Outage as outage:
                if outage.wait > LONGEST_PAUSE:
                    raise
                pause(max(seconds, outage.wait))
        self.go_on()
        return attempt()

    def call(self, scope: str, address: str, media_type: str, body: object = None) -> Any:
        """One GET, or with a body one POST. Returns pylti1p3's answer."""
        options: dict[str, Any] = {"accept": media_type, "case_insensitive_headers": True}
        if body is not None:
            options |= {"is_post": True, "data": json.dumps(body), "content_type": media_type}
            options["accept"] = f"{media_type}, application/json"
        # A token may have expired or been revoked before its time, so one 401 earns a new one.
        for _try in range(2):
            self._sign_in(scope)
            try:
                return self.connector.make_service_request([scope], address, **options)
            except (LtiServiceException, requests.RequestException) as error:
                failure = _failure(error)
                if getattr(failure, "status", 0) != 401:
                    raise failure from error
            self.connector.tokens.clear()
        raise _not_let_in(failure)

    def pages(self, scope: str, first: str, media_type: str) -> Iterator[Any]:
        """The body of each page. It raises rather than stop short."""
        seen, address = set[str](), first
        while address:
            if address in seen or len(seen) >= MOST_PAGES:
                raise Refusal(_("The LMS’s list has no last page."))
            seen.add(address)
            answer = self.patiently(partial(self.call, scope, address, media_type))
            yield answer["body"]
            links = requests.utils.parse_header_links(answer["headers"].get("link", ""))
            ahead = [each["url"] for each in links if "next" in each.get("rel", "").lower().split()]
            address = same_site(address, ahead[0]) if ahead else ""

    def _sign_in(self, scope: str) -> None:
        try:
            self.connector.get_access_token([scope])
        except (LtiServiceException, OSError, LookupError, TypeError, ValueError) as error:
            failure = _failure(error)
            if isinstance(failure, Refusal):
                raise _not_let_in(failure) from error
            raise Outage(str(failure), failure.wait, general=True) from error


def pause(seconds: float) -> None:
    time.sleep(seconds)


def same_site(base: str, given: object) -> str:
    """An address from an answer. Evenmark's token goes wherever it leads."""
    try:
        address = urljoin(base, given) if isinstance(given, str) and given.isprintable() else ""
    except ValueError:
        address = ""
    if not (given and address) or origin_of(address) != origin_of(base):
        raise Refusal(_("The LMS pointed to another site, which Evenmark does not follow."))
    return address


def _not_let_in(failure: InputError) -> Outage:
    """This may pass: an LMS also refuses while it cannot fetch Evenmark's key."""
    why = _(
        "The LMS did not let Evenmark in. %(cause)s Ask your administrator whether Evenmark may "
        "use this service."
    )
    return Outage(why % {"cause": failure}, LONGEST_PAUSE + 1, general=True)


def _failure(error: Exception) -> Refusal | Outage:
    if isinstance(error, AnswerRefused):
        why = _("The LMS’s address or answer was refused: %(cause)s") % {"cause": error}
        return Outage(why, LONGEST_PAUSE + 1)
    if isinstance(error, requests.Timeout | requests.ConnectionError):
        return Outage(_("The LMS did not answer."))
    if not isinstance(error, LtiServiceException):
        return Outage(_("The LMS’s answer could not be read."))
    response, status = error.response, error.response.status_code
    said = {"status": status, "detail": _detail(response)}
    why = _("The LMS answered %(status)s: %(detail)s") % said
    # Canvas asks for a pause with a 403.
    if status == 429 or (status == 403 and "Rate Limit Exceeded" in response.text):
        return Outage(why, _retry_after(response), general=True)
    # Moodle gives 409 for a score whose time is in the same second as the last one's.
    if status >= 500 or status in (408, 409):
        wait = _retry_after(response)
        return Outage(why, wait, general=bool(wait))
    return Refusal(why, status)


def _detail(response: requests.Response) -> str:
    """The message in Canvas's, Moodle's or OAuth's kind of error, or else the status's name."""
    try:
        found = response.json()
    except ValueError:
        found = None
    for _depth in range(4):
        if isinstance(found, list):
            found = next(iter(found), None)
        elif isinstance(found, dict):
            names = ("errors", "message", "reason", "error_description", "error")
            found = next(filter(None, map(found.get, names)), None)
    return (tidy(found) or tidy(response.reason)).rstrip(".") + "."


def _retry_after(response: requests.Response) -> float:
    text = response.headers.get("Retry-After", "").strip()
    try:
        if text.isdecimal():
            return min(int(text), LONGEST_RETRY_AFTER)
        then = parsedate_to_datetime(text)
    except ValueError:
        return 0
    seconds = then.replace(tzinfo=then.tzinfo or UTC).timestamp() - timezone.now().timestamp()
    return min(max(seconds, 0), LONGEST_RETRY_AFTER)

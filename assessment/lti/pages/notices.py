"""Pages that only say something, to somebody who may not be signed in."""

from collections.abc import Collection
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from assessment.lti.framing import open_to
from assessment.lti.http import origin_of
from assessment.lti.platforms import logger
from assessment.models import LtiPlatform
from evenmark.errors import InputError
from evenmark.rendering import render_to_string


def notice(
    title: str, text: object, origins: Collection[str], status: int = 200, **more: Any
) -> HttpResponse:
    """It is made without the request, so it holds no account, token or button to be misused."""
    page = render_to_string("assessment/lti/notice.html", {"title": title, "text": text, **more})
    return open_to(HttpResponse(page, status=status), origins)


def known_origins() -> list[str]:
    """A suspended LMS's too, or its users would see only a blank."""
    listed = LtiPlatform.objects.values_list("origins", flat=True)
    return sorted({origin for origins in listed for origin in origins})


def refusal(request: HttpRequest, error: InputError, *, title: str = "") -> HttpResponse:
    """Whoever sent the request may frame this too, or an unadmitted LMS would show only a blank."""
    logger.warning(
        "Refused %s: %s", request.resolver_match and request.resolver_match.url_name, error
    )
    senders = map(origin_of, (request.headers.get(name, "") for name in ("Origin", "Referer")))
    origins = sorted({*known_origins(), *senders} - {""})
    if title:
        return notice(title, error, origins, 400)
    advice = _(
        "Open it again from your course. If this page comes back, show it to your administrator."
    )
    return notice(_("Evenmark could not be opened"), advice, origins, 400, fault=error)

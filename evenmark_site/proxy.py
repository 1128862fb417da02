"""Taking the client's address and scheme from a proxy, and from nobody else."""

import logging
from collections.abc import Callable
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponseBase]


def behind_proxy(get_response: Handler) -> Handler:
    """Middleware. It removes the forwarding headers, so that nothing after it can be misled."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        hops = request.META.pop("HTTP_X_FORWARDED_FOR", "").split(",")
        scheme = request.META.pop("HTTP_X_FORWARDED_PROTO", "").split(",")[-1].strip().lower()
        client = parsed_address(request.META.get("REMOTE_ADDR", ""))
        if _is_proxy(client):
            # Each proxy appends whom it heard from. What stands before a stranger is their word.
            while _is_proxy(client) and hops and (earlier := parsed_address(hops.pop())):
                client = earlier
            request.META["REMOTE_ADDR"] = str(client)
            if scheme in ("http", "https"):
                request.META["wsgi.url_scheme"] = scheme
        elif scheme == "https" and settings.SECURE_SSL_REDIRECT:
            _warn_of_unknown_proxy(str(client))
        return get_response(request)

    return middleware


def parsed_address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_proxy(address: IPv4Address | IPv6Address | None) -> bool:
    return address is not None and any(address in each for each in settings.TRUSTED_PROXIES)


@lru_cache(maxsize=100)
def _warn_of_unknown_proxy(address: str) -> None:
    logger.warning(
        "If %s is your proxy, add it to EVENMARK_PROXY. Until then its requests count as "
        "plain http, and are redirected for ever.",
        address,
    )

"""Reading the site's environment variables. A wrong one raises `InputError`, in one line."""

import math
import os
from collections.abc import Iterable
from difflib import get_close_matches
from ipaddress import IPv4Network, IPv6Network, ip_network
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.http.request import split_domain_port

from evenmark.errors import InputError

PREFIX = "EVENMARK_"
NAMES = (
    *("DATA_DIR", "DATABASE_URL", "DEBUG", "DEMO", "MAIL", "MODEL_DIR", "PROXY", "REDIS_URL"),
    *("SECRET_KEY", "TIME_ZONE", "URL", "WORKERS"),
)
SWITCH = dict.fromkeys(("1", "true", "yes", "on"), True)
SWITCH |= dict.fromkeys(("", "0", "false", "no", "off"), False)


def text(name: str) -> str:
    return os.environ.get(PREFIX + name, "").strip()


def refusal(name: str, wanted: str) -> InputError:
    """Only for variables that never hold a password."""
    return InputError(f"{PREFIX}{name} must be {wanted}, not {text(name)!r}.")


def refuse_misspellings(numbers: Iterable[str]) -> None:
    """Left alone, EVENMARK_DATABSE_URL would start an empty site on SQLite.

    Names that are like none of ours pass: Kubernetes sets EVENMARK_PORT, for one.
    """
    known = [*NAMES, *numbers]
    for name in (each.removeprefix(PREFIX) for each in os.environ if each.startswith(PREFIX)):
        if name not in known and (meant := get_close_matches(name.upper(), known, 1, 0.7)):
            raise InputError(f"{PREFIX}{name} is not a setting. Did you mean {PREFIX}{meant[0]}?")


def number(name: str) -> float:
    try:
        value = float(text(name))
    except ValueError:
        value = math.nan
    if not 0 < value < 1e9:
        raise refusal(name, "a number above 0 and below a billion")
    return value


def count(name: str, default: int) -> int:
    value = text(name) or str(default)
    if not (value.isdecimal() and len(value) <= 3 and int(value) > 0):
        raise refusal(name, "a whole number from 1 to 999")
    return int(value)


def switch(name: str) -> bool:
    if text(name).lower() not in SWITCH:
        raise refusal(name, "1 or 0")
    return SWITCH[text(name).lower()]


def time_zone(name: str) -> str:
    try:
        return ZoneInfo(text(name)).key if text(name) else "UTC"
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise refusal(name, "a time zone, such as Asia/Tokyo") from None


def origin(name: str) -> str:
    """A scheme and a host, as a browser writes them in its Origin header; or ""."""
    address = text(name).lower().rstrip("/")
    scheme, _, host = address.partition("://")
    usual_port = {"http": ":80", "https": ":443"}.get(scheme)
    if not address:
        return ""
    try:
        if usual_port and split_domain_port(host)[0] and urlsplit(address).port != 0:
            return address.removesuffix(usual_port)
    except ValueError:
        pass
    raise refusal(name, "an address with no path, such as https://marks.example.edu")


def networks(name: str, default: str) -> list[IPv4Network | IPv6Network]:
    listed = (text(name) or default).replace(",", " ").split()
    try:
        return [ip_network(each, strict=False) for each in listed]
    except ValueError:
        raise refusal(name, "IP addresses or networks, such as 10.0.0.5,10.1.0.0/16") from None

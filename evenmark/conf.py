"""The `EVENMARK` settings dict, with its defaults."""

from urllib.parse import urljoin

from django.conf import settings

DEFAULTS: dict[str, float] = {
    "MAX_UPLOAD_MEGABYTES": 50,
    "MAX_SCRIPT_MEGABYTES": 500,
    "INVITATION_DAYS": 14,
    "JOB_HEARTBEAT_SECONDS": 1,
    "JOB_SILENCE_SECONDS": 30,
    "JOB_ATTEMPTS": 3,
    "JOB_TIME_LIMIT_SECONDS": 12 * 60 * 60,
    "API_CALLS_PER_MINUTE": 600,
    "API_FAILURES_PER_MINUTE": 20,
    "API_MAX_BODY_MEGABYTES": 5,
    "API_MAX_BULK": 1000,
}

TEXTS = ("URL", "MAIL_FROM", "BASE_TEMPLATE")


def setting(name: str) -> float:
    """The project's value for one of the `DEFAULTS`."""
    chosen: dict[str, float] = getattr(settings, "EVENMARK", {})
    return chosen.get(name, DEFAULTS[name])


def text_setting(name: str) -> str:
    """The project's value for one of the `TEXTS`, or ""."""
    return str(getattr(settings, "EVENMARK", {}).get(name, ""))


def can_send_mail() -> bool:
    """Django assumes a mail server on localhost, so only a stated sender proves one."""
    return bool(text_setting("MAIL_FROM") and text_setting("URL"))


def public_address(path: str) -> str:
    """The path at the site's stated address. With none stated, it is left as it is."""
    return urljoin(text_setting("URL"), path)

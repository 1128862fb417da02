"""System checks that name a wrong set-up."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core import checks
from django.db import connection

from evenmark.conf import DEFAULTS, TEXTS, setting, text_setting

NEEDED_APPS = ("django.contrib.admin", "django_htmx", "django_q")


@checks.register()
def check_setup(**kwargs: Any) -> list[checks.CheckMessage]:
    return [*_missing_apps(), *_wrong_settings(), *_wrong_address(), *_lockable_database()]


def _missing_apps() -> Iterator[checks.CheckMessage]:
    for name in NEEDED_APPS:
        if not apps.is_installed(name):
            yield checks.Error(f"Evenmark needs {name} in INSTALLED_APPS.", id="evenmark.E001")


def _wrong_settings() -> Iterator[checks.CheckMessage]:
    for name, value in getattr(settings, "EVENMARK", {}).items():
        if name in TEXTS:
            continue
        if name not in DEFAULTS:
            hint = f"The settings are {', '.join([*DEFAULTS, *TEXTS])}."
            yield checks.Error(f"EVENMARK has no setting {name}.", hint, id="evenmark.E002")
            return
        if not isinstance(value, int | float) or not value > 0:
            yield checks.Error(f"EVENMARK[{name!r}] must be a number above 0.", id="evenmark.E003")
            return
    if setting("JOB_SILENCE_SECONDS") < 3 * setting("JOB_HEARTBEAT_SECONDS"):
        yield checks.Error(
            "JOB_SILENCE_SECONDS must be at least three times JOB_HEARTBEAT_SECONDS, "
            "or healthy jobs are taken for dead.",
            id="evenmark.E004",
        )


def _wrong_address() -> Iterator[checks.CheckMessage]:
    address = text_setting("URL")
    if (address or text_setting("MAIL_FROM")) and not address.startswith(("http://", "https://")):
        yield checks.Error(
            "Links in invitations and e-mail need the site's address, with http:// or https://.",
            'Set EVENMARK["URL"], or for the standalone site EVENMARK_URL.',
            id="evenmark.E005",
        )


def _lockable_database() -> Iterator[checks.CheckMessage]:
    mode = connection.settings_dict["OPTIONS"].get("transaction_mode") or ""
    if connection.vendor == "sqlite" and mode.upper() not in ("IMMEDIATE", "EXCLUSIVE"):
        yield checks.Warning(
            'With a worker running, SQLite will answer "database is locked".',
            'Set "transaction_mode": "IMMEDIATE" and a "timeout" in the database\'s OPTIONS.',
            id="evenmark.W001",
        )

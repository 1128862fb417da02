"""System checks that name a wrong set-up."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from django.apps import apps
from django.conf import settings
from django.core import checks
from django.db import connection
from django.shortcuts import resolve_url
from django.template import TemplateDoesNotExist
from django.template.loader import get_template
from django.urls import NoReverseMatch, Resolver404, get_script_prefix, resolve, reverse

from evenmark.conf import DEFAULTS, TEXTS, setting, text_setting
from evenmark.packages import APPS

NEEDED_APPS = (
    *APPS,
    "django_htmx",
    "django_q",
    "django.contrib.admin",
    "django.contrib.staticfiles",
)


@checks.register()
def check_setup(**kwargs: Any) -> list[checks.CheckMessage]:
    return [
        *_missing_apps(),
        *_wrong_settings(),
        *_wrong_address(),
        *_wrong_database(),
        *_wrong_queue(),
        *_wrong_templates(),
        *_wrong_urls(),
    ]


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


def _wrong_database() -> Iterator[checks.CheckMessage]:
    if connection.vendor not in ("sqlite", "postgresql"):
        yield checks.Error("Evenmark needs SQLite or PostgreSQL.", id="evenmark.E007")
    if not settings.USE_TZ:
        yield checks.Error("Evenmark's deadlines need USE_TZ = True.", id="evenmark.E008")
    mode = connection.settings_dict["OPTIONS"].get("transaction_mode") or ""
    if connection.vendor == "sqlite" and mode.upper() not in ("IMMEDIATE", "EXCLUSIVE"):
        yield checks.Warning(
            'With a worker running, SQLite will answer "database is locked".',
            'Set "transaction_mode": "IMMEDIATE" and a "timeout" in the database\'s OPTIONS.',
            id="evenmark.W001",
        )


def _wrong_queue() -> Iterator[checks.CheckMessage]:
    queue = getattr(settings, "Q_CLUSTER", None)
    if not queue:
        hint = 'Set Q_CLUSTER = {"orm": "default", "timeout": 60, "retry": 120}, and run qcluster.'
        yield checks.Error("Evenmark's jobs need a django-q2 queue.", hint, id="evenmark.E009")
    elif queue.get("sync"):
        why = 'With "sync" in Q_CLUSTER, a page waits for each job, which may take minutes.'
        yield checks.Warning(why, id="evenmark.W002")
    elif not queue.get("scheduler", True):
        why = 'With "scheduler" off in Q_CLUSTER, no lost job is recovered nor late marks scored.'
        yield checks.Warning(why, id="evenmark.W003")


def _wrong_templates() -> Iterator[checks.CheckMessage]:
    if _source_of("evenmark/admin/base.html") is None:
        hint = 'Set "APP_DIRS": True for the DjangoTemplates backend in TEMPLATES.'
        yield checks.Error("Evenmark's templates cannot be found.", hint, id="evenmark.E010")
    if name := text_setting("BASE_TEMPLATE"):
        source = _source_of(name) or ""
        if "evenmark_head" not in source or "evenmark_body" not in source:
            yield checks.Error(
                f'EVENMARK["BASE_TEMPLATE"] names {name}, which must be a template that shows '
                "{{ evenmark_head }} and {{ evenmark_body }}.",
                id="evenmark.E011",
            )


def _source_of(name: str) -> str | None:
    try:
        template: Any = get_template(name)
    except TemplateDoesNotExist:
        return None
    return str(template.template.source)


def _wrong_urls() -> Iterator[checks.CheckMessage]:
    try:
        reverse("evenmark:index")
    except NoReverseMatch:
        hint = 'Add path("evenmark/", include("evenmark.urls")), with no namespace, to the URLs.'
        yield checks.Error("Evenmark's pages have no address.", hint, id="evenmark.E012")
    if not _has_sign_in():
        why = f"LOGIN_URL is {settings.LOGIN_URL}, which is no page, so nobody can sign in."
        yield checks.Warning(why, id="evenmark.W004")


def _has_sign_in() -> bool:
    try:
        address = urlsplit(resolve_url(settings.LOGIN_URL))
        path = address.path.removeprefix(get_script_prefix()).lstrip("/")
        return bool(address.netloc or resolve(f"/{path}"))
    except (NoReverseMatch, Resolver404):
        return False

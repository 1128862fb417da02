"""Django's templates without a Django site: no apps, no database and no static file server."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import ENVIRONMENT_VARIABLE, settings
from django.template import Context, Engine
from django.utils import translation
from django.utils.safestring import SafeString

import evenmark
import scoring
from evenmark.wording import locale_folder, translate_with

PACKAGES = {"evenmark": Path(evenmark.__path__[0]), "scoring": Path(scoring.__path__[0])}
TRANSLATED = ("scoring", "assessment", "evenmark")


def ensure_settings(language: str = "en") -> None:
    """Give Django the least that templates and gettext need, unless a site has settings."""
    if not settings.configured and not os.environ.get(ENVIRONMENT_VARIABLE):
        settings.configure(
            USE_I18N=language != "en",
            LANGUAGE_CODE=language,
            LOCALE_PATHS=[locale_folder(package) for package in TRANSLATED],
        )
        if settings.USE_I18N:
            apps.populate([])  # Django looks for catalogues in its apps too.
            translate_with(translation)


def render(template: str, context: dict[str, Any]) -> str:
    ensure_settings()
    return _engine().get_template(template).render(Context(context, use_l10n=False))


def assets(stylesheets: Iterable[str], scripts: Iterable[str]) -> dict[str, SafeString]:
    """The text of our own static files, to put inside a page."""
    return {"styles": _joined(stylesheets), "scripts": _joined(scripts)}


def _joined(paths: Iterable[str]) -> SafeString:
    files = (PACKAGES[path.partition("/")[0]] / "static" / path for path in paths)
    return SafeString("\n".join(file.read_text(encoding="utf-8") for file in files))


@cache
def _engine() -> Engine:
    return Engine(
        dirs=[str(package / "templates") for package in PACKAGES.values()],
        libraries={"i18n": "django.templatetags.i18n"},
    )

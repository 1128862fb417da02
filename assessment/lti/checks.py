"""The system check for LTI's middleware."""

from typing import Any

from django.conf import settings
from django.core import checks

MIDDLEWARE = "assessment.lti.middleware.LaunchMiddleware"
MUST_FOLLOW = (
    "Session",
    "Csrf",
    "Locale",
    "Message",
    "XFrameOptions",
    "CSP",
    "ContentSecurityPolicy",
)


def is_installed() -> bool:
    return MIDDLEWARE in settings.MIDDLEWARE


@checks.register()
def check_middleware(**kwargs: Any) -> list[checks.CheckMessage]:
    hint = f'Put "{MIDDLEWARE}" in MIDDLEWARE, just after SecurityMiddleware.'
    if not is_installed():
        return []  # A project may want no LMS. The page of platforms says what is missing.
    earlier = settings.MIDDLEWARE[: settings.MIDDLEWARE.index(MIDDLEWARE)]
    return [
        checks.Error(f"LaunchMiddleware must come before {name}.", hint, id="evenmark.E020")
        for name in earlier
        if any(word in name.rpartition(".")[2] for word in MUST_FOLLOW)
    ]

"""The one middleware that LTI needs. It comes before all that set cookies or forbid frames."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse

from assessment.lti.framing import partition, relax
from assessment.lti.sessions import launching_platform

PREFIX = "lti_"
LAUNCH_ROUTE, TAB_ROUTE = "lti/launch/", "lti/tab/"


class LaunchMiddleware:
    """Gives a launched session cookies of its own, and lets its platform frame Evenmark's pages.

    The project's cookies keep their names and attributes. The launched ones stand in for them, and
    only under Evenmark's path, so that an LMS's user is not signed in to the rest of a host.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        is_arriving = request.path_info.endswith((f"/{LAUNCH_ROUTE}", f"/{TAB_ROUTE}"))
        if is_launched := is_arriving or PREFIX + settings.SESSION_COOKIE_NAME in request.COOKIES:
            _swap_in(request.COOKIES)
        response = self.get_response(request)
        if is_launched:
            _swap_out(response)
        if request.resolver_match and request.resolver_match.namespace == "evenmark":
            _frame(request, response, is_launched)
        return response

    def process_view(self, request: HttpRequest, *view: Any) -> None:
        if request.resolver_match and request.resolver_match.namespace.startswith("evenmark"):
            vars(request)["lti_platform"] = launching_platform(request)


def _names() -> list[str]:
    own = [settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME, CookieStorage.cookie_name]
    return [*own, settings.LANGUAGE_COOKIE_NAME]


def _swap_in(cookies: dict[str, str]) -> None:
    for name in _names():
        if PREFIX + name in cookies:
            cookies[name] = cookies[PREFIX + name]
        elif name != settings.LANGUAGE_COOKIE_NAME:
            cookies.pop(name, None)


def _swap_out(response: HttpResponseBase) -> None:
    for name in _names():
        if (cookie := response.cookies.pop(name, None)) is not None:
            cookie.set(PREFIX + name, cookie.value, cookie.coded_value)
            cookie["path"], cookie["domain"] = reverse("evenmark:index"), ""
            partition(cookie)
            response.cookies[cookie.key] = cookie


def _frame(request: HttpRequest, response: HttpResponseBase, is_launched: bool) -> None:
    if hasattr(response, "lti_framers"):
        relax(response, response.lti_framers, vars(response)["lti_form_target"])
    elif _is_turned_away(request, response, is_launched):
        # The project's sign-in page refuses frames, and an LMS's user has no password anyway.
        response["Location"] = reverse("evenmark:lti_ended")
    elif platform := getattr(request, "lti_platform", None):
        relax(response, platform.origins, "")


def _is_turned_away(request: HttpRequest, response: HttpResponseBase, is_launched: bool) -> bool:
    is_from_lms = is_launched or request.headers.get("Sec-Fetch-Dest") == "iframe"
    return is_from_lms and response.status_code == 302 and not request.user.is_authenticated

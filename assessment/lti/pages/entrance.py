"""The addresses that an LMS is given: keys, registration, login and launch."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.urls import reverse
from django.utils.translation import get_supported_language_variant, override, to_language
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_post_parameters
from pylti1p3.registration import Registration

from assessment.lti import checks, logins
from assessment.lti.framing import open_to, partition
from assessment.lti.keys import tool_key
from assessment.lti.middleware import LAUNCH_ROUTE
from assessment.lti.pages.arriving import arrive
from assessment.lti.pages.notices import known_origins, notice, refusal
from assessment.lti.registration import live_links, register
from assessment.lti.tool import Tool
from assessment.lti.verifying import verify_launch
from evenmark.admin.site import site
from evenmark.errors import InputError

MAX_HINTS_LENGTH = 8000


def _from_an_lms(view: Callable[[HttpRequest], HttpResponse]) -> Any:
    """Its request comes from another site. The login's state does a CSRF token's work."""

    @wraps(view)
    def refusing(request: HttpRequest) -> HttpResponse:
        try:
            if not checks.is_installed():
                raise InputError(_("Add %(name)s to MIDDLEWARE.") % {"name": checks.MIDDLEWARE})
            return view(request)
        except InputError as error:
            return refusal(request, error)

    return csrf_exempt(sensitive_post_parameters()(refusing))


@site.public_page("lti/keys/", "lti_keys")
def keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"keys": [Registration.get_jwk(tool_key().public_key)]})


@site.public_page("lti/login/", "lti_login", "GET POST")
@_from_an_lms
def login(request: HttpRequest) -> HttpResponse:
    asked = request.POST or request.GET
    started = logins.start_login(asked)
    query = urlencode({"state": started.state, **logins.hints_in(asked)})
    if len(query) > MAX_HINTS_LENGTH:
        raise InputError(_("The LMS’s “login_hint” and “lti_message_hint” are too long."))
    response = HttpResponseRedirect(f"{reverse('evenmark:lti_continue')}?{query}")
    return _with_cookie(response, started, int(logins.LIFETIME.total_seconds()))


@site.public_page("lti/login/continue/", "lti_continue")
@_from_an_lms
def continue_login(request: HttpRequest) -> HttpResponse:
    """Sees whether the cookie was kept before going to the platform, as Moodle answers once."""
    started = logins.resume_login(request.GET.get("state", ""))
    platform = started.platform
    if started.cookie in request.COOKIES:
        onward = started.platform_address(request.GET, Tool.at(request).launch_url)
        return open_to(HttpResponseRedirect(onward), platform.origins)
    again = {"iss": platform.issuer, "client_id": platform.client_id} | logins.hints_in(request.GET)
    if request.headers.get("Sec-Fetch-Dest") == "document":
        why = _(
            "This browser keeps no cookies for Evenmark. Allow them, and check that it has https."
        )
        raise InputError(why)
    return notice(
        _("Open Evenmark in a new window"),
        _("This browser does not let Evenmark work inside another site’s page."),
        platform.origins,
        new_window=f"{reverse('evenmark:lti_login')}?{urlencode(again)}",
    )


@site.public_page(LAUNCH_ROUTE, "lti_launch", "GET POST")
@_from_an_lms
def launch(request: HttpRequest) -> HttpResponse:
    started = logins.resume_login(request.POST.get("state", ""))
    verified = verify_launch(request, started)
    if language := _language_to_take(request, verified.language):
        # A launch may end on a notice, which is made before the browser has the cookie.
        with override(language):
            response = arrive(request, started.platform, verified)
        response["Content-Language"] = language
        response.set_cookie(settings.LANGUAGE_COOKIE_NAME, language)
    else:
        response = arrive(request, started.platform, verified)
    return _with_cookie(response, started, 0)


@site.public_page("lti/ended/", "lti_ended")
def ended(request: HttpRequest) -> HttpResponse:
    advice = _("To come back, open Evenmark again from your course.")
    return notice(_("You are signed out"), advice, known_origins())


@site.public_page("lti/register/", "lti_register")
def register_platform(request: HttpRequest) -> HttpResponse:
    asked = {name: value.replace("\0", "") for name, value in request.GET.dict().items()}
    try:
        link = live_links().filter(token=asked.get("key", "")).first()
        if link is None:
            raise InputError(
                _("This link is used, cancelled or expired. Make another in Evenmark.")
            )
        address, token = asked.get("openid_configuration", ""), asked.get("registration_token", "")
        platform = register(link, address, token, Tool.at(request))
    except InputError as error:
        return refusal(request, error, title=_("Evenmark was not registered"))
    advice = _("Now switch the tool on in the LMS, and make it available to courses.")
    response = notice(_("Evenmark is registered"), advice, platform.origins, closes=True)
    # Django's default would part a pop-up from the LMS that waits for its word.
    response["Cross-Origin-Opener-Policy"] = "unsafe-none"
    return response


def _with_cookie(response: HttpResponse, started: logins.Login, seconds: int) -> HttpResponse:
    path = reverse("evenmark:lti_login").removesuffix("login/")
    response.set_cookie(started.cookie, "1", seconds, path=path, httponly=True)
    partition(response.cookies[started.cookie])
    return (
        response
        if hasattr(response, "lti_framers")
        else open_to(response, started.platform.origins)
    )


def _language_to_take(request: HttpRequest, locale: str) -> str | None:
    """The LMS's language, if the site has it and this browser has not got one already."""
    if settings.LANGUAGE_COOKIE_NAME in request.COOKIES:
        return None
    try:
        return get_supported_language_variant(to_language(locale))
    except LookupError:
        return None

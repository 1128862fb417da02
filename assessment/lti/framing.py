"""What a response needs to work in an LMS's frame: leave to be there, and cookies that arrive."""

from collections.abc import Collection
from http.cookies import Morsel
from typing import TypeVar

from django.http import HttpResponseBase

Response = TypeVar("Response", bound=HttpResponseBase)

POLICIES = ("Content-Security-Policy", "Content-Security-Policy-Report-Only")


def partition(cookie: "Morsel[str]") -> None:
    """Browsers that block third-party cookies keep this one, apart for each site that frames it."""
    cookie["secure"] = True
    # Python has no such attribute before 3.14, and writes this value out as it is.
    cookie["samesite"] = "None; Partitioned"


def open_to(response: Response, origins: Collection[str], *, form_target: str = "") -> Response:
    """Ask the middleware to let these origins frame the response, and its form go to another."""
    vars(response).update(lti_framers=origins, lti_form_target=form_target)
    return response


def relax(response: HttpResponseBase, origins: Collection[str], form_target: str) -> None:
    """Change only what must change in the policies that the project has set."""
    response.headers.pop("X-Frame-Options")
    for header in POLICIES:
        if header == POLICIES[0] or header in response:
            policies = response.get(header, "").split(",")
            response[header] = ", ".join(_relaxed(each, origins, form_target) for each in policies)


def _relaxed(policy: str, origins: Collection[str], form_target: str) -> str:
    directives = []
    for name, *sources in filter(None, map(str.split, policy.split(";"))):
        if name.lower() == "form-action" and form_target:
            sources = [each for each in sources if each != "'none'"] + [form_target]
        if name.lower() != "frame-ancestors":
            directives.append(" ".join([name, *sources]))
    return "; ".join([*directives, f"frame-ancestors {' '.join(origins) or repr('none')}"])

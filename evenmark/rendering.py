"""Django's ways to render a template, with numbers left as they are.

A project may group thousands or use a decimal comma, which would spoil ids in forms and
coordinates in charts.
"""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template import loader
from django.template.response import TemplateResponse
from django.utils.safestring import SafeString

WRAPPER = "evenmark/unlocalised.html"


def render_to_string(
    template: str, context: Mapping[str, Any], request: HttpRequest | None = None
) -> SafeString:
    return loader.render_to_string(WRAPPER, {**context, "evenmark_template": template}, request)


def render(
    request: HttpRequest, template: str, context: Mapping[str, Any], status: int = 200
) -> HttpResponse:
    return HttpResponse(render_to_string(template, context, request), status=status)


def render_later(
    request: HttpRequest, template: str, context: Mapping[str, Any]
) -> TemplateResponse:
    return TemplateResponse(request, WRAPPER, {**context, "evenmark_template": template})

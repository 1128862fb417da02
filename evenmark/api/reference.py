"""The schema, and the page that shows it."""

from importlib.metadata import version
from importlib.resources import files

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.http.request import HttpHeaders
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from evenmark.admin.site import site
from evenmark.api.bodies import Renderer
from evenmark.api.routes import address

SWAGGER_FILES = {"swagger-ui-bundle.js": "text/javascript", "swagger-ui.css": "text/css"}


@login_not_required
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    """It holds nobody's data, so a generator of clients needs no token."""
    # drf-spectacular is slow to import, and few processes are ever asked for the schema.
    from evenmark.api.schema import build_schema

    whole = build_schema() | {"servers": [{"url": address("root").rstrip("/")}]}
    return HttpResponse(Renderer().render(whole), Renderer.media_type)


@require_safe
@cache_control(max_age=365 * 24 * 60 * 60)
def swagger_file(request: HttpRequest, name: str) -> FileResponse:
    """Served from the package, so that a host need not list it in INSTALLED_APPS."""
    if name not in SWAGGER_FILES:
        raise Http404
    folder = files("drf_spectacular_sidecar") / "static/drf_spectacular_sidecar/swagger-ui-dist"
    return FileResponse((folder / name).open("rb"), content_type=SWAGGER_FILES[name])


@site.desk_page("api/", "api_reference")
def reference_page(request: HttpRequest) -> HttpResponse:
    return site.render(
        request,
        "evenmark/api/reference.html",
        _("API reference"),
        edition=version("drf-spectacular-sidecar"),
        csrf_header=HttpHeaders.parse_header_name(settings.CSRF_HEADER_NAME),
    )

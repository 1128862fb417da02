"""The view behind every route. Each of DRF's policies is named, so that none is the host's."""

from __future__ import annotations

from typing import Any

from django.db.models import BigIntegerField
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from evenmark.api.bodies import UNSTORABLE, Parser, Renderer
from evenmark.api.calls import Call
from evenmark.api.errors import TooLarge, answer_error
from evenmark.api.guards import TokenOrSession, count_call
from evenmark.api.jobs import Started
from evenmark.api.paging import Listing, PagingSerializer, page_of
from evenmark.api.routes import Route, address
from evenmark.conf import setting
from evenmark.services.access import may_teach
from evenmark.tables.limits import MEGABYTE


class AlwaysJson(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class RouteView(APIView):
    """Serves the routes of one path. With none, it is the answer to an unknown address."""

    routes: dict[str, Route] = {}
    authentication_classes = [TokenOrSession]
    permission_classes = throttle_classes = ()
    parser_classes = [Parser]
    renderer_classes = [Renderer]
    content_negotiation_class = AlwaysJson
    metadata_class = versioning_class = None
    # These keep the routes out of a host's own schema, from DRF, drf-spectacular or drf-yasg.
    schema: Any = None
    swagger_schema = None

    def _allowed_methods(self) -> list[str]:
        return list(self.routes)

    def get_exception_handler(self) -> Any:
        return answer_error

    def initialize_request(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Call:
        route = self.routes.get("GET" if request.method == "HEAD" else str(request.method))
        call = Call(
            request,
            parsers=[MultiPartParser() if route and route.takes_files else Parser()],
            authenticators=self.get_authenticators(),
            negotiator=self.get_content_negotiator(),
            parser_context=self.get_parser_context(request),
        )
        vars(call).update(route=route)
        return call

    def initial(self, request: Any, *args: Any, **kwargs: Any) -> None:
        route = request.route
        if not self.routes:
            raise exceptions.NotFound(_("There is no such route. Addresses end with a slash."))
        if route is None:
            raise exceptions.MethodNotAllowed(request.method)
        # A session's CSRF check reads the body, so its size comes first.
        _check_size(request)
        self.perform_authentication(request)
        count_call("API_CALLS_PER_MINUTE", request.user.pk)
        if request.auth and request.auth.read_only and route.method not in SAFE_METHODS:
            raise exceptions.PermissionDenied(_("This token can only read."))
        if route.is_for_instructors and not may_teach(request.user):
            why = _("This route is for instructors. Raters’ and students’ routes are under my/.")
            raise exceptions.PermissionDenied(why)
        for value in kwargs.values():
            if (
                value > BigIntegerField.MAX_BIGINT
                if isinstance(value, int)
                else UNSTORABLE.search(str(value))
            ):
                raise Http404
        request.check_parameters()

    def answer(self, call: Call, /, **values: Any) -> HttpResponseBase:
        route = call.route
        found = route.handler(call, **values)
        if isinstance(found, HttpResponseBase):
            return found
        if route.answer is None:
            return Response(status=204)
        context = {"request": call}
        if route.is_list:
            listing = _filtered(call, found if isinstance(found, Listing) else Listing(found))
            page = page_of(listing, call.get_full_path(), **call.parameters(PagingSerializer))
            rows = route.answer(page["results"], many=True, context=context).data
            return Response(page | {"results": rows})
        data = route.answer(found, context=context).data
        if isinstance(found, Started):
            return Response(data, 202, headers={"Location": address("read_job", found.job)})
        return Response(data, route.status)

    get = head = post = put = patch = delete = answer

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        request.accepted_renderer, request.accepted_media_type = Renderer(), Renderer.media_type
        add_never_cache_headers(response)
        return super().finalize_response(request, response, *args, **kwargs)


def _check_size(call: Call) -> None:
    limit = setting(call.route.upload_limit if call.route.takes_files else "API_MAX_BODY_MEGABYTES")
    if "Transfer-Encoding" in call.headers and not call.META.get("CONTENT_LENGTH"):
        # Where a host's server does not measure a chunked body, DRF takes it for an empty one.
        raise exceptions.ParseError(_("Send the body with a Content-Length, not in chunks."))
    length = str(call.META.get("CONTENT_LENGTH") or 0)
    # A megabyte more leaves room for multipart's own headers; services count the files exactly.
    if length.isdecimal() and float(length) > (limit + call.route.takes_files) * MEGABYTE:
        raise TooLarge(_("This call’s body can hold %(limit)g MB at most.") % {"limit": limit})


def _filtered(call: Call, listing: Listing) -> Listing:
    if call.route.filters is None:
        return listing
    filters = call.route.filters(call.query_params, listing.rows, request=call)
    if not filters.is_valid():
        raise exceptions.ValidationError({name: list(why) for name, why in filters.errors.items()})
    return Listing(filters.qs, listing.complete)

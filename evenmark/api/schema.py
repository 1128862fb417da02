"""The OpenAPI schema: Evenmark's routes and no others, whatever the host's settings."""

from __future__ import annotations

import inspect
from functools import cache
from importlib.metadata import version
from typing import Any

from django.urls import path
from django.utils import translation
from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import get_lib_doc_excludes
from drf_spectacular.settings import SPECTACULAR_DEFAULTS
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework import serializers

from evenmark.api.errors import ErrorSerializer
from evenmark.api.jobs import JOB
from evenmark.api.paging import PagingSerializer
from evenmark.api.routes import FILE, Route, api
from evenmark.api.schema_settings import own_settings
from evenmark.api.serializers import ModelSerializer, Serializer
from evenmark.api.views import RouteView

DESCRIPTION = """\
Send a token in the header `Authorization: Bearer …`. Routes under `my/` give raters and students \
their own work; all others are for instructors. Long work answers 202 with a job to poll."""
TOKEN = {"type": "http", "scheme": "bearer"}
SETTINGS = {
    name: default
    for name, default in SPECTACULAR_DEFAULTS.items()
    if not name.startswith("SERVE_") and name != "DEFAULT_GENERATOR_CLASS"
} | {
    "TITLE": "Evenmark",
    "DESCRIPTION": DESCRIPTION,
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": "/",
    # A serializer with no docstring would be described by that of its base.
    "GET_LIB_DOC_EXCLUDES": lambda: [*get_lib_doc_excludes(), Serializer, ModelSerializer],  # type: ignore[no-untyped-call]
    "APPEND_COMPONENTS": {"securitySchemes": {"token": TOKEN}},
    # The default hook names each set of choices after its field, and many fields are `state`.
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enum_id_removal"],
}


class RouteSchema(AutoSchema):
    """Describes an operation from its `Route`."""

    view: Any

    @property
    def route(self) -> Route:
        route: Route = self.view.routes[self.method]
        return route

    def get_operation_id(self) -> str:
        return self.route.name

    def get_summary(self) -> str:
        return self._text().partition(". ")[0].partition("\n\n")[0].replace("\n", " ").rstrip(".")

    def get_description(self) -> str:  # type: ignore[override]
        return self._text()

    def _text(self) -> str:
        return inspect.getdoc(self.route.handler) or ""

    def get_tags(self) -> list[str]:
        return [self.route.heading]

    def get_auth(self) -> list[Any]:
        return [{"token": []}]

    def get_override_parameters(self) -> list[Any]:
        route = self.route
        shapes = [route.query, PagingSerializer if route.is_list else None]
        parameters: list[Any] = [shape for shape in shapes if shape]
        if route.answer is JOB:
            parameters.append(OpenApiParameter("Location", str, "header", response=[202]))
        return parameters

    def _get_filter_parameters(self) -> list[Any]:
        if self.route.filters is None:
            return []
        self.view.filterset_class = self.route.filters
        self.view.queryset = self.route.filters._meta.model._default_manager.none()
        parameters: list[Any] = super()._get_filter_parameters()  # type: ignore[no-untyped-call]
        return parameters

    def get_filter_backends(self) -> list[Any]:
        return [DjangoFilterBackend]

    def get_request_serializer(self) -> Any:
        kind = "multipart/form-data" if self.route.takes_files else "application/json"
        return {kind: self.route.body} if self.route.body else None

    def get_response_serializers(self) -> Any:
        route = self.route
        refusal = {"4XX": OpenApiResponse(ErrorSerializer, "The call was refused.")}
        if route.answer is None:
            return {204: None} | refusal
        if route.answer is FILE:
            return {(200, "*/*"): OpenApiResponse(OpenApiTypes.BINARY, "The file.")} | refusal
        answer = _paged(route.answer) if route.is_list else route.answer
        status = 202 if route.answer is JOB else route.status
        return {status: OpenApiResponse(answer, "The answer.")} | refusal

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        schema = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        return schema | {"additionalProperties": False} if direction == "request" else schema


@cache
def _paged(row: Any) -> type[Serializer]:
    fields = {
        "count": serializers.IntegerField(),
        "next": serializers.CharField(allow_null=True),
        "previous": serializers.CharField(allow_null=True),
        "results": row(many=True),
    }
    return type(f"{row.__name__.removesuffix('Serializer')}PageSerializer", (Serializer,), fields)


@cache
def build_schema() -> dict[str, Any]:
    """Paths are relative to `api/v1`."""
    patterns = [path(place, _described(routes)) for place, routes in api.by_path().items()]
    settings = SETTINGS | {"VERSION": version("evenmark")}
    with own_settings(settings), translation.override(None):
        generator = SchemaGenerator(patterns=patterns)  # type: ignore[no-untyped-call]
        schema: dict[str, Any] = generator.get_schema(public=True)  # type: ignore[no-untyped-call]
    schema["tags"] = [{"name": name} for name in _headings()]
    return schema


def _described(served: dict[str, Route]) -> Any:
    class Described(RouteView):
        routes = served
        schema = RouteSchema()

    return Described.as_view()


def _headings() -> list[str]:
    """Courses and jobs, then each app's as it registered them, then raters' and students'."""

    def place(route: Route) -> tuple[bool, bool, str]:
        is_base = route.handler.__module__.startswith("evenmark.")
        return not route.is_for_instructors, not is_base, route.heading if is_base else ""

    return list(dict.fromkeys(route.heading for route in sorted(api.routes.values(), key=place)))

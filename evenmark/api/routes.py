"""The registry of routes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypedDict, TypeVar, Unpack

from django.urls import reverse
from django_filters import FilterSet
from rest_framework.serializers import BaseSerializer, FileField

Handler = TypeVar("Handler", bound=Callable[..., Any])
Shape = type[BaseSerializer[Any]]
NAMESPACE = "evenmark_api"


class FILE:
    """The answer of a route that returns a file."""


class Options(TypedDict, total=False):
    body: Shape
    query: Shape
    """Parameters of the address, other than filters and paging."""
    filters: type[FilterSet]
    status: int
    upload_limit: str
    """The setting that caps a multipart body."""
    tag: str
    """Its heading in the schema, if the name of the handler's module will not do."""


@dataclass
class Route:
    method: str
    path: str
    handler: Callable[..., Any]
    answer: Any
    is_list: bool = False
    body: Shape | None = None
    query: Shape | None = None
    filters: type[FilterSet] | None = None
    status: int = 200
    upload_limit: str = "MAX_UPLOAD_MEGABYTES"
    tag: str = ""

    @property
    def name(self) -> str:
        return self.handler.__name__

    @property
    def heading(self) -> str:
        module = self.handler.__module__.rpartition(".")[2].replace("_", " ")
        return self.tag or (module if self.is_for_instructors else "your own")

    @property
    def is_for_instructors(self) -> bool:
        return not self.path.startswith("my/")

    @cached_property
    def takes_files(self) -> bool:
        fields = getattr(self.body(), "fields", {}).values() if self.body else []
        return any(isinstance(getattr(each, "child", each), FileField) for each in fields)


class Registry:
    def __init__(self) -> None:
        self.routes: dict[str, Route] = {}

    def get(self, path: str, answer: Any, **more: Unpack[Options]) -> Callable[[Handler], Handler]:
        return self._registrar("GET", path, answer, more)

    def list(self, path: str, row: Shape, **more: Unpack[Options]) -> Callable[[Handler], Handler]:
        """A GET whose answer is filtered and paged."""
        return self._registrar("GET", path, row, more, is_list=True)

    def post(self, path: str, answer: Any, **more: Unpack[Options]) -> Callable[[Handler], Handler]:
        return self._registrar("POST", path, answer, more)

    def put(self, path: str, answer: Any, **more: Unpack[Options]) -> Callable[[Handler], Handler]:
        return self._registrar("PUT", path, answer, more)

    def patch(
        self, path: str, answer: Any, **more: Unpack[Options]
    ) -> Callable[[Handler], Handler]:
        """Every field of its body is optional, and `call.sent` holds only those that were sent."""
        return self._registrar("PATCH", path, answer, more)

    def delete(self, path: str, **more: Unpack[Options]) -> Callable[[Handler], Handler]:
        return self._registrar("DELETE", path, None, more)

    def by_path(self) -> dict[str, dict[str, Route]]:
        """Each path's routes, by method."""
        paths: dict[str, dict[str, Route]] = {}
        for route in self.routes.values():
            paths.setdefault(route.path, {})[route.method] = route
        return paths

    def _registrar(
        self, method: str, path: str, answer: Any, more: Options, *, is_list: bool = False
    ) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            route = Route(method, path, handler, answer, is_list, **more)
            for other in self.routes.values():
                if other.name == route.name or (other.method, other.path) == (method, path):
                    raise ValueError(f"{route.name} clashes with {other.method} {other.path}.")
            self.routes[route.name] = route
            return handler

        return register


api = Registry()


def address(name: str, *values: Any) -> str:
    """The path of the route whose handler has this name. A row stands for its id."""
    return reverse(f"{NAMESPACE}:{name}", args=[getattr(each, "pk", each) for each in values])

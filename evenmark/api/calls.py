"""The request that a route's handler is given."""

from functools import cached_property
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import QueryDict
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError
from rest_framework.fields import empty
from rest_framework.request import Request

from evenmark.admin.pages import find, find_own
from evenmark.api.bodies import check_text
from evenmark.api.paging import PagingSerializer
from evenmark.api.routes import Route, Shape
from evenmark.services.access import Row


class Call(Request):
    route: Route

    def find(self, model: type[Row], pk: int) -> Row:
        """The row, if the caller teaches its course. Otherwise the answer is 404."""
        return find(self, model, pk)

    def find_own(self, model: type[Row], pk: int) -> Row:
        """The row, if it is the caller's own. Otherwise the answer is 404."""
        return find_own(self, model, pk)

    @cached_property
    def sent(self) -> dict[str, Any]:
        """What the route's `body` serializer accepts of the body."""
        assert self.route.body, "This route declares no body."
        data = self.data
        # DRF takes a form's missing checkbox for false, whatever the field's default.
        if isinstance(data, QueryDict):
            data = _plain(data, self.route.body)
        elif self.method == "PUT" and isinstance(data, dict):
            # So that what was read can be sent back whole.
            fixed = [name for name, field in _fields(self.route.body).items() if field.read_only]
            data = {name: value for name, value in data.items() if name not in fixed}
        return _accepted(self.route.body, data, partial=self.method == "PATCH")

    @cached_property
    def query(self) -> dict[str, Any]:
        """What the route's `query` serializer accepts of the address's parameters."""
        return self.parameters(self.route.query) if self.route.query else {}

    def parameters(self, shape: Shape) -> dict[str, Any]:
        sent = _plain(self.query_params, shape)
        return _accepted(shape, {name: sent[name] for name in _fields(shape) if name in sent})

    def check_parameters(self) -> None:
        """A mistyped filter must not pass for no filter."""
        route = self.route
        fields = _fields(route.query) | _fields(PagingSerializer if route.is_list else None)
        known = sorted([*fields, *(route.filters.base_filters if route.filters else [])])
        for name, values in self.query_params.lists():
            check_text("".join([name, *values]))
            if name not in known:
                why = _("This is not known here. Choose from: %(names)s.")
                why = why % {"names": ", ".join(known)} if known else _("No parameter is taken.")
                raise ValidationError({name: why})
            if len(values) > 1 and not hasattr(fields.get(name), "child"):
                raise ValidationError({name: _("Give this only once.")})

    def _not_authenticated(self) -> None:
        """DRF would build the host's UNAUTHENTICATED_USER."""
        self._authenticator, self._user, self._auth = None, AnonymousUser(), None


def _fields(shape: Shape | None) -> dict[str, Any]:
    return dict(getattr(shape(), "fields", {})) if shape else {}


def _plain(sent: QueryDict, shape: Shape) -> dict[str, Any]:
    fields, plain = _fields(shape), {}
    for name, values in sent.lists():
        check_text("".join(each for each in [name, *values] if isinstance(each, str)))
        is_list = hasattr(fields.get(name), "child")
        if len(values) > 1 and name in fields and not is_list:
            raise ValidationError({name: _("Give this only once.")})
        plain[name] = values if is_list else values[0]
    return plain


def _accepted(shape: Shape, data: Any, *, partial: bool = False) -> dict[str, Any]:
    serializer: Any = shape(data=data)
    if partial:
        # DRF's own `partial` would also excuse what a nested object needs.
        for name in [name for name in serializer.fields if name not in data]:
            serializer.fields[name].required, serializer.fields[name].default = False, empty
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)

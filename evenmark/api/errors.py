"""The one shape of every error."""

from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urlencode

from django.core import exceptions as django
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.settings import api_settings

from evenmark.api.serializers import Serializer
from evenmark.errors import InputError, InputFaults, Path

MOST_FAULTS = 1000
CODES = {
    400: "invalid",
    401: "not_authenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    415: "unsupported_media_type",
    429: "too_many_calls",
}


class Conflict(exceptions.APIException):
    status_code = 409


def check_agreed(query: Mapping[str, int], **losses: int) -> None:
    """Where a page asks “are you sure?”, a caller states how many rows of each kind will go."""
    if any(query[name] != count for name, count in losses.items()):
        why = _("This deletes for good what is counted here. To agree, add ?%(counts)s")
        raise Conflict(why % {"counts": urlencode(losses)})


class TooLarge(exceptions.APIException):
    status_code = 413


class FaultSerializer(Serializer):
    path = serializers.ListField(help_text="The keys, and positions from 0, that lead to it.")
    message = serializers.CharField()


class ErrorSerializer(Serializer):
    code = serializers.ChoiceField(list(CODES.values()))
    detail = serializers.CharField(help_text="A sentence for a person.")
    faults = FaultSerializer(many=True)


def answer_error(error: Exception, context: dict[str, Any]) -> Response | None:
    """None leaves a fault of our own to Django, which logs it and answers 500."""
    placed = error.faults if isinstance(error, InputFaults) else []
    error = _as_api_error(error)
    if not isinstance(error, exceptions.APIException):
        return None
    # DRF's own handler would also doom a transaction that a host with ATOMIC_REQUESTS has open.
    response = Response(status=error.status_code)
    for header, name in (("WWW-Authenticate", "auth_header"), ("Retry-After", "wait")):
        if value := getattr(error, name, None):
            response[header] = str(value)
    faults = placed or list(_faults(error.detail, ()))
    path, detail = faults[0]
    response.data = {
        "code": CODES.get(response.status_code, "invalid"),
        "detail": f"{'.'.join(map(str, path))}: {detail}" if path else detail,
        "faults": [{"path": at, "message": why} for at, why in faults[:MOST_FAULTS] if at],
    }
    return response


def _as_api_error(error: Exception) -> Exception:
    if isinstance(error, InputError):
        return exceptions.ValidationError(str(error))
    if isinstance(error, django.ValidationError):
        return exceptions.ValidationError(serializers.as_serializer_error(error))
    if isinstance(error, Http404):
        return exceptions.NotFound(_("There is no such thing, or it is not yours to see."))
    if isinstance(error, django.PermissionDenied):
        return exceptions.PermissionDenied(*error.args[:1])
    if isinstance(error, django.RequestDataTooBig | django.TooManyFieldsSent):
        return TooLarge(_("The call has too many fields, or too much text in them."))
    if isinstance(error, django.TooManyFilesSent):
        return TooLarge(_("The call has too many files. Send them in several."))
    return error


def _faults(detail: Any, path: Path) -> Iterator[tuple[Path, str]]:
    if isinstance(detail, dict):
        whole = (api_settings.NON_FIELD_ERRORS_KEY, django.NON_FIELD_ERRORS)
        for key, inner in detail.items():
            yield from _faults(inner, path if key in whole else (*path, key))
    elif isinstance(detail, list):
        for position, inner in enumerate(detail):
            yield from _faults(inner, path if isinstance(inner, str) else (*path, position))
    else:
        yield path, str(detail)

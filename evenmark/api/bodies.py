"""JSON in and out. What no database or serializer should meet is refused here, once."""

import json
import math
import re
from collections.abc import Mapping
from typing import IO, Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser
from rest_framework.renderers import JSONRenderer

from evenmark.api.serializers import LARGEST_INTEGER

DEEPEST = 20
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Renderer(JSONRenderer):
    ensure_ascii, compact, strict = False, True, True


class Parser(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        try:
            data = json.loads(stream.read(), object_pairs_hook=_without_repeats)
        except RecursionError:
            raise _too_deep() from None
        except ValueError as error:
            raise ParseError(_("The body is not JSON: %(why)s") % {"why": error}) from None
        _check(data, DEEPEST)
        if not isinstance(data, dict):
            raise ParseError(_("The body must be a JSON object."))
        return data


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    whole = dict(pairs)
    if len(whole) < len(pairs):
        raise ParseError(_("An object in the body has the same key twice."))
    return whole


def _check(value: Any, depth_left: int) -> None:
    if isinstance(value, str):
        check_text(value)
    elif isinstance(value, int | float):
        if abs(value) > LARGEST_INTEGER or math.isnan(value):
            raise ParseError(_("A number in the body is too large, or is not a number."))
    elif value is not None:
        if not depth_left:
            raise _too_deep()
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(part, depth_left - 1)


def check_text(text: str) -> None:
    if UNSTORABLE.search(text):
        raise ParseError(_("Text cannot hold a NUL, or half of a surrogate pair."))


def _too_deep() -> ParseError:
    return ParseError(_("The body can be nested %(most)d deep at most.") % {"most": DEEPEST})

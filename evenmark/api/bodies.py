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

DEEPEST, MOST_VALUES = 20, 250_000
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
        _check(data)
        if not isinstance(data, dict):
            raise ParseError(_("The body must be a JSON object."))
        return data


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    whole = dict(pairs)
    if len(whole) < len(pairs):
        raise ParseError(_("An object in the body has the same key twice."))
    return whole


def _check(data: Any) -> None:
    level, count = [data], 0
    for _depth in range(DEEPEST + 1):
        if (count := count + len(level)) > MOST_VALUES:
            why = _("The body can hold %(most)s keys and values at most.")
            raise ParseError(why % {"most": f"{MOST_VALUES:,}"})
        level = [part for value in level for part in _parts(value)]
    if level:
        raise _too_deep()


def _parts(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, str):
        check_text(value)
    elif isinstance(value, int | float) and (abs(value) > LARGEST_INTEGER or math.isnan(value)):
        raise ParseError(_("A number in the body is too large, or is not a number."))
    return value if isinstance(value, list) else []


def check_text(text: str) -> None:
    if UNSTORABLE.search(text):
        raise ParseError(_("Text cannot hold a NUL, or half of a surrogate pair."))


def _too_deep() -> ParseError:
    return ParseError(_("The body can be nested %(most)d deep at most.") % {"most": DEEPEST})

"""The engine's values as bytes for the database: JSON and plain arrays in a zip, never a pickle."""

import dataclasses
import io
import json
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

FORMAT_VERSION = 1
"""Raise it when a stored value changes its meaning, and convert the older ones in `unpack`."""

Value = TypeVar("Value")


class Unreadable(Exception):
    """The bytes were packed by a version of Evenmark whose values have another shape."""


def pack(value: object) -> bytes:
    """Pack a dataclass made of dataclasses, tuples, arrays and JSON's own values."""
    arrays: dict[str, Any] = {}

    def encode(part: Any) -> Any:
        if isinstance(part, np.generic):
            return part.item()
        if isinstance(part, np.ndarray):
            name = f"array{len(arrays)}"
            arrays[name] = part
            return name
        return {field.name: getattr(part, field.name) for field in dataclasses.fields(part)}

    text = json.dumps({"version": FORMAT_VERSION, "value": value}, default=encode)
    packed = io.BytesIO()
    document = np.frombuffer(text.encode(), np.uint8)
    np.savez_compressed(packed, allow_pickle=False, document=document, **arrays)
    return packed.getvalue()


def unpack(content: bytes | memoryview, kind: type[Value]) -> Value:
    """Undo `pack`. The types come from `kind`'s annotations, so the bytes name no code."""
    with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
        document = json.loads(arrays["document"].tobytes())
        if document["version"] != FORMAT_VERSION:
            raise Unreadable(f"Format {document['version']} is not format {FORMAT_VERSION}.")
        try:
            value: Value = _decode(document["value"], kind, arrays)
        except (KeyError, TypeError) as error:
            raise Unreadable(f"It is no {kind.__name__} of this version.") from error
    return value


def _decode(part: Any, kind: Any, arrays: Any) -> Any:
    if isinstance(kind, UnionType) and part is not None:
        kind = get_args(kind)[0]
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        hints = get_type_hints(kind)
        return kind(**{name: _decode(each, hints[name], arrays) for name, each in part.items()})
    if get_origin(kind) is np.ndarray:
        return arrays[part]
    if get_origin(kind) is tuple:
        element = get_args(kind)[0]
        if element in (str, float, int):
            return tuple(part)
        return tuple(_decode(each, element, arrays) for each in part)
    return part

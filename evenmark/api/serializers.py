"""Serializers and fields whose behaviour a host's REST_FRAMEWORK settings cannot change."""

from __future__ import annotations

import math
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db.models import Manager
from django.utils.translation import gettext as _
from rest_framework import ISO_8601, serializers

from evenmark.conf import setting

LARGEST_INTEGER = 2**53 - 1
"""The last that every JSON reader holds exactly."""
YEARS = range(1970, 3000)


class Serializer(serializers.Serializer[Any]):
    """Times are ISO 8601, decimals are numbers, and a field that it does not know is an error."""

    def get_fields(self) -> dict[str, Any]:
        return {name: _pinned(field) for name, field in super().get_fields().items()}

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            known = [name for name, field in self.fields.items() if not field.read_only]
            why = _("This is not known here. Choose from: %(names)s.") % {"names": ", ".join(known)}
            if unknown := {name: [why] for name in data if name not in known}:
                raise serializers.ValidationError(unknown)
        return super().to_internal_value(data)


class ModelSerializer(Serializer, serializers.ModelSerializer[Any]):
    """For answers. What is written goes through a service, never through `save`."""


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(**dict[str, Any](min_value=1, max_value=LARGEST_INTEGER) | options)


class Figure(serializers.FloatField):
    """A number in an answer. One that is not known, or is infinite, is null."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**dict[str, Any](allow_null=True) | options)

    def to_representation(self, value: Any) -> Any:
        return float(value) if math.isfinite(value) else None


class Bulk(serializers.ListField):
    """A list in a body. Its length is checked before any of it is read.

    With no `max_length`, the limit is the setting `API_MAX_BULK`.
    """

    def to_internal_value(self, data: Any) -> Any:
        most = self.max_length or int(setting("API_MAX_BULK"))
        if isinstance(data, list) and len(data) > most:
            why = _("One call can take %(most)d at most. Send them in several.")
            raise serializers.ValidationError(why % {"most": most})
        return super().to_internal_value(data)

    def to_representation(self, data: Any) -> Any:
        return super().to_representation(data.all() if isinstance(data, Manager) else data)


class Ids(Bulk):
    """Related rows, by their ids."""

    child = Id()

    def to_representation(self, data: Any) -> Any:
        return sorted(row.pk for row in data.all())


def _pinned(field: Any) -> Any:
    if isinstance(field, serializers.DateTimeField | serializers.DateField):
        vars(field).update(format=ISO_8601, input_formats=[ISO_8601])
        field.validators = [*field.validators, _check_year]
    elif isinstance(field, serializers.DecimalField | serializers.IntegerField):
        vars(field).update(coerce_to_string=False)
    elif isinstance(field, serializers.ListField | serializers.DictField):
        _pinned(field.child)
    return field


def _check_year(time: datetime) -> None:
    if time.year not in YEARS:
        why = _("The year must be from %(first)d to %(last)d.")
        raise serializers.ValidationError(why % {"first": YEARS[0], "last": YEARS[-1]})

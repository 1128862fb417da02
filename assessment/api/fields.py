"""What several of the exams' routes take."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers

from assessment.formats.roster import LONGEST_DETAIL
from assessment.formats.spelling import identity
from assessment.grids import LONGEST_NAME
from assessment.services.grading import LONGEST_REASON
from evenmark.api import Serializer
from evenmark.errors import InputFaults
from evenmark.services.access import Row
from evenmark.services.uploads import check_upload_size
from evenmark.tables import Source
from evenmark.tables.sheet import tidy


class Name(serializers.CharField):
    """One line, with single spaces."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**dict[str, Any](max_length=LONGEST_NAME) | options)

    def to_internal_value(self, data: Any) -> str:
        return " ".join(super().to_internal_value(data).split())


class Detail(serializers.CharField):
    """Of a person. It is cleaned as a roster's cell is, so that the two match."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**dict[str, Any](max_length=LONGEST_DETAIL) | options)

    def to_internal_value(self, data: Any) -> str:
        text = tidy(super().to_internal_value(data))
        if not (text or self.allow_blank):
            self.fail("blank")
        return text


class Reason(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        usual: dict[str, Any] = {"default": "", "allow_blank": True, "write_only": True}
        hint = "For the course's history. A change to marked or released work needs one."
        usual.update(max_length=LONGEST_REASON, help_text=hint)
        super().__init__(**usual | options)


class ReasonSerializer(Serializer):
    reason = serializers.CharField(max_length=LONGEST_REASON)


class PersonSerializer(Serializer):
    code = Detail(help_text="What marks and files call them.")
    name = Detail(required=False, allow_blank=True)
    email = serializers.EmailField(required=False, allow_blank=True, max_length=LONGEST_DETAIL)


def details_of(sent: dict[str, Any], names: Sequence[str], code: str) -> dict[str, Any]:
    """Those that were sent. A code is normalised unless it is the one that they have."""
    details = {name: sent[name] for name in names if name in sent}
    if details.get("code", code) != code:
        details["code"] = identity(details["code"])
    return details


def rows_among(rows: QuerySet[Row], ids: Collection[int], field: str) -> list[Row]:
    """The rows that a field of the body names. Another course's is as one that does not exist."""
    found = rows.in_bulk(ids)
    if missing := [pk for pk in ids if pk not in found]:
        raise InputFaults([((field,), _("Nothing here has the id %(id)d.") % {"id": missing[0]})])
    return list(found.values())


def row_among(rows: QuerySet[Row], sent: dict[str, Any], field: str) -> Row:
    return rows_among(rows, [sent[field]], field)[0]


def sources(files: Sequence[Any]) -> list[Source]:
    check_upload_size(sum(file.size for file in files))
    return [Source(file.name, file.read()) for file in files]

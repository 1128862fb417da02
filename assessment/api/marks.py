"""Marks and comments as the API shows them: by the names of the criteria."""

from collections.abc import Iterable, Mapping
from typing import Any

from rest_framework import serializers

from assessment.models import Criterion
from evenmark.api import Serializer


class Mark(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool):
            self.fail("invalid")
        mark = super().to_internal_value(data)
        # So that a refusal quotes 5 as it was sent, and not as 5.0.
        return int(mark) if mark.is_integer() else mark


class MarksSerializer(Serializer):
    marks = serializers.DictField(child=Mark(), help_text="By the criterion's name.")
    comments = serializers.DictField(
        child=serializers.CharField(allow_blank=True), required=False, help_text="Likewise."
    )
    comment = serializers.CharField(
        required=False, allow_blank=True, help_text="On the whole script."
    )


def by_name(
    criteria: Iterable[Criterion], marks: Mapping[str, float], comments: Mapping[str, str]
) -> dict[str, Any]:
    """What `MarksSerializer` reads, from what a revision holds."""
    names = {str(each.pk): each.name for each in criteria}
    return {
        "marks": {name: marks[key] for key, name in names.items() if key in marks},
        "comments": {name: comments[key] for key, name in names.items() if key in comments},
        "comment": comments.get("", ""),
    }

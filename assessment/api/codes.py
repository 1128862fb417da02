"""Finding people by code. A roster normalises codes, so a caller's spelling may not be stored."""

from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import QuerySet
from django_filters import CharFilter

from assessment.formats.spelling import identity
from assessment.models import Examinee, Rater
from evenmark.tables.sheet import tidy


def as_known(given: Iterable[str], known: Collection[str]) -> dict[str, str]:
    """Each given code as it is spelt among the known ones. One that is nobody's stays as it is."""
    alike = {identity(code): code for code in sorted(known)}
    return {
        code: code if code in known else alike.get(identity(tidy(code)), code) for code in given
    }


def as_stored(given: set[str], people: QuerySet[Any]) -> dict[str, str]:
    known = set(people.filter(code__in=given).values_list("code", flat=True))
    return as_known(given, known if known == given else set(people.values_list("code", flat=True)))


class CodeFilter(CharFilter):  # type: ignore[misc]
    """For a list whose address has an `exam_id`."""

    def __init__(self, field_name: str, people: type[Examinee] | type[Rater]) -> None:
        super().__init__(field_name)
        self.people = people

    def filter(self, qs: QuerySet[Any], value: str) -> QuerySet[Any]:
        if not value:
            return qs
        exam = self.parent.request.parser_context["kwargs"]["exam_id"]
        code = as_stored({value}, self.people.objects.filter(exam=exam))[value]
        return qs.filter(**{self.field_name: code})

"""Filters of lists. A value that means nothing is an error, never the whole list."""

from functools import reduce
from operator import or_
from typing import Any

import django_filters
from django import forms
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django_filters.rest_framework import BooleanFilter

from evenmark.api.serializers import LARGEST_INTEGER


class FilterSet(django_filters.FilterSet):  # type: ignore[misc]
    """Declare each filter, and give `Meta` the model and `fields = []`."""

    def is_valid(self) -> bool:
        is_valid = super().is_valid()
        for name in self.filters.keys() & self.data.keys() - self.errors.keys():
            # django-filter skips a blank, and takes a boolean that it cannot read for one.
            if self.form.cleaned_data.get(name) in (None, "", []):
                is_flag = isinstance(self.filters[name], django_filters.BooleanFilter)
                self.form.add_error(
                    name, _("Use true or false.") if is_flag else _("Give a value.")
                )
                is_valid = False
        return bool(is_valid)


class IdFilter(django_filters.NumberFilter):  # type: ignore[misc]
    field_class = forms.IntegerField

    def __init__(self, field_name: str | None = None, **options: Any) -> None:
        super().__init__(field_name, "exact", min_value=1, max_value=LARGEST_INTEGER, **options)


class FlagFilter(BooleanFilter):  # type: ignore[misc]
    """Takes `true` or `false`."""


class SearchFilter(django_filters.CharFilter):  # type: ignore[misc]
    """Keeps the rows that have the text in any of the fields, in any case."""

    def __init__(self, *fields: str, **options: Any) -> None:
        super().__init__(fields[0], "icontains", max_length=1000, **options)
        self.searched = fields

    def filter(self, qs: QuerySet[Any], value: str) -> QuerySet[Any]:
        matches = [Q(**{f"{name}__icontains": value}) for name in self.searched]
        return qs.filter(reduce(or_, matches)) if value else qs

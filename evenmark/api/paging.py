"""One page of a list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.utils.urls import replace_query_param

from evenmark.api.serializers import Serializer

PAGE_SIZE, LARGEST_PAGE = 100, 1000


@dataclass
class Listing:
    rows: QuerySet[Any] | Sequence[Any]
    complete: Callable[[list[Any]], Sequence[Any]] = list
    """Turns one page's rows into what the serializer reads, with one query for all of them."""


class PagingSerializer(Serializer):
    page = serializers.IntegerField(min_value=1, max_value=10**7, default=1)
    page_size = serializers.IntegerField(min_value=1, max_value=LARGEST_PAGE, default=PAGE_SIZE)


def page_of(listing: Listing, address: str, page: int, page_size: int) -> dict[str, Any]:
    """A page past the end is empty. Links are paths, since a proxy may hide the site's name."""
    rows = listing.rows
    if isinstance(rows, QuerySet):
        # Ties would otherwise let PostgreSQL put a row on two pages, and another on none.
        rows = rows.order_by(*(rows.query.order_by or rows.model._meta.ordering or []), "pk")
    count = rows.count() if isinstance(rows, QuerySet) else len(rows)
    end = page * page_size
    return {
        "count": count,
        "next": replace_query_param(address, "page", page + 1) if end < count else None,
        "previous": replace_query_param(address, "page", page - 1) if page > 1 else None,
        "results": listing.complete(list(rows[end - page_size : end])),
    }

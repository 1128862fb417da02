"""Items that are like an item, or like some text, from the banks' stored indexes."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from django.db.models import QuerySet

from evenmark.models import User
from evenmark.services.access import scoped
from itembank.engine.index import Index, shared_terms
from itembank.engine.results import Neighbour
from itembank.models import Bank, BankIndex, BankItem, ItemAnalysis
from itembank.services.analyses import kept_analyses
from itembank.services.banks import request_indexing

SHOWN = 10
CACHE_BYTES = 300_000_000

_cache: dict[int, tuple[str, int, Index]] = {}
"""From a bank to its index's stamp, size and value. The least recently used comes first."""
_cache_lock = threading.Lock()


@dataclass
class Hit:
    item: BankItem
    similarity: float
    match: bool
    terms: list[str] = field(default_factory=list)

    @property
    def percent(self) -> int:
        return round(100 * self.similarity)


def banks_to_search(bank: Bank, user: User, *, everywhere: bool) -> QuerySet[Bank]:
    """This one, or all that the user teaches with."""
    return scoped(Bank, user) if everywhere else Bank.objects.filter(pk=bank.pk)


def similar_items(item: BankItem, banks: QuerySet[Bank]) -> list[Hit] | None:
    """The nearest in these banks, with the terms they share. None until the item is indexed."""
    if not ItemAnalysis.objects.filter(item=item, digest=item.digest).exists():
        return None
    if (analysis := kept_analyses([item.pk]).get(item.pk)) is None:
        request_indexing(item.bank)
        return None
    hits = _nearest(banks, lambda index: index.neighbours(analysis, 2 * SHOWN, str(item.pk)))
    others = kept_analyses(hit.item.pk for hit in hits)
    for hit in hits:
        if hit.item.pk in others:
            hit.terms = shared_terms(analysis, others[hit.item.pk])
    return hits


def search_items(text: str, banks: QuerySet[Bank]) -> list[Hit]:
    """The items nearest to the text, whether or not they have all of its words."""
    return _nearest(banks, lambda index: index.search(text, 2 * SHOWN), 2 * SHOWN)


def _nearest(
    banks: QuerySet[Bank], ask: Callable[[Index], list[Neighbour]], count: int = SHOWN
) -> list[Hit]:
    found = [each for index in indexes_of(banks) for each in ask(index) if each.similarity > 0]
    return hits_of(sorted(found, key=lambda each: -each.similarity)[: 2 * count], banks)[:count]


def hits_of(found: list[Neighbour], banks: QuerySet[Bank]) -> list[Hit]:
    """Without any that has been retired since its index was made."""
    rows = BankItem.objects.filter(bank__in=banks).exclude(state=BankItem.State.RETIRED)
    items = rows.select_related("bank", "category").in_bulk([int(each.id) for each in found])
    return [Hit(items[int(n.id)], n.similarity, n.match) for n in found if int(n.id) in items]


def indexes_of(banks: QuerySet[Bank]) -> list[Index]:
    stored = BankIndex.objects.filter(bank__in=banks)
    stamps = dict(stored.values_list("bank", "stamp"))
    with _cache_lock:
        held = {pk: _cache[pk] for pk in stamps if pk in _cache and _cache[pk][0] == stamps[pk]}
    for row in stored.filter(bank__in=stamps.keys() - held.keys()).defer("digests"):
        try:
            held[row.pk] = (row.stamp, len(row.content), Index.from_bytes(bytes(row.content)))
        except ValueError:  # An earlier version of Evenmark made it.
            request_indexing(row.bank)
    with _cache_lock:
        for pk, entry in held.items():
            _cache.pop(pk, None)
            _cache[pk] = entry
        while len(_cache) > 1 and sum(size for _, size, _ in _cache.values()) > CACHE_BYTES:
            del _cache[next(iter(_cache))]
    return [index for _, _, index in held.values()]

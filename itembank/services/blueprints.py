"""What an instructor asks of a test, and how that and the bank's rows go to the engine."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from typing import Any, Self

from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from evenmark.errors import InputError
from itembank.engine.assembly.demands import Candidate, Demands
from itembank.items import NOTICE_TYPES, ItemType
from itembank.models import Bank, BankItem, ItemStatistics
from itembank.outline import Outline
from itembank.services.parameters import item_parameters


def new_seed() -> int:
    return secrets.randbelow(1_000_000)


@dataclass(frozen=True)
class Blueprint:
    """As `Demands`, but a quota is a category's id and a count, and so survives a renaming."""

    forms: int
    length: int
    quotas: Sequence[tuple[int, int]] = ()
    share: bool = True
    allow_related: bool = False
    seed: int = field(default_factory=new_seed)

    def packed(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def unpacked(cls, data: dict[str, Any]) -> Self:
        return replace(cls(**data), quotas=[tuple(quota) for quota in data["quotas"]])

    def check_categories(self, tree: Outline) -> None:
        seen = set()
        for category, _count in self.quotas:
            if category not in tree.nodes:
                raise InputError(_("One of the categories is not in this bank. Choose again."))
            if category in seen:
                why = _("“%(name)s” is chosen twice. Give it one number.")
                raise InputError(why % {"name": tree.label(category)})
            seen.add(category)

    def demands(self, tree: Outline, pins: Iterable[tuple[int, int]] = ()) -> Demands:
        """Without the quota of any category that has gone."""
        quotas = {tree.path(key): count for key, count in self.quotas if key in tree.nodes}
        pinned = [(form, str(item)) for form, item in pins]
        return Demands(
            self.forms, self.length, quotas, pinned, self.share, self.allow_related, self.seed
        )


def usable_items(bank: Bank) -> QuerySet[BankItem]:
    """Those that are approved, and ask something."""
    approved = bank.items.filter(state=BankItem.State.APPROVED)
    notices = approved.filter(
        type=ItemType.OTHER,
        versions__number=F("version"),
        versions__content__original__type__in=NOTICE_TYPES,
    )
    return approved.exclude(pk__in=notices.values("pk"))


def candidates(bank: Bank, items: QuerySet[BankItem], tree: Outline) -> list[Candidate]:
    """Named by the items' own keys."""
    parameters = item_parameters(bank, items)
    miskeyed = ItemStatistics.objects.filter(item__in=items, key_looks_wrong=True)
    doubtful, path_of = set(miskeyed.values_list("item", flat=True)), cache(tree.path)
    return [
        Candidate(
            str(pk),
            path_of(category if category in tree.nodes else None),
            parameters.get(pk),
            pk in doubtful,
            excerpt,
        )
        for pk, category, excerpt in items.values_list("pk", "category", "excerpt")
    ]

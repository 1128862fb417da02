"""Help with an item that is being written: the items like it, and wrong choices from them."""

from dataclasses import dataclass, field
from itertools import islice

from django.db.models import QuerySet

from itembank.content import unpack_lightly
from itembank.engine.distractors import OFFERED, wrong_choices
from itembank.engine.drafts import related, repeats
from itembank.engine.questions import SOURCE, question_of
from itembank.engine.results import Neighbour
from itembank.items import Item, ItemType
from itembank.markup import plain_text
from itembank.models import Bank, BankItem
from itembank.services.analyses import analyse_draft, draft_question, kept_analyses
from itembank.services.items import contents
from itembank.services.similar import Hit, hits_of, indexes_of

SHOWN = 5
SHOWN_FROM = 0.15
"""Fainter neighbours would only distract."""


@dataclass(frozen=True)
class OfferedChoice:
    html: str
    """As its own item has it, and so not yet sanitised."""
    source: BankItem


@dataclass(frozen=True)
class Help:
    duplicates: list[Hit] = field(default_factory=list)
    similar: list[Hit] = field(default_factory=list)
    choices: list[OfferedChoice] = field(default_factory=list)


def help_with(item: Item, banks: QuerySet[Bank], own: BankItem | None) -> Help:
    """Look in these banks. `own` is the item's row, if it has one."""
    draft = analyse_draft(item)
    if not draft.stem.text:
        return Help()
    near, by_answer = related(indexes_of(banks), draft, str(own.pk) if own else None)
    hits = hits_of(near + by_answer, banks)
    alike = {int(each.id) for each in near if each.similarity >= SHOWN_FROM}
    copies = {pk for pk, other in kept_analyses(alike).items() if repeats(draft, other)}
    return Help(
        [hit for hit in hits if hit.item.pk in copies][:SHOWN],
        [hit for hit in hits if hit.item.pk in alike - copies][:SHOWN],
        _choices(item, hits, copies) if item.type == ItemType.CHOICE and draft.right.text else [],
    )


def _choices(item: Item, hits: list[Hit], copies: set[int]) -> list[OfferedChoice]:
    rows = {hit.item.pk: hit.item for hit in hits}
    others = {
        pk: unpack_lightly(content)
        for bank in {row.bank for row in rows.values()}
        for pk, content in contents(bank, rows).items()
    }
    # Another item's picture is not this one's to show, and a typed answer may be a pattern.
    usable = {
        (pk, plain_text(choice.text)): choice.text
        for pk, other in others.items()
        for choice in (other.choices if other.type == ItemType.CHOICE else ())
        if not SOURCE.search(choice.text)
    }
    similar = [
        (Neighbour(str(pk), hit.similarity, hit.match or pk in copies), question_of(others[pk]))
        for hit in hits
        if (pk := hit.item.pk) in others
    ]
    offers = wrong_choices(
        draft_question(item), similar, lambda id, text: (int(id), text) in usable
    )
    return [
        OfferedChoice(usable[int(each.source), each.text], rows[int(each.source)])
        for each in islice(offers, OFFERED)
    ]

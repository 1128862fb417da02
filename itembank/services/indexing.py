"""Bringing a bank's index, duplicates and suggested places up to date, without a full run."""

import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from django.db.models import Q

from itembank.engine.copies import changed_duplicates
from itembank.engine.index import Index
from itembank.engine.options import OnProgress, Progress
from itembank.engine.results import Duplicate
from itembank.models import Bank, BankIndex, DuplicatePair
from itembank.outline import Outline
from itembank.services.analyses import Analyses
from itembank.services.banks import batches, lock_bank, request_indexing
from itembank.services.categories import own_outline
from itembank.services.estimates import request_estimates
from itembank.services.estimating import has_known_items
from itembank.services.items import update_rows
from itembank.services.proposals import current_proposal, proposed_outline

Save = Callable[[], object]
Place = tuple[int, int, float]
"""An item, a node, and the confidence that it belongs there."""


class Overtaken(Exception):
    """The bank has changed, so the suggestions under way would be thrown away."""


def index_bank(bank: Bank, on_progress: OnProgress) -> Save:
    """Do the work, and return the step that saves it.

    Suggesting places is slow in a large bank. So that similar items need not wait for it, a job
    that changes the index leaves it to the next job, which gives way to any further change.
    """

    def is_behind() -> bool:
        return not Bank.objects.filter(pk=bank.pk, revision=bank.revision).exists()

    def unless_overtaken(now: Progress) -> None:
        on_progress(now)
        if is_behind():
            raise Overtaken

    analyses = Analyses(bank, share_of(on_progress, 0, 0.8))
    save_index = _update_index(bank, analyses, share_of(on_progress, 0.8, 1))
    save_suggestions, needs_estimates = None, False
    if save_index is None:
        needs_estimates = has_known_items(bank)
        with suppress(Overtaken):
            save_suggestions = _suggest(bank, analyses, unless_overtaken)

    def save() -> None:
        lock_bank(bank)
        analyses.save()
        if save_index:
            save_index()
        if needs_estimates:
            request_estimates(bank)
        if save_suggestions and not is_behind():
            save_suggestions()
        else:
            request_indexing(bank)

    return save


def share_of(on_progress: OnProgress, start: float, end: float) -> OnProgress:
    """For one part of a job, which counts its own progress from 0 to 1."""
    return lambda now: on_progress(Progress(now.stage, start + (end - start) * now.fraction))


def _update_index(bank: Bank, analyses: Analyses, on_progress: OnProgress) -> Save | None:
    stored = BankIndex.objects.filter(bank=bank, engine=analyses.engine).defer("content").first()
    before = stored.digests if stored else {}
    now = {str(pk): digest for pk, digest in analyses.digests.items()}
    if now == before:
        return None
    if not now:
        return BankIndex.objects.filter(bank=bank).delete
    changed = analyses.of(key for key, digest in now.items() if before.get(key) != digest)
    removed = before.keys() - now.keys()
    on_progress(Progress("neighbours", 0))
    if stored:
        index = Index.from_bytes(bytes(stored.content)).updated(changed, removed)
    else:
        index = Index.build(changed)
    pairs = changed_duplicates(
        index, changed, analyses.of, lambda done: on_progress(Progress("duplicates", done))
    )
    fields = {"engine": analyses.engine, "digests": now, "content": index.to_bytes()}

    def save() -> None:
        BankIndex(bank=bank, stamp=uuid.uuid4().hex, **fields).save()
        for batch in batches(map(int, changed)):
            open_pairs = DuplicatePair.objects.filter(dismissed=False)
            open_pairs.filter(Q(first__in=batch) | Q(second__in=batch)).delete()
        add_duplicates(pairs)

    return save


def add_duplicates(pairs: Iterable[Duplicate]) -> None:
    """A pair that is known already keeps the instructor's decision."""
    rows = []
    for pair in pairs:
        first, second = sorted([int(pair.item), int(pair.other)])
        rows.append(DuplicatePair(first_id=first, second_id=second, similarity=pair.similarity))
    DuplicatePair.objects.bulk_create(rows, ignore_conflicts=True)


def _suggest(bank: Bank, analyses: Analyses, on_progress: OnProgress) -> Save:
    own = _places(own_outline(bank, retired=False), analyses, on_progress)
    proposal = current_proposal(bank)
    newcomers = []
    if proposal and not proposal.accepted:
        newcomers = _places(proposed_outline(proposal, newcomers=False), analyses, on_progress)
    return partial(_save_suggestions, bank, own, proposal.pk if proposal else None, newcomers)


def _places(outline: Outline, analyses: Analyses, on_progress: OnProgress) -> list[Place]:
    """For each item that the outline lacks."""
    from itembank.engine.api import suggest_places

    unfiled = [pk for pk in analyses.digests if pk not in outline.places]
    filed = [pk for pk in analyses.digests if pk in outline.places]
    paths = {key: outline.path(key) for key in outline.nodes}
    # With one category to choose from, a suggestion would be certain and say nothing.
    if not unfiled or len({outline.places[pk] for pk in filed}) < 2:
        return []
    examples = [(each, paths[outline.places[int(pk)]]) for pk, each in analyses.of(filed).items()]
    found = suggest_places(examples, list(analyses.of(unfiled).values()), on_progress)
    keys = {path: key for key, path in paths.items()}
    return [(pk, keys[each.path], each.confidence) for pk, each in zip(unfiled, found, strict=True)]


def _save_suggestions(
    bank: Bank, places: list[Place], proposal: int | None, newcomers: list[Place]
) -> None:
    bank.items.exclude(suggested_category=None).update(suggested_category=None)
    rows = bank.items.filter(category=None).in_bulk()
    for item, category, confidence in places:
        rows[item].suggested_category_id, rows[item].confidence = category, confidence
    update_rows([rows[item] for item, *_ in places], ["suggested_category", "confidence"])
    if proposal:
        bank.proposals.filter(pk=proposal).update(newcomers=newcomers)

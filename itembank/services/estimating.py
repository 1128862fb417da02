"""The job that learns from the items of known difficulty, and estimates that of the others."""

import json
import math
import uuid
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from itembank.content import digest_of, fingerprint
from itembank.engine.difficulty import FORMAT, LEAST_KNOWN, Described, DifficultyModel
from itembank.engine.options import OnProgress, Progress
from itembank.models import Bank, BankEstimates, BankItem, ItemStatistics
from itembank.services.analyses import Analyses
from itembank.services.banks import batches, lock_bank
from itembank.services.categories import category_tree
from itembank.services.estimates import ROW, request_estimates, rows_of
from itembank.services.items import latest_versions
from itembank.services.parameters import calibrated_parameters
from itembank.shares import IMPORTED_ANSWERS, imported_shares, parameters_of, share_of

Row = tuple[Any, ...]


def has_known_items(bank: Bank) -> bool:
    """Or has had, in which case its estimates must follow."""
    kept = (BankEstimates.objects.filter(bank=bank), ItemStatistics.objects.filter(item__bank=bank))
    return any(rows.exists() for rows in kept) or bool(_imported(bank))


def estimate_bank(stored: BankEstimates, on_progress: OnProgress) -> Callable[[], None]:
    """Do the work, and return the step that saves it. The fit lasts until a known item changes."""
    bank = stored.bank
    analyses = Analyses(bank, lambda now: on_progress(Progress(now.stage, 0)))
    tree, places = category_tree(bank), dict(bank.items.values_list("pk", "category"))
    paths = {key: tree.path(key) for key in tree.nodes}
    digests = {pk: fingerprint(d, paths.get(places[pk], ())) for pk, d in analyses.digests.items()}

    def described(ids: Iterable[int]) -> list[Described]:
        return [Described(a, paths.get(places[int(pk)], ())) for pk, a in analyses.of(ids).items()]

    calibrated = {pk: share_of(p) for pk, p in calibrated_parameters(bank).items() if pk in digests}
    imported = {
        pk: s for pk, s in _imported(bank).items() if pk in digests and pk not in calibrated
    }
    known = dict(
        sorted((calibrated | {k: (s, IMPORTED_ANSWERS) for k, s in imported.items()}).items())
    )
    learnt = [FORMAT, analyses.engine, [(digests[pk], *each) for pk, each in known.items()]]
    basis = digest_of(json.dumps(learnt).encode())

    rows = [_row(pk, digests[pk], *_interval(share), share) for pk, share in imported.items()]
    content = b""
    if len(known) >= LEAST_KNOWN:
        unknown = {pk: digest for pk, digest in digests.items() if pk not in known}
        if basis == stored.basis:
            model = DifficultyModel.from_bytes(content := bytes(stored.model))
            rows += [r for r in rows_of(stored).tolist() if unknown.get(r[0]) == r[1].decode()]
        else:
            shares, answers = zip(*known.values(), strict=True)
            model = DifficultyModel.fit(
                described(known),
                shares,
                answers,
                lambda done: on_progress(Progress("learning", 0.8 * done)),
            )
            content = model.to_bytes()
        for batch in batches(unknown.keys() - {row[0] for row in rows}):
            on_progress(Progress("estimating", 0.8))
            found = model.estimate(described(batch))
            each = zip(batch, found.share, found.low, found.high, strict=True)
            rows += [_row(pk, digests[pk], *shares) for pk, *shares in each]

    def save() -> None:
        lock_bank(bank)
        own = BankEstimates.objects.filter(bank=bank)
        own.update(
            stamp=uuid.uuid4().hex,
            basis=basis,
            calibrated=len(calibrated),
            imported=len(imported),
            model=content,
            rows=np.array(rows, ROW).tobytes(),
        )
        if not own.filter(requests=stored.requests).exists():
            request_estimates(bank)

    return save


def _imported(bank: Bank) -> dict[int, float]:
    versions = latest_versions(bank).exclude(item__state=BankItem.State.RETIRED)
    return imported_shares(versions.values_list("item", "item__source", "content__extra"))


def _interval(share: float) -> tuple[float, float, float]:
    """The share, and the 90% interval of a class's, on the scale where that is of one width."""
    angle, margin = math.asin(math.sqrt(share)), 1.645 / math.sqrt(4 * IMPORTED_ANSWERS)
    low, high = max(angle - margin, 0), min(angle + margin, math.pi / 2)
    return share, math.sin(low) ** 2, math.sin(high) ** 2


def _row(
    item: int, digest: str, share: float, low: float, high: float, imported: float = math.nan
) -> Row:
    curve = parameters_of(share, low, high)
    return item, digest, curve.difficulty, curve.difficulty_sd, imported

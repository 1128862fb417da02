"""The engine's entry points. `itembank.engine.index` has those that must answer at once."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from evenmark.errors import InputError
from evenmark.wording import gettext as _
from itembank.engine.analysis import Analysis, analyse_each
from itembank.engine.clusters import centres_of, refined, ward
from itembank.engine.diffusion import diffused
from itembank.engine.duplicates import find_duplicates
from itembank.engine.features import BROAD, Features
from itembank.engine.filing import suggestions
from itembank.engine.glossary import Glossary
from itembank.engine.groups import natural_groups
from itembank.engine.layout import map_coordinates
from itembank.engine.levels import BRANCHING, build_levels, level_sizes
from itembank.engine.methods import default_likeness, paper_likeness, paper_model
from itembank.engine.nearest import find_nearest
from itembank.engine.options import DEFAULT_METHOD, NEIGHBOURS, OnProgress, Options
from itembank.engine.progress import Reporter, Tick, part
from itembank.engine.questions import question_of
from itembank.engine.results import (
    Category,
    CategoryPath,
    Organization,
    Question,
    Ranking,
    Suggestion,
)
from itembank.engine.tree import TreeBuilder
from itembank.engine.vectors import Vectors

__all__ = ["analyse", "organize", "question_of", "split", "suggest_places"]

DEFAULTS = Options()
SHARES = {"neighbours": 4, "groups": 2, "tree": 4, "duplicates": 1, "map": 1, "filing": 1}
READING_SHARE = 15


def analyse(
    questions: Sequence[Question], on_progress: OnProgress | None = None, semantic: bool = True
) -> list[Analysis]:
    """The slow work on each item. The result depends on that item alone, so it can be kept."""
    return analyse_each(questions, semantic, Reporter(on_progress, {"reading": 1}).stage("reading"))


def organize(
    questions: Sequence[Question],
    options: Options = DEFAULTS,
    on_progress: OnProgress | None = None,
    analyses: Sequence[Analysis] | None = None,
) -> Organization:
    """Find each item's neighbours, the groups, a named tree, the duplicates and a map.

    `analyses` are those of the questions, in the same order, if they were kept.
    """
    ids = _distinct_ids(questions)
    report = Reporter(on_progress, {"reading": READING_SHARE * (analyses is None), **SHARES})
    semantic = options.semantic and options.method == DEFAULT_METHOD
    if analyses is None:
        analyses = analyse_each(questions, semantic, report.stage("reading"))
    elif len(analyses) != len(questions):
        raise ValueError("There must be one analysis for each question.")
    elif not semantic:
        analyses = [replace(each, embedding=b"") for each in analyses]
    chance = np.random.default_rng(options.seed)

    tick = report.stage("neighbours")
    vectors = Vectors.of(Features.of(analyses, BROAD, part(tick, 0, 0.15)))
    sketch = vectors.sketch(chance, part(tick, 0.15, 0.25))
    vectors = Vectors.of(Features.of(analyses, tick=part(tick, 0.25, 0.3)))
    direct = find_nearest(vectors, sketch, chance, part(tick, 0.35, 1))
    del vectors

    tick = report.stage("groups")
    if options.method == DEFAULT_METHOD:
        found = default_likeness(direct, sketch, options, chance, tick)
    else:
        model = paper_model(analyses, options, chance, part(tick, 0, 0.8))
        found = paper_likeness(model, part(tick, 0.8, 1))

    tick = report.stage("tree")
    glossary = Glossary.of(analyses, part(tick, 0, 0.2))
    sizes = level_sizes(len(ids), int(found.groups.max()) + 1, options.levels)
    levels, fitted = build_levels(
        sketch, direct, glossary, found.groups, sizes, chance, part(tick, 0.2, 0.8)
    )
    builder = TreeBuilder(ids, sketch, glossary, found.groups, levels, fitted, part(tick, 0.8, 1))
    topics = found.topics
    if fitted and not topics:
        topics = fitted.topics.likeliest([glossary.written[c] for c in fitted.columns])

    return Organization(
        method=options.method,
        ids=ids,
        ranking=Ranking(
            found.nearest.others[:, :NEIGHBOURS].astype(np.int32),
            found.nearest.similarities[:, :NEIGHBOURS].astype(np.float32),
            found.matches[:, :NEIGHBOURS].copy(),
        ),
        tree=builder.build(),
        duplicates=find_duplicates(ids, analyses, direct, report.stage("duplicates")),
        coordinates=map_coordinates(direct, sketch, chance, report.stage("map")),
        suggestions=_places_for_unfiled(questions, analyses, report.stage("filing")),
        topics=topics,
        semantic=any(each.embedding for each in analyses),
    )


def suggest_places(
    filed: Sequence[tuple[Analysis, CategoryPath]],
    new: Sequence[Analysis],
    on_progress: OnProgress | None = None,
) -> list[Suggestion]:
    """A place for each new item, among those that the filed items have."""
    filed = [(analysis, path) for analysis, path in filed if path]
    if not filed:
        raise InputError(_("No item is filed yet, so there is no place to suggest."))
    tick = Reporter(on_progress, {"filing": 1}).stage("filing")
    return suggestions(filed, new, tick) if new else []


def split(
    analyses: Mapping[str, Analysis], parts: int | None = None, seed: int = 1
) -> tuple[Category, ...]:
    """One category's items, by id, as two or more named parts. Groups stay whole if they can."""
    ids, items = tuple(analyses), list(analyses.values())
    if len(ids) < 2:
        raise InputError(_("A category needs at least two items to be split."))
    if parts is not None and not 2 <= parts <= len(ids):
        raise InputError(
            _("These items can be split into 2 to %(count)s parts.") % {"count": f"{len(ids):,}"}
        )
    parts = parts or min(max(round(len(ids) ** 0.5 / 2), 2), BRANCHING)
    chance = np.random.default_rng(seed)
    vectors = Vectors.of(Features.of(items, BROAD))
    sketch = vectors.sketch(chance)
    groups = natural_groups(diffused(find_nearest(vectors, sketch, chance)))
    if groups.max() + 1 < parts:
        groups = np.arange(len(ids))
    centres = centres_of(sketch, groups)
    first = ward(centres, parts, chance)
    # Among identical items, k-means can leave a cluster empty.
    tries = (refined(centres, first), first, np.arange(len(centres)) % parts)
    labels = next(labels for labels in tries if labels.max() + 1 == parts)
    return TreeBuilder(ids, sketch, Glossary.of(items), groups, [labels]).build()


def _distinct_ids(questions: Sequence[Question]) -> tuple[str, ...]:
    ids = tuple(question.id for question in questions)
    if not ids:
        raise InputError(_("There are no items to organise."))
    commonest, times = Counter(ids).most_common(1)[0]
    if times > 1:
        raise InputError(
            _("%(times)s items have the id “%(id)s”.") % {"times": times, "id": commonest}
        )
    return ids


def _places_for_unfiled(
    questions: Sequence[Question], analyses: Sequence[Analysis], tick: Tick
) -> dict[str, Suggestion]:
    pairs = list(zip(questions, analyses, strict=True))
    filed = [(analysis, question.path) for question, analysis in pairs if question.path]
    unfiled = {question.id: analysis for question, analysis in pairs if not question.path}
    if not filed or not unfiled:
        return {}
    return dict(zip(unfiled, suggestions(filed, list(unfiled.values()), tick), strict=True))

"""An organised bank as tables and a summary."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from evenmark.tables import Cell, Table
from itembank.engine.options import Options
from itembank.engine.results import CategoryPath, Organization, Question

TABLE_NAMES = ("similar", "tree", "categories", "duplicates")
DECIMALS, EXCERPT = 4, 120


def result_tables(result: Organization, questions: Sequence[Question]) -> Iterator[Table]:
    stems = {question.id: excerpt(question.stem) for question in questions}
    yield _similar(result)
    yield _tree(result, questions, stems)
    yield Table(
        "categories",
        ("path", "level", "items", "terms", "samples"),
        [
            (path_text(path), len(path), len(c.items), "; ".join(c.terms), "; ".join(c.samples))
            for path, c in result.walk()
        ],
    )
    yield Table(
        "duplicates",
        ("item", "other", "similarity", "stem", "other_stem"),
        [
            (d.item, d.other, round(float(d.similarity), DECIMALS), stems[d.item], stems[d.other])
            for d in result.duplicates
        ],
    )


def summary(result: Organization, options: Options, notes: Sequence[str]) -> dict[str, Any]:
    categories = list(result.walk())
    return {
        "method": result.method,
        "options": asdict(options),
        "semantic": result.semantic,
        "items": len(result.ids),
        "groups": sum(len(category.groups) for _, category in categories),
        "categories": len(categories),
        "levels": max(len(path) for path, _ in categories),
        "matches": int(result.ranking.matches.sum()),
        "duplicates": len(result.duplicates),
        "suggestions": len(result.suggestions),
        "topics": result.topics,
        "notes": notes,
    }


def path_text(path: CategoryPath) -> str:
    """As Moodle writes it: a slash within a name is doubled."""
    return "/".join(name.replace("/", "//") for name in path)


def excerpt(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= EXCERPT else text[: EXCERPT - 1] + "…"


def _similar(result: Organization) -> Table:
    ids, ranking = result.ids, result.ranking
    similarities = ranking.similarities.astype(float).round(DECIMALS)
    rows = [
        (item, ids[other], str(rank), similarity, "1" if match else "0")
        for item, *own in zip(ids, ranking.others, similarities, ranking.matches, strict=True)
        for rank, (other, similarity, match) in enumerate(
            zip(*(each.tolist() for each in own), strict=True), 1
        )
    ]
    return Table("similar", ("item", "other", "rank", "similarity", "match"), rows)


def _tree(result: Organization, questions: Sequence[Question], stems: dict[str, str]) -> Table:
    """In the tree's order, so that a group's items stand together."""
    positions = {item: position for position, item in enumerate(result.ids)}
    places = result.coordinates.astype(float).round(DECIMALS).tolist()
    groups = [(path, group) for path, category in result.walk() for group in category.groups]
    rows: list[Sequence[Cell]] = []
    for number, (path, group) in enumerate(groups, 1):
        for item in group.items:
            advice: tuple[Cell, Cell] = (None, None)
            if suggestion := result.suggestions.get(item):
                advice = (path_text(suggestion.path), round(suggestion.confidence, DECIMALS))
            at = positions[item]
            filed = path_text(questions[at].path)
            rows.append(
                (
                    item,
                    number,
                    path_text(path),
                    group.name,
                    filed,
                    *advice,
                    *places[at],
                    stems[item],
                )
            )
    header = ("item", "group", "path", "group_name", "filed_under", "suggested_category")
    return Table("tree", (*header, "confidence", "x", "y", "stem"), rows)

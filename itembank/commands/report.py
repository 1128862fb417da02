"""report.html: the findings, the tree, the map and the duplicates, on a page that stands alone."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from math import ceil
from string import Template

from evenmark.wording import gettext, ngettext, paragraph
from itembank.commands.tables import excerpt, path_text
from itembank.engine.options import DEFAULT_METHOD, Options
from itembank.engine.results import Category, Group, Organization, Question

MOST_LISTED, MOST_ROWS, MOST_DOTS = 20_000, 500, 4000
"""A larger bank's page has samples only, and the tables have the rest."""


def findings(result: Organization, questions: Sequence[Question], options: Options) -> list[str]:
    finest = [category for _, category in result.walk() if category.groups]
    groups = sum(len(category.groups) for category in finest)
    items, pairs = len(result.ids), len(result.duplicates)
    counts = {
        "items": _counted(ngettext("%(n)s item", "%(n)s items", items), items),
        "groups": _counted(ngettext("%(n)s group", "%(n)s groups", groups), groups),
        "categories": _counted(
            ngettext("%(n)s category", "%(n)s categories", len(finest)), len(finest)
        ),
    }
    alike = ngettext("%(n)s pair of near-duplicates.", "%(n)s pairs of near-duplicates.", pairs)
    found = [
        gettext("%(items)s in %(groups)s, filed under %(categories)s.") % counts,
        _counted(alike, pairs),
    ]
    if unfiled := len(result.suggestions):
        placed = ngettext(
            "A place is suggested for %(n)s unfiled item.",
            "A place is suggested for %(n)s unfiled items.",
            unfiled,
        )
        found.append(_counted(placed, unfiled))
    return [*found, _use_of_embeddings(result, questions, options)]


def report_page(
    result: Organization,
    questions: Sequence[Question],
    title: str,
    lines: Sequence[str],
    language: str = "en",
) -> str:
    stems = {question.id: excerpt(question.stem) for question in questions}
    anchors = {item: f"i{position}" for position, item in enumerate(result.ids)}
    page = _Page(stems, anchors if len(stems) <= MOST_LISTED else {})
    duplicates = [
        (page.link(pair.item), page.link(pair.other), f"{pair.similarity:.0%}")
        for pair in result.duplicates
    ]
    places = [
        (page.link(item), escape(path_text(place.path)), f"{place.confidence:.0%}")
        for item, place in result.suggestions.items()
    ]
    template = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    return Template(template).substitute(
        language=language,
        kind=gettext("Evenmark item bank"),
        tree_heading=gettext("The tree"),
        tree_help=gettext(
            "Each category with its number of items and its key terms. "
            "Open one to see its groups: items that seem to test the same knowledge."
        ),
        map_heading=gettext("The map"),
        map_help=gettext("Similar items lie close together. Point at a dot to read its question."),
        title=escape(title),
        findings="".join(f"<li>{escape(line)}</li>" for line in lines[:MOST_ROWS]),
        tree="".join(map(page.category, result.tree)),
        map=page.map(result),
        duplicates=_table(
            gettext("Near-duplicates"),
            (gettext("Item"), gettext("Other item"), gettext("Similarity")),
            duplicates,
            "duplicates",
        ),
        places=_table(
            gettext("Places for unfiled items"),
            (gettext("Item"), gettext("Category"), gettext("How sure")),
            places,
            "tree",
        ),
    )


class _Page:
    def __init__(self, stems: dict[str, str], anchors: dict[str, str]) -> None:
        """`anchors` has the items that the tree lists."""
        self.stems, self.anchors = stems, anchors

    def text(self, item: str) -> str:
        return f"<small>{escape(item)}</small> {escape(self.stems[item])}"

    def link(self, item: str, content: str = "") -> str:
        content = content or self.text(item)
        return f'<a href="#{self.anchors[item]}">{content}</a>' if self.anchors else content

    def category(self, category: Category) -> str:
        inside = "".join(map(self.category, category.children))
        if category.groups and self.anchors:
            inside = "".join(map(self.group, category.groups))
        elif category.groups:
            inside = "".join(f"<p>{self.text(item)}</p>" for item in category.samples)
        return (
            f"<details><summary><b>{escape(category.name)}</b> "
            f"<span>{len(category.items):,}</span> "
            f"<small>{escape(', '.join(category.terms))}</small></summary>{inside}</details>"
        )

    def group(self, group: Group) -> str:
        items = (f'<li id="{self.anchors[item]}">{self.text(item)}</li>' for item in group.items)
        return f"<h3>{escape(group.name)}</h3><ul>{''.join(items)}</ul>"

    def map(self, result: Organization) -> str:
        places = dict(zip(result.ids, (10 + 580 * result.coordinates).tolist(), strict=True))
        step, radius = ceil(len(places) / MOST_DOTS), 4 if len(places) < 1000 else 2
        dots, legend = [], []
        for number, category in enumerate(result.tree):
            colour = (
                f"hsl({(210 + 360 * number // len(result.tree)) % 360} 65% {42 + number % 2 * 14}%)"
            )
            legend.append(f'<li><span style="color:{colour}">●</span> {escape(category.name)}</li>')
            for item in category.items[::step]:
                x, y = places[item]
                dot = (
                    f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{colour}">'
                    f"<title>{escape(self.stems[item])}</title></circle>"
                )
                dots.append(self.link(item, dot).replace("<a ", '<a tabindex="-1" ', 1))
        label = gettext("A map of the items")
        return (
            f'<svg viewBox="0 0 600 600" role="img" aria-label="{label}">{"".join(dots)}'
            f"</svg><ul>{''.join(legend)}</ul>"
        )


def _table(title: str, header: Iterable[str], rows: Sequence[Iterable[str]], file: str) -> str:
    """The cells are HTML already."""
    if not rows:
        return ""
    head = "".join(f"<th>{heading}</th>" for heading in header)
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows[:MOST_ROWS])
    whole = gettext("All %(n)s are in %(file)s.") % {"n": f"{len(rows):,}", "file": f"{file}.csv"}
    rest = f"<p>{whole}</p>" if len(rows) > MOST_ROWS else ""
    return f"<h2>{title}</h2><table><tr>{head}</tr>{body}</table>{rest}"


def _use_of_embeddings(
    result: Organization, questions: Sequence[Question], options: Options
) -> str:
    from itembank.engine.embedding import HOW_TO_INSTALL, is_english

    if result.semantic:
        return gettext("Sentence embeddings were used for the English items.")
    if not options.semantic or options.method != DEFAULT_METHOD:
        return gettext("Sentence embeddings were not used, as the options asked.")
    if any(is_english(" ".join([each.stem, *each.right])) for each in questions):
        unused = gettext(
            "Sentence embeddings were not used, so English items were compared by wording alone."
        )
        return paragraph([unused, gettext(HOW_TO_INSTALL)])
    return gettext("Sentence embeddings were not used: they are for English items.")


def _counted(wording: str, count: int) -> str:
    return wording % {"n": f"{count:,}"}

"""A rubric with a row for each level: criterion, level, points and descriptor."""

from assessment.formats.faults import Faults
from assessment.formats.header import Headed
from assessment.formats.rubrics.cells import FIELDS, read_number, read_weight, scale_levels
from assessment.grids import Grid, GridLevel, GridRow
from evenmark.errors import InputError
from evenmark.wording import gettext, gettext_noop

COLUMNS = {
    "points": ("points", "pts", "score", "marks", "点数", "配点", "点"),
    "level": ("level", "levelname", "rating", "レベル", "段階", "評価"),
    "descriptor": ("descriptor", "description", "definition", "説明", "記述語"),
    "weight": tuple(text for text, field in FIELDS.items() if field == "weight"),
}


def stacked_grid(table: Headed, name: str) -> Grid | None:
    """None unless every criterion has several rows, as no list of criteria does."""
    fields = [FIELDS.get(text) for text in table.words]
    at = {
        key: table.words.index(t)
        for key, texts in COLUMNS.items()
        for t in texts
        if t in table.words
    }
    if "task" in fields or not {"points", "level"} <= at.keys():
        return None
    groups: dict[str, list[tuple[int, dict[str, str]]]] = {}
    label = ""
    for index, number in enumerate(table.rows.row_numbers.tolist()):
        cells = table.rows.row(index)
        label = cells[fields.index("criterion")] or label
        groups.setdefault(label, []).append((number, {key: cells[i] for key, i in at.items()}))
    if "" in groups or min(map(len, groups.values()), default=0) < 2:
        return None
    rows, notes, faults = [], list[str](), Faults()
    for label, group in groups.items():
        try:
            levels = [
                GridLevel(
                    read_number(row["points"], gettext_noop("score")),
                    row["level"],
                    row.get("descriptor", ""),
                )
                for _, row in group
            ]
            weight = next(filter(None, (row.get("weight") for _, row in group)), "1")
            rows.append(
                GridRow(label, scale_levels(label, levels, notes), None, read_weight(weight))
            )
        except InputError as error:
            faults.add(
                gettext("%(place)s, rows %(first)s to %(last)s: %(error)s")
                % {
                    "place": table.rows.place,
                    "first": group[0][0],
                    "last": group[-1][0],
                    "error": error,
                }
            )
    faults.refuse()
    return Grid(name, tuple(rows), tuple(notes))

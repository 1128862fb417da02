"""A rubric's rows as a plain grid, and what makes a grid fit to keep."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from assessment import grids
from assessment.formats.words import fold
from assessment.grids import Grid, GridLevel, GridRow
from assessment.models import Criterion, Level, Rubric
from evenmark.errors import InputError


class GridError(InputError):
    """Each fault, with the position of its criterion if it has one."""

    def __init__(self, faults: list[tuple[int | None, str]]) -> None:
        super().__init__("\n".join(text for _row, text in faults))
        self.faults = faults


def grid_of(rubric: Rubric) -> Grid:
    return Grid(rubric.name, tuple(map(_row_of, rubric.criteria.prefetch_related("levels"))))


def _row_of(row: Criterion) -> GridRow:
    levels = [GridLevel(each.points, each.name, each.descriptor) for each in row.levels.all()]
    span = (row.minimum, row.maximum) if row.ranged or not levels else None
    return GridRow(row.name, tuple(reversed(levels)), span, row.weight, row.description, row.pk)


def write_grid(rubric: Rubric, grid: Grid) -> list[Criterion]:
    """Make the rubric's rows say what a checked grid says. Returns the criteria that are new."""
    wanted = {row.id for row in grid.rows}
    stored: dict[int | None, Criterion] = {c.pk: c for c in rubric.criteria.all() if c.pk in wanted}
    rubric.criteria.exclude(pk__in=[each.pk for each in stored.values()]).delete()
    Level.objects.filter(criterion__rubric=rubric).delete()
    # Two criteria may swap names, which are unique at every moment.
    for each in stored.values():
        each.name = f"\n{each.pk}"
    Criterion.objects.bulk_update(stored.values(), ["name"])
    criteria = [
        Criterion(
            pk=row.id if stored.pop(row.id, None) else None,
            rubric=rubric,
            name=row.name,
            description=row.description,
            position=position,
            ranged=bool(row.span),
            minimum=row.scale.minimum,
            maximum=row.scale.maximum,
            weight=row.weight,
        )
        for position, row in enumerate(grid.rows)
    ]
    kept, new = [each for each in criteria if each.pk], [each for each in criteria if not each.pk]
    changing = ["name", "description", "position", "ranged", "minimum", "maximum", "weight"]
    Criterion.objects.bulk_update(kept, changing)
    Criterion.objects.bulk_create(new)
    Level.objects.bulk_create(
        Level(criterion=criterion, **level._asdict())
        for criterion, row in zip(criteria, grid.rows, strict=True)
        for level in row.levels
    )
    return new


def check_grid(grid: Grid) -> None:
    """Raises `GridError`."""
    cells = sum(len(row.levels) for row in grid.rows)
    if len(grid.rows) > grids.MOST_CRITERIA or cells > grids.MOST_CELLS:
        why = _("A rubric can have %(criteria)d criteria, and %(levels)d levels in all.")
        raise GridError(
            [(None, why % {"criteria": grids.MOST_CRITERIA, "levels": grids.MOST_CELLS})]
        )
    faults: list[tuple[int | None, str]] = []
    if not 0 < len(grid.name) <= grids.LONGEST_NAME:
        why = _("Give the rubric a name, of up to %(most)d characters.")
        faults.append((None, why % {"most": grids.LONGEST_NAME}))
    if not any(row.weight for row in grid.rows):
        faults.append((None, _("A rubric needs a criterion with a weight above 0.")))
    names = [fold(row.name) for row in grid.rows]
    for at, row in enumerate(grid.rows):
        causes = list(_row_faults(row))
        if row.name and names[at] in names[:at]:
            causes.append(_("An earlier criterion has this name."))
        label = row.name[:40] or _("Criterion %(number)d") % {"number": at + 1}
        faults += [(at, f"{label}: {cause}") for cause in causes]
    if faults:
        raise GridError(faults)


def _row_faults(row: GridRow) -> Iterator[str]:
    points = [level.points for level in row.levels]
    if not row.name:
        yield _("Give it a name.")
    names = [row.name, *(level.name for level in row.levels)]
    texts = [row.description, *(level.descriptor for level in row.levels)]
    if max(map(len, names)) > grids.LONGEST_NAME or max(map(len, texts)) > grids.LONGEST_TEXT:
        why = _("A name can have %(name)d characters, and a description %(text)d.")
        yield why % {"name": grids.LONGEST_NAME, "text": grids.LONGEST_TEXT}
    if not 0 <= row.weight <= grids.LARGEST_NUMBER:
        yield _("The weight must be a number from 0 to a million.")
    if not all(abs(each) <= grids.LARGEST_NUMBER for each in (*points, *(row.span or ()))):
        yield _("All points must be numbers, of at most a million.")
    elif len({round(each, 8) for each in points}) < len(points):
        yield _("Two levels have the same points.")
    elif len(points) > grids.MOST_LEVELS or (not row.span and len(points) < 2):
        why = _("It needs from 2 to %(most)d levels, or else a range of marks.")
        yield why % {"most": grids.MOST_LEVELS}
    elif row.span and row.span[0] >= row.span[1]:
        yield _("The highest mark must be above the lowest.")
    elif row.span and not all(row.span[0] <= each <= row.span[1] for each in points):
        yield _("Every level’s points must lie within the range.")

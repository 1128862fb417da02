"""A rubric as a list: a row for each criterion, with its scale, weight and perhaps its task."""

import math
import re
import unicodedata
from dataclasses import replace

from assessment.formats import numbers, words
from assessment.formats.faults import Faults, quote
from assessment.formats.header import Headed, find_header
from assessment.formats.rubrics.cells import FIELDS, PERCENT, YES, read_number, read_weight
from assessment.formats.summaries import is_units
from assessment.grids import MOST_LEVELS, Grid, GridRow
from assessment.ratings import Criterion, Rubric, Task
from evenmark.errors import InputError
from evenmark.tables import Sheet
from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop

NO = {"no", "n", "false", "0", "-", "required", "いいえ", "必須"}
RANGE = re.compile(r"(-?[0-9.,]+?) ?(?:[-–—~〜]|\.\.|to) ?(-?[0-9.,]+)")


def list_table(sheet: Sheet) -> Headed | None:
    """The sheet as a list of criteria, if it has the columns of one."""
    table = find_header(sheet, lambda text: FIELDS.get(words.word(text)))
    fields = set(map(FIELDS.get, table.words))
    return table if "criterion" in fields and fields & {"levels", "max"} else None


def list_grids(table: Headed, name: str) -> list[Grid]:
    """A grid for each task, or one for all of them where they are marked alike."""
    rubric = read_list(table)
    described = {row.get("criterion"): row.get("description", "") for row in _rows(table).values()}
    rows = {each.name: GridRow.of(each, described[each.name]) for each in rubric.criteria}
    alike = len({task.criteria for task in rubric.tasks}) == 1
    notes = (_("Tasks’ own weights are not part of a rubric. Set them on each task."),)
    return [
        Grid(
            name if alike else task.name,
            tuple(rows[each] for each in task.criteria),
            notes if any(each.weight != 1 for each in rubric.tasks) else (),
        )
        for task in rubric.tasks[: 1 if alike else None]
    ]


def read_list(table: Headed) -> Rubric:
    """A rubric without a task column has one unnamed task, which stands for every task."""
    criteria: dict[str, Criterion] = {}
    tasks: dict[str, Task] = {}
    stated: dict[tuple[str, str], float | bool] = {}
    faults = Faults()
    rows = _rows(table)
    if not rows:
        raise InputError(
            _("%(place)s has no criteria below its headings.") % {"place": table.rows.place}
        )
    has_tasks = any("task" in row for row in rows.values())
    percents = any(row.get("weight", "").endswith(PERCENT) for row in rows.values())
    for number, row in rows.items():
        try:
            if percents and not row.get("weight", "").endswith(PERCENT):
                raise InputError(_("the weight is not a percentage, but those of other rows are."))
            if has_tasks and "task" not in row:
                raise InputError(_("the task is blank, but other rows name one."))
            new = _criterion(row)
            known = criteria.setdefault(words.fold(new.name), new)
            if replace(new, name=known.name) != known:
                raise InputError(
                    _(
                        "%(name)s has another scale or weight in an earlier row. Make them agree, "
                        "or give the two different names."
                    )
                    % {"name": quote(new.name)}
                )
            key = words.fold(row.get("task", ""))
            task = tasks.get(key, Task(row.get("task", ""), ()))
            for name, value in _task_details(row).items():
                if stated.setdefault((key, name), value) != value:
                    raise InputError(
                        _("the task's “%(name)s” differs from that in an earlier row.")
                        % {"name": name}
                    )
            tasks[key] = Task(
                task.name,
                tuple(dict.fromkeys((*task.criteria, known.name))),
                stated.get((key, "weight"), 1.0),
                bool(stated.get((key, "optional"))),
            )
        except InputError as error:
            faults.add(
                _("%(place)s, row %(number)s: %(error)s")
                % {"place": table.rows.place, "number": number, "error": error}
            )
    faults.refuse()
    if not any(each.weight for each in criteria.values()) or not any(
        each.weight for each in tasks.values()
    ):
        raise InputError(
            _("%(place)s has no criterion that carries any weight.") % {"place": table.rows.place}
        )
    return Rubric(tuple(criteria.values()), tuple(tasks.values()))


def _rows(table: Headed) -> dict[int, dict[str, str]]:
    """Each row's filled cells by field, without a last row of totals."""
    columns: dict[str, int] = {}
    for at in sorted(range(len(table.words)), key=lambda at: table.words[at] in ("name", "points")):
        name = FIELDS.get(table.words[at])
        if name in columns and name != "description" and table.words[at] not in ("name", "points"):
            raise InputError(
                _("%(place)s has more than one column for “%(name)s”.")
                % {"place": table.rows.place, "name": name}
            )
        if name:
            columns.setdefault(name, at)
    if "weight" not in columns:
        _refuse_unknown_numbers(table)
    rows = {}
    for index, number in enumerate(table.rows.row_numbers.tolist()):
        cells = table.rows.row(index)
        for at, (heading, text) in enumerate(zip(table.headings, cells, strict=True)):
            if not heading and numbers.NUMBER.fullmatch(text) and any(table.headings[:at]):
                raise InputError(
                    _(
                        "%(place)s, row %(number)s: %(text)s is under no heading. Put quotes round "
                        "a list of levels, or part them with spaces."
                    )
                    % {"place": table.rows.place, "number": number, "text": quote(text)}
                )
        row = {name: cells[at] for name, at in columns.items() if cells[at]}
        label = words.word(row.get("criterion") or row.get("task", ""))
        total = len(table.rows) > 1 and words.TOTAL.fullmatch(label)
        if not total and not is_units(list(row.values())) and list(row.values()) != ["```"]:
            rows[number] = row
    return rows


def _refuse_unknown_numbers(table: Headed) -> None:
    """They may be the weights under another name, unless they count the rows."""
    for at, text in enumerate(table.words):
        values = numbers.parse_all(table.rows.columns(at).cells()).tolist()
        numeric = values and all(map(math.isfinite, values))
        if (
            text
            and FIELDS.get(text) in (None, "description")
            and numeric
            and values != list(range(1, len(values) + 1))
        ):
            raise InputError(
                _(
                    "%(place)s: what the numbers under %(headings)s mean is not known. If they "
                    "are weights, head them “weight”; if not, delete them."
                )
                % {"place": table.rows.place, "headings": quote(table.headings[at])}
            )


def _criterion(row: dict[str, str]) -> Criterion:
    if "criterion" not in row:
        raise InputError(_("the criterion has no name."))
    levels = _levels(row["levels"], _number(row, "step", 1)) if "levels" in row else ()
    if not levels and "max" not in row:
        raise InputError(
            _("%(criterion)s needs its levels, or a max.") % {"criterion": quote(row["criterion"])}
        )
    low = _number(row, "min", levels[0] if levels else 0)
    high = _number(row, "max", levels[-1] if levels else 0)
    if levels and (low, high) != (levels[0], levels[-1]):
        raise InputError(_("the min and max are not the lowest and highest of the levels."))
    if low >= high:
        raise InputError(_("the max must be above the min."))
    if "step" in row and not levels:
        levels = _steps(low, high, _number(row, "step", 1))
    return Criterion(row["criterion"], low, high, read_weight(row.get("weight", "1")), levels)


def _task_details(row: dict[str, str]) -> dict[str, float | bool]:
    details: dict[str, float | bool] = {}
    if "task weight" in row:
        details["weight"] = read_weight(row["task weight"], gettext_noop("task weight"))
    if answer := words.fold(row.get("optional", "")):
        if answer not in YES | NO:
            raise InputError(
                _("write yes or no for “optional”, not %(optional)s.")
                % {"optional": quote(row["optional"])}
            )
        if answer in YES and "task" not in row:
            raise InputError(_("only a task can be optional, and this row names none."))
        details["optional"] = answer in YES
    return details


def _number(row: dict[str, str], name: str, default: float) -> float:
    return read_number(row[name], name) if name in row else float(default)


def _levels(cell: str, step: float) -> tuple[float, ...]:
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").strip("[]() ")
    # A comma parts levels unless something else does; then it is a decimal comma.
    separator = next((each for each in ("[;|/、]", ", ", " ") if re.search(each, text)), ",")
    span = RANGE.fullmatch(text) if not re.fullmatch(r"-?\S+ -\S+", text) else None
    values = [
        numbers.parse(piece) for piece in (span.groups() if span else re.split(separator, text))
    ]
    if len(set(values)) < 2 or not all(map(math.isfinite, values)):
        raise InputError(
            _("%(cell)s is not a list of levels. Write, say, “0 1 2 3” or “0-3”.")
            % {"cell": quote(cell)}
        )
    return _steps(min(values), max(values), step) if span else tuple(sorted(set(values)))


def _steps(low: float, high: float, step: float) -> tuple[float, ...]:
    count = (high - low) / step if step > 0 else math.inf
    if count >= MOST_LEVELS or not math.isclose(count, round(count)):
        raise InputError(
            _("steps of %(step)s do not lead from %(low)s to %(high)s in at most %(limit)s levels.")
            % {
                "step": numbers.show(step),
                "low": numbers.show(low),
                "high": numbers.show(high),
                "limit": f"{MOST_LEVELS:,}",
            }
        )
    return tuple(round(low + index * step, 9) for index in range(round(count) + 1))

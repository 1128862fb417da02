"""Several files or sheets: which hold marks, and what each of them stands for."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from assessment.formats import words
from assessment.formats.choices import PARTS_LABELS, ReadChoices, Role, ambiguous
from assessment.formats.faults import listing, quote
from assessment.formats.header import Headed
from assessment.formats.layouts import NoMarks, Plan, plan_table
from assessment.formats.roles import marks_table
from evenmark.errors import InputError
from evenmark.tables.sheet import Sheet, tidy
from evenmark.wording import gettext as _

ALL_SHEETS = "*"
PART_ROLES = {"raters": Role.RATER, "tasks": Role.TASK, "criteria": Role.CRITERION}


def plan_file(
    sheets: list[Sheet], choices: ReadChoices, criteria: Collection[str], only_file: bool
) -> tuple[list[Plan], list[str]]:
    """Plans for the sheets of one file that hold marks, and notes on the others."""
    sheets = chosen_sheets(sheets, choices.sheet)
    tables = [marks_table(sheet, choices) for sheet in sheets]
    usual = [each for each in tables if not words.OTHER_SHEET.fullmatch(words.word(each.rows.name))]
    known = {text for each in usual if each.recognised for text in each.words if text}
    alike = [each for each in usual if each.recognised or known.intersection(each.words)]
    headed = [each for each in tables if each.recognised]
    failures: list[NoMarks] = []

    def plan_all(group: list[Headed], alone: bool) -> list[Plan]:
        plans = []
        for table in group:
            try:
                alone = choices.parts != "raters" if choices.parts else alone
                plans.append(plan_table(table, choices, criteria, alone))
            except NoMarks as error:
                failures.append(error)
        if len(plans) == 1 and len(group) > 1:
            # Without neighbours after all, so they do not settle what its columns stand for.
            name = plans[0].roles.table.rows.name
            return plan_all([each for each in group if each.rows.name == name], only_file)
        return plans

    attempts = (
        plan_all(group, only_file and len(group) == 1) for group in (alike, headed, usual or tables)
    )
    plans = next(filter(None, attempts), None)
    if not plans:
        raise failures[0]
    read = {plan.roles.table.rows.name for plan in plans}
    unread = [sheet.name for sheet in sheets if sheet.name not in read]
    note = _("%(file)s: left out the sheet %(unread)s (not a table of marks).") % {
        "file": sheets[0].file,
        "unread": listing(unread),
    }
    return plans, [note] if unread else []


def chosen_sheets(sheets: list[Sheet], name: str) -> list[Sheet]:
    """The named sheet of a workbook, or all that are not empty."""
    if name in ("", ALL_SHEETS) or not sheets[0].name:
        return sheets
    if named := [sheet for sheet in sheets if words.fold(sheet.name) == words.fold(name)]:
        return named
    names = listing([sheet.name for sheet in sheets])
    raise InputError(
        _("%(file)s has no sheet %(name)s with cells. It has %(names)s.")
        % {"file": sheets[0].file, "name": quote(name), "names": names}
    )


def check_same_ids(plans: Sequence[Plan]) -> None:
    """One table may go by student number and another by name, which would split each person."""
    keyed = [plan.roles for plan in plans if Role.EXAMINEE in plan.roles.keys]
    if len(keyed) < 2:
        return
    ids = [set(roles.key(Role.EXAMINEE).texts) - {""} for roles in keyed]
    uses = Counter(text for own in ids for text in own)
    for roles, own in zip(keyed, ids, strict=True):
        for at in roles.spare_ids:
            spare = roles.table.rows.columns(at).texts
            if any(uses[text] > (text in own) for text in spare if not text.isdecimal()):
                doubt = _("names the examinees as another file or sheet does")
                raise roles.ask(at, doubt, (Role.EXAMINEE, Role.IGNORED))


def name_parts(plans: Sequence[Plan], choices: ReadChoices) -> list[dict[Role, str]]:
    """For each table, the rater, task or criterion that its file or sheet stands for."""
    sheets = [plan.roles.table.rows for plan in plans]
    files = _file_names([sheet.file for sheet in sheets])
    shared = Counter(sheet.file for sheet in sheets)
    names = [tidy(s.name) if s.name and shared[s.file] > 1 else files[s.file] for s in sheets]
    role = PART_ROLES.get(choices.parts or _guess(plans, names, choices))
    given = [
        {Role.RATER: files[sheet.file], **({role: name} if role else {})}
        for sheet, name in zip(sheets, names, strict=True)
    ]
    if role and choices.parts and all(plan.names(role) for plan in plans):
        raise InputError(
            _("%(place)s already names each mark's %(role)s.")
            % {"place": sheets[0].place, "role": _(role)}
        )
    unnamed = [name for plan, name in zip(plans, names, strict=True) if not plan.names(Role.RATER)]
    if role is Role.RATER and (twice := [name for name, n in Counter(unnamed).items() if n > 1]):
        raise InputError(
            _(
                "Raters are named by their files or sheets, but several are called %(twice)s. "
                "Rename them, or add a “rater” column."
            )
            % {"twice": listing(twice)}
        )
    return given


def _guess(plans: Sequence[Plan], names: list[str], choices: ReadChoices) -> str:
    sheets = [plan.roles.table.rows for plan in plans]
    files = len({sheet.file for sheet in sheets})
    if len(plans) == 1:
        return "rows"
    if not all(plan.names(Role.RATER) for plan in plans):
        like_tasks = any(words.TASK_NAME.fullmatch(words.word(name)) for name in names)
        if not like_tasks and files in (1, len(plans)):
            return "raters"
    elif _are_pieces(plans):
        return "rows"
    if files < len(plans) and not choices.sheet:
        labels = {sheet.name: _("Only %(name)s") % {"name": quote(sheet.name)} for sheet in sheets}
        question = _("%(file)s has marks on several sheets. Which should be read?") % {
            "file": sheets[0].file
        }
        raise ambiguous(question, "sheet", {**labels, ALL_SHEETS: _("All of them")})
    labels = {
        value: label
        for value, label in PARTS_LABELS.items()
        if value not in PART_ROLES or not all(plan.names(PART_ROLES[value]) for plan in plans)
    }
    raise ambiguous(
        _("What does each of %(names)s stand for?") % {"names": listing(names)}, "parts", labels
    )


def _are_pieces(plans: Sequence[Plan]) -> bool:
    """Whether tables that name their raters can only be pieces of one table."""
    if all(plan.names(Role.TASK) for plan in plans):
        return True

    def ids(plan: Plan, role: Role) -> set[str]:
        if role in plan.roles.keys:
            return set(plan.roles.key(role).texts) - {""}
        return {plan.roles.table.names[at] for at in plan.marks}

    def disjoint(groups: list[set[str]]) -> bool:
        return len(set().union(*groups)) == sum(map(len, groups))

    raters = [ids(plan, Role.RATER) for plan in plans]
    one_each = all(len(group) == 1 for group in raters) and disjoint(raters)
    return one_each or disjoint([ids(plan, Role.EXAMINEE) for plan in plans])


def _file_names(paths: list[str]) -> dict[str, str]:
    """Each file's name without its extension; or its folder's, if all are "marks.csv"."""
    pieces = {path: ["", *re.split(r"[/\\]", path)] for path in paths}
    stems = {path: re.sub(r"(?<=.)\.\w{1,4}$", "", each[-1]) for path, each in pieces.items()}
    if len(stems) > 1 and len(set(stems.values())) == 1:
        stems = {path: each[-2] or stems[path] for path, each in pieces.items()}
    return {path: tidy(stem) or "rater" for path, stem in stems.items()}

"""Which columns say whose mark it is and for what, going by their headings."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np

from assessment.formats import numbers, words
from assessment.formats.choices import ROLE_LABELS, Ambiguous, Answer, ReadChoices, Role
from assessment.formats.entries import KEY_ROLES
from assessment.formats.faults import listing, quote
from assessment.formats.header import Headed, find_header
from evenmark.errors import InputError
from evenmark.tables.column import Column, count_distinct
from evenmark.tables.sheet import Sheet
from evenmark.wording import gettext

MOST_ANSWERS = 12
DITTO = frozenset(['"', "“", "”", "″", "''", "〃", "々", "同上", "ditto", "Ditto"])


@dataclass
class Roles:
    """A table's columns by index. `open` ones are neither keys nor ignored: they may be marks."""

    table: Headed
    chosen: dict[int, Role]
    keys: dict[Role, list[int]] = field(default_factory=dict)
    ignored: dict[int, str] = field(default_factory=dict)

    @property
    def open(self) -> list[int]:
        taken = {*self.ignored, *(at for columns in self.keys.values() for at in columns)}
        return [at for at in range(len(self.table.headings)) if at not in taken]

    @property
    def spare_ids(self) -> list[int]:
        """The columns headed as the examinee that gave way to another."""
        unused = sorted(set(self.ignored) - set(self.chosen))
        return [at for at in unused if words.key_role(self.table.headings[at]) is Role.EXAMINEE]

    def key(self, role: Role) -> Column:
        """The role's column; several, such as first and last name, are joined."""
        rows = self.table.rows
        columns = [_without_ditto(rows.columns(at)) for at in self.keys.get(role, ())]
        if len(columns) < 2:
            return columns[0] if columns else Column.constant("", len(rows))
        cells = zip(*(column.cells() for column in columns), strict=True)
        return Column.of(" ".join(filter(None, pieces)) for pieces in cells)

    def ask(self, column: int, doubt: str, roles: Iterable[Role]) -> Ambiguous:
        return ask_role(self.table.rows.place, self.table.names[column], doubt, roles)

    def ask_for(self, role: Role, columns: list[int], hint: str = "") -> InputError:
        """The question of which column has the role, or the refusal if none could."""
        place, names = self.table.rows.place, self.table.names
        offered = [names[at] for at in columns if at not in self.chosen][:MOST_ANSWERS]
        if not offered:
            return InputError(
                gettext("%(place)s has no column for the %(role)s. Add one headed “%(heading)s”.")
                % {"place": place, "role": gettext(role), "heading": role.value}
            )
        answers = [Answer(f"{name}={role}", name) for name in offered]
        return Ambiguous(
            gettext("%(place)s: which column holds the %(role)s?%(hint)s")
            % {"place": place, "role": gettext(role), "hint": hint},
            "roles",
            answers,
        )


def _without_ditto(column: Column) -> Column:
    """A ditto mark stands for the cell above it."""
    if DITTO.isdisjoint(column.texts):
        return column
    own_row = np.where(column.where(DITTO.__contains__), 0, np.arange(len(column.codes)))
    return column.take(np.maximum.accumulate(own_row))


def ask_role(place: str, name: str, doubt: str, roles: Iterable[Role]) -> Ambiguous:
    answers = [Answer(f"{name}={role}", gettext(ROLE_LABELS[role])) for role in roles]
    return Ambiguous(
        gettext("%(place)s: %(name)s %(doubt)s. What does it hold?")
        % {"place": place, "name": quote(name), "doubt": doubt},
        "roles",
        answers,
    )


def chosen_roles(choices: ReadChoices) -> dict[str, Role]:
    return {words.fold(heading): Role(role) for heading, role in choices.roles.items() if role}


def check_chosen(choices: ReadChoices, headings: Iterable[str]) -> None:
    """A misspelt heading must not pass as if the choice had been followed."""
    present = set(map(words.fold, headings)) if choices.roles else set()
    if absent := [heading for heading in choices.roles if words.fold(heading) not in present]:
        raise InputError(
            gettext("A role was chosen for %(absent)s, but no column has that heading.")
            % {"absent": listing(absent)}
        )


def marks_table(sheet: Sheet, choices: ReadChoices) -> Headed:
    chosen = chosen_roles(choices)

    def meaning(heading: str) -> Role | None:
        score = Role.MARKS if words.word(heading) in words.SCORES else None
        role = chosen.get(words.fold(heading)) or words.key_role(heading) or score
        return None if role in (Role.TIME, Role.IGNORED) else role

    return find_header(sheet, meaning)


def find_roles(table: Headed, choices: ReadChoices, criteria: Collection[str] = ()) -> Roles:
    """The keys. `criteria` are the rubric's folded names, which are marks whatever they say."""
    by_name = chosen_roles(choices)
    folded = [words.fold(name) for name in table.names]
    roles = Roles(table, {at: by_name[name] for at, name in enumerate(folded) if name in by_name})
    filled = table.rows.codes.max(axis=0) > 0
    ranked: dict[Role, list[tuple[int, int]]] = {role: [] for role in KEY_ROLES}
    for at, text in enumerate(table.words):
        if roles.chosen.get(at) is Role.IGNORED:
            roles.ignored[at] = gettext("as chosen")
        elif at in roles.chosen:
            if roles.chosen[at] is not Role.MARKS:
                roles.keys.setdefault(roles.chosen[at], []).append(at)
        elif not filled[at] and (not text or text in words.KEYS):
            roles.ignored[at] = gettext("empty")
        elif text in words.KEYS and folded[at] not in criteria:
            role, rank = words.KEYS[text]
            ranked[role].append((rank, at))
    # "Tutor" and "Teacher" side by side over numbers head their marks, not their names.
    numeric = [(rank, at) for rank, at in ranked[Role.RATER] if _may_be_marks(table, at)]
    if len(numeric) > 1:
        ranked[Role.RATER] = [each for each in ranked[Role.RATER] if each not in numeric]
    for role, candidates in ranked.items():
        columns = [at for _, at in sorted(candidates)]
        if role not in roles.keys and (picked := _pick(roles, role, columns)):
            roles.keys[role] = picked
        for at in set(columns) - set(roles.keys.get(role, ())):
            roles.ignored[at] = gettext("another column names the %(role)s") % {
                "role": gettext(role)
            }
    return roles


def _may_be_marks(table: Headed, column: int) -> bool:
    if words.names_an_id(table.words[column]):
        return False
    return all(numbers.parse(text) != numbers.TEXT for text in table.rows.columns(column).texts)


def _pick(roles: Roles, role: Role, columns: list[int]) -> list[int]:
    table = roles.table
    texts = [table.words[at] for at in columns]
    if texts.count(texts[0] if texts else "") > 1:
        raise InputError(
            gettext(
                "%(place)s has several columns headed %(names)s. Keep one, and put the marks "
                "beside the others in rows below."
            )
            % {"place": table.rows.place, "names": quote(table.names[columns[0]])}
        )
    if role is Role.TIME and texts and texts[0] in words.DATES:
        return [columns[0], *(at for at in columns if table.words[at] in words.CLOCKS)]
    if role is Role.EXAMINEE:
        return _pick_examinee(roles, columns)
    return columns[:1]


def _pick_examinee(roles: Roles, columns: list[int]) -> list[int]:
    table = roles.table
    best = table.words[columns[0]] if columns else ""
    if best and best not in (*words.LOOSE_IDS, *words.ROW_COUNTERS):
        return columns[:1]

    def headed(texts: Collection[str]) -> list[int]:
        return [at for at in roles.open if table.words[at] in texts and at not in roles.chosen]

    def distinct(which: list[int]) -> int:
        return count_distinct(table.rows.columns(at) for at in which)

    picked = columns[:1]
    halves = headed(words.LAST_NAMES)[:1] + headed(words.FIRST_NAMES)[:1]
    if len(halves) == 2 and (not best or best in words.ROW_COUNTERS):
        picked = halves
    elif best == "id" and len(columns) > 1 and distinct(picked) > 1.2 * distinct(columns[1:2]):
        raise roles.ask_for(Role.EXAMINEE, columns)
    # Pupil 12 of class A is not pupil 12 of class B.
    classes = sorted(headed(words.CLASSES), key=lambda at: table.words[at] != "学年")
    if picked and classes and distinct(classes + picked) > distinct(picked):
        if best in ("出席番号", *words.ROW_COUNTERS):
            return classes + picked
        doubt = gettext("differs between rows with the same %(names)s") % {
            "names": quote(table.names[picked[0]])
        }
        raise InputError(
            gettext(
                "%(place)s: %(names)s %(doubt)s. If they are different people, give both "
                "columns the role “examinee”; if not, give it the role “ignored”."
            )
            % {"place": table.rows.place, "names": quote(table.names[classes[0]]), "doubt": doubt}
        )
    return picked

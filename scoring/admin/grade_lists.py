"""An exam's grades as ranked rows, for the page and for files."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from django.utils.translation import gettext as _

from assessment.grade_words import SCORE_NAMES, result_name
from assessment.grading import RAW, Cut, Rule, exact, ranks
from assessment.models import Exam, Grade, Release
from assessment.services.bases import released_grades
from assessment.services.grading import current_release
from evenmark.tables import Cell, Table
from scoring.services.releasing import preview_release


class Row(NamedTuple):
    rank: int | None
    code: str
    name: str
    section: str
    grade: Grade
    rule: Rule

    @property
    def written(self) -> str:
        return "" if self.grade.value is None else self.rule.written(self.grade.value)

    @property
    def result(self) -> str:
        graded = self.grade.value is not None
        return result_name(self.grade.result) if graded else str(self.grade.get_status_display())

    @property
    def scores(self) -> list[float | None]:
        """The raw score and, unless it is the same thing, the one that counts."""
        return [self.grade.raw] if self.rule.score == RAW else [self.grade.raw, self.grade.score]

    @property
    def points(self) -> list[str]:
        return ["" if each is None else f"{exact(each, 2):f}" for each in self.scores]

    def matches(self, text: str) -> bool:
        return any(text in each.casefold() for each in (self.code, self.name, self.section))


def ranked_rows(exam: Exam, grades: Iterable[Grade], rule: Rule) -> list[Row]:
    """Best first, and then those with no grade. Names only order the rows that share a rank."""
    people = {pk: rest for pk, *rest in exam.examinees.values_list("pk", "code", "name", "section")}
    known = [grade for grade in grades if grade.examinee_id in people]
    rank = ranks(grade.value for grade in known if grade.value is not None)
    rows = []
    for grade in known:
        code, name, section = people[grade.examinee_id]
        own = None if grade.value is None else rank[grade.value]
        rows.append(Row(own, code, name, section, grade, rule))
    return sorted(rows, key=lambda row: (row.rank or len(rows) + 1, row.grade.status, row.code))


def tally(rows: Iterable[Row]) -> list[tuple[str, int]]:
    """How many have each result or state, in the order of the list."""
    alike: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in rows:
        alike[row.grade.status, row.grade.result].append(row)
    counts: Counter[str] = Counter()
    for group in alike.values():
        counts[group[0].result or _("Graded")] += len(group)
    return list(counts.items())


@dataclass(frozen=True)
class GradeList:
    """The released grades or, while there are none, what a release would give."""

    rows: list[Row]
    rule: Rule
    cut: Cut | None
    release: Release | None
    obstacle: str = ""

    @classmethod
    def of(cls, exam: Exam) -> Self:
        if release := current_release(exam):
            grades = released_grades(exam).filter(release=release)
            grades = grades.defer("marks", "revisions", "answered")
            return cls(ranked_rows(exam, grades, release.rule), release.rule, release.cut, release)
        preview = preview_release(exam)
        draft = preview.draft
        rows = ranked_rows(exam, draft.grades.values(), draft.rule)
        return cls(rows, draft.rule, draft.cut, None, preview.obstacle)

    @property
    def score_names(self) -> list[str]:
        return [str(SCORE_NAMES[kind]) for kind in dict.fromkeys([RAW, self.rule.score])]

    def table(self) -> Table:
        header = [
            *(_("Rank"), _("Examinee"), _("Name"), _("Section"), _("Status")),
            _("Grade (percent)") if self.rule.percent else _("Grade (points)"),
            *(_("Result"), *self.score_names, _("Out of"), _("Set by hand because")),
        ]
        return Table(_("Grades"), header, [self._cells(row) for row in self.rows])

    def _cells(self, row: Row) -> list[Cell]:
        grade, points = row.grade, [*row.scores, row.grade.highest]
        return [
            *(row.rank, row.code, row.name, row.section, str(grade.get_status_display())),
            None if grade.value is None else float(grade.value),
            result_name(grade.result),
            *(None if each is None else float(exact(each, 6)) for each in points),
            grade.set_reason,
        ]

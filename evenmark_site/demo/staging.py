"""Setting up a made-up exam from its TOML file, and marking it as its raters would."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from django.contrib.auth import get_user_model
from django.utils import timezone
from django.utils.text import slugify

from assessment.formats.roster import Entry
from assessment.grids import Grid, GridLevel, GridRow
from assessment.models import Assignment, Exam, Examinee, Rater, Task
from assessment.services.exam_settings import Settings, start_exam
from assessment.services.invitations import accept_invitation, invite_again
from assessment.services.library import create_rubric
from assessment.services.marking import submit_marking
from assessment.services.rosters import import_roster
from assessment.services.scales import criteria_of
from assessment.services.tasks import TaskDraft, save_task
from evenmark.models import Course, User

FIRST_CANDIDATE = 1001
"""The number of the demo's student."""
OWN_RATER = "Demo rater"
HABITS = {
    OWN_RATER: (0.0, 0.3),
    "Rater Flint": (0.8, 0.3),
    "Rater Honey": (-0.8, 0.3),
    "Rater Dice": (0.0, 0.8),
}
"""How many levels lower each one marks, and how much their marks scatter."""


class Cast(NamedTuple):
    instructor: User
    rater: User
    student: User


@dataclass(frozen=True)
class Staged:
    exam: Exam
    task: Task
    written: dict[str, Any]
    """What its file holds."""

    def keyed(self, values: Sequence[Any]) -> dict[str, Any]:
        """A value for each criterion in order, by the criterion's id."""
        return dict(zip((str(each.pk) for each in criteria_of(self.task)), values, strict=True))

    def mark(
        self, assignment: Assignment, deserved: Sequence[float], random: np.random.Generator
    ) -> None:
        """Submit what the work deserves, bent by the rater's habits, with two comments."""
        severity, scatter = HABITS[assignment.rater.code]
        seen = np.array(deserved) - severity + random.normal(0, scatter, len(deserved))
        marks = np.rint(seen).clip(0, len(self.written["levels"]) - 1).astype(int).tolist()
        chosen = random.choice(len(marks), 2, replace=False)
        comments = [
            criterion["comments"][min(max(mark - 1, 0), 2)] if index in chosen else ""
            for index, (criterion, mark) in enumerate(
                zip(self.written["criteria"], marks, strict=True)
            )
        ]
        assert assignment.rater.user
        submit_marking(assignment, self.keyed(marks), self.keyed(comments), assignment.rater.user)


def stage_exam(course: Course, file: str, hand_in: str, candidates: int, cast: Cast) -> Staged:
    """An open exam with its task, rubric, candidates and raters."""
    written = tomllib.loads(files(__package__).joinpath(file).read_text("utf-8"))
    author, opens_at = cast.instructor, timezone.now() - timedelta(days=7)
    exam = start_exam(course, Settings(written["name"], opens_at), author)
    rubric = create_rubric(course, _grid(written), author)
    draft = TaskDraft(written["task"], written["prompt"], hand_in, rubric)
    task = save_task(exam, None, draft, author)
    numbers = range(FIRST_CANDIDATE, FIRST_CANDIDATE + candidates)
    entries = [Entry(file, False, str(number)) for number in numbers]
    entries += [Entry(file, True, name) for name in HABITS]
    import_roster(exam, entries, "a made-up roster", author)
    _let_in(exam, cast)
    return Staged(exam, task, written)


def _grid(written: dict[str, Any]) -> Grid:
    rows = []
    for criterion in written["criteria"]:
        wording = enumerate(zip(written["levels"], criterion["descriptors"], strict=True))
        levels = tuple(GridLevel(points, *words) for points, words in wording)
        rows.append(GridRow(criterion["name"], levels, weight=criterion["weight"]))
    return Grid(f"{written['task']} (made-up rubric)", tuple(rows))


def _let_in(exam: Exam, cast: Cast) -> None:
    """Only the cast can sign in: the other accounts have no password."""
    own = {OWN_RATER: cast.rater, str(FIRST_CANDIDATE): cast.student}
    waiting: list[Examinee | Rater] = [*exam.raters.filter(user=None)]
    waiting += exam.examinees.filter(user=None)
    for row in waiting:
        username = slugify(f"made-up {row.code}")
        account = own.get(row.code) or get_user_model().objects.create_user(username)
        accept_invitation(invite_again(row, cast.instructor).token or "", account)

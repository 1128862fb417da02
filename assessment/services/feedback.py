"""The marks, comments and working behind one version of a grade, with no trace of who gave them."""

from collections import defaultdict
from typing import NamedTuple

from assessment.grading import exact, plain
from assessment.models import Criterion, Grade, Revision
from assessment.services.frames import Frame
from assessment.statement import Statement, statement_of


class CriterionFeedback(NamedTuple):
    name: str
    mark: str
    """The mean over the raters; "" if marks are not shown."""
    maximum: str
    weight: str
    comments: list[str]


class TaskFeedback(NamedTuple):
    name: str
    weight: str
    criteria: list[CriterionFeedback]
    comments: list[str]

    @property
    def is_weighted(self) -> bool:
        return any(each.weight != "1" for each in self.criteria)

    @property
    def has_comments(self) -> bool:
        return bool(self.comments) or any(each.comments for each in self.criteria)


def working_of(grade: Grade) -> Statement | None:
    """None unless the grade came from the marks."""
    if grade.set_reason or grade.raw is None or grade.score is None or grade.highest is None:
        return None
    return statement_of(
        grade.release.rule, grade.raw, grade.score, grade.highest, drops_marks=grade.drops_marks
    )


def feedback_of(grade: Grade, *, marks: bool, comments: bool) -> list[TaskFeedback]:
    """Only what is asked for. Names are as they now stand, and scales as they were released."""
    frame = Frame.from_json(grade.release.frozen_names)
    means = {(task, pk): mean for task, pk, mean in grade.marks}
    words = _comments(grade) if comments else defaultdict(list)
    criteria = Criterion.objects.filter(pk__in=[pk for _task, pk in means])
    weights = {each.name: each.weight for each in frame.rubric.tasks}

    def line(task: int, row: Criterion) -> CriterionFeedback:
        scale = frame.scales[frame.criteria[task, row.pk]]
        mark = _short(means[task, row.pk]) if marks else ""
        said = words[task, str(row.pk)]
        return CriterionFeedback(row.name, mark, _short(scale.maximum), _short(scale.weight), said)

    return [
        TaskFeedback(
            task.name,
            _short(weights[frame.tasks[task.pk]]),
            [line(task.pk, row) for row in criteria if (task.pk, row.pk) in means],
            words[task.pk, ""],
        )
        for task in grade.examinee.exam.tasks.filter(pk__in={task for task, _pk in means})
    ]


def _comments(grade: Grade) -> defaultdict[tuple[int, str], list[str]]:
    revisions = Revision.objects.filter(pk__in=[pk for _marking, pk in grade.revisions])
    found = defaultdict(list)
    for task, comments in revisions.values_list("marking__task", "comments"):
        for key, text in comments.items():
            found[task, key].append(text)
    # In the raters' order, "the first rater" would be the same person on everybody's page.
    for texts in found.values():
        texts.sort()
    return found


def _short(number: float) -> str:
    return plain(exact(number, 2))

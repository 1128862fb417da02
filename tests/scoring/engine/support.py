from dataclasses import replace

from assessment.ratings import Mark
from scoring.engine.api import score_ratings
from scoring.engine.options import Options

COLUMNS = ("examinee", "rater", "task", "criterion", "time", "score")


def rows(ratings, index):
    """The marks that a mask or a list of positions picks."""
    return replace(ratings, **{name: getattr(ratings, name)[index] for name in COLUMNS})


def as_marks(ratings):
    criteria, tasks = ratings.rubric.criteria, ratings.rubric.tasks
    return [
        Mark(ratings.examinees[i], ratings.raters[r], criteria[j].name, score, tasks[t].name)
        for i, r, t, j, _, score in zip(*(getattr(ratings, name) for name in COLUMNS), strict=True)
    ]


def converged(ratings, **options):
    result = score_ratings(ratings, Options(**options)).result
    assert result.convergence.converged
    return result

from dataclasses import replace

import numpy as np

from assessment.services.marking import submit_marking
from scoring.services.review import Queue
from tests import factories
from tests.exams import assigned
from tests.scoring.reports import made_up

RUBRIC = "criterion,levels\nContent,0-10\nStyle,0-10\n"


def from_file(course, author, rows, **upload):
    """An exam out of 20 whose raters have no accounts."""
    upload = upload or {"rubric": RUBRIC}
    return factories.imported(course, author, factories.HEADER + rows, **upload)


def marked(exam, examinee, rater, marks, comment=""):
    assignment = assigned(exam, examinee, rater)
    criteria = [each.pk for each in assignment.script.task.criteria.all()]
    given = dict(zip(criteria, marks, strict=True))
    return submit_marking(assignment, given, {"": comment}, assignment.rater.user).marking


def fitted(exam, author, scores, **raters):
    """A run with each examinee's (raw, adjusted, model) score, and intervals of ± 1.5."""
    result = made_up.small()
    raw, adjusted, model = np.array(list(scores.values()), float).T
    own = made_up.scores(list(scores), raw, [(at, 0, 0, 0) for at in range(len(raw))])
    ends = {"model_lower": model - 1.5, "model_upper": model + 1.5}
    result = replace(result, scores=replace(own, adjusted=adjusted, model=model, **ends))
    if raters:
        consistency, groups, flags = zip(*raters.values(), strict=True)
        fit = made_up.raters(list(raters), [0] * len(raters), consistency, flags)
        result = replace(result, raters=replace(fit, linked_group=np.array(groups)))
    return factories.finished_run(exam, author, result)


def cases(exam):
    """The queue, as "code: kind kind", with "…" after one that waits for a marking."""
    codes = dict(exam.examinees.values_list("pk", "code"))
    return [
        f"{codes[case.examinee]}: {' '.join(c.kind for c in case.pressing)}{'…' * case.waiting}"
        for case in Queue(exam).cases
        if case.pressing
    ]

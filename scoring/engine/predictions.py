"""The totals that raters would be expected to give scripts that they have not marked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from assessment.ratings import Mark, Rubric
from evenmark.errors import InputError
from evenmark.wording import gettext as _
from scoring.engine.kernels.totals import Questions
from scoring.engine.results import Predictions
from scoring.engine.work import Work, starts_of, terms

Marking = tuple[str, str, str, str]
"""Examinee, rater, task and time."""


def cells_asked(asked: Sequence[Mark], rubric: Rubric) -> dict[Marking, set[tuple[int, int]]]:
    """The (task, criterion) places of each marking. A mark of no criterion stands for them all."""
    criteria = {criterion.name: j for j, criterion in enumerate(rubric.criteria)}
    tasks = {task.name: t for t, task in enumerate(rubric.tasks)}
    cells: dict[Marking, set[tuple[int, int]]] = {}
    for mark in asked:
        task = 0 if len(tasks) == 1 and not mark.task else tasks.get(mark.task)
        if task is None:
            raise InputError(
                _("The marks have no task “%(task)s” to predict.") % {"task": mark.task}
            )
        names = rubric.tasks[task].criteria
        if mark.criterion and mark.criterion not in names:
            raise InputError(
                _("The marks have no criterion “%(criterion)s” to predict.")
                % {"criterion": mark.criterion}
            )
        own = cells.setdefault((mark.examinee, mark.rater, mark.task, mark.time), set())
        own.update((task, criteria[name]) for name in names if mark.criterion in ("", name))
    return cells


def predict(work: Work, examinees: tuple[str, ...], asked: Sequence[Mark]) -> Predictions:
    """An examinee or a rater whom the fit never saw is taken to be like those whom it did."""
    calibration = work.calibration
    cells = cells_asked(asked, calibration.rubric)
    if not cells:
        return Predictions((), (), (), (), np.zeros(0), np.zeros(0))
    markings = list(cells)
    examinee_ids, rater_ids, tasks, times = zip(*markings, strict=True)
    known = dict(zip(examinees, range(len(examinees)), strict=True))
    examinee = np.array([known.get(name, len(known)) for name in examinee_ids])
    order = np.argsort(examinee, kind="stable")
    examinee = examinee[order]
    marks = replace(work.marks, examinee_count=len(known) + 1)
    work = replace(work, marks=marks.where(np.isin(marks.examinee, examinee)))
    raters = calibration.raters_named(tuple(rater_ids[n] for n in order))
    question, task, criterion = np.array(
        [(q, *cell) for q, n in enumerate(order) for cell in sorted(cells[markings[n]])]
    ).T
    values = raters.severity[question], np.exp(raters.log_consistency)[question]

    # Where the rater and the script are of different groups, both groups' means are in doubt too.
    group_variances = np.zeros(calibration.raters.group.max() + 1)
    group_variances[calibration.raters.group] = calibration.raters.variance_of_group
    script_group = work.groups[examinee]
    apart = script_group != raters.group
    doubt = raters.variance_in_group + apart * raters.variance_of_group
    answers = work.answer(
        Questions(
            starts=starts_of(examinee, marks.examinee_count),
            terms=terms(
                starts_of(question, len(order)),
                task,
                criterion,
                *values,
                np.zeros(len(question)),
                raters.reach[question],
                marks.criterion_weights[criterion],
            ),
            common_noise=(raters.halo**2 + doubt) / raters.reach**2,
            rater_doubt=work.rater_doubt[examinee] + apart * group_variances[script_group],
        )
    )
    totals = answers.totals[order.argsort()]
    return Predictions(examinee_ids, rater_ids, tasks, times, totals[:, 0], totals[:, 3])

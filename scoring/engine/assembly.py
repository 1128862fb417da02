"""From a fit's posterior and calibration to its `Result`, however the fit was made."""

from dataclasses import asdict, dataclass, replace

import numpy as np

from assessment.ratings import Ratings
from evenmark.arrays import Integers
from evenmark.linking import linking_markings
from scoring.engine import habits, summaries
from scoring.engine.dimensions import candidate
from scoring.engine.fit_statistics import diagnose
from scoring.engine.marks import Marks
from scoring.engine.measurements import Measurement
from scoring.engine.measuring import measure
from scoring.engine.options import Options
from scoring.engine.posterior import Posterior
from scoring.engine.reach import Reaches
from scoring.engine.residuals import Residuals
from scoring.engine.results import Candidate, Convergence, ExtraMarking, Result
from scoring.engine.scores import raw_only, scores_of
from scoring.engine.work import Work


@dataclass(frozen=True, eq=False)
class Fitted:
    """`work` has every mark; the posterior's problem lacks those of raters who were set aside."""

    posterior: Posterior
    convergence: Convergence
    work: Work
    set_aside: tuple[str, ...]
    reaches: Reaches | None
    candidates: tuple[Candidate, ...] = ()


def assemble(ratings: Ratings, options: Options, fitted: Fitted) -> Result:
    posterior, work, convergence = fitted.posterior, fitted.work, fitted.convergence
    problem, groups, calibration = posterior.problem, posterior.groups, work.calibration
    scores, answers = scores_of(work, ratings.examinees, with_positions=True)
    residuals = Residuals(work, answers.positions)
    drift, periods = habits.drift(residuals, ratings.times)
    spreads = fitted.reaches.spreads if fitted.reaches else np.full((1, len(groups)), np.nan)
    log_halo, reference = habits.log_halo(residuals), options.reference_rater
    raters = summaries.summarise_raters(
        posterior, work, ratings.raters, reference, fitted.set_aside, spreads, log_halo, drift
    )
    if not convergence.converged:
        scores, raters = raw_only(scores), replace(raters, flags=((),) * len(raters.flags))
    effects = summaries.summarise_spreads(posterior)
    sitting = {
        "model": options.model,
        "examinees": problem.prior.examinees,
        "spreads": [asdict(each) for each in effects],
    }
    return Result(
        options=options,
        rubric=ratings.rubric,
        dimensions=problem.at.dimensions,
        candidates=fitted.candidates or (candidate(problem, answers),),
        convergence=convergence,
        scores=scores,
        raters=raters,
        diagnosis=diagnose(residuals, periods),
        criteria=summaries.summarise_criteria(calibration),
        task_difficulty=summaries.estimates(posterior.task_difficulty),
        spreads=effects,
        linked_groups=int(groups.max()),
        extra_markings=_extra_markings(ratings, problem.marks, groups),
        calibration=calibration.to_json() | {"sitting": sitting} if convergence.converged else {},
        measurement=(
            measure(work, scores, answers.positions, options.seed)
            if convergence.converged
            else Measurement()
        ),
    )


def _extra_markings(ratings: Ratings, marks: Marks, groups: Integers) -> tuple[ExtraMarking, ...]:
    markings = (
        column[marks.marking_starts] for column in (marks.examinee, marks.task, marks.rater)
    )
    examinee, task, rater = markings
    return tuple(
        ExtraMarking(ratings.raters[r], ratings.examinees[i], ratings.rubric.tasks[t].name)
        for r, i, t in linking_markings(examinee, task, rater, groups)
    )

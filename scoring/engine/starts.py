"""Where the chains start: scattered about a rough analysis of variance of the marks."""

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.posterior import to_state
from scoring.engine.kernels.structures import SEVERITY, SPREADS, Metric
from scoring.engine.problem import Problem, aligned_zeros, level_counts

_LOGISTIC_SD = np.pi / np.sqrt(3)


def _logit(share: Floats) -> Floats:
    return np.log(share / (1 - share))


class Starts:
    """Makes starting states, and a first metric, for one problem."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        marks, scales = problem.marks, problem.scales
        exists = np.arange(scales.values.shape[1]) < scales.counts[:, None]
        self.counts = level_counts(marks, scales) + np.where(exists, 0.5, 1e-6)
        shares = self.counts / self.counts.sum(1, keepdims=True)
        below = shares.cumsum(1)
        logits = _logit(below - shares / 2)[marks.criterion, scales.levels(marks)]
        own = np.bincount(marks.examinee, minlength=marks.examinee_count)
        ability = np.bincount(marks.examinee, logits, len(own)) / np.maximum(own, 1)
        residuals = logits - ability[marks.examinee]
        # Two marks' worth of an ordinary ratio steadies the estimate where there are few.
        spare = len(logits) - np.count_nonzero(own)
        noise = float((residuals @ residuals + 2.0) / (spare + 2))
        signal = max(float(logits.var()) - noise, 0.3)
        unit = min(_LOGISTIC_SD / np.sqrt(noise), 5.0)
        self.loading = problem.model.fixed_loading or unit * np.sqrt(signal)
        self.thresholds = _logit(below[:, :-1]) * np.hypot(self.loading / _LOGISTIC_SD, 1)
        own, ability = own[problem.layout.examinees], ability[problem.layout.examinees]
        self.reliability = signal / (signal + noise / own)
        self.ability = ability * self.reliability / np.sqrt(signal)

    def state(self, rng: np.random.Generator) -> Floats:
        problem, at, model = self.problem, self.problem.at, self.problem.model
        state = aligned_zeros(at.end)
        state[:] = rng.standard_normal(at.end, np.float32)
        theta = state[at.theta : at.script].reshape(-1, at.dimensions, WIDTH)
        general = np.zeros(len(theta) * WIDTH)
        doubt = np.sqrt(1 - self.reliability) * rng.standard_normal(len(self.ability))
        general[: len(self.ability)] = self.ability + doubt
        theta += general.reshape(-1, 1, WIDTH) / np.sqrt(at.dimensions) - theta.mean(1)[:, None]
        state *= problem.prior.is_live

        natural = state[: at.theta].copy()
        rows = problem.criterion_rows(natural)
        loadings = rows[:, : at.dimensions]
        loadings[:] = self.loading / np.sqrt(at.dimensions) * np.exp(0.2 * loadings)
        rows[:, at.dimensions :] = self.thresholds + 0.2 * rng.standard_normal((len(rows), 1))
        if model.loading_is_slope:
            rows[:, at.dimensions :] /= loadings
        spreads = natural[at.spreads : at.spreads + SPREADS]
        for kind, spread in enumerate(model.spreads):
            learned = 0.35 * np.exp(0.3 * spreads[kind]) if spread.is_learned else 1.0
            spreads[kind] = spread.scale * learned
        natural[at.tasks : at.spreads] *= 0.2
        natural[at.severity : at.consistency] *= min(spreads[SEVERITY], 0.4)
        natural[at.consistency : at.theta] *= 0.1
        natural[at.reach : at.reach + len(model.fixed_reach)] = np.log(model.fixed_reach)
        to_state(at, problem.prior, natural, state)
        return state

    def metric(self) -> Metric:
        """Scales that err on the small side, from how many marks bear on each parameter."""
        problem, at, marks = self.problem, self.problem.at, self.problem.marks
        scales = aligned_zeros(at.end)
        scales[:] = 0.6
        scales[: at.severity] = 1 / np.sqrt(1 + len(marks.score))
        per_criterion = self.counts.sum(1, keepdims=True)
        problem.criterion_rows(scales)[:] = 1 / np.sqrt(4 + per_criterion)
        per_examinee = len(marks.score) / problem.prior.examinees
        scales[at.theta : at.script] = 1 / np.sqrt(1 + 0.3 * self.loading**2 * per_examinee)
        scales *= problem.prior.is_live
        return Metric(
            problem.criterion_rows(scales)[:, None] * np.eye(at.width, dtype="f4"), scales
        )

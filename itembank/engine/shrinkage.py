"""Ridge regression that learns from the data how far to trust each block of features.

y = Σₖ Xₖ wₖ + e, where wₖ ~ N(0, θₖ I) and eᵢ ~ N(0, θ₀ + noiseᵢ). The θ maximise the marginal
likelihood, by Newton steps on the average information. A block that tells nothing gets θₖ = 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky, lapack, solve_triangular
from scipy.optimize import nnls
from scipy.sparse.linalg import LinearOperator, cg

from evenmark.arrays import Floats
from itembank.engine.arrays import Sparse
from itembank.engine.progress import Tick

Block = Sparse | Floats

MOST_STEPS, SETTLED = 12, 0.02
LEAST_UNEXPLAINED = 0.05
LEAST_EVIDENCE = 3.0
"""The gain in log likelihood below which the features are taken to tell nothing."""


@dataclass(frozen=True)
class Trust:
    variances: Floats
    """θ₀, then that of each block."""
    left_out: Floats
    """Each row's error when it is predicted from all the others."""


def kernel_of(block: Block) -> Floats:
    product = block @ block.T
    return product if isinstance(product, np.ndarray) else product.toarray()


def learn_trust(kernels: Sequence[Floats], y: Floats, noise: Floats, tick: Tick) -> Trust:
    """`y` is centred. The mean is left free all the same, by a constant in the covariance."""
    spread = float(y.var() + noise.min())
    floor = np.array([LEAST_UNEXPLAINED * spread, *[0.0] * len(kernels)])

    def climb(start: Floats, used: Sequence[Floats]) -> _Fit:
        fit = _Fit(start, used, y, noise, spread)
        for done in range(MOST_STEPS):
            tick(done / MOST_STEPS)
            step = fit.newton_step(floor[: len(start)])
            tries = (_Fit(fit.theta + step / 4**n, used, y, noise, spread) for n in range(3))
            before, fit = fit, next((t for t in tries if t.likelihood > fit.likelihood), fit)
            if fit.likelihood - before.likelihood < SETTLED:
                break
        return fit

    plain = climb(np.array([spread]), [])
    start = np.concatenate([plain.theta, floor[1:]])
    full = climb(start, kernels) if kernels else plain
    if full.likelihood - plain.likelihood < LEAST_EVIDENCE:
        return Trust(start, plain.left_out())
    return Trust(full.theta, full.left_out())


def ridge_weights(
    blocks: Sequence[Block], variances: Floats, y: Floats, noise: Floats
) -> tuple[float, list[Floats]]:
    """The intercept and each block's weights. It never forms the rows' covariance."""
    spread = float(y.var() + noise.min())
    own = variances[0] + noise
    used = [(v, block) for v, block in zip(variances[1:], blocks, strict=True) if v > 0]

    def covariance(x: Floats) -> Floats:
        shared = sum(v * (block @ (block.T @ x.astype(np.float32))) for v, block in used)
        return np.asarray(own * x + spread * x.sum() + shared)

    operator = LinearOperator((len(y), len(y)), covariance, dtype=np.float64)
    dual = cg(operator, y, rtol=1e-6, maxiter=500)[0]
    weights = [
        v * (b.T @ dual.astype(np.float32)) for v, b in zip(variances[1:], blocks, strict=True)
    ]
    return spread * float(dual.sum()), [np.asarray(each, np.float32) for each in weights]


class _Fit:
    def __init__(
        self, theta: Floats, kernels: Sequence[Floats], y: Floats, noise: Floats, spread: float
    ) -> None:
        self.theta, self.kernels = theta, kernels
        covariance = np.diag(theta[0] + noise) + spread
        for variance, kernel in zip(theta[1:], kernels, strict=True):
            covariance += variance * kernel
        self.factor = cho_factor(covariance.T, lower=True, overwrite_a=True, check_finite=False)
        self.dual = cho_solve(self.factor, y, check_finite=False)
        self.likelihood = -y @ self.dual / 2 - np.log(self.factor[0].diagonal()).sum()

    def left_out(self) -> Floats:
        return np.asarray(self.dual / self._inverse_below().diagonal())

    def newton_step(self, floor: Floats) -> Floats:
        """To the top of the likelihood's quadratic, with no θ under its floor."""
        below = self._inverse_below()
        traces = [below.trace()]
        traces += [
            2 * np.einsum("ij,ij", below, k.T) - below.diagonal() @ k.diagonal()
            for k in self.kernels
        ]
        moves = np.column_stack([self.dual, *(kernel @ self.dual for kernel in self.kernels)])
        slope = (self.dual @ moves - traces) / 2
        curvature = moves.T @ cho_solve(self.factor, moves, check_finite=False) / 2
        root = cholesky(curvature + np.diag(1e-6 * curvature.diagonal() + 1e-9))
        target = root @ (self.theta - floor) + solve_triangular(root, slope, trans="T")
        return np.asarray(floor + nnls(root, target)[0] - self.theta)

    def _inverse_below(self) -> Floats:
        """The covariance's inverse, on and below the diagonal."""
        return np.asarray(np.tril(lapack.dpotri(self.factor[0], lower=True)[0]))

"""Whether chains have converged, by R-hat and effective sample size."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from localergm import _core
from localergm.sampling.target import Quantities
from localergm.settings import threads_for

MAX_R_HAT = 1.01
MIN_ESS = 400
_LEAST_DRAWS = 4
# Ctrl-C is noticed between batches of this size.
_VALUES_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """Rank-normalized split R-hat and bulk ESS by quantity; NaN where there are too few draws."""

    r_hat: NDArray[np.float64]
    ess: NDArray[np.float64]

    @classmethod
    def of(cls, quantities: Quantities, threads: int | None = None) -> Diagnosis:
        values = quantities.values
        count, chains, draws = values.shape
        r_hat, ess = np.empty((2, count))
        step = max(1, _VALUES_AT_ONCE // max(1, chains * draws))
        for start in range(0, count, step):
            rows = slice(start, start + step)
            part = np.ascontiguousarray(values[rows], dtype=np.float64)
            r_hat[rows], ess[rows] = _core.diagnose(part, threads_for(part.size, threads))
        if draws >= _LEAST_DRAWS:
            low, high = values.min(axis=2), values.max(axis=2)
            discrete = np.array([name in quantities.discrete for name in quantities.names], bool)
            # A count on which all chains agree is certain; a constant real number is stuck.
            certain = discrete & (low.min(axis=1) == high.max(axis=1))
            r_hat[certain], ess[certain] = 1.0, chains * draws
            stuck = ~discrete & (low == high).any(axis=1)
            r_hat[stuck], ess[stuck] = np.inf, 0.0
        return cls(r_hat, ess)

    @property
    def passed(self) -> NDArray[np.bool_]:
        return (self.r_hat < MAX_R_HAT) & (self.ess >= MIN_ESS)

    @property
    def worst_r_hat(self) -> float:
        return float(self.r_hat.max(initial=1.0))

    @property
    def least_ess(self) -> float:
        return float(self.ess.min(initial=np.inf))

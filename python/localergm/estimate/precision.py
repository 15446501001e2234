"""How precise a Monte Carlo fit must be, for the work that it has done."""

import math

import numpy as np

from localergm.estimate.failures import unsettled
from localergm.estimate.reweighting import Reweighted
from localergm.estimate.simulator import Simulator
from localergm.estimate.span import Flags, solve, square

# Monte Carlo errors, in standard errors: of a fit that takes no time, of most, of one that has used
# a sixth of its budget, and of one that has used it all.
_FINE, _USUAL, _COARSE, _WORST = 0.01, 0.03, 0.1, 0.25
_NO_TIME = 5e7


def shortfall(simulator: Simulator, active: Flags, best: Reweighted, *, tracked: bool) -> float:
    """By what factor the run should grow."""
    combinations = square(simulator.part.design.to_user, active)
    spreads = np.sqrt((combinations.T * solve(best.information, combinations.T)).sum(axis=0))
    ratios = np.append(best.errors(combinations) / spreads, best.spread_error() / 1.5)
    error = float(np.quantile(ratios[:-1], min(1, 0.9 + 10 / len(ratios))).clip(ratios[-1]))
    used = simulator.work / simulator.budget
    if used > 1 and (error > _WORST or not best.is_identified):
        raise unsettled(simulator.part)
    goal = _WORST if used > 1 else _COARSE if used > 1 / 6 or tracked else _USUAL
    # The covariance of many statistics needs many draws.
    goal = min(goal, goal / _USUAL / math.sqrt(25 * active.sum())) if used <= 1 else goal
    if simulator.work < _NO_TIME / 2:
        fine = min((error / _FINE) ** 2, _NO_TIME / simulator.work)
        return max(fine, (error / goal) ** 2)
    return (error / goal) ** 2 if best.is_identified else 4.0

"""Stochastic approximation (Robbins and Monro 1951), for an estimate between two near phases.

There a short run stays in whichever phase it reaches, so Newton steps swing from side to side.
Small steps on chains that never restart turn them back whenever they stray, and the parameters
hover where both phases have their due.
"""

import numpy as np

from localergm.estimate.part import bounded_step
from localergm.estimate.simulator import Sample, Simulator, sweeps_per_draw
from localergm.estimate.span import Flags, Floats, solve, widened

_GAIN = 0.3
_MEMORY = 30  # In steps, of the yardstick.
_STEPS, _LEAST_STEPS, _SWEEPS, _SPACING = 150, 15, 64, 2


def track(simulator: Simulator, start: Sample, active: Flags) -> Sample | None:
    """Draws near the estimate, or None if the chains explode."""
    theta, most_work = start.theta, simulator.work + simulator.budget / 5
    first = _gradients(start, active).reshape(-1, active.sum())
    yardstick, history = first.T @ first / len(first), []
    thetas: list[Floats] = []
    simulator.ensemble.restart()
    while len(thetas) < (_STEPS if simulator.work < most_work else _LEAST_STEPS):
        sample = simulator.stretch(theta, _SWEEPS, _SPACING)
        if sample is None:
            return None
        history.append(_gradients(sample, active))
        gradients = history[-1].reshape(-1, active.sum())
        # Second moments about zero keep a step short while a chain is in the far phase.
        yardstick += (gradients.T @ gradients / len(gradients) - yardstick) / _MEMORY
        step = widened(active, _GAIN * solve(yardstick, gradients.mean(axis=0)))
        theta = theta + bounded_step(theta, step, simulator.part.decays)
        thetas.append(theta)
    settled = np.concatenate(history[len(thetas) // 3 :], axis=1)
    simulator.time = sweeps_per_draw(settled[None], _SPACING)
    theta = np.mean(thetas[len(thetas) // 3 :], axis=0)
    sweeps = min(max(100 * simulator.time, 2000), simulator.budget / 10 / simulator.sweep_work)
    return simulator.stretch(theta, sweeps, simulator.spacing(simulator.time))


def _gradients(sample: Sample, active: Flags) -> Floats:
    """What each draw says of the gradient, by replicate, draw and parameter."""
    free, *imputed = (chain.values.sum(axis=0)[..., active] for chain in sample.series)
    return np.asarray(sum(imputed) - free)

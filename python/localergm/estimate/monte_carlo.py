"""Monte Carlo maximum likelihood.

Short runs and Newton steps inside a trust region bring the simulated statistics near the observed
ones. One run is then lengthened until its reweighted maximum is precise. Last, a run that favours
dense graphs checks that no unseen phase has a say at the estimate.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from localergm.estimate.failures import SearchError, degenerate, unsettled
from localergm.estimate.part import SMALL_BLOCK, Part, Solution, bounded_step, pressing
from localergm.estimate.phases import unseen_distance
from localergm.estimate.precision import shortfall
from localergm.estimate.reweighting import Reweighted
from localergm.estimate.simulator import Sample, Simulator
from localergm.estimate.span import Flags, Floats, solve, widened
from localergm.estimate.stepper import Stepper

_MOST_ROUNDS = 150
_SLOW = 80.0  # An autocorrelation time, in sweeps, at which short runs mislead.


class Face(NamedTuple):
    """The graphs whose statistics, less the observed ones, score `level` under `direction`."""

    direction: Floats
    level: float

    def holds(self, statistics: Floats) -> Flags:
        return np.asarray(np.abs(statistics @ self.direction - self.level) < 1e-4)


class OutdoneError(Exception):
    """The search is heading for a face whose maximum is known."""


def search(
    part: Part, start: Solution, independent: Solution, seed: int, fitted: Sequence[Face] = ()
) -> Solution:
    """The maximum on the face of `start`. The narrower faces in `fitted` have been searched."""
    if not start.span.free.any():
        return replace(start, value=np.nan)
    return Search(part, start, seed, fitted).run(independent.theta)


class Search:
    def __init__(self, part: Part, pseudo: Solution, seed: int, fitted: Sequence[Face]) -> None:
        """`pseudo` gives the face, and the parameters that are free on it."""
        self.part, self.pseudo, self.fitted, self.rounds_near = part, pseudo, fitted, 0
        self.simulator = Simulator(part, pseudo.face, seed)
        self.stepper, self.free = Stepper(self.simulator, pseudo), pseudo.span.free
        self.short = 30.0 + 5 * self.free.sum()

    def run(self, safe: Floats) -> Solution:
        """Search from the pseudo-likelihood estimate, and failing that from `safe`."""
        starts: list[Callable[[], Sample]] = [
            lambda: self._start_near(self.pseudo.theta),
            lambda: self._start(safe),
        ]
        if self.part.largest_block > SMALL_BLOCK:
            starts.append(lambda: self._start_near(self._one_phase_estimate(safe)))
        for start in starts[:-1]:
            try:
                return self._search(start())
            except SearchError:
                if self.simulator.work > self.simulator.budget / 8:
                    raise
        return self._search(starts[-1]())

    def _start(self, theta: Floats) -> Sample:
        self.simulator.ensemble.restart()
        self.simulator.time, self.free = 3.0, self.pseudo.span.free
        return self.stepper.intact(self.simulator.draw(theta, self.short))

    def _start_near(self, theta: Floats) -> Sample:
        """Draws in another phase are further off than any misfit could put them."""
        sample = self._start(theta)
        here = self.stepper.view(sample, self.free)
        if here.is_stuck or here.distance**2 > 100 + 10 * self.part.bound.network.n_edges:
            raise degenerate(self.part)
        return sample

    def _one_phase_estimate(self, safe: Floats) -> Floats:
        """A start from chains that ignore other phases, since those can bar the way to it."""
        simulator, radius = self.simulator, 4.0
        most_work = simulator.work + simulator.budget / 20
        simulator.ensemble.keep_to_one_phase(True)
        sample = self._start(safe)
        for _ in range(30):
            simulator.learn(sample)
            here = self.stepper.view(sample, self.free)
            best = here.maximum()
            step = widened(self.free, here.newton_step if best is None else best.step)
            if best is not None:
                simulator.ensemble.keep_to_one_phase(False)
                return sample.theta + step
            if simulator.work > most_work:
                break
            sample, radius = self.stepper.advance(sample, self.free, here, step, radius, self.short)
        raise degenerate(self.part)

    def _search(self, sample: Sample) -> Solution:
        simulator, stepper, radius, draws = self.simulator, self.stepper, 0.0, self.short
        for _ in range(_MOST_ROUNDS):
            simulator.learn(sample)
            # Between phases the slowest statistic has little say in the coefficients.
            if (
                simulator.affordable_draws < (100 if stepper.trackings else 400)
                and simulator.time > 300
            ):
                break
            active, here = self._active(sample)
            best = None if here.is_stuck else here.maximum()
            is_slow = stepper.may_track and simulator.time > _SLOW and here.distance < 10
            if is_slow or (stepper.trackings and best is None):
                sample, radius = stepper.track(sample, active), 1.0
                continue
            if len(sample.series) > 1:
                self._check_escape(sample, active, best or here)
            if best is not None and (stepper.decays & ~self.free).any():
                self.free = self.free | stepper.decays
                continue
            step = widened(active, here.newton_step if best is None else best.step)
            if best is not None and self._serves(sample, active, here, best):
                growth = shortfall(simulator, active, best, tracked=stepper.trackings > 0)
                if growth > 1:
                    more = sample.sweeps * (min(1.1 * growth, 4) - 1)
                    most = (simulator.budget - simulator.work) / simulator.sweep_work + 100
                    sample = stepper.intact(simulator.extend(sample, min(more, most)))
                    draws = max(draws, sample.sweeps / simulator.time / 4)
                    continue
                if self.rounds_near:
                    raise OutdoneError
                far = unseen_distance(simulator, sample.theta + step, active, here)
                if sample.sweeps / simulator.time > 20 * far:
                    return self._solution(sample.theta + step, active, best)
                draws = 4 * sample.sweeps / simulator.time
            elif best is not None or here.distance < 1:
                draws *= 1.3
            radius = radius or max(here.distance / 2, 4)
            sample, radius = stepper.advance(sample, active, here, step, radius, draws)
        raise unsettled(self.part)

    def _check_escape(self, sample: Sample, active: Flags, goal: Reweighted) -> None:
        """With missing ties the likelihood can rise all the way to a narrower face."""
        imputed = sample.series[1].values.sum(axis=0)[sample.series[1].on_face.all(axis=0)]
        # Where nearly all completions lie on a face, the likelihood is hardly above its maximum.
        exponents = imputed[:, active] @ goal.step
        weights = np.exp(exponents - np.logaddexp.reduce(exponents))
        near = any(weights[face.holds(imputed)].sum() > 0.98 for face in self.fitted)
        self.rounds_near = self.rounds_near + 1 if near else 0
        if self.rounds_near >= 3:
            raise OutdoneError
        draws = sample.sweeps / self.simulator.time
        creeps = self.fitted and draws > 20_000 and not goal.is_identified
        if creeps or (draws > 2000 and goal.is_stuck):
            raise unsettled(self.part)

    def _active(self, sample: Sample) -> tuple[Flags, Reweighted]:
        """The free parameters, less the decays that press against a bound."""
        active = self.free
        while True:
            here = self.stepper.view(sample, active)
            held = pressing(sample.theta, widened(active, here.newton_step), self.stepper.decays)
            if not held.any():
                return active, here
            active = active & ~held

    def _serves(self, sample: Sample, active: Flags, here: Reweighted, best: Reweighted) -> bool:
        """Whether more draws at these parameters are as good as new ones at the maximum."""
        if best.is_stuck:
            return False
        if (curved := self.stepper.decays[active]).any():
            # The reweighting is linear in a decay, so it holds only nearby.
            step = widened(active, best.step)
            unit = np.eye(len(curved))[curved]
            spread = np.sqrt((solve(best.information, unit.T) * unit.T).sum(axis=0))
            near = np.abs(best.step[curved]) < np.maximum(0.1 * spread, 1.5 * best.errors(unit))
            if (
                not near.all()
                or (bounded_step(sample.theta, step, self.stepper.decays) != step).any()
            ):
                return False
        if self.stepper.trackings:
            return True
        # A phase that is rare at the maximum is best measured from where it is common.
        excess = np.trace(solve(best.covariance, here.covariance)) - len(best.step)
        return best.efficiency > 0.7 or bool(excess > 3 + 0.2 * len(best.step))

    def _solution(self, theta: Floats, active: Flags, best: Reweighted) -> Solution:
        errors = best.errors(self.part.design.to_user[:, active])
        span = self.pseudo.span._replace(free=self.free)
        return Solution(theta, self.pseudo.face, span, best.information, active, mc_error=errors)

"""Monte Carlo maximum likelihood.

Short runs and Newton steps inside a trust region bring the simulated statistics near the observed
ones. One run is then lengthened until its reweighted maximum is precise. Last, a run that favours
dense graphs checks that no unseen phase has a say at the estimate.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from localergm.estimate.failures import SearchError, degenerate, unsettled
from localergm.estimate.part import SMALL_BLOCK, Part, Solution, bounded_step, pressing
from localergm.estimate.phases import unseen_distance
from localergm.estimate.reweighting import Reweighted
from localergm.estimate.simulator import Sample, Simulator
from localergm.estimate.span import Flags, Floats, solve, square
from localergm.estimate.tracking import track

# Monte Carlo errors, in standard errors: of a fit that takes no time, of most, of one that has used
# a sixth of its budget, and of one that has used it all.
_FINE, _USUAL, _COARSE, _WORST = 0.01, 0.03, 0.1, 0.25
_NO_TIME = 5e7
_MOST_ROUNDS, _MOST_TRACKINGS = 150, 4
_SLOW = 80.0  # An autocorrelation time, in sweeps, at which short runs mislead.
_NEAR_PHASE = 60.0  # In standard deviations. Sweeps may cross to a phase within this distance.
_LONGEST_STEP = 10.0  # In any coefficient, however little the draws vary.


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
        self.floor = np.zeros((len(pseudo.theta),) * 2)
        self.floor[np.ix_(pseudo.estimated, pseudo.estimated)] = 1e-4 * pseudo.information
        self.decays = part.decays & part.movable(pseudo.span)
        self.free, self.trackings = pseudo.span.free, 0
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
        return self._intact(self.simulator.draw(theta, self.short))

    def _start_near(self, theta: Floats) -> Sample:
        """Draws in another phase are further off than any misfit could put them."""
        sample = self._start(theta)
        here = self._view(sample, self.free)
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
            here = self._view(sample, self.free)
            best = here.maximum()
            step = self._widened(self.free, here.newton_step if best is None else best.step)
            if best is not None:
                simulator.ensemble.keep_to_one_phase(False)
                return sample.theta + step
            if simulator.work > most_work:
                break
            sample, radius = self._advance(sample, self.free, here, step, radius, self.short)
        raise degenerate(self.part)

    def _intact(self, sample: Sample | None) -> Sample:
        if sample is None:
            raise degenerate(self.part)
        return sample

    def _view(self, sample: Sample, active: Flags) -> Reweighted:
        return Reweighted.of(sample.series, active, self.floor)

    def _widened(self, active: Flags, step: Floats) -> Floats:
        full = np.zeros(len(active))
        full[active] = step
        return full

    def _search(self, sample: Sample) -> Solution:
        simulator, radius, draws = self.simulator, 0.0, self.short
        for _ in range(_MOST_ROUNDS):
            simulator.learn(sample)
            # Between phases the slowest statistic has little say in the coefficients.
            if (
                simulator.affordable_draws < (100 if self.trackings else 400)
                and simulator.time > 300
            ):
                break
            active, here = self._active(sample)
            best = None if here.is_stuck else here.maximum()
            is_slow = self._may_track and simulator.time > _SLOW and here.distance < 10
            if is_slow or (self.trackings and best is None):
                sample, radius = self._track(sample, active), 1.0
                continue
            if len(sample.series) > 1:
                self._check_escape(sample, active, best or here)
            if best is not None and (self.decays & ~self.free).any():
                self.free = self.free | self.decays
                continue
            step = self._widened(active, here.newton_step if best is None else best.step)
            if best is not None and self._serves(sample, active, here, best):
                growth = self._shortfall(active, best)
                if growth > 1:
                    more = sample.sweeps * (min(1.1 * growth, 4) - 1)
                    most = (simulator.budget - simulator.work) / simulator.sweep_work + 100
                    sample = self._intact(simulator.extend(sample, min(more, most)))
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
            sample, radius = self._advance(sample, active, here, step, radius, draws)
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
            here = self._view(sample, active)
            held = pressing(sample.theta, self._widened(active, here.newton_step), self.decays)
            if not held.any():
                return active, here
            active = active & ~held

    def _serves(self, sample: Sample, active: Flags, here: Reweighted, best: Reweighted) -> bool:
        """Whether more draws at these parameters are as good as new ones at the maximum."""
        if best.is_stuck:
            return False
        if (curved := self.decays[active]).any():
            # The reweighting is linear in a decay, so it holds only nearby.
            step = self._widened(active, best.step)
            unit = np.eye(len(curved))[curved]
            spread = np.sqrt((solve(best.information, unit.T) * unit.T).sum(axis=0))
            near = np.abs(best.step[curved]) < np.maximum(0.1 * spread, 1.5 * best.errors(unit))
            if not near.all() or (bounded_step(sample.theta, step, self.decays) != step).any():
                return False
        if self.trackings:
            return True
        # A phase that is rare at the maximum is best measured from where it is common.
        excess = np.trace(solve(best.covariance, here.covariance)) - len(best.step)
        return best.efficiency > 0.7 or bool(excess > 3 + 0.2 * len(best.step))

    def _shortfall(self, active: Flags, best: Reweighted) -> float:
        """By what factor the run should grow."""
        combinations = square(self.part.design.to_user, active)
        spreads = np.sqrt((combinations.T * solve(best.information, combinations.T)).sum(axis=0))
        ratios = np.append(best.errors(combinations) / spreads, best.spread_error() / 1.5)
        error = float(np.quantile(ratios[:-1], min(1, 0.9 + 10 / len(ratios))).clip(ratios[-1]))
        used = self.simulator.work / self.simulator.budget
        if used > 1 and (error > _WORST or not best.is_identified):
            raise unsettled(self.part)
        goal = _WORST if used > 1 else _COARSE if used > 1 / 6 or self.trackings else _USUAL
        # The covariance of many statistics needs many draws.
        goal = min(goal, goal / _USUAL / math.sqrt(25 * active.sum())) if used <= 1 else goal
        if self.simulator.work < _NO_TIME / 2:
            fine = min((error / _FINE) ** 2, _NO_TIME / self.simulator.work)
            return max(fine, (error / goal) ** 2)
        return (error / goal) ** 2 if best.is_identified else 4.0

    def _advance(
        self,
        sample: Sample,
        active: Flags,
        here: Reweighted,
        step: Floats,
        radius: float,
        draws: float,
    ) -> tuple[Sample, float]:
        """The draws some way along `step`, and the new radius of the trust region."""
        step, growth = self._bounded(sample, step), 2.0
        radius = min(radius, 1 + 2 * here.distance)
        while self.simulator.work < self.simulator.budget:
            step = step * min(1, radius / max(here.length(step[active]), 1e-300))
            length = here.length(step[active])
            trial, there = self._try(sample, active, here, step, draws)
            if there is not None and self._is_on_brink(here, there, length):
                return self._track(sample, active), 1.0
            if trial is not None and there is not None:
                return trial, max(radius, growth * max(length, there.length(step[active])))
            if there is not None and growth > 1 and not here.overlaps(there):
                # Another phase bars the way, so first make what progress there is alongside it.
                sideways = self._bounded(sample, self._widened(active, here.step_along(there)))
                while here.length(sideways[active]) > 0.7:
                    if trial := self._try(sample, active, here, sideways, draws)[0]:
                        return trial, radius
                    sideways = sideways / 2
            radius, growth = length / 2, 1.0
            # Only a small block's chain can be trusted in the narrow strip where phases mix.
            crosses = there is not None and self.part.largest_block <= SMALL_BLOCK
            if radius < (1e-5 if crosses else 0.02):
                raise degenerate(self.part)
        raise unsettled(self.part)

    def _is_on_brink(self, here: Reweighted, there: Reweighted, length: float) -> bool:
        """Whether a short step near the maximum has tipped a large block into a near phase."""
        moved = math.sqrt(here.squared_distances(there.gradient - here.gradient))
        is_short = self._may_track and here.distance < 10 and length < 3
        return bool(is_short and 3 * length + 5 < moved < _NEAR_PHASE)

    @property
    def _may_track(self) -> bool:
        """A small block's jumps cross between phases unaided."""
        is_large = self.part.largest_block > SMALL_BLOCK
        return is_large and not self.trackings and self.simulator.keeps_to_face

    def _track(self, sample: Sample, active: Flags) -> Sample:
        self.trackings += 1
        if self.trackings > _MOST_TRACKINGS:
            raise degenerate(self.part)
        return self._intact(track(self.simulator, sample, active))

    def _bounded(self, sample: Sample, step: Floats) -> Floats:
        step = bounded_step(sample.theta, step, self.decays)
        return step / max(float(np.abs(step).max()) / _LONGEST_STEP, 1)

    def _try(
        self, sample: Sample, active: Flags, here: Reweighted, step: Floats, draws: float
    ) -> tuple[Sample | None, Reweighted | None]:
        """The draws after `step` if they are nearer the data; their view unless they explode."""

        def is_hopeless(pilot: Sample) -> bool:
            return here.distance_of(self._view(pilot, active).gradient) > 2 * here.distance + 10

        # Only a small block would come back from a far denser phase, whose sweeps are the slowest.
        sweep_work = self.simulator.sweep_work
        is_large = self.part.largest_block > SMALL_BLOCK
        trial = self.simulator.draw(
            sample.theta + step, draws, give_up=is_hopeless if is_large else None
        )
        if trial is None:
            return None, None
        there = self._view(trial, active)
        noise = 2 * math.sqrt(active.sum() * self.simulator.time / sample.sweeps)
        distance = here.distance_of(there.gradient)
        # Draws from two phases are far off by the old yardstick, and may be near by their own.
        if distance > here.distance and here.overlaps(there):
            distance = min(distance, there.distance)
        if distance < here.distance + noise and there.is_stuck <= here.is_stuck:
            return trial, there
        # The budget follows the cost of a sweep, which must be that of graphs like the data.
        self.simulator.sweep_work = sweep_work
        self.simulator.ensemble.restart()
        return None, there

    def _solution(self, theta: Floats, active: Flags, best: Reweighted) -> Solution:
        errors = best.errors(self.part.design.to_user[:, active])
        span = self.pseudo.span._replace(free=self.free)
        return Solution(theta, self.pseudo.face, span, best.information, active, mc_error=errors)

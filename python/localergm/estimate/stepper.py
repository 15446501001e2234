"""The steps of a Monte Carlo fit: inside a trust region, or by tracking between near phases."""

import math

import numpy as np

from localergm.estimate.failures import degenerate, unsettled
from localergm.estimate.part import SMALL_BLOCK, Solution, bounded_step
from localergm.estimate.reweighting import Reweighted
from localergm.estimate.simulator import Sample, Simulator
from localergm.estimate.span import Flags, Floats, widened
from localergm.estimate.tracking import track

_MOST_TRACKINGS = 4
_NEAR_PHASE = 60.0  # In standard deviations. Sweeps may cross to a phase within this distance.
_LONGEST_STEP = 10.0  # In any coefficient, however little the draws vary.


class Stepper:
    def __init__(self, simulator: Simulator, pseudo: Solution) -> None:
        self.simulator, self.part, self.trackings = simulator, simulator.part, 0
        self.decays = self.part.decays & self.part.movable(pseudo.span)
        self.floor = np.zeros((len(pseudo.theta),) * 2)
        self.floor[np.ix_(pseudo.estimated, pseudo.estimated)] = 1e-4 * pseudo.information

    def intact(self, sample: Sample | None) -> Sample:
        if sample is None:
            raise degenerate(self.part)
        return sample

    def view(self, sample: Sample, active: Flags) -> Reweighted:
        return Reweighted.of(sample.series, active, self.floor)

    def advance(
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
                return self.track(sample, active), 1.0
            if trial is not None and there is not None:
                return trial, max(radius, growth * max(length, there.length(step[active])))
            if there is not None and growth > 1 and not here.overlaps(there):
                # Another phase bars the way, so first make what progress there is alongside it.
                sideways = self._bounded(sample, widened(active, here.step_along(there)))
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
        is_short = self.may_track and here.distance < 10 and length < 3
        return bool(is_short and 3 * length + 5 < moved < _NEAR_PHASE)

    @property
    def may_track(self) -> bool:
        """A small block's jumps cross between phases unaided."""
        is_large = self.part.largest_block > SMALL_BLOCK
        return is_large and not self.trackings and self.simulator.keeps_to_face

    def track(self, sample: Sample, active: Flags) -> Sample:
        self.trackings += 1
        if self.trackings > _MOST_TRACKINGS:
            raise degenerate(self.part)
        return self.intact(track(self.simulator, sample, active))

    def _bounded(self, sample: Sample, step: Floats) -> Floats:
        step = bounded_step(sample.theta, step, self.decays)
        return step / max(float(np.abs(step).max()) / _LONGEST_STEP, 1)

    def _try(
        self, sample: Sample, active: Flags, here: Reweighted, step: Floats, draws: float
    ) -> tuple[Sample | None, Reweighted | None]:
        """The draws after `step` if they are nearer the data; their view unless they explode."""

        def is_hopeless(pilot: Sample) -> bool:
            return here.distance_of(self.view(pilot, active).gradient) > 2 * here.distance + 10

        # Only a small block would come back from a far denser phase, whose sweeps are the slowest.
        sweep_work = self.simulator.sweep_work
        is_large = self.part.largest_block > SMALL_BLOCK
        trial = self.simulator.draw(
            sample.theta + step, draws, give_up=is_hopeless if is_large else None
        )
        if trial is None:
            return None, None
        there = self.view(trial, active)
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

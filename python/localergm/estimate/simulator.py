"""Runs of the chains of a Monte Carlo fit, and the work that they may take."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from localergm import _core
from localergm.estimate.part import FAR, SMALL_BLOCK, Part
from localergm.estimate.reweighting import Series, mean_errors
from localergm.estimate.span import Floats

_MOST_VALUES = 20_000_000
# Work is counted, so that a seed fixes the result. A unit is about a nanosecond.
_SHORTEST_RUN = 1e6
_BUDGET_SWEEPS, _LEAST_BUDGET, _MOST_BUDGET = 3e5, 5e9, 3e11


@dataclass(frozen=True, eq=False)
class Sample:
    """The draws at `theta`: of whole graphs, then of the missing ties if there are any."""

    theta: Floats
    series: list[Series]
    spacing: int

    @property
    def sweeps(self) -> int:
        return int(self.series[0].on_face[0].size) * self.spacing


def new_ensemble(part: Part, terms: _core.Terms, seed: int) -> _core.Ensemble:
    most_groups = min(max(400 // max(len(part.design.labels), 1), 1), 16)
    return _core.Ensemble(terms, part.observed, most_groups, seed)


def sweeps_per_draw(values: Floats, spacing: int) -> float:
    """The autocorrelation time of the slowest statistic, in sweeps."""
    totals = values.sum(axis=0).reshape(-1, values.shape[-1])
    times = len(totals) * mean_errors(totals) ** 2 / totals.var(axis=0).clip(1e-100)
    # The largest of very many noisy figures says more about the noise.
    return float(max(np.quantile(times, min(1, 10 / len(times) + 0.9)), 1)) * spacing


class Simulator:
    def __init__(self, part: Part, face: Floats, seed: int) -> None:
        self.part, self.face, self.seed = part, face, seed
        self.ensemble = new_ensemble(part, part.terms, seed)
        self.work, self.sweep_work, self.time = 0.0, _SHORTEST_RUN, 3.0
        # Single toggles may not connect the graphs on a face, as when no node has degree 3. So the
        # chain is let off it, and the draws that are off are set aside.
        self.keeps_to_face = part.moves_on(face)
        self.pull = FAR if self.keeps_to_face else 2.0

    def of(self, part: Part) -> "Simulator":
        """Chains on other blocks, whose runs are as long as these."""
        other = Simulator(part, self.face, self.seed ^ int(self.work))
        other.time, other.pull = self.time, self.pull
        return other

    @property
    def budget(self) -> float:
        return min(max(_BUDGET_SWEEPS * self.sweep_work, _LEAST_BUDGET), _MOST_BUDGET)

    @property
    def affordable_draws(self) -> float:
        """The independent draws that the whole budget would buy."""
        return self.budget / self.sweep_work / self.time

    def spacing(self, time: float) -> int:
        """The sweeps between draws, where the slowest statistic has this autocorrelation time.

        The coefficients depend most on contrasts that mix far faster, so draws come as often as
        they cost little beside the sweeps.
        """
        draw_work = 50 * self.part.bound.network.n_edges + 2000 * len(self.face)
        return max(int(min(time / 3, 4 * draw_work / self.sweep_work)), 1)

    def draw(
        self,
        theta: Floats,
        independent_draws: float,
        tilt: float = 0.0,
        give_up: Callable[[Sample], bool] | None = None,
    ) -> Sample | None:
        """About so many draws' worth at `theta`, or None if the chain explodes there.

        The run ends early if its first stretch satisfies `give_up`.
        """
        sweeps = max(independent_draws * self.time, min(_SHORTEST_RUN / self.sweep_work, 1000))
        sweeps = min(sweeps, max(self.budget / 30 / self.sweep_work, 30))
        burn_in = math.ceil(min(3 * self.time, sweeps / 2)) + 2
        spacing, first_pull = self.spacing(min(self.time, sweeps / 30)), self.pull
        first = sweeps / 8 if give_up and self.keeps_to_face else sweeps
        while True:
            series = self._run(theta, burn_in, first, spacing, tilt)
            shares = [chain.on_face.mean(axis=(1, 2)).min() for chain in series or []]
            # A strong pull can trap a small block's chain off the face, and its draws are cheap.
            enough = max(0.8 / self.pull, 0.05) if self.part.largest_block <= SMALL_BLOCK else 0.4
            if series and min(shares) >= enough:
                break
            self.ensemble.restart()
            if self.pull >= FAR:
                self.pull = first_pull
                return None
            self.pull = self.pull + 1 if self.pull < 10 else 2 * self.pull
        sample = Sample(theta, series, spacing)
        if first == sweeps or (give_up and give_up(sample)):
            return sample
        return self.extend(sample, sweeps - first)

    def stretch(self, theta: Floats, sweeps: float, spacing: int) -> Sample | None:
        """So many more sweeps of the chains as they stand, now at `theta`."""
        series = self._run(theta, 0, sweeps, spacing, 0.0)
        return None if series is None else Sample(theta, series, spacing)

    def settle_from_complete(self, theta: Floats) -> None:
        """Leave the chains where they come to rest when they start from complete graphs."""
        theta = theta + self.pull * self.face
        self.ensemble.scores(theta, (1, 1, 1), 30.0 * self.part.largest_block**2)
        self.ensemble.scores(theta, (30 + math.ceil(10 * self.time), 1, 1))

    def extend(self, sample: Sample, sweeps: float) -> Sample | None:
        """`sample` with about so many more sweeps of the chains that drew it."""
        series, spacing = sample.series, sample.spacing
        while series[0].values.size * (1 + sweeps / sample.sweeps) > _MOST_VALUES:
            series, spacing = [chain.thinned() for chain in series], 2 * spacing
        more = self._run(sample.theta, 0, sweeps, spacing, 0.0)
        if more is None:
            return None
        return Sample(sample.theta, list(map(Series.joined, series, more)), spacing)

    def learn(self, sample: Sample) -> None:
        """Size the next runs by how well this one mixed."""
        time = max(sweeps_per_draw(chain.values, sample.spacing) for chain in sample.series)
        self.time = min(time, 4 * self.time)

    def _run(
        self, theta: Floats, burn_in: int, sweeps: float, spacing: int, tilt: float
    ) -> list[Series] | None:
        replicates = self.ensemble.replicates
        draws = math.ceil(sweeps / spacing / replicates)
        drawn = self.ensemble.scores(theta + self.pull * self.face, (burn_in, draws, spacing), tilt)
        if drawn is None:
            self.work += 20 * self.sweep_work
            return None
        *chains, work = drawn
        self.work += work
        self.sweep_work = max(work / replicates / (burn_in + draws * spacing), 1.0)
        present = [values for values in chains if values is not None]
        if self.keeps_to_face:
            return [Series(values, np.ones(values.shape[:-1], bool)) for values in present]
        scores = [values @ self.face for values in present]
        best = scores[1].max(axis=(1, 2), keepdims=True) if scores[1:] else 0
        return [Series(x, score > best - 1e-4) for x, score in zip(present, scores, strict=True)]

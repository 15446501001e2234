"""The log-likelihood of a dependent model, by path sampling (Gelman and Meng 1998).

The path is the line from the fit of the dyad-independent terms, whose likelihood is exact. Along
it the slope of the log-likelihood is a mean of simulated statistics and its curvature a variance,
so each stretch is integrated as a cubic, and halved while the two disagree.
"""

import math
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from localergm import _core
from localergm.errors import LocalErgmError
from localergm.estimate.boundary import approach
from localergm.estimate.independent import independent_fit
from localergm.estimate.part import FAR, Part
from localergm.estimate.reweighting import mean_errors
from localergm.estimate.simulator import new_ensemble, sweeps_per_draw
from localergm.estimate.span import Floats

# The Monte Carlo error to aim for, each with the work (in about nanoseconds) that may go on it.
_GOALS = ((0.02, 2e8), (0.1, 2e9), (0.3, 2e10))
_FINE = 0.004, 2e8
_MOST_POINTS = 100


@dataclass
class Point:
    """The runs at one point of the path."""

    share: float
    time: float  # The autocorrelation time, in sweeps.
    sweeps: float = 0
    work: float = 0
    runs: list[list[Floats]] = field(default_factory=list)
    slope: float = 0
    curvature: float = 0
    error: float = 0

    def add(self, chains: list[Floats], spacing: int, work: float) -> None:
        self.runs.append([values.sum(axis=0).reshape(-1, 1) for values in chains])
        self.sweeps, self.work = self.sweeps + len(self.runs[-1][0]) * spacing, self.work + work
        self.time = sweeps_per_draw(chains[0], spacing)
        series = [np.concatenate(runs) for runs in zip(*self.runs, strict=True)]
        signs = (-1, 1)[: len(series)]
        self.slope = float(np.dot(signs, [values.mean() for values in series]))
        self.curvature = float(np.dot(signs, [values.var() for values in series]))
        self.error = math.hypot(*(mean_errors(values)[0] for values in series))


class Path:
    def __init__(self, part: Part, theta: Floats, face: Floats, seed: int) -> None:
        """The path stops short of a face on which a chain might not move."""
        choices = part.choices(conditional=False)
        reference = independent_fit(part, choices)
        self.rest = approach(part, theta, face, seed)
        self.origin = reference.theta + self.rest.pull * reference.face
        self.origin_value = choices.evaluate(self.origin, 0 * face)[0]
        self.theta = theta + self.rest.pull * face
        self.ensemble = new_ensemble(part, _softened(part), seed)

    def log_likelihood(self, *, fine: bool = False) -> tuple[float, float]:
        """The log-likelihood at the end of the path, and its Monte Carlo error."""
        points = [self._point(share, 3.0) for share in np.linspace(0, 1, 5)]
        for goal, most_work in (_FINE, *_GOALS) if fine else _GOALS:
            for _ in range(4):
                self._refine(points, goal, most_work)
                error = float(np.linalg.norm(self._errors(points)))
                if error < goal or _work(points) > most_work:
                    break
                self._lengthen(points, 0.9 * goal, most_work)
        value = sum(
            (b.share - a.share) * (a.slope + b.slope) / 2
            + (b.share - a.share) ** 2 * (a.curvature - b.curvature) / 12
            for a, b in pairwise(points)
        )
        error = math.hypot(*self._errors(points), self.rest.error)
        return self.origin_value + value + self.rest.gain, error

    def _point(self, share: float, time: float) -> Point:
        point = Point(float(share), time)
        self._run(point, 60 * time)
        while point.sweeps < min(30 * point.time, 1e5):
            self._run(point, point.sweeps)
        return point

    def _run(self, point: Point, sweeps: float) -> None:
        self.ensemble.restart()
        spacing = max(int(point.time / 3), 1)
        draws = math.ceil(sweeps / spacing / self.ensemble.replicates)
        schedule = math.ceil(5 * point.time) + 10, draws, spacing
        drawn = self.ensemble.slopes(self.origin, self.theta, point.share, schedule)
        if drawn is None:
            raise LocalErgmError(
                "The log-likelihood cannot be computed: the model is degenerate close to the "
                "estimate, where its probability jumps to graphs that are far denser."
            )
        point.add([values for values in drawn[:2] if values is not None], spacing, drawn[2])

    def _refine(self, points: list[Point], goal: float, most_work: float) -> None:
        """Halve the stretches whose ends do not fit a smooth curve."""
        while len(points) < _MOST_POINTS:
            doubts = [_doubt(a, b) for a, b in pairwise(points)]
            worst = int(np.argmax(doubts))
            a, b = points[worst : worst + 2]
            noise = (b.share - a.share) * math.hypot(a.error, b.error)
            if doubts[worst] < max(goal / 2, noise / 2 * (_work(points) > most_work)):
                return
            points.insert(worst + 1, self._point((a.share + b.share) / 2, max(a.time, b.time)))

    def _errors(self, points: list[Point]) -> Floats:
        shares = np.array([0, *(point.share for point in points), 1])
        return np.asarray((shares[2:] - shares[:-2]) / 2 * [point.error for point in points])

    def _lengthen(self, points: list[Point], goal: float, most_work: float) -> None:
        """Spend work where it cuts the error most (Neyman's allocation)."""
        spent = np.array([point.work for point in points])
        merits = self._errors(points) * np.sqrt(spent)
        total = min((merits.sum() / goal) ** 2, 1.05 * most_work)
        for point, work in zip(points, total * merits / merits.sum(), strict=True):
            if work > 1.2 * point.work:
                self._run(point, point.sweeps * min(work / point.work - 1, 100))


def _work(points: list[Point]) -> float:
    return sum(point.work for point in points)


def _doubt(a: Point, b: Point) -> float:
    """About the error of the cubic rule, beyond what noise explains."""
    width, rise = b.share - a.share, b.slope - a.slope
    curvatures = abs(a.curvature) + abs(b.curvature)
    noise = 2 * math.hypot(a.error, b.error) + width * curvatures * math.sqrt(
        max(a.time / a.sweeps, b.time / b.sweeps)
    )
    misfit = abs(rise - width * (a.curvature + b.curvature) / 2) - noise
    correction = width**2 * abs(a.curvature - b.curvature) / 12
    return max(width * misfit / 4, correction / 5)


def _softened(part: Part) -> _core.Terms:
    """The terms, with infinite offsets and any cap as penalties that the path can phase in."""
    design, specs = part.design, list(part.design.specs)
    if design.max_out_degree is not None:
        excess = {"kind": "degree", "of": "out", "shape": "choose"}
        specs.append({**excess, "value": design.max_out_degree + 1.0, "offset": [-np.inf]})
    for index, spec in enumerate(specs):
        if "offset" in spec:
            finite = np.nan_to_num(spec["offset"], posinf=2 * FAR, neginf=-2 * FAR)
            specs[index] = {**spec, "offset": finite.tolist()}
    return _core.Terms(specs, design.n_nodes, design.directed, design.size_scaling)

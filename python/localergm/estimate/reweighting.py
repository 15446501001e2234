"""The likelihood near the parameters of a simulation, by importance sampling.

This is the approximation of Geyer and Thompson (1992), taken for each group of blocks on its own.
With missing ties it is the difference of two such terms (Handcock and Gile 2010).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from localergm import _core
from localergm.estimate.span import Flags, Floats, solve, square

# A maximum whose weights keep less than this share of the draws is beyond the simulation's reach.
_LEAST_EFFICIENCY = 0.2
# Steps treat at most this share of the information in any direction as missing.
_MOST_MISSING = 0.98


def mean_errors(series: Floats) -> Floats:
    """The Monte Carlo error of the mean of each column of a chain."""
    length = -(-len(series) // 2000)
    batches = series[: len(series) // length * length].reshape(-1, length, series.shape[1])
    means = batches.mean(axis=1)
    return np.asarray(
        np.sqrt(means.var(axis=0) * _core.autocorrelation_times(means.T) / len(means))
    )


class Series(NamedTuple):
    """Statistics less the observed ones, by group, replicate, draw and parameter."""

    values: Floats
    on_face: Flags

    def joined(self, later: Self) -> Self:
        return type(self)(*(np.concatenate(pair, axis=2) for pair in zip(self, later, strict=True)))

    def thinned(self) -> Self:
        return type(self)(self.values[:, :, 1::2], self.on_face[:, :, 1::2])


class Weighted:
    """The draws of one chain, by group, draw and parameter, reweighted to parameters `step` on."""

    def __init__(self, values: Floats, on_face: Flags, step: Floats) -> None:
        exponents = np.where(on_face, np.einsum("gnp,p->gn", values, step), -np.inf)
        top = exponents.max(axis=1, keepdims=True)
        weights = np.exp(exponents - top)
        totals = weights.sum(axis=1, keepdims=True)
        self.log_mean = float((top + np.log(totals)).sum())
        self.weights = weights / totals
        self.efficiency = float((1 / (self.weights**2).sum(axis=1) / on_face.sum(axis=1)).min())
        means = np.einsum("gn,gnp->gp", self.weights, values)
        self.mean: Floats = means.sum(axis=0)
        self.centred: Floats = values - means[:, None]

    @cached_property
    def covariance(self) -> Floats:
        scaled = self.centred * np.sqrt(self.weights)[..., None]
        flat = scaled.reshape(self.weights.size, len(self.mean))
        return np.asarray(flat.T @ flat)

    def influence(self, values: Floats) -> Floats:
        """A chain whose plain mean errs as the weighted means of centred `values` do in sum."""
        return np.asarray(np.einsum("gn,gnp->np", self.weights, values) * values.shape[1])


@dataclass(frozen=True, eq=False)
class Reweighted:
    """The likelihood at `step` from the parameters of a simulation, in its `active` parameters.

    `floor` is added to the covariance, which is singular where the draws do not vary.
    """

    chains: list[tuple[Floats, Flags]]  # The free chain, then any over the missing ties.
    floor: Floats
    step: Floats

    @classmethod
    def of(cls, series: list[Series], active: Flags, floor: Floats) -> Self:
        groups, replicates, draws = series[0].on_face.shape
        shape = groups, replicates * draws
        chains = [
            (values[..., active].reshape(*shape, int(active.sum())), on_face.reshape(shape))
            for values, on_face in series
        ]
        return cls(chains, square(floor, active), np.zeros(active.sum()))

    @cached_property
    def weighted(self) -> list[Weighted]:
        return [Weighted(values, on_face, self.step) for values, on_face in self.chains]

    @property
    def value(self) -> float:
        free, *imputed = self.weighted
        return sum(chain.log_mean for chain in imputed) - free.log_mean

    @property
    def gradient(self) -> Floats:
        free, *imputed = self.weighted
        return imputed[0].mean - free.mean if imputed else -free.mean

    @property
    def efficiency(self) -> float:
        return min(chain.efficiency for chain in self.weighted)

    @cached_property
    def covariance(self) -> Floats:
        """Of the statistics of a whole network."""
        covariance = self.weighted[0].covariance
        return covariance + self.floor + np.diag(1e-10 * covariance.diagonal() + 1e-30)

    @property
    def is_stuck(self) -> bool:
        """Whether the draws hardly vary in some direction."""
        return bool(np.trace(solve(self.covariance, self.floor)) > 0.1)

    @cached_property
    def _missing(self) -> tuple[Floats, Floats]:
        """The missing share of the information in each of its principal directions, and those."""
        root = np.linalg.cholesky(self.covariance)
        half = np.linalg.solve(root, self.weighted[1].covariance)
        shares, directions = np.linalg.eigh(np.linalg.solve(root, half.T))
        return shares, root @ directions

    @property
    def is_identified(self) -> bool:
        return len(self.chains) == 1 or self._missing[0].max(initial=0) < _MOST_MISSING

    @cached_property
    def information(self) -> Floats:
        if len(self.chains) == 1:
            return self.covariance
        shares, directions = self._missing
        # A share above one only says that the free chain is far from the data.
        left = np.where(shares > 1, 0.5, 1 - shares.clip(0, _MOST_MISSING))
        return np.asarray(directions * left @ directions.T)

    @cached_property
    def newton_step(self) -> Floats:
        return solve(self.information, self.gradient)

    @property
    def distance(self) -> float:
        """From here to the maximum, in standard errors."""
        return self.distance_of(self.gradient)

    def step_along(self, other: "Reweighted") -> Floats:
        """The Newton step that leaves the odds of the `other` draws as they are."""
        normal = other.gradient - self.gradient
        towards = solve(self.information, normal)
        return np.asarray(
            self.newton_step - towards * (towards @ self.gradient) / (towards @ normal)
        )

    def overlaps(self, other: "Reweighted") -> bool:
        """Whether a fair share of the `other` draws would pass for these, in every group."""
        centres = self.chains[0][0][:, :1] - self.weighted[0].centred[:, :1]
        near = self.squared_distances(other.chains[0][0] - centres) < 9 + 3 * len(self.step)
        return bool(near.mean(axis=1).min() > 0.1)

    def distance_of(self, gradient: Floats) -> float:
        return float(np.sqrt(abs(gradient @ solve(self.information, gradient))))

    def length(self, step: Floats) -> float:
        """By how many standard deviations `step` moves the statistics."""
        return float(np.sqrt(step @ self.covariance @ step))

    def maximum(self) -> "Reweighted | None":
        """The maximum, if the draws reach it."""
        here = self
        for _ in range(40):
            if here.distance < 1e-3:
                return here
            for share in (1, 0.5, 0.2, 0.05):
                trial = Reweighted(self.chains, self.floor, here.step + share * here.newton_step)
                if trial.value > here.value:
                    break
            if trial.efficiency < _LEAST_EFFICIENCY:
                return None
            here = trial
        return None

    def errors(self, combinations: Floats) -> Floats:
        """The Monte Carlo errors of `combinations @ step` at a maximum."""
        sensitivity = solve(self.information, combinations.T)
        parts = [
            mean_errors(chain.influence(chain.centred) @ sensitivity) for chain in self.weighted
        ]
        return np.asarray(np.linalg.norm(parts, axis=0))

    def squared_distances(self, centred: Floats) -> Floats:
        precision = solve(self.covariance, np.eye(len(self.step)))
        return np.asarray(np.einsum("...p,...p->...", centred @ precision, centred))

    def spread_error(self) -> float:
        """The relative Monte Carlo error of a standard error. A rare phase makes it large."""
        free = self.weighted[0]
        squares = self.squared_distances(free.centred)
        squares -= (free.weights * squares).sum(axis=1, keepdims=True)
        error = mean_errors(free.influence(squares[..., None]))[0]
        return float(error / 2 / np.sqrt(len(self.step)))

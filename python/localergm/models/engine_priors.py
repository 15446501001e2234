"""Priors in the engine's units, in which numeric covariates are standardized."""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from localergm.errors import LocalErgmError, listing
from localergm.models.priors import (
    CoefficientPrior,
    Distribution,
    Gamma,
    Matrix,
    Normal,
    PrecisionPrior,
    Uniform,
    Wishart,
)

Floats: TypeAlias = NDArray[np.float64]
EnginePrior: TypeAlias = tuple[Any, ...]


class EnginePriors(NamedTuple):
    """Each prior as its kind followed by its arguments, as `_core.Problem` takes them.

    - `mean`, `between`: `("normal", mean, precision)`, `("uniform", low, high)` or
      `("fixed", values)`; `between` is None without between terms.
    - `precision`: `("gamma", shape, rate)`, `("wishart", df, scale)` or `("fixed", matrix)`.
    - `concentration`: `("gamma", shape, rate)` or `("fixed", value)`.
    """

    mean: EnginePrior
    between: EnginePrior | None
    precision: EnginePrior
    concentration: EnginePrior


def allows_centring(
    coefficients: CoefficientPrior, precision: PrecisionPrior | None = None
) -> bool:
    """Whether these priors keep their form when centring mixes the coefficients.

    A box does not, nor do independent precisions in the user's units. Under a full precision
    matrix the engine's `sigma` could not be carried back to the user's units.
    """
    if isinstance(coefficients, Uniform) and not coefficients.standardized:
        return False
    return precision is None or (isinstance(precision, Gamma) and precision.standardized)


@dataclass(frozen=True)
class Units:
    """Linear maps from the engine's coefficients to those in which a prior may be stated."""

    labels: list[str]
    to_user: Floats
    to_standardized: Floats

    def coefficients(self, name: str, prior: CoefficientPrior) -> EnginePrior:
        stated = self._map(prior)
        if isinstance(prior, Normal):
            root = stated / self._per_term(name, prior.sd)[:, None]
            return (
                "normal",
                np.linalg.solve(stated, self._per_term(name, prior.mean)),
                root.T @ root,
            )
        if isinstance(prior, Uniform):
            ends = (self._per_term(name, end) / np.diag(stated) for end in (prior.low, prior.high))
            return "uniform", *ends
        return "fixed", np.linalg.solve(stated, self._per_term(name, prior))

    def precision(self, prior: PrecisionPrior) -> EnginePrior:
        name, stated = "priors.precision", self._map(prior)
        if isinstance(prior, Gamma):
            rate = self._per_term(name, prior.rate) / np.diag(stated) ** 2
            return "gamma", self._per_term(name, prior.shape), rate
        if isinstance(prior, Wishart):
            if prior.df <= len(self.labels) - 1:
                raise LocalErgmError(
                    f"With {len(self.labels)} within-block parameters, the df of Wishart must "
                    f"exceed {len(self.labels) - 1}, not be {prior.df:g}."
                )
            return "wishart", prior.df, stated.T @ self._square(name, prior.scale) @ stated
        return "fixed", stated.T @ self._square(name, prior) @ stated

    def _map(self, prior: object) -> Floats:
        standardized = isinstance(prior, Distribution) and prior.standardized
        return self.to_standardized if standardized else self.to_user

    def _per_term(self, name: str, values: Matrix) -> Floats:
        array = np.asarray(values, dtype=float)
        if array.ndim == 0:
            return np.full(len(self.labels), array)
        if len(array) != len(self.labels):
            raise LocalErgmError(
                f"{name} has length {len(array)}, but it needs one value for each of "
                f"{len(self.labels)} terms ({listing(self.labels)}), or a single number."
            )
        return array

    def _square(self, name: str, values: Matrix) -> Floats:
        array = self._per_term(name, values)
        return array if array.ndim == 2 else np.diag(array)


def concentration_prior(prior: Gamma | float) -> EnginePrior:
    return ("gamma", prior.shape, prior.rate) if isinstance(prior, Gamma) else ("fixed", prior)

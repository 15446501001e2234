"""Prior distributions, as users state them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from localergm.errors import LocalErgmError
from localergm.storage import storable

Values: TypeAlias = float | Sequence[float] | NDArray[Any]
Matrix: TypeAlias = Values | Sequence[Sequence[float]]

_SHAPES = ("a number", "a number or one number per term", "a number, one per term, or a matrix")
# Squares and reciprocals of the numbers in a prior must stay finite in the engine.
_LARGEST = 1e100


def _numbers(name: str, value: object, axes: int, *, positive: bool = False) -> Any:
    """`value` as a float or as nested tuples of floats, which are immutable and hashable."""
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind not in "iuf" or array.ndim > axes or array.size == 0:
        raise LocalErgmError(f"{name} must be {_SHAPES[axes]}, not {value!r}.")
    array = array.astype(float)
    if not np.all(np.abs(array) <= _LARGEST):
        raise LocalErgmError(f"{name} must be finite, and at most {_LARGEST:g}, not {value!r}.")
    if array.ndim == 2:
        if not _is_positive_definite(array):
            raise LocalErgmError(f"{name} must be a symmetric, positive definite matrix.")
        return tuple(map(tuple, array.tolist()))
    if positive and np.any(array < 1 / _LARGEST):
        raise LocalErgmError(f"{name} must be positive, not {value!r}.")
    return tuple(array.tolist()) if array.ndim else float(array)


def _is_positive_definite(matrix: NDArray[np.float64]) -> bool:
    if matrix.shape[0] != matrix.shape[1] or np.any(np.diag(matrix) <= 0):
        return False
    spread = np.sqrt(np.diag(matrix))
    unit = matrix / np.outer(spread, spread)
    return np.allclose(unit, unit.T) and bool(np.linalg.eigvalsh(unit)[0] > 1e-12)


@dataclass(frozen=True, repr=False)
class Distribution:
    """What the priors share.

    With `standardized=True`, as in the defaults, a prior applies to numeric covariates as if they
    had mean 0 and standard deviation 1. Otherwise it is in the units of the data.
    """

    standardized: bool = field(default=False, kw_only=True, compare=False)

    def _check(self, name: str, axes: int = 1, *, positive: bool = False) -> None:
        label = f"The {name} of {type(self).__name__}"
        object.__setattr__(
            self, name, _numbers(label, getattr(self, name), axes, positive=positive)
        )

    def _check_lengths(self, first: Values, second: Values) -> None:
        if np.ndim(first) and np.ndim(second) and np.size(first) != np.size(second):
            raise LocalErgmError(f"The two arguments of {self!r} differ in length.")

    def __repr__(self) -> str:
        arguments = [repr(getattr(self, each.name)) for each in fields(self) if each.compare]
        if self.standardized:
            arguments.append("standardized=True")
        return f"{type(self).__name__}({', '.join(arguments)})"


@storable
@dataclass(frozen=True, repr=False)
class Normal(Distribution):
    """Independent Gaussians. `mean` and `sd` are numbers, or one value per term."""

    mean: Values = 0.0
    sd: Values = 1.0

    def __post_init__(self) -> None:
        self._check("mean")
        self._check("sd", positive=True)
        self._check_lengths(self.mean, self.sd)


@storable
@dataclass(frozen=True, repr=False)
class Uniform(Distribution):
    """Independent uniforms. `low` and `high` are numbers, or one value per term."""

    low: Values
    high: Values

    def __post_init__(self) -> None:
        self._check("low")
        self._check("high")
        self._check_lengths(self.low, self.high)
        if np.any(np.greater_equal(self.low, self.high)):
            raise LocalErgmError(f"In {self!r}, low must be below high.")


@storable
@dataclass(frozen=True, repr=False)
class Gamma(Distribution):
    """A Gamma distribution with mean `shape / rate`: numbers, or one value per term."""

    shape: Values
    rate: Values

    def __post_init__(self) -> None:
        self._check("shape", positive=True)
        self._check("rate", positive=True)
        self._check_lengths(self.shape, self.rate)


@storable
@dataclass(frozen=True, repr=False)
class Wishart(Distribution):
    """A prior for a full precision matrix, with mean `df * scale`.

    `scale` is a matrix, its diagonal, or a number that multiplies the identity. `df` must exceed
    the number of terms less one.
    """

    df: float
    scale: Matrix

    def __post_init__(self) -> None:
        self._check("df", 0, positive=True)
        self._check("scale", 2, positive=True)


CoefficientPrior: TypeAlias = Normal | Uniform | Values
PrecisionPrior: TypeAlias = Gamma | Wishart | Matrix

DEFAULT_COEFFICIENTS = Normal(0, 5, standardized=True)


@storable
@dataclass(frozen=True)
class Priors:
    """The priors of a `LocalERGM`. A plain value in place of a distribution fixes that quantity.

    Attributes:
        between: The between-block parameters.
        mean: The mean of the blocks' parameters; under complete pooling, the parameters themselves.
        precision: The precision (1 / variance) of the blocks' parameters around their mean.
        concentration: The concentration of the prior on the block probabilities.
    """

    between: CoefficientPrior = DEFAULT_COEFFICIENTS
    mean: CoefficientPrior = field(default=Normal(0, 3, standardized=True))
    precision: PrecisionPrior = field(default=Gamma(1, 0.1, standardized=True))
    concentration: Gamma | float = field(default=Gamma(1, 1))

    def __post_init__(self) -> None:
        self._check("between", (Normal, Uniform), 1)
        self._check("mean", (Normal, Uniform), 1)
        self._check("precision", (Gamma, Wishart), 2, positive=True)
        self._check("concentration", (Gamma,), 0, positive=True)
        alpha = self.concentration
        if isinstance(alpha, Gamma) and (np.ndim(alpha.shape) or np.ndim(alpha.rate)):
            raise LocalErgmError(f"The concentration is one number, so {alpha!r} does not fit it.")

    def _check(
        self, name: str, kinds: tuple[type, ...], axes: int, *, positive: bool = False
    ) -> None:
        prior = getattr(self, name)
        if isinstance(prior, kinds):
            return
        if prior is None or isinstance(prior, Distribution):
            allowed = ", ".join(f"le.{kind.__name__}" for kind in kinds)
            raise LocalErgmError(
                f"priors.{name} must be {allowed} or a fixed value, not {prior!r}."
            )
        object.__setattr__(self, name, _numbers(f"priors.{name}", prior, axes, positive=positive))

    @classmethod
    def paper(cls) -> Priors:
        """The priors of Schweinberger and Handcock (2015), section 5.3."""
        return cls(Normal(0, 1), Normal(0, 1), Gamma(10, 10), Gamma(1, 1))

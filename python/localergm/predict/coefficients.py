"""Reading the coefficients that a user gives to `simulate`."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from localergm.errors import LocalErgmError, listing, suggestion
from localergm.models.bound import BoundModel
from localergm.models.engine_priors import Floats


class BoundaryCoefficients(dict[str, float]):
    """Coefficients, some infinite or NaN, with `finite` ones that draw the same networks."""

    def __init__(self, values: dict[str, float], finite: dict[str, float]) -> None:
        super().__init__(values)
        self._as_estimated, self._finite = values, finite

    @property
    def finite(self) -> dict[str, float]:
        """What to simulate from: the user's own values if they have changed any."""
        return self._finite if self == self._as_estimated else self


def read_coefficients(bound: BoundModel, coef: Any) -> tuple[Floats, Floats]:
    """The within coefficients as (block, term), with one row if all share it, and the between."""
    n_within, labels = len(bound.within.labels), list(bound.within.labels)
    if not bound.is_global:
        between = [] if bound.between is None else bound.between.labels
        labels = [f"within.{name}" for name in labels] + [f"between.{name}" for name in between]
    values = _in_order(labels, coef.finite if isinstance(coef, BoundaryCoefficients) else coef)
    columns = [
        _per_block(bound, label, value)
        if index < n_within and not bound.is_global
        else _numbers(label, value, axes=0).reshape(1)
        for index, (label, value) in enumerate(zip(labels, values, strict=True))
    ]
    within = np.zeros((max(map(len, columns), default=1), n_within))
    for index, column in enumerate(columns[:n_within]):
        within[:, index] = column
    shared = np.array([column[0] for column in columns[n_within:]], dtype=float)
    for index in bound.within.decays:
        if not np.all((within[:, index] >= 0) & np.isfinite(within[:, index])):
            raise LocalErgmError(f"The decay {labels[index]!r} must be finite and not negative.")
    for row in [*within, shared]:
        if np.isposinf(row).any() and np.isneginf(row).any():
            raise LocalErgmError(
                "coef has both inf and -inf, so the odds of a tie that both apply to are unknown. "
                "Pass an estimate's own `coef` unchanged, or use large finite values such as 50."
            )
    return within, shared


def _in_order(labels: list[str], coef: Any) -> list[Any]:
    if not hasattr(coef, "keys"):
        listed = isinstance(coef, list | tuple | pl.Series) or np.ndim(coef) > 0
        if not listed and not isinstance(coef, Real | np.ndarray):
            hint = " To draw from a fit, call its predictive()." * hasattr(coef, "predictive")
            raise LocalErgmError(
                f"coef must be a list or a dict by label, not {type(coef).__name__}.{hint}"
            )
        values = list(coef) if listed else [coef]
        if len(values) != len(labels):
            raise LocalErgmError(
                f"coef has length {len(values)}, but the model has {len(labels)} parameters: "
                f"{listing(labels)}."
            )
        return values
    given: dict[str, Any] = {}
    for key, value in coef.items():
        label = _full_label(labels, str(key))
        if label in given:
            raise LocalErgmError(f"coef gives {label!r} twice.")
        given[label] = value
    if absent := [label for label in labels if label not in given]:
        raise LocalErgmError(f"coef has no value for {listing(absent)}.")
    return [given[label] for label in labels]


def _full_label(labels: Sequence[str], key: str) -> str:
    """A key needs its `within.` or `between.` only where both have the term."""
    matches = [label for label in (key, f"within.{key}", f"between.{key}") if label in labels]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise LocalErgmError(f"In coef, {key!r} is ambiguous: give {listing(matches)}.")
    raise LocalErgmError(
        f"coef has {key!r}, which is not a parameter.{suggestion(key, labels)} "
        f"The parameters are {listing(labels)}."
    )


def _numbers(label: str, value: Any, axes: int) -> Floats:
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind not in "iuf" or array.ndim > axes or np.isnan(array).any():
        shape = "a number, or one number for each block" if axes else "a number"
        raise LocalErgmError(f"The coefficient of {label!r} must be {shape}, not {value!r}.")
    return np.where(np.abs(array) > 1e100, np.copysign(np.inf, array), array.astype(float))


def _per_block(bound: BoundModel, label: str, value: Any) -> Floats:
    n_blocks = bound.blocks.n_blocks
    names = bound.blocks.named(np.arange(n_blocks))
    if isinstance(value, Mapping):
        if absent := [name for name in names if name not in value]:
            raise LocalErgmError(f"{label!r} has no value for the blocks {listing(absent)}.")
        value = [value[name] for name in names]
    values = _numbers(label, value, axes=1)
    if values.ndim == 0 or len(values) == n_blocks:
        return values.reshape(-1)
    # The labels may be an earlier `sim.blocks`: block numbers, some of which no node took.
    numbered = bound.blocks.names is not None and names.dtype.is_integer()
    if numbered and names.is_between(0, len(values) - 1).all():
        return values.take(names.to_list())
    raise LocalErgmError(
        f"{label!r} has {len(values)} values, but there are {n_blocks} blocks: {listing(names)}."
    )

"""Standardizing numeric covariates, so that their units affect neither priors nor samplers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from localergm.formula.builders import Spec

# The mean difference is taken over this many order statistics: any centre near it will do.
_QUANTILES = 512


class Standardized(NamedTuple):
    """The user's statistic is `scale` times that of `spec`, plus `shift` for each tie."""

    spec: Spec
    scale: float = 1.0
    shift: float = 0.0


def standardize(spec: Spec, centre: bool) -> Standardized:
    if spec["kind"] not in ("covariate", "absdiff", "edgecov"):
        return Standardized(spec)
    values = spec["values"]
    used = values[~np.eye(len(values), dtype=bool)] if values.ndim == 2 else values
    mean, scale = _location_and_scale(used)
    if spec["kind"] == "absdiff":
        scores = (values - mean) / scale
        shift = _mean_difference(scores, spec["power"]) if centre else 0.0
        scale **= spec["power"]
        return Standardized({**spec, "values": scores, "shift": shift}, scale, shift * scale)
    mean = mean if centre else 0.0
    ends = 2 if spec.get("end") == "both" else 1
    return Standardized({**spec, "values": (values - mean) / scale}, scale, ends * mean)


def _location_and_scale(values: NDArray[np.float64]) -> tuple[float, float]:
    largest = float(np.abs(values).max(initial=0.0))
    if largest == 0 or values.min() == values.max():
        # Left uncentred, a constant shows as collinear with `edges` and not as a zero.
        return 0.0, largest or 1.0
    bounded = values / largest
    return float(bounded.mean()) * largest, float(bounded.std(ddof=1)) * largest


def _mean_difference(scores: NDArray[np.float64], power: float) -> float:
    size = min(len(scores), _QUANTILES)
    if size < 2:
        return 0.0
    sample = np.sort(scores)[np.linspace(0, len(scores) - 1, size).round().astype(int)]
    return float((np.abs(sample[:, None] - sample) ** power).sum() / (size * (size - 1)))

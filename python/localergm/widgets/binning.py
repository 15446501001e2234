"""Histogram bins that respect integer statistics, by the rule of widget/src/predictive/bins.ts."""

import numpy as np

from localergm.widgets.page import Floats

DEFAULT_BINS = 40
MOST_BINS = 1000


def extent(values: Floats) -> tuple[float, float, int]:
    """The range of `values`, and the step between their possible values (0 if not integers)."""
    low, high = float(values.min()), float(values.max())
    if np.all(values == np.rint(values)) and high - low < 2**53:
        step = int(np.gcd.reduce((values - low).astype(np.int64)))
        if step:
            return low, high, step
        return low - 2, high + 2, 1
    if high - low <= 1e-9 * abs(high):
        return low - abs(low) / 100, high + abs(high) / 100, 0
    return low, high, 0


def bin_edges(low: float, high: float, step: int, most: int) -> Floats:
    """At most `most` equal bins, each with the same number of possible values."""
    if not step:
        return np.linspace(low, high, most + 1)
    levels = round((high - low) / step) + 1
    each = -(-levels // most)
    return low - step / 2 + step * each * np.arange(-(-levels // each) + 1, dtype=np.float64)

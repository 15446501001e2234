"""Tables of draws, and of their means and quantiles."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from localergm.errors import LocalErgmError
from localergm.limits import MAX_TIES, check_limit
from localergm.settings import probability

QUANTILES = (0.025, 0.5, 0.975)


def described(
    values: NDArray[np.float64], quantiles: Sequence[float]
) -> dict[str, NDArray[np.float64]]:
    """Columns of the mean, sd, quantiles and P(>0) of each row of `values`; NaN without draws."""
    if not isinstance(quantiles, list | tuple | range) and np.ndim(quantiles) != 1:
        raise LocalErgmError(f"quantiles must be a list of numbers, not {quantiles!r}.")
    levels = [probability("A quantile", level) for level in quantiles]
    count = values.shape[1]
    ordered = np.sort(values, axis=1) if count else np.full((len(values), 1), np.nan)
    columns = {
        "mean": ordered.mean(axis=1),
        "sd": ordered.std(axis=1, ddof=1) if count > 1 else np.full(len(values), np.nan),
    }
    for level in levels:
        rest, rank = math.modf(level * (ordered.shape[1] - 1))
        low, high = ordered[:, int(rank)], ordered[:, int(rank) + (rest > 0)]
        columns[f"q{100 * level:g}"] = low + rest * (high - low)
    return columns | {"p_positive": np.heaviside(ordered, 0.0).mean(axis=1)}


def tidy(values: NDArray[Any], axes: Sequence[pl.Series]) -> pl.DataFrame:
    """A row for each entry of a (chain, draw, *axes) array."""
    check_limit("rows for one table", values.size, MAX_TIES)
    chain, draw = (pl.int_range(length, eager=True) for length in values.shape[:2])
    columns = []
    for position, labels in enumerate([chain.alias("chain"), draw.alias("draw"), *axes]):
        index: NDArray[np.uint32] = np.indices(values.shape, np.uint32, sparse=True)[position]
        columns.append(labels.gather(np.broadcast_to(index, values.shape).ravel()))
    return pl.DataFrame([*columns, pl.Series("value", values.ravel())])


def block_summary(
    z: NDArray[np.int16],
    within: NDArray[np.float64],
    axes: Sequence[pl.Series],
    quantiles: Sequence[float],
) -> pl.DataFrame:
    """Each block's parameters over the draws in which it has a node."""
    blocks, terms = axes
    draws = np.ndindex(z.shape[:2])
    sizes = np.stack([np.bincount(z[at], minlength=len(blocks)).astype(np.int32) for at in draws])
    used = np.flatnonzero(sizes.any(axis=0))
    occupied = sizes.reshape(*z.shape[:2], -1) > 0
    parts = [described(within[:, :, block][occupied[..., block]].T, quantiles) for block in used]
    rows = np.repeat(used, len(terms))
    return pl.DataFrame(
        {
            "block": blocks.gather(rows),
            "p_occupied": occupied.mean(axis=(0, 1))[rows],
            "mean_size": sizes.mean(axis=0)[rows],
            "term": terms.gather(np.tile(np.arange(len(terms)), len(used))),
            **{name: np.concatenate([part[name] for part in parts]) for name in parts[0]},
        }
    )

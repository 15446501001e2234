"""Which parameters a set of statistics determines."""

from contextlib import suppress
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]

# A statistic is a combination of others if they leave less than this share of its variance.
_REDUNDANT = 1e-11


class Span(NamedTuple):
    """Fixing the parameters that are not `free` makes the rest unique.

    Each column of `null` is a direction that changes no probability. It is 1 in the matching one
    of the `pinned` parameters and 0 in the others.
    """

    free: Flags
    pinned: NDArray[np.intp]
    null: Floats

    @classmethod
    def of(cls, gram: Floats, movable: Flags) -> "Span":
        """From the covariance of the statistics, under any weights."""
        scales = np.sqrt(np.maximum(gram.diagonal(), 0))
        free = movable & (scales > 1e-9)
        varying = free.nonzero()[0]
        correlation = square(gram, free) / scales[free] / scales[free, None]
        free[varying] = kept = _independent(correlation)
        pinned = (movable & ~free).nonzero()[0]
        null = np.zeros((len(gram), len(pinned)))
        if not pinned.size:
            return cls(free, pinned, null)
        null[pinned, range(len(pinned))] = 1
        if not kept.all():
            shares = np.linalg.solve(correlation[kept][:, kept], correlation[kept][:, ~kept])
            shares *= (np.abs(shares) > 1e-7) * scales[varying[~kept]] / scales[free, None]
            null[np.ix_(free, np.searchsorted(pinned, varying[~kept]))] = -shares
        return cls(free, pinned, null)

    def within(self, outer: "Span") -> "Span":
        """With the parameters that `outer` had pinned beforehand."""
        pinned = np.concatenate([outer.pinned, self.pinned])
        return Span(self.free, pinned, np.hstack([outer.null, self.null]))

    @property
    def undetermined(self) -> Flags:
        return np.asarray(self.null.any(axis=1))


def _independent(correlation: Floats) -> Flags:
    """The columns that are no combination of earlier ones, by Cholesky factors in halves."""
    with suppress(np.linalg.LinAlgError):
        if (np.linalg.cholesky(correlation).diagonal() ** 2 > _REDUNDANT).all():
            return np.ones(len(correlation), bool)
    if len(correlation) == 1:
        return np.zeros(1, bool)
    half = len(correlation) // 2
    first = _independent(correlation[:half, :half])
    kept = np.flatnonzero(first)
    cross = correlation[kept, half:]
    explained = cross.T @ np.linalg.solve(correlation[np.ix_(kept, kept)], cross)
    return np.concatenate([first, _independent(correlation[half:, half:] - explained)])


def square(matrix: Floats, kept: Flags) -> Floats:
    """The rows and columns that are `kept`."""
    return matrix.compress(kept, axis=0).compress(kept, axis=1)


def widened(kept: Flags, values: Floats) -> Floats:
    """`values` at the places that are `kept`, and zero elsewhere."""
    full = np.zeros(len(kept))
    full[kept] = values
    return full


def solve(information: Floats, right: Floats) -> Floats:
    """`information⁻¹ right`, for parameters on any scale."""
    scales = np.sqrt(np.maximum(information.diagonal(), 1e-300))
    scaled = information / scales / scales[:, None]
    scaled.flat[:: len(scales) + 1] += 1e-15
    return np.asarray((np.linalg.solve(scaled, (right.T / scales).T).T / scales).T)


def unsigned(observed: Floats, expected: Floats) -> Floats:
    """The `observed` information with each curvature, relative to the `expected`, made positive."""
    with suppress(np.linalg.LinAlgError):
        if (np.linalg.cholesky(observed).diagonal() ** 2 > 1e-8 * expected.diagonal()).all():
            return observed
    scales = np.sqrt(np.maximum(expected.diagonal(), 1e-300))
    variances, axes = np.linalg.eigh(expected / scales / scales[:, None])
    spreads = np.sqrt(np.maximum(variances, 1e-15))
    whiten = axes / spreads / scales[:, None]
    ratios, turn = np.linalg.eigh(whiten.T @ observed @ whiten)
    root = (axes * spreads * scales[:, None]) @ turn
    return np.asarray(root * np.maximum(np.abs(ratios), 1e-8) @ root.T)


def inverse(information: Floats, free: Flags) -> Floats:
    """The covariance of all parameters, from the information of the `free` ones."""
    covariance = np.zeros((len(free), len(free)))
    covariance[free & free[:, None]] = solve(information, np.eye(len(information))).ravel()
    return covariance

"""Reduce ties as they were given to those of a simple binary graph, and count what changed."""

from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Literal, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from localergm.errors import LocalErgmError
from localergm.limits import MAX_TIES, check_limit
from localergm.network.factorize import in_pieces
from localergm.storage import storable

Index = NDArray[np.uint32]
Keys = NDArray[np.uint64]
Symmetrize = Literal["either", "both"]


@dataclass(frozen=True)
class Ties:
    """What a table, a file or another library's graph holds, before any cleaning."""

    nodes: pl.DataFrame
    tails: Index
    heads: Index
    weights: NDArray[np.float64] | None = None  # NaN is a missing tie.
    directed: bool | None = None  # What the source says, if it can tell.
    # Whether a pair that is not listed is thereby said to have no tie in that direction.
    both_directions: bool = False
    named: bool = True  # False if the ids only count the rows of a matrix.
    covariates: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def noting(self, *notes: str) -> "Ties":
        return replace(self, notes=tuple(dict.fromkeys(self.notes + notes)))

    def unweighted(self) -> "Ties":
        """These ties, with weight 1 for each that is not missing."""
        weights = self.weights
        return (
            self
            if weights is None
            else replace(self, weights=np.where(np.isnan(weights), np.nan, 1))
        )

    def mirrored(self, rows: NDArray[np.bool_]) -> "Ties":
        """These ties, and the reverse of those in `rows`."""
        rows = rows & (self.tails != self.heads)
        weights = self.weights
        return replace(
            self,
            tails=np.concatenate([self.tails, self.heads[rows]]),
            heads=np.concatenate([self.heads, self.tails[rows]]),
            weights=None if weights is None else np.concatenate([weights, weights[rows]]),
        )


@storable
class Cleaning(NamedTuple):
    """What was changed to make the input a simple binary graph."""

    loops: int = 0
    repeats: int = 0
    valued: int = 0
    below_threshold: int = 0
    threshold: float = 0.0
    one_sided: int = 0
    symmetrize: str | None = None
    notes: tuple[str, ...] = ()  # How a file was read.


class Cleaned(NamedTuple):
    edge_index: Index
    missing_index: Index
    directed: bool
    cleaning: Cleaning


def clean(
    ties: Ties, directed: bool | None, threshold: float | None, symmetrize: Symmetrize | None
) -> Cleaned:
    """Make ties binary, drop loops and repeats, and settle their direction."""
    check_limit("ties", len(ties.tails), MAX_TIES)
    directed = _direction(ties, directed, symmetrize)
    if directed and ties.directed is False and not ties.both_directions:
        ties = ties.mirrored(np.ones(len(ties.tails), bool))
    ordered = directed or ties.both_directions or symmetrize is not None
    loop = ties.tails == ties.heads
    present, unknown, cleaning = _binarize(ties.weights, loop, threshold)
    listed = pair_keys(ties.tails, ties.heads, ordered)
    missing = sorted_unique(listed[unknown])
    edges = sorted_unique(_compacted(listed, present))
    if len(missing):
        missing = np.setdiff1d(missing, edges, assume_unique=True)
    cleaning = cleaning._replace(repeats=int(present.sum()) - len(edges), notes=ties.notes)
    if ties.weights is not None:
        valued = present & (ties.weights != 1)
        keys = pair_keys(ties.tails[valued], ties.heads[valued], directed)
        cleaning = cleaning._replace(valued=len(sorted_unique(keys)))
    if ordered and not directed:
        edges, missing, one_sided = _symmetrize(edges, missing, symmetrize, ties.nodes["id"])
        cleaning = cleaning._replace(one_sided=one_sided, symmetrize=symmetrize)
    return Cleaned(key_pairs(edges), key_pairs(missing), directed, cleaning)


def pair_keys(tails: Index, heads: Index, ordered: bool = True) -> Keys:
    """One integer for each pair, which sorts as the pairs do."""
    keys = np.empty(len(tails), np.uint64)
    for piece in in_pieces(len(keys)):
        high, low = tails[piece], heads[piece]
        if not ordered:
            high, low = np.minimum(high, low), np.maximum(high, low)
        keys[piece] = high.astype(np.uint64) << np.uint64(32) | low
    return keys


def key_pairs(keys: Keys) -> Index:
    """The (m, 2) array of the pairs that `keys` stand for. It takes over their memory."""
    pairs = keys.view(np.uint32).reshape(-1, 2)
    for piece in in_pieces(len(keys)):
        high, low = keys[piece] >> np.uint64(32), keys[piece].astype(np.uint32)
        pairs[piece, 0], pairs[piece, 1] = high, low
    return pairs


def sorted_unique(keys: Keys) -> Keys:
    """Sort and drop repeats, in place. `np.unique` hashes, which is several times slower."""
    keys.sort()
    first = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=first[1:])
    return _compacted(keys, first)


def _compacted(keys: Keys, keep: NDArray[np.bool_]) -> Keys:
    """`keys[keep]`, in the memory of `keys`."""
    length = 0
    for piece in in_pieces(len(keys)):
        kept = keys[piece][keep[piece]]
        keys[length : length + len(kept)] = kept
        length += len(kept)
    return keys[:length]


def _direction(ties: Ties, directed: bool | None, symmetrize: Symmetrize | None) -> bool:
    if symmetrize not in (None, "either", "both"):
        raise LocalErgmError(f"symmetrize must be 'either' or 'both', not {symmetrize!r}.")
    if directed is not None and not isinstance(directed, bool | np.bool_):
        raise LocalErgmError(f"directed must be True or False, not {directed!r}.")
    if symmetrize is not None:
        if directed:
            raise LocalErgmError("symmetrize makes a network undirected, but directed is True.")
        return False
    if directed is None and ties.directed is None:
        raise LocalErgmError(
            "The data do not say whether ties have a direction. Give directed=True or "
            "directed=False."
        )
    return bool(ties.directed if directed is None else directed)


def _binarize(
    weights: NDArray[np.float64] | None, loop: NDArray[np.bool_], threshold: float | None
) -> tuple[NDArray[np.bool_], NDArray[np.bool_], Cleaning]:
    """Masks of the rows that are ties and of those that are missing."""
    if threshold is not None and not (isinstance(threshold, Real) and np.isfinite(threshold)):
        raise LocalErgmError(f"threshold must be a number, not {threshold!r}.")
    if weights is None:
        if threshold is not None and not 0 <= threshold < 1:
            raise LocalErgmError("The ties have no weights for threshold to apply to.")
        return ~loop, np.zeros(len(loop), bool), Cleaning(loops=int(loop.sum()))
    if threshold is None and (negative := weights[(weights < 0) & ~loop]).size:
        raise LocalErgmError(
            f"Some ties have a negative weight, such as {negative[0]:g}. Give threshold= to say "
            "which count: a tie is a weight above it, so threshold=0 keeps the positive ones. If "
            "it is a code for no answer, write NA in its place."
        )
    cut = float(threshold or 0)
    above = (weights > cut) & (weights != 0)
    present = above & ~loop
    cleaning = Cleaning(
        loops=int((above & loop).sum()),
        below_threshold=int(((weights <= cut) & (weights != 0) & ~loop).sum()),
        threshold=cut,
    )
    return present, np.isnan(weights) & ~loop, cleaning


def _symmetrize(
    edges: Keys, missing: Keys, rule: Symmetrize | None, ids: pl.Series
) -> tuple[Keys, Keys, int]:
    """Undirected ties and missing pairs, and the number of pairs whose directions differ."""
    (any_tie, two_ties), (any_unknown, two_unknown) = _fold(edges), _fold(missing)
    one_sided = np.union1d(np.setdiff1d(any_tie, two_ties), np.setdiff1d(any_unknown, two_unknown))
    if rule is None and len(one_sided):
        first, second = ids.gather(key_pairs(one_sided[:1])[0])
        raise LocalErgmError(
            f"The ties are not symmetric: the two directions differ for {len(one_sided):,} of "
            f"the pairs, such as {first!r} and {second!r}. Give directed=True, or make them "
            "undirected with symmetrize='either' (one direction is enough) or symmetrize='both'."
        )
    if rule == "both":
        return (
            two_ties,
            np.union1d(two_unknown, np.intersect1d(any_tie, any_unknown)),
            len(one_sided),
        )
    return any_tie, np.setdiff1d(any_unknown, any_tie), len(one_sided)


def _fold(keys: Keys) -> tuple[Keys, Keys]:
    """The unordered pairs that are there in some direction, and those there in both."""
    pairs = key_pairs(keys.copy())
    folded = np.sort(pair_keys(pairs[:, 0], pairs[:, 1], ordered=False))
    twice = folded[1:][folded[1:] == folded[:-1]]
    return sorted_unique(folded), twice

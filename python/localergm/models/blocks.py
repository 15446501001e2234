"""Priors on latent blocks, and the block structure that a model gives a network."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from localergm.errors import LocalErgmError, listing, suggestion
from localergm.limits import MAX_BLOCKS, MAX_BLOCKS_BEYOND_NODES, check_limit
from localergm.network import Network
from localergm.settings import whole_number
from localergm.storage import storable

UNKNOWN = -1


@storable
@dataclass(frozen=True)
class StickBreaking:
    """Latent blocks whose number is inferred, up to `max_blocks` (Ishwaran and James 2001).

    Left out, `max_blocks` is half the node count, at least 10 and at most the node count.
    """

    max_blocks: int | None = None

    def __post_init__(self) -> None:
        if self.max_blocks is not None:
            checked = whole_number("max_blocks", self.max_blocks, 1, MAX_BLOCKS)
            object.__setattr__(self, "max_blocks", checked)

    def bound(self, n_nodes: int) -> int:
        """The most blocks that a network of `n_nodes` may have."""
        return self.max_blocks or min(max(10, -(-n_nodes // 2)), max(n_nodes, 1), MAX_BLOCKS)


@storable
@dataclass(frozen=True)
class Dirichlet:
    """`n_blocks` latent blocks with Dirichlet(concentration, ...) probabilities."""

    n_blocks: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "n_blocks", whole_number("n_blocks", self.n_blocks, 1, MAX_BLOCKS))


@storable
@dataclass(frozen=True, eq=False)
class Blocks:
    """What is known of a network's blocks before a fit.

    Attributes:
        labels: Each node's block, counted from 0, or `UNKNOWN` where it is to be inferred.
        n_blocks: The number of blocks, empty ones included.
        partition: The prior on the block probabilities.
        names: The user's label of each block, sorted; None for latent blocks.
    """

    labels: NDArray[np.int32]
    n_blocks: int
    partition: Literal["stick_breaking", "dirichlet"] = "dirichlet"
    names: pl.Series | None = None

    @classmethod
    def of(cls, net: Network, blocks: StickBreaking | Dirichlet | str) -> Blocks:
        if isinstance(blocks, str):
            if blocks not in net.nodes.columns:
                hint = suggestion(blocks, net.nodes.columns)
                raise LocalErgmError(
                    f"blocks={blocks!r} is not a node column.{hint} "
                    f"The columns are {listing(net.nodes.columns)}."
                )
            return cls.from_labels(net.nodes[blocks])
        given = isinstance(blocks, Dirichlet)
        count = blocks.n_blocks if isinstance(blocks, Dirichlet) else blocks.bound(net.n_nodes)
        most = max(net.n_nodes, MAX_BLOCKS_BEYOND_NODES)
        check_limit(f"blocks for {net.n_nodes:,} nodes", count, most)
        unknown = np.full(net.n_nodes, UNKNOWN, dtype=np.int32)
        return cls(unknown, count, "dirichlet" if given else "stick_breaking")

    @classmethod
    def single(cls, n_nodes: int) -> Blocks:
        return cls(np.zeros(n_nodes, dtype=np.int32), 1)

    @classmethod
    def from_labels(cls, labels: pl.Series) -> Blocks:
        """Observed blocks from a label per node. A null or NaN is inferred."""
        if labels.dtype.is_nested() or labels.dtype == pl.Object:
            raise LocalErgmError(
                f"The block labels {labels.name!r} have the type {labels.dtype}. "
                "Give one number or text per node."
            )
        if labels.dtype.is_float():
            labels = labels.fill_nan(None)
        if labels.null_count() == labels.len():
            raise LocalErgmError(
                f"The block labels {labels.name!r} are all null. For latent blocks, use "
                "blocks=le.StickBreaking()."
            )
        if labels.dtype == pl.Categorical:
            labels = labels.cast(pl.String)
        names = labels.drop_nulls().unique().sort()
        whole_number("The number of observed blocks", names.len(), 1, MAX_BLOCKS)
        codes = (labels.rank("dense").cast(pl.Int32) - 1).fill_null(UNKNOWN)
        return cls(codes.to_numpy(writable=True), names.len(), names=names)

    @property
    def latent(self) -> bool:
        """No node's block is known, so the blocks' numbers mean nothing."""
        return bool(np.all(self.labels == UNKNOWN))

    @property
    def observed(self) -> bool:
        """Every node's block is known."""
        return bool(np.all(self.labels != UNKNOWN))

    def named(self, codes: NDArray[np.integer]) -> pl.Series:
        """The column `block` for these block numbers: the user's labels, if there are any."""
        if self.names is None:
            return pl.Series("block", codes, dtype=pl.Int64)
        return self.names.gather(codes).alias("block")

"""Summaries of the draws of the blocks. None of them holds a value for every node and block."""

import math
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from localergm import _core
from localergm.limits import MAX_TIES, check_limit
from localergm.models.blocks import Blocks
from localergm.sampling.target import Draws
from localergm.settings import threads_for


def relabelled(stored: Draws, n_blocks: int, threads: int | None) -> Draws:
    """`z` and the arrays by block, with each draw's labels permuted to agree with the others'."""
    z = stored["z"]
    labels, sources = _core.relabel(_pooled(z), n_blocks, threads_for(z.size, threads))
    chain, draw = np.indices((*z.shape[:2], 1), sparse=True)[:2]
    places = chain, draw, sources.reshape(*z.shape[:2], n_blocks)
    by_block: Draws = {name: stored[name][places] for name in ("pi", "within") if name in stored}
    return {"z": labels.reshape(z.shape), **by_block}


class Memberships:
    """Tables of the blocks of the nodes `ids`, from relabelled draws `z`."""

    def __init__(
        self, ids: pl.Series, blocks: Blocks, z: NDArray[np.int16], threads: int | None
    ) -> None:
        self._ids, self._blocks = ids, blocks
        # Every draw of observed blocks is the same.
        self._z = _pooled(z[:1, :1] if blocks.observed else z)
        self._threads = threads_for(self._z.size, threads)
        node, block, count = _core.block_visits(self._z, blocks.n_blocks, self._threads)
        order = np.lexsort((-count.astype(np.int64), node))
        self._node, self._block = node[order], block[order]
        self._probability = count[order] / len(self._z)
        self._likeliest = np.searchsorted(self._node, np.arange(len(ids)))

    def point_estimate(self) -> pl.DataFrame:
        return self._rows(self._likeliest)

    def probabilities(self) -> pl.DataFrame:
        return self._rows(slice(None))

    def _rows(self, rows: NDArray[np.intp] | slice) -> pl.DataFrame:
        ids, blocks = self._ids.gather(self._node[rows]), self._blocks.named(self._block[rows])
        return pl.DataFrame({"id": ids, "block": blocks, "probability": self._probability[rows]})

    def sizes(self) -> pl.DataFrame:
        """For each block of the point estimate: its nodes, and their mean probability."""
        codes = self._block[self._likeliest]
        counts = np.bincount(codes)
        used = np.flatnonzero(counts)
        certainty = np.bincount(codes, self._probability[self._likeliest])[used] / counts[used]
        columns = {"nodes": counts[used], "mean probability": certainty}
        return pl.DataFrame({"block": self._blocks.named(used), **columns})

    def coclustering(self, min_probability: float) -> pl.DataFrame:
        sizes = np.bincount(self._z[-1])
        check_limit("pairs of nodes that share a block", int(sizes @ (sizes - 1)) // 2, MAX_TIES)
        at_least = math.ceil(min_probability * len(self._z) - 1e-9)
        n_blocks = self._blocks.n_blocks
        source, target, count = _core.shared_blocks(self._z, n_blocks, at_least, self._threads)
        pairs = {"source": self._ids.gather(source), "target": self._ids.gather(target)}
        return pl.DataFrame({**pairs, "probability": count / len(self._z)})


def _pooled(z: NDArray[Any]) -> NDArray[np.int16]:
    """The draws of all chains, as (draw, node)."""
    return np.ascontiguousarray(z).reshape(-1, z.shape[-1])

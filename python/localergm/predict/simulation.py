"""Networks simulated at given coefficients."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Self, overload

import numpy as np
import polars as pl
from numpy.typing import NDArray

from localergm.display import Tabulated
from localergm.limits import MAX_TIES, check_limit
from localergm.network import Network
from localergm.predict.predictive import AGAINST_OBSERVED, Predictive
from localergm.storage import Saveable, storable


@storable
class Networks(Sequence[Network]):
    """Networks on the nodes of `net`, each built when it is asked for."""

    def __init__(
        self, net: Network, n_draws: int, edge_index_of: Callable[[int], NDArray[np.uint32]]
    ) -> None:
        self._net, self._draws, self._edge_index_of = net, range(n_draws), edge_index_of

    def __len__(self) -> int:
        return len(self._draws)

    @overload
    def __getitem__(self, index: int) -> Network: ...
    @overload
    def __getitem__(self, index: slice) -> list[Network]: ...
    def __getitem__(self, index: int | slice) -> Network | list[Network]:
        if isinstance(index, slice):
            return [self[draw] for draw in self._draws[index]]
        return self._net.with_edges(self._edge_index_of(self._draws[operator.index(index)]))

    def __repr__(self) -> str:
        return f"<{len(self):,} simulated networks of {self._net.n_nodes:,} nodes>"

    def _to_fields(self) -> dict[str, object]:
        """The ties themselves, since a later release may draw others from the same seed."""
        drawn, starts = [], [0]
        for draw in self._draws:
            drawn.append(self._edge_index_of(draw))
            starts.append(starts[-1] + len(drawn[-1]))
            check_limit("simulated ties to save", starts[-1], MAX_TIES)
        return {"nodes": self._net, "ties": np.concatenate(drawn), "starts": np.array(starts)}

    @classmethod
    def _from_fields(
        cls, nodes: Network, ties: NDArray[np.uint32], starts: NDArray[np.int64]
    ) -> Self:
        return cls(nodes, len(starts) - 1, np.split(ties, starts[1:-1]).__getitem__)


@storable
@dataclass(frozen=True, eq=False, repr=False)
class Simulation(Tabulated, Saveable):
    """Draws from a model at fixed coefficients.

    Attributes:
        statistics: A row for each draw and a column for each statistic of the whole graph.
        networks: The networks, as a lazy sequence.
        seed: The seed that repeats these draws.
        blocks: For a `LocalERGM`, a (draw, node) array of each node's block.
        notes: What a reader should know before relying on the draws.
    """

    statistics: pl.DataFrame
    networks: Sequence[Network]
    seed: int
    blocks: NDArray[np.generic] | None = None
    notes: list[str] = field(default_factory=list)

    def summary(self) -> pl.DataFrame:
        """The mean, standard deviation and quantiles of each statistic."""
        return Predictive("", self.statistics, {}).summary().drop(AGAINST_OBSERVED)

    def _heading(self) -> str:
        return f"{len(self.networks):,} simulated networks (seed {self.seed})"

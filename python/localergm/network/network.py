"""The network that every model takes."""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from localergm.errors import LocalErgmError
from localergm.network import display, export, graphs
from localergm.network.edge_lists import Weight, edge_list_ties
from localergm.network.matrices import adjacency_ties, covariate_matrices
from localergm.network.nodes import given_nodes, node_table, numbered_nodes, positions
from localergm.network.ties import (
    Cleaned,
    Cleaning,
    Index,
    Symmetrize,
    Ties,
    clean,
    key_pairs,
    pair_keys,
    sorted_unique,
)
from localergm.paths import PathName
from localergm.settings import whole_number
from localergm.storage import Saveable, storable


@storable
class Network(Saveable):
    """An immutable binary network without loops, whose node ids are text.

    Args:
        edges: A Polars, pandas or Arrow table with a row for each tie, or a list of pairs.
        nodes: A table whose first column is the id and whose others are attributes, or a list
            of ids. It fixes the node order and keeps isolates. Without it, ids are sorted.
        directed: Whether ties have a direction.
        missing: Pairs whose tie is unknown.
        dyad_covariates: Matrices by name, for `edgecov`: arrays in node order, or data frames
            labelled by id.
        source, target: The columns of a tie's ends, if neither their names nor their order tell.
        weight: The column of weights, or False for none. Zero is no tie; a null is a missing one.
        threshold: A tie is a weight above this. Negative weights require it.
        symmetrize: Make directed ties undirected, where `"either"` or `"both"` directions exist.
    """

    _nodes: pl.DataFrame
    _ties: Cleaned
    _covariates: dict[str, NDArray[np.float64]]

    def __init__(
        self,
        edges: Any,
        nodes: Any = None,
        *,
        directed: bool,
        missing: Any = None,
        dyad_covariates: Mapping[str, Any] | None = None,
        source: str | None = None,
        target: str | None = None,
        weight: Weight = None,
        threshold: float | None = None,
        symmetrize: Symmetrize | None = None,
    ) -> None:
        ties, unknown = edge_list_ties(edges, nodes, missing, source, target, weight)
        cleaned = _with_missing(clean(ties, directed, threshold, symmetrize), unknown, ties.nodes)
        self.__setstate__(
            (ties.nodes, cleaned, covariate_matrices(dyad_covariates, ties.nodes["id"]))
        )

    @classmethod
    def _of(
        cls, nodes: pl.DataFrame, ties: Cleaned, covariates: dict[str, NDArray[np.float64]]
    ) -> Self:
        net = cls.__new__(cls)
        net.__setstate__((nodes, ties, covariates))
        return net

    @classmethod
    def _from_ties(
        cls,
        ties: Ties,
        directed: bool | None,
        threshold: float | None = None,
        symmetrize: Symmetrize | None = None,
        missing: Any = None,
    ) -> Self:
        cleaned = clean(ties, directed, threshold, symmetrize)
        if missing is not None:
            unknown = edge_list_ties((), ties.nodes, missing)[1]
            cleaned = _with_missing(cleaned, unknown, ties.nodes)
        return cls._of(ties.nodes, cleaned, covariate_matrices(ties.covariates, ties.nodes["id"]))

    @classmethod
    def empty(cls, n_nodes: int, *, directed: bool) -> Self:
        """A network without ties, whose ids count from 0."""
        nodes = numbered_nodes(whole_number("n_nodes", n_nodes, least=0))
        none = np.empty(0, np.uint32)
        return cls._from_ties(Ties(nodes, none, none), directed)

    @classmethod
    def from_networkx(
        cls,
        g: Any,
        *,
        weight: Weight = None,
        threshold: float | None = None,
        symmetrize: Symmetrize | None = None,
    ) -> Self:
        """The network of a networkx graph, with its node attributes."""
        ties, missing = graphs.networkx_ties(g, weight)
        return cls._from_ties(ties, None, threshold, symmetrize, missing)

    @classmethod
    def from_igraph(
        cls,
        g: Any,
        *,
        weight: Weight = None,
        threshold: float | None = None,
        symmetrize: Symmetrize | None = None,
    ) -> Self:
        """The network of an igraph graph, with its node attributes. `name` is the id."""
        ties, missing = graphs.igraph_ties(g, weight)
        return cls._from_ties(ties, None, threshold, symmetrize, missing)

    @classmethod
    def from_adjacency(
        cls,
        a: Any,
        directed: bool | None = None,
        *,
        nodes: Any = None,
        threshold: float | None = None,
        symmetrize: Symmetrize | None = None,
    ) -> Self:
        """The network of a NumPy array, a SciPy sparse matrix or a data frame.

        Rows send ties and NaN is a missing tie. Left to itself, a symmetric matrix is undirected.
        `nodes` is matched by id where the matrix has names, and otherwise by position.
        """
        ties = adjacency_ties(a)
        if nodes is not None:
            ties = with_node_table(ties, nodes)
        return cls._from_ties(ties, directed, threshold, symmetrize)

    @property
    def nodes(self) -> pl.DataFrame:
        """`id` and the attributes, in node order."""
        return self._nodes.clone()

    @property
    def edges(self) -> pl.DataFrame:
        """`source` and `target` of each tie."""
        return self._named(self.edge_index)

    @property
    def missing(self) -> pl.DataFrame:
        """`source` and `target` of each pair whose tie is unknown."""
        return self._named(self.missing_index)

    @property
    def edge_index(self) -> Index:
        """The ties as sorted (m, 2) node positions, the lower first if undirected."""
        return self._ties.edge_index

    @property
    def missing_index(self) -> Index:
        """The missing pairs, in the form of `edge_index`."""
        return self._ties.missing_index

    @property
    def dyad_covariates(self) -> Mapping[str, NDArray[np.float64]]:
        return MappingProxyType(self._covariates)

    @property
    def directed(self) -> bool:
        return self._ties.directed

    @property
    def n_nodes(self) -> int:
        return self._nodes.height

    @property
    def n_edges(self) -> int:
        return len(self.edge_index)

    @property
    def n_missing(self) -> int:
        return len(self.missing_index)

    @property
    def cleaning(self) -> Cleaning:
        """Counts of the loops and repeats that were dropped, and of the ties made binary."""
        return self._ties.cleaning

    def with_edges(self, edge_index: ArrayLike) -> Self:
        """The same nodes and covariates with these pairs of positions as ties, none missing."""
        return self._of(self._nodes, _at(self._nodes, edge_index, self.directed), self._covariates)

    def with_dyad_covariates(self, dyad_covariates: Mapping[str, Any]) -> Self:
        """The same network with these matrices added, for `edgecov`."""
        added = covariate_matrices(dyad_covariates, self._nodes["id"])
        return self._of(self._nodes, self._ties, self._covariates | added)

    def to_networkx(self) -> Any:
        """A networkx `Graph` or `DiGraph` with the node attributes."""
        return graphs.to_networkx(self)

    def to_igraph(self) -> Any:
        """An igraph `Graph` with the node attributes, and the ids as `name`."""
        return graphs.to_igraph(self)

    def to_csv(self, path: PathName, nodes: PathName | None = None) -> None:
        """Write the ties to `path` and the node table to `nodes`, as `read_network` reads them.

        A missing tie has the weight NA. Without `nodes`, each isolate is alone on a line.
        """
        export.write_csv(self, path, nodes)

    def summary(self) -> str:
        """The network's size and attributes, and what was changed in reading it."""
        return display.summary_text(self)

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return display.summary_html(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Network):
            return NotImplemented
        return (
            self.directed == other.directed
            and self._nodes.equals(other._nodes)
            and self._covariates.keys() == other._covariates.keys()
            and all(map(np.array_equal, self._arrays(), other._arrays()))
        )

    def __hash__(self) -> int:
        return hash((self.directed, self.n_nodes, self.n_edges))

    def __getstate__(self) -> tuple[pl.DataFrame, Cleaned, dict[str, NDArray[np.float64]]]:
        return self._nodes, self._ties, self._covariates

    def __setstate__(
        self, state: tuple[pl.DataFrame, Cleaned, dict[str, NDArray[np.float64]]]
    ) -> None:
        self._nodes, self._ties, self._covariates = state
        for array in self._arrays():
            array.flags.writeable = False

    def _to_fields(self) -> dict[str, Any]:
        return {"nodes": self._nodes, **self._ties._asdict(), "dyad_covariates": self._covariates}

    @classmethod
    def _from_fields(
        cls,
        nodes: pl.DataFrame,
        edge_index: Index,
        missing_index: Index,
        directed: bool,
        cleaning: Cleaning,
        dyad_covariates: dict[str, NDArray[np.float64]],
    ) -> Self:
        """The file may have been edited, so it passes the checks that any input does."""
        nodes = node_table(nodes["id"], nodes.drop("id"))
        edges, missing = (_at(nodes, index, directed) for index in (edge_index, missing_index))
        ties = _with_missing(edges._replace(cleaning=cleaning), missing.edge_index, nodes)
        return cls._of(nodes, ties, covariate_matrices(dyad_covariates, nodes["id"]))

    def _arrays(self) -> list[NDArray[Any]]:
        covariates = [self._covariates[name] for name in sorted(self._covariates)]
        return [self.edge_index, self.missing_index, *covariates]

    def _named(self, index: Index) -> pl.DataFrame:
        ids = self._nodes["id"]
        return pl.DataFrame({"source": ids.gather(index[:, 0]), "target": ids.gather(index[:, 1])})


def with_node_table(ties: Ties, nodes: Any) -> Ties:
    """Ties on the user's node table, which sets the order and adds to the attributes."""
    own = ties.nodes
    table = given_nodes(nodes, [own["id"] if ties.named else own["id"].clear()])
    if not ties.named:
        if table.height != own.height:
            raise LocalErgmError(
                f"The matrix has no names, so the node table needs a row for each of its "
                f"{own.height:,} rows, in order. It has {table.height:,}."
            )
        if table["id"].sort().equals(own["id"].sort()) and not table["id"].equals(own["id"]):
            ties = ties.noting(
                "The matrix has no names, so its rows were matched to the node table by position, "
                "not by id. If its rows are in the order of the ids, sort the node table."
            )
        return replace(ties, nodes=table)
    moved = positions(own["id"], table["id"])
    kept = own[["id", *(name for name in own.columns if name not in table.columns)]]
    table = table.join(kept, on="id", how="left", maintain_order="left")
    order = np.ix_(*[np.argsort(moved)] * 2)
    return replace(
        ties,
        nodes=table,
        tails=moved[ties.tails],
        heads=moved[ties.heads],
        covariates={name: values[order] for name, values in ties.covariates.items()},
    )


def _with_missing(cleaned: Cleaned, pairs: Index, nodes: pl.DataFrame) -> Cleaned:
    if not len(pairs):
        return cleaned
    pairs = np.concatenate([cleaned.missing_index, pairs[pairs[:, 0] != pairs[:, 1]]])
    keys = sorted_unique(pair_keys(pairs[:, 0], pairs[:, 1], ordered=cleaned.directed))
    both = np.intersect1d(keys, pair_keys(*cleaned.edge_index.T), assume_unique=True)
    if len(both):
        first, second = nodes["id"].gather(key_pairs(both)[0])
        raise LocalErgmError(f"The pair {first!r}, {second!r} is both a tie and missing.")
    return cleaned._replace(missing_index=key_pairs(keys))


def _at(nodes: pl.DataFrame, index: ArrayLike, directed: bool) -> Cleaned:
    """The ties between these pairs of node positions."""
    pairs = np.asarray(index) if np.size(index) else np.empty((0, 2), np.uint32)
    if pairs.shape[1:] != (2,) or pairs.dtype.kind not in "iu":
        raise LocalErgmError("Ties must be given as pairs of node positions.")
    if pairs.size and not 0 <= pairs.min() <= pairs.max() < nodes.height:
        raise LocalErgmError(f"Node positions must be from 0 to {nodes.height - 1:,}.")
    tails, heads = pairs.astype(np.uint32).T
    return clean(Ties(nodes, tails, heads), directed, None, None)


def require_network(net: object) -> Network:
    if not isinstance(net, Network):
        raise LocalErgmError(
            f"Expected an le.Network, not {type(net).__name__}. Make one with le.Network(...), "
            "le.Network.from_networkx(...) or le.read_network(...)."
        )
    return net

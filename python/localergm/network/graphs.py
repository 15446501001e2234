"""Convert from and to the graphs of networkx and igraph."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from localergm.errors import LocalErgmError, import_extra
from localergm.network.edge_lists import WEIGHT_WORDS, Weight, column_called, tie_weights
from localergm.network.nodes import node_table, numbered_nodes
from localergm.network.tables import column, from_records, table_of
from localergm.network.ties import Ties

if TYPE_CHECKING:
    from localergm.network.network import Network

# Graph libraries have no missing ties, so these travel as a graph attribute.
_MISSING = "missing_ties"


def record_ties(
    nodes: pl.DataFrame,
    pairs: Any,
    records: Sequence[Mapping[str, Any]],
    weight: Weight,
    directed: bool | None,
) -> Ties:
    """Ties from pairs of positions and their attributes. One that lacks a weight has weight 1."""
    names = list(dict.fromkeys(str(name) for record in records for name in record))
    name = column_called(names, WEIGHT_WORDS[:3]) if weight is None else weight
    weights = None
    if name and records:
        values = [[record.get(key, 1) for record in records] for key in names]
        weights = tie_weights(table_of(names, values), names, name)
    ends = np.array(pairs, np.uint32).reshape(-1, 2)
    return Ties(nodes, ends[:, 0], ends[:, 1], weights, directed, both_directions=bool(directed))


def networkx_ties(graph: Any, weight: Weight) -> tuple[Ties, Any]:
    """The ties of a networkx graph, and its missing pairs."""
    if not hasattr(graph, "adjacency"):
        raise LocalErgmError(f"Expected a networkx graph, not {type(graph).__name__}.")
    nodes = node_table(column("id", list(graph)), from_records(list(graph.nodes.values())))
    position = {node: index for index, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    pairs = [(position[tail], position[head]) for tail, head, _ in edges]
    ties = record_ties(nodes, pairs, [data for *_, data in edges], weight, graph.is_directed())
    return ties, graph.graph.get(_MISSING)


def igraph_ties(graph: Any, weight: Weight) -> tuple[Ties, Any]:
    """The ties of an igraph graph, and its missing pairs."""
    if not hasattr(graph, "get_edgelist"):
        raise LocalErgmError(f"Expected an igraph graph, not {type(graph).__name__}.")
    names = graph.vs.attributes()
    key = next((name for name in ("name", "id") if name in names), None)
    ids = numbered_nodes(graph.vcount())["id"] if key is None else column("id", graph.vs[key])
    others = [name for name in names if name != key]
    nodes = node_table(ids, table_of(others, [graph.vs[name] for name in others]))
    records = [
        {name: value for name, value in edge.attributes().items() if value is not None}
        for edge in (graph.es if graph.es.attributes() else ())
    ]
    ties = record_ties(nodes, graph.get_edgelist(), records, weight, graph.is_directed())
    return ties, graph[_MISSING] if _MISSING in graph.attributes() else None


def to_networkx(net: "Network") -> Any:
    networkx = import_extra("networkx", "graphs")
    graph = (networkx.DiGraph if net.directed else networkx.Graph)()
    graph.graph.update(_graph_attributes(net))
    for row in net.nodes.iter_rows(named=True):
        node = row.pop("id")
        graph.add_nodes_from([(node, {key: cell for key, cell in row.items() if cell is not None})])
    graph.add_edges_from(net.edges.iter_rows())
    return graph


def to_igraph(net: "Network") -> Any:
    igraph = import_extra("igraph", "graphs")
    attributes = net.nodes.to_dict(as_series=False)
    if "name" in attributes:  # igraph keeps its ids under this key.
        attributes["name_2"] = attributes["name"]
    attributes["name"] = attributes.pop("id")
    return igraph.Graph(
        n=net.n_nodes,
        edges=net.edge_index.tolist(),
        directed=net.directed,
        graph_attrs=_graph_attributes(net),
        vertex_attrs=attributes,
    )


def _graph_attributes(net: "Network") -> dict[str, Any]:
    return {_MISSING: net.missing.rows()} if net.n_missing else {}

import pickle

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import localergm as le
from localergm.network.factorize import factorize

PAIRS = [("1", "2"), ("2", "10")]
COLUMNS = {"source": [1, 2], "target": [2, 10]}


@pytest.mark.parametrize(
    "edges",
    [
        [(1, 2), (2, 10)],
        [[1.0, "2"], [np.int8(2), 10]],
        iter(PAIRS),
        set(PAIRS),
        np.array([[1.0, 2], [2, 10]]),
        COLUMNS,
        pl.DataFrame(COLUMNS),
        pl.LazyFrame(COLUMNS),
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).astype("category"),
        pd.DataFrame(COLUMNS).set_index(["source", "target"]),
        pa.table(COLUMNS),
        [{"from": 1, "to": 2}, {"from": 2, "to": 10}],
        pl.DataFrame({"year": [2020, 2021], "AlterID": [2, 10], "ego_id": ["1", "2"]}),
        pl.DataFrame({"a": [1, 2], "b": [2, 10], "source": ["survey", "diary"]}),
        [(1, 2, 0.5), (2, 10, 3), (10, 1, 0)],
        nx.DiGraph([(1, 2, {"weight": 2}), (2, 10, {"weight": 1})]).edges(data=True),
    ],
)
def test_any_table_of_ties_gives_the_same_network(edges):
    net = le.Network(edges, directed=True)
    assert net.edges.rows() == PAIRS
    assert net.nodes["id"].to_list() == ["1", "2", "10"]


@pytest.mark.parametrize(
    "nodes",
    [
        pl.DataFrame({"pupil": [10, 7, 2, 1], "age": [1.5, np.nan, 3, 4]}),
        pl.DataFrame({"age": [1.5, None, 3, 4], "id": [10, 7, 2, 1]}),
        pd.DataFrame({"age": [1.5, np.nan, 3, 4]}, index=["10", "7", "2", "1"]),
        pd.DataFrame({"age": [1.5, np.nan, 3, 4]}, index=pd.Index([10, 7, 2, 1], name="pupil")),
    ],
)
def test_a_node_table_fixes_the_order_and_keeps_isolates(nodes):
    net = le.Network(PAIRS, nodes, directed=True)
    assert net.nodes.rows() == [("10", 1.5), ("7", None), ("2", 3), ("1", 4)]
    assert net.edge_index.tolist() == [[2, 0], [3, 2]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"nodes": ["1", "2"]}, "not in the node table: '10'"),
        ({"nodes": [1, 2, 10, 2]}, "repeated: '2'"),
        ({"nodes": [1, 2, 10, None]}, "Node 4 has no id"),
        ({"edges": [(1, 2), (3, None)]}, "Row 2 of edges"),
        ({"edges": [(1, 2), (3,)]}, "same length"),
        ({"edges": [1, 2]}, "two columns"),
        ({"edges": "ties.csv"}, "read_network"),
        ({"edges": 3}, "table or a list"),
        ({"edges": nx.path_graph(3)}, "from_networkx"),
        ({"edges": np.ones((5, 5))}, "from_adjacency"),
        ({"edges": [(1, 2, -1)]}, "threshold="),
        ({"edges": {"a": [1, 2], "b": [2, 3], "met": [0, 1]}}, "weight='met'"),
        ({"directed": None}, "directed=True"),
        ({"directed": "no"}, "True or False"),
        ({"missing": [(1, 2)]}, "both a tie and missing"),
        ({"source": "sauce"}, "not one of the columns"),
        ({"dyad_covariates": {"d": np.ones((2, 2))}}, "'d'.*2 rows, for 3"),
        ({"dyad_covariates": {"d": np.full((3, 3), np.nan)}}, "no finite value for '1' and '2'"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(le.LocalErgmError, match=message):
        le.Network(**{"edges": PAIRS, "directed": True} | arguments)


def test_columns_that_are_not_the_ends_are_not_taken_for_them():
    edges = le.datasets.sampson().edges.rename({"source": "who", "target": "likes"})
    table = edges.select(pl.lit("T1").alias("survey"), "who", "likes")
    with pytest.raises(le.LocalErgmError, match="source= and target="):
        le.Network(table, directed=True)
    assert le.Network(table, directed=True, source="who", target="likes").n_edges == 88


def test_the_summary_says_what_was_changed():
    rows = [("a", "b", 2), ("b", "a", 2), ("a", "a", 1), ("b", "c", -1), ("c", "d", None)]
    net = le.Network(rows, directed=False, threshold=0)
    assert (net.edges.rows(), net.missing.rows()) == ([("a", "b")], [("c", "d")])
    for phrase in ("1 loop", "1 repeated tie", "1 valued tie binary", "1 tie with a weight of 0"):
        assert phrase in net.summary()
        assert phrase in net._repr_html_()


def test_text_stays_text_in_a_notebook():
    net = le.Network([("<b>", "x")], {"id": ["<b>", "x"], "<i>": ["<u>", "&"]}, directed=False)
    assert not any(tag in net._repr_html_() for tag in ("<b>", "<i>", "<u>"))


def test_a_network_cannot_be_changed_from_outside():
    distance = np.ones((3, 3))
    net = le.Network(PAIRS, directed=True, dyad_covariates={"d": distance})
    copy = pickle.loads(pickle.dumps(net))
    distance[0, 1] = 9
    net.nodes.drop_in_place("id")
    assert net == copy
    assert not copy.edge_index.flags.writeable


def test_a_labelled_covariate_is_matched_by_id():
    ids = ["10", "1", "2"]
    frame = pd.DataFrame([[0, 1, 2], [3, 0, 4], [5, 6, 0]], index=ids, columns=ids)[
        ["1", "2", "10"]
    ]
    net = le.Network(PAIRS, directed=True).with_dyad_covariates({"d": frame})
    assert net.dyad_covariates["d"].tolist() == [[0, 4, 3], [6, 0, 5], [1, 2, 0]]


def test_with_edges_keeps_the_nodes():
    net = le.Network(PAIRS, directed=False, missing=[(1, 10)]).with_edges([[2, 0], [0, 2]])
    assert (net.edges.rows(), net.n_missing) == ([("1", "10")], 0)
    with pytest.raises(le.LocalErgmError, match="from 0 to 2"):
        net.with_edges([[0, 3]])


ARCS = np.array([[0, 1, 0], [1, 0, 2], [np.nan, 0, 0]])


@pytest.mark.parametrize(
    "convert",
    [
        np.array,
        np.matrix,
        np.ma.masked_invalid,
        np.ndarray.tolist,
        sparse.csr_array,
        sparse.dok_matrix,
        pd.DataFrame,
        pl.DataFrame,
    ],
)
@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_any_matrix_gives_the_same_network(convert):
    net = le.Network.from_adjacency(convert(ARCS))
    assert net.directed
    assert net.edge_index.tolist() == [[0, 1], [1, 0], [1, 2]]
    assert net.missing.rows() == [("2", "0")]


def test_a_data_frame_names_the_nodes_and_may_order_its_columns_otherwise():
    frame = pd.DataFrame(ARCS, index=list("abc"), columns=list("abc"))[list("cab")]
    for table in (frame, frame.reset_index(), pl.from_pandas(frame.reset_index())):
        assert le.Network.from_adjacency(table).edges.rows() == [("a", "b"), ("b", "a"), ("b", "c")]


def test_a_matrix_is_symmetrized_only_when_asked():
    with pytest.raises(le.LocalErgmError, match="symmetrize="):
        le.Network.from_adjacency(ARCS, directed=False)
    either, both = (le.Network.from_adjacency(ARCS, symmetrize=rule) for rule in ("either", "both"))
    assert (either.edge_index.tolist(), either.missing_index.tolist()) == (
        [[0, 1], [1, 2]],
        [[0, 2]],
    )
    assert (both.edge_index.tolist(), both.n_missing) == ([[0, 1]], 0)


def test_a_symmetric_matrix_does_not_double_its_ties():
    matrix = nx.to_numpy_array(nx.karate_club_graph())
    net = le.Network.from_adjacency(matrix)
    assert (net.directed, net.n_edges, net.cleaning.repeats) == (False, 78, 0)
    assert le.Network.from_adjacency(matrix, directed=True).n_edges == 156


def test_graphs_bring_their_attributes():
    net = le.Network.from_networkx(nx.karate_club_graph())
    assert (net.n_edges, net.nodes.row(0)) == (78, ("0", "Mr. Hi"))
    graph = igraph.Graph([(0, 1), (0, 1), (1, 1)], directed=True, vertex_attrs={"name": ["a", "b"]})
    net = le.Network.from_igraph(graph)
    assert (net.edges.rows(), net.cleaning[:2]) == ([("a", "b")], (1, 1))


def test_ids_whose_hashes_clash_stay_apart(monkeypatch):
    real = pl.Series.hash
    monkeypatch.setattr(pl.Series, "hash", lambda ids, seed: real(ids, seed) % 5)
    ids = pl.Series([str(number % 40) for number in range(200)])
    distinct, codes = factorize(ids)
    assert len(distinct) == 40
    assert distinct.gather(codes).equals(ids)


def test_a_long_edge_list_is_numbered_rightly():
    pairs = np.random.default_rng(1).integers(50_000, size=(150_000, 2))
    edges = le.Network(pairs, directed=True).edges.cast(pl.Int64).to_numpy()
    assert np.array_equal(edges, np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0))


@pytest.mark.parametrize(
    "build",
    [
        lambda: le.Network.empty(10**12, directed=True),
        lambda: le.Network([], range(10**12), directed=True),
        lambda: le.Network(np.broadcast_to(1, (10**10, 2)), directed=True),
        lambda: le.Network.from_adjacency(np.broadcast_to(0.0, (10**6, 10**6))),
        lambda: le.Network.from_adjacency(sparse.coo_array((10**10, 10**10))),
    ],
)
def test_input_past_a_limit_is_refused_before_it_is_copied(build):
    with pytest.raises(le.LocalErgmError, match="The limit is"):
        build()

"""The formats of network programs."""

from pathlib import Path

import graph_files as files
import numpy as np
import pytest
from shared_data import shared_network, shared_path

import localergm as le

R_FILES = Path(__file__).parent / "files"
TIES = [("Ann", "Bob"), ("Bob", "Ann"), ("Bob", "Zoë")]
IDS = ["Ann", "Bob", "Zoë", "Dee"]


@pytest.mark.parametrize("name", files.SAME_NETWORK)
@pytest.mark.parametrize(("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig")])
def test_every_format_gives_the_same_network(read, name, line_end, encoding):
    net = read(files.SAME_NETWORK[name].replace("\n", line_end).encode(encoding), name)
    assert (net.directed, net.edges.rows(), net.nodes["id"].to_list()) == (True, TIES, IDS)


def test_attributes_and_their_defaults_come_along(read):
    assert read(files.GRAPHML).nodes.drop("id").rows() == [(21,), (30,), (30,), (30,)]
    for text in (files.GML, files.GEXF):
        assert read(text).nodes.drop("id").rows() == [(21,), (None,), (None,), (None,)]


def test_arcs_are_symmetrized_only_when_asked(read):
    with pytest.raises(le.LocalErgmError, match="symmetrize="):
        read(files.PAJEK, directed=False)
    assert read(files.PAJEK, symmetrize="either").n_edges == 2


def test_a_pajek_project_has_relations_and_partitions(read):
    with pytest.raises(le.LocalErgmError, match="'likes', 'works with'"):
        read(files.PAJEK_PROJECT)
    net = read(files.PAJEK_PROJECT, relation="works with")
    assert (net.directed, net.n_edges, net.nodes["team"].to_list()) == (False, 2, [1, 1, 2])


def test_stacked_half_matrices(read):
    with pytest.raises(le.LocalErgmError, match="'LIKES', 'AVOIDS'"):
        read(files.DL_STACKED)
    likes = read(files.DL_STACKED, relation="likes")
    assert (likes.directed, likes.n_edges, likes.missing.rows()) == (False, 2, [("1", "3")])
    assert read(files.DL_STACKED, relation="AVOIDS").edges.rows() == [("1", "3")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("*Vertices 2\n*Arcs\n1 3\n", "Line 3 names the vertex '3'"),
        ("*Vertices 5 2\n*Edges\n1 3\n", "two-mode"),
        ("*Vertices 99999999999\n", "The limit is"),
        ("dl n=3000000 data:\n0 1\n", "The limit is"),
        ("dl nr=2 nc=3 data:\n0 1 0 1 1 1\n", "two-mode"),
        (files.DL[:-4], "10 entries, but its header calls for 12"),
        (files.DL.replace("Dee", "Dee Dee"), "5 labels"),
        (files.GML[:-4], "not valid GML"),
        (files.GML.replace("id 4", "id 3"), "3 is duplicated"),
        (files.GRAPHML[:-20], "not well-formed XML"),
        (files.GRAPHML.replace('id="Dee"', 'id="Bob"'), "repeated: 'Bob'"),
        (files.GEXF.replace('target="Zoë"', 'target="Zed"'), "not in the node table: 'Zed'"),
    ],
)
def test_a_faulty_file_names_the_fault(read, text, message):
    with pytest.raises(le.LocalErgmError, match=message):
        read(text)


def test_an_r_network_keeps_attributes_missing_ties_and_covariates():
    net = le.read_network(R_FILES / "network.rds")
    assert (net.edges.rows(), net.missing.rows()) == (TIES, [("Dee", "Ann")])
    assert net.nodes.rows() == [
        ("Ann", 21, "x"),
        ("Bob", None, "y"),
        ("Zoë", 23, None),
        ("Dee", 24, "x"),
    ]
    assert net.dyad_covariates["distance"][0].tolist() == [0, 1, 2, 3]
    moved = le.read_network(R_FILES / "network.rds", nodes=["Bob", "Dee", "Zoë", "Ann"])
    assert moved.dyad_covariates["distance"][0].tolist() == [0, 2, 1, 1]


def test_an_r_workspace_with_several_networks_needs_one_named():
    with pytest.raises(le.LocalErgmError, match="'friends', 'advice'"):
        le.read_network(R_FILES / "two_networks.RData")
    advice = le.read_network(R_FILES / "two_networks.RData", relation="advice")
    assert (advice.directed, advice.n_nodes, advice.edges.rows()) == (False, 4, [("1", "4")])


def test_r_matrices_and_data_frames():
    matrix = le.read_network(R_FILES / "matrix.rds")
    assert (matrix.edges.rows(), matrix.missing.rows()) == (TIES, [("Dee", "Ann")])
    listed = le.read_network(R_FILES / "edges.rds", R_FILES / "nodes.rds", directed=True)
    assert (listed.edges.rows(), listed.nodes["age"].to_list()) == (TIES, [21, None, 23, 24])
    with pytest.raises(le.LocalErgmError, match="two-mode"):
        le.read_network(R_FILES / "two_mode.rds")


@pytest.mark.parametrize(
    ("name", "relation", "counts"),
    [
        ("sorority_matrix_wmissingdata.csv", None, (72, 157, 994)),
        ("SAMPSON.DAT", "SAMPLK1", (18, 55, 0)),
        ("SAMPSON.DAT", "SAMPLK3", (18, 56, 0)),
        ("StudentGov.net", None, (11, 41, 0)),
        ("polblogs.gml", None, (1490, 19022, 0)),
    ],
)
def test_published_files(name, relation, counts):
    net = le.read_network(shared_path(f"files/{name}"), relation=relation)
    assert (net.directed, net.n_nodes, net.n_edges, net.n_missing) == (True, *counts)


def test_a_published_class_in_three_layouts():
    edges = le.read_network(shared_path("files/class555_edgelist.csv"), directed=True)
    assert (edges.n_nodes, edges.n_edges) == (24, 77)
    for name in ("matrix", "adjacency_list"):
        other = le.read_network(shared_path(f"files/class555_{name}.csv"))
        assert np.array_equal(other.edge_index, edges.edge_index)


def test_the_published_stack_lists_its_ten_relations():
    with pytest.raises(le.LocalErgmError, match=r"10 relations: 'SAMPLK1', .*'SAMNPR'"):
        le.read_network(shared_path("files/SAMPSON.DAT"))


@pytest.mark.parametrize("name", ["bali", "classes"])
def test_published_r_objects(name):
    net, expected = le.read_network(shared_path(f"files/{name}.RData")), shared_network(name)
    assert (
        le.Network(net.edges, net.nodes[expected.nodes.columns], directed=net.directed) == expected
    )

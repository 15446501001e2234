"""Whatever is exported comes back the same, and no file gives anything but a clean error."""

import os
import random
from pathlib import Path

import graph_files
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import localergm as le
from localergm.network.readers.text import tidy

quick = settings(max_examples=30, derandomize=True, deadline=None, database=None)

AWKWARD = ["007", "7", "NA", "=cmd()", "'=x", "-1", "@ann", "a,b", 'say "hi"', "a;b", "#1", "to"]
AWKWARD += ["# 1", "Total", "1.0", "a\nb", "% x"]
# Files do not keep outer spaces, or two spellings of one letter.
IDS = st.sampled_from(AWKWARD) | st.text(
    st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=4
).map(tidy)


@st.composite
def networks(draw, ids=IDS, missing=True):
    names = draw(st.lists(ids, min_size=2, max_size=7, unique=True))
    directed = draw(st.booleans())
    pairs = [(a, b) for a in names for b in names if a < b or (directed and a != b)]
    states = [draw(st.sampled_from([0, 0, 1, 1, None] if missing else [0, 1])) for _ in pairs]
    nodes = {"id": names, "age": list(range(len(names))), "=team": (["x", "+y"] * 4)[: len(names)]}
    return le.Network(
        [pair for pair, state in zip(pairs, states, strict=True) if state],
        nodes,
        directed=directed,
        missing=[pair for pair, state in zip(pairs, states, strict=True) if state is None],
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("round_trips")


@quick
@given(networks())
def test_other_libraries_and_saved_files(folder, net):
    assert le.Network.from_networkx(net.to_networkx()) == net
    assert le.Network.from_igraph(net.to_igraph()) == net
    net.save(folder / "net")
    assert le.load(folder / "net") == net


@quick
@given(networks())
def test_csv(folder, net):
    net.to_csv(folder / "edges.csv", folder / "nodes.csv")
    assert le.read_network(folder / "edges.csv", folder / "nodes.csv", net.directed) == net
    net.to_csv(folder / "edges.csv")
    alone = le.read_network(folder / "edges.csv", directed=net.directed)
    assert set(alone.nodes["id"]) == set(net.nodes["id"])
    assert le.Network(alone.edges, net.nodes, directed=net.directed, missing=alone.missing) == net


@quick
@given(networks(missing=False))
def test_matrices(net):
    frame = nx.to_pandas_adjacency(net.to_networkx())
    assert le.Network.from_adjacency(frame, net.directed, nodes=net.nodes) == net


@settings(quick, max_examples=15)
@given(networks(st.text("abcé_ 07", min_size=1).map(str.strip).filter(len), missing=False))
def test_files_that_other_libraries_write(folder, net):
    net = le.Network(net.edges, net.nodes[["id", "age"]], directed=net.directed)
    for write in (nx.write_graphml, nx.write_gexf, nx.write_gml):
        write(net.to_networkx(), folder / "graph")
        assert le.read_network(folder / "graph") == net
    net.to_igraph().write_graphml(str(folder / "graph"))
    assert le.read_network(folder / "graph") == net
    nx.write_pajek(_bare(net), folder / "graph")
    assert np.array_equal(le.read_network(folder / "graph").edge_index, net.edge_index)


def _bare(net):
    return le.Network(net.edges, net.nodes["id"], directed=net.directed).to_networkx()


TABLES = {
    "edges.csv": 'Title\n\nfrom,to,weight\na,"b, c",1\nb,a,0\nc,a,NA\nc,d,2\nd,a,1\n',
    "plain.txt": "1 2\n2 3\n3 1\n3 4\n",
    "named.csv": ",a,b,c,sex\na,0,1,,f\nb,1,0,1,m\nc,NA,0,0,f\n",
    "bare.csv": "a;b;c;d\n0;1;0;1\n1;0;1;0\n0;0;0;1\n1;1;0;0\n",
    "nominations.csv": "id,n1,n2,age\n1,2,3,9\n2,1,,8\n3,,,9\n4,1,2,7\n",
    "project.paj": graph_files.PAJEK_PROJECT,
    "stacked.dl": graph_files.DL_STACKED,
}
PIECES = [*',;\t "\n\n*:=[]<>!#%-01', "", "", "NA", "9" * 30, "1e400", "\0", "é", "²", "^a$"]
PIECES += ["*Arcs", "*Matrix", "labels:", "data:", "nm=2", ",,,", "\n\n", "id", "^.*$"]
OPTIONS = [{}] * 8 + [{"layout": layout} for layout in ("edges", "matrix", "nominations")]
OPTIONS += [{"header": True}, {"header": False}, {"relation": "likes"}, {"skip_rows": 2}]
OPTIONS += [{"source": "a"}, {"weight": False}, {"threshold": 1}]
# Set this for a longer search.
ROUNDS = int(os.environ.get("LOCALERGM_FUZZ_ROUNDS", "25"))


def mutated(text, rng):
    for _ in range(rng.choice([1, 1, 2, 3, 8])):
        at = rng.randrange(len(text) + 1)
        span = rng.choice([0, 0, 1, 1, 2, 5, 20, 1000])
        copied = text[(start := rng.randrange(len(text) + 1)) : start + 12]
        text = text[:at] + rng.choice([*PIECES, copied, copied]) + text[at + span :]
    return text


def outcome(read, *arguments, **options):
    try:
        net = read(*arguments, **options)
    except le.LocalErgmError:
        return "refused"
    assert net.edge_index.max(initial=0) < net.n_nodes
    assert net.summary()
    return "read"


@pytest.mark.parametrize("name", [*TABLES, *graph_files.SAME_NETWORK])
def test_a_mangled_file_is_read_or_refused(read, name):
    rng, text = random.Random(name), (TABLES | graph_files.SAME_NETWORK)[name]
    outcomes = {
        outcome(read, mutated(text, rng), name, directed=True, **rng.choice(OPTIONS))
        for _ in range(ROUNDS)
    }
    assert "refused" in outcomes


def test_a_mangled_node_table_is_read_or_refused(read):
    rng, nodes = random.Random(1), "Pupils\n\nid,age,sex\na,9,f\nb,,m\nc,8.5,f\n"
    outcomes = {
        outcome(read, "from,to\na,b\n", nodes=mutated(nodes, rng), directed=True)
        for _ in range(ROUNDS)
    }
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize("name", ["ties.xlsx", "ties.parquet", "ties.rds"])
def test_a_truncated_binary_file_is_refused(read, tmp_path, name):
    edges = le.datasets.sampson().edges
    edges.write_excel(tmp_path / "ties.xlsx")
    edges.write_parquet(tmp_path / "ties.parquet")
    (tmp_path / "ties.rds").write_bytes((Path(__file__).parent / "files/edges.rds").read_bytes())
    data = (tmp_path / name).read_bytes()
    assert outcome(read, data, name, directed=True) == "read"
    for length in (0, 10, len(data) // 2, len(data) - 5):
        assert outcome(read, data[:length], name, directed=True) == "refused"

"""Edge lists, matrices, nomination lists and node tables."""

import gzip
import random
import sys

import pandas as pd
import polars as pl
import pytest
import saved_tables
import xlsxwriter

import localergm as le

TIES = [("1", "2"), ("2", "1"), ("2", "3"), ("4", "1")]
BODY = "1,2\n2,1\n2,3\n4,1\n"
MATRIX = "0,1,0,0\n1,0,1,0\n0,0,0,0\n1,0,0,0\n"
NAMED = "1,0,1,0,0\n2,1,0,1,0\n3,0,0,0,0\n4,1,0,0,0\n"

SAME_TIES = {
    "no header": BODY,
    "unknown header": "who,likes\n" + BODY,
    "header in a comment": "# source,target\n" + BODY,
    "target first": "To;From\n2;1\n1;2\n3;2\n1;4",
    "export details": "Exported,2024-01-01\nBy,Kim\n\nwho,likes\n" + BODY,
    "two header rows": "People,,Other\nwho,likes,note\n1,2,x\n2,1,y\n2,3,\n4,1,z\n",
    "files joined": "from,to\n1,2\n2,1\nfrom,to\n2,3\n4,1\n",
    "notes below": "from,to\n" + BODY + "\nSource: our own survey\n",
    "totals": "from,to,weight\n1,2,1\n2,1,1\n2,3,1\n4,1,1\nTotal,,4\n",
    "Excel's hint": "sep=;\r\nfrom;to\r\n" + BODY.replace(",", ";"),
    "decimal commas": "from;to;weight\n1;2;0,5\n2;1;1\n2;3;2,25\n4;1;1\n3;4;0,0\n",
    "yes and no": "from,to,tie\n1,2,yes\n2,1,Yes\n2,3,yes\n4,1,yes\n3,4,no\n",
    "comments and spaces": "# Nodes: 4\n% more\n 1  2\n2\t1\n2 3 \n4 1\n",
    "networkx": "1 2 {}\n2 1 {'weight': 2}\n2 3 {'a': 1}\n4 1 {}\n3 4 {'weight': 0.0}\n",
    "NumPy": "1.0e+00 2.0e+00\n2.0e+00 1.0e+00\n2.0e+00 3.0e+00\n4.0e+00 1.0e+00\n",
    "pandas' index": ",a,b\n0,1,2\n1,2,1\n2,2,3\n3,4,1\n",
    "R's write.table": '"a" "b"\n"1" 1 2\n"2" 2 1\n"3" 2 3\n"4" 4 1\n',
    "spaces beside quotes": '"from" , "to"\n"1" , "2"\n"2", "1"\n2,3\n4,1\n',
    "full-width digits": "from,to\n\uff11,2\n2,1\n2,3\n4,1\n",
    "square edge list": "a,b,year,note\n1,2,1,5\n2,1,1,5\n2,3,2,5\n4,1,2,5\n",
    "bare matrix": MATRIX,
    "matrix with a header": "1,2,3,4\n" + MATRIX,
    "matrix with row names": NAMED,
    "matrix with both": ",1,2,3,4\n" + NAMED,
    "matrix without a corner": "1,2,3,4\n" + NAMED,
    "matrix with R's X": '"",X1,X2,X3,X4\n' + NAMED,
    "matrix with R's V": '"",V1,V2,V3,V4\n' + NAMED,
    "matrix with columns shuffled": "id,4,3,2,1\n1,0,0,1,0\n2,0,1,0,1\n3,0,0,0,0\n4,0,0,0,1\n",
    "matrix with a marked diagonal": "-,1,0,0\n1,-,1,0\n0,0,-,0\n1,0,0,-\n",
    "matrix with totals": ",1,2,3,4,Sum\n1,0,1,0,0,1\n2,1,0,1,0,2\n"
    "3,0,0,0,0,0\n4,1,0,0,0,1\nSum,2,1,1,0,4",
    "nominations": "id,friend1,friend2\n1,2,\n2,1,3\n3,,\n4,1,\n",
    "nominations from R": "id,n1,n2\n1,2,NA\n2,1,3\n3,NA,NA\n4,1,NA\n",
    "nominations from pandas": "id,n1,n2\n1,2.0,\n2,1.0,3.0\n3,,\n4,1.0,\n",
    "nominations padded with 0": "id,n1,n2\n1,2,0\n2,1,3\n3,0,0\n4,1,0\n",
    "nominations, id last": "n2,n1,id\n,2,1\n3,1,2\n,,3\n,1,4\n",
    "nominations with an attribute": "id,grade,best friend,other friend\n"
    "1,1,2,\n2,1,1,3\n3,2,,\n4,2,1,\n",
    "nominations in one cell": 'id,friends\n1,2\n2,"1, 3"\n3,\n4,1\n',
    "ragged nominations": "1 2\n2 1 3\n3\n4 1\n",
}


@pytest.mark.parametrize("text", SAME_TIES.values(), ids=SAME_TIES)
def test_the_same_ties_however_they_are_laid_out(read, text):
    net = read(text, directed=True)
    assert (net.edges.rows(), net.n_nodes, net.n_missing) == (TIES, 4, 0)


@pytest.mark.parametrize("kind", ["edge", "matrix", "nomination", "node"])
def test_the_same_network_however_it_is_saved(tmp_path, kind):
    for seed in range(40):
        rng = random.Random(seed)
        net = saved_tables.random_network(rng, rng.choice([8, 12, 20]))
        header = rng.random() < 0.6
        rows = getattr(saved_tables, f"{kind}_rows")(net, rng, header)
        path, nodes = saved_tables.save(rows, tmp_path / "saved.csv", rng), net.nodes
        if kind == "node":
            path, nodes = tmp_path / "edges.csv", path
            net.to_csv(path)
        found = le.read_network(path, nodes, directed=True)
        assert le.Network(found.edges, found.nodes[["id"]], directed=True) == net, seed
        assert found.n_missing == 0


@pytest.mark.parametrize(
    ("text", "message", "option", "n_edges"),
    [
        ("Ann,Bob\nCid,Dee\n", "header=", {"header": False}, 2),
        ("Ann,Bob\nCid,Dee\n", "header=", {"header": True}, 1),
        ("Survey\nAnn,Bob\nBob,Cid\n", "skip_rows=1", {"skip_rows": 1}, 2),
        ("1,2,3\n2,3,4\n3,4,1\n4,1,2\n", "layout=", {"layout": "edges"}, 4),
        ("1,2,3\n2,3,4\n3,4,1\n4,1,2\n", "layout=", {"layout": "nominations"}, 8),
        ("5,0,2,0\n0,7,0,3\n4,0,2,0\n0,0,3,0\n", "layout=", {"layout": "matrix"}, 4),
        ("from,to,weight\na,b,-1\nb,c,2\n", "threshold=", {"threshold": 0}, 1),
        ("from,to,met\na,b,0\nb,c,2\n", "weight=", {"weight": "met"}, 1),
        ("from,to,met\na,b,0\nb,c,2\n", "weight=", {"weight": False}, 2),
        ("from,to,weight\na,b,often\nb,c,2\n", "'often'.*weight=False", {"weight": False}, 2),
        ("from,to,relation\na,b,x\nb,c,y\nc,a,y\n", "'x', 'y'", {"relation": "Y"}, 2),
        ("id,friend1,friend2,foe1,foe2\na,b,c,,\nb,,,a,\nc,,,,\n", "'foe'", {"relation": "foe"}, 1),
        ("id,p1,p2\n1,1,2\n2,1,3\n3,3,2\n", "source=", {"source": "p1", "target": "p2"}, 3),
        ("from:to\na:b\n", "separator=", {"separator": ":"}, 1),
        ("from,to\nБ,Ѓ\n".encode("cp1251"), "encoding=", {"encoding": "cp1251"}, 1),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(read, text, message, option, n_edges):
    with pytest.raises(le.LocalErgmError, match=message):
        read(text, directed=True)
    assert read(text, directed=True, **option).n_edges == n_edges


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "ties.csv: It is empty"),
        ("from,to\n", "no rows"),
        ("from,to\na,b\na,\n", "Line 3 lacks one end"),
        ("from,to\na,b\nLee, J.,b\n", "Line 3 has more cells"),
        ('from,to\na,b\n"c,d\ne,f\n', "Line 3 has a stray or unclosed quote"),
        ("from,to\na,#REF!\n", "'#REF!'"),
        (",a,b,c\na,0,1,0\nb,1,0,1\nx,0,1,0\n", "no column: 'x'"),
        (",a,b,c,d\na,0,1,0,0\nb,1,0,1,1\nc,0,1,0,0\n", "'d' has no row"),
        (",a,b,c,a\na,0,1,0,0\nb,1,0,1,1\nc,0,1,0,0\na,0,1,0,0\n", "repeated: 'a'"),
        (",a,b,c\na,0,1,0\nb,1,0,?\nc,0,1,0\n", r"Row 2, column 3 .* '\?'"),
        (",e1,e2,e3,e4\na,0,1,0,1\nb,1,0,1,1\nc,0,1,0,0\n", "two-mode"),
        (",e1,e2,e3\na,0,1,0\nb,1,0,1\nc,0,1,0\n", "must name the same nodes"),
        (",a,b,c\na,0,1\nb,1,0,1\nc,0,1,0\n", "Line 2 has 3 cells"),
        (MATRIX + "0,1,1,0\n0,0,0,1\n", "must be square"),
        ("id,n1,n2\na,b,c\nb,a,\nc,,\na,c,\n", "repeated: 'a'"),
        ("id,friend1,friend2\n1,2,99\n2,99,99\n", "'99' .* code"),
        ('{"nodes": []}', "JSON"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
    ],
)
def test_a_faulty_table_names_the_fault(read, text, message):
    with pytest.raises(le.LocalErgmError, match=message):
        read(text, directed=True)


def test_only_an_edge_list_must_be_told_its_direction(read):
    with pytest.raises(le.LocalErgmError, match="directed=True"):
        read(BODY)
    assert read(MATRIX).directed
    assert read(SAME_TIES["nominations"]).directed
    assert not read("0,1,1\n1,0,0\n1,0,0\n").directed
    assert not read("Source,Target,Type\na,b,Undirected\n").directed


def test_ids_are_text(read):
    net = read("from,to\n007,7\n7,NA\n", nodes="id,zip\nNA,01\n7,2\n007,NA\n", directed=True)
    assert net.nodes.rows() == [("NA", "01"), ("7", "2"), ("007", None)]
    assert net.edges.rows() == [("7", "NA"), ("007", "7")]


def test_an_empty_cell_is_a_missing_tie(read):
    net = read("a,b,c,d\nNA,1,,0\n1,,0,NA\n,,,\n0,1,0,0\n")
    assert net.n_edges == 3
    assert net.missing.rows() == [("a", "c"), ("b", "d"), ("c", "a"), ("c", "b"), ("c", "d")]


def test_half_a_matrix_is_undirected(read):
    net = read(",a,b,c\na,0,,\nb,1,0,\nc,0,1,0\n")
    assert (net.directed, net.edges.rows(), net.n_missing) == (False, [("a", "b"), ("b", "c")], 0)


def test_attributes_get_their_types(read):
    nodes = "ID;age;score;member;team\n1;20;0,5;TRUE; x \n2;;1;false;NA\n3;22;.;true;y\n4;23;2;;y\n"
    net = read(BODY, nodes=nodes, directed=True)
    assert net.nodes.dtypes == [pl.String, pl.Int64, pl.Float64, pl.Boolean, pl.String]
    assert net.nodes.head(2).rows() == [("1", 20, 0.5, True, "x"), ("2", None, 1.0, False, None)]


def test_a_bare_list_of_nodes_loses_nobody(read):
    ties = "from,to\nAnn Lee,Bo Li\n"
    assert read(ties, nodes="Ann Lee\nCy Ng\nBo Li\n", directed=True).n_nodes == 3
    with pytest.raises(le.LocalErgmError, match="'Cy Ng', may be a header or a node"):
        read(ties, nodes="Cy Ng\nAnn Lee\nBo Li\n", directed=True)


def test_row_numbers_are_not_taken_for_ids(read):
    net = read(BODY, nodes='"","id","sex"\n1,4,f\n2,3,f\n3,2,m\n4,1,m\n', directed=True)
    assert net.nodes.rows() == [("4", "f"), ("3", "f"), ("2", "m"), ("1", "m")]


def test_a_node_table_joins_a_matrix_by_name_or_else_by_position(read):
    by_name = read(",1,2,3,4\n" + NAMED, nodes="id\n5\n4\n3\n2\n1\n")
    assert (by_name.n_nodes, sorted(by_name.edges.rows())) == (5, TIES)
    assert read(MATRIX, nodes="id\na\nb\nc\nd\n").edges.row(3) == ("d", "a")
    with pytest.raises(le.LocalErgmError, match=r"nodes\.csv: .* not in the node table: '4'"):
        read(",1,2,3,4\n" + NAMED, nodes="id\n1\n2\n3\n")


def test_values_that_look_alike_are_pointed_out(read):
    assert "'Ann', 'ann'" in read("from,to\nAnn,Bob\nBob,ann\n", directed=True).summary()


def test_a_late_long_line_is_read_whole(read):
    lines = [f"{number},{number + 1}" for number in range(300)] + ["300,1,2,3"]
    assert read("\n".join(lines), layout="nominations").n_edges == 303


def test_gzip(read):
    assert read(gzip.compress(BODY.encode()), "ties.txt.gz", directed=True).edges.rows() == TIES


def test_a_wrong_path_gets_a_suggestion(tmp_path):
    (tmp_path / "edges.csv").touch()
    with pytest.raises(le.LocalErgmError, match=r"Did you mean 'edges\.csv'"):
        le.read_network(tmp_path / "edge.csv")


def write_workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number + 1, 1, row)
    return path


def test_a_workbook_holds_relations_and_the_node_table(tmp_path):
    path = write_workbook(
        tmp_path / "survey.xlsx",
        About=[["Collected in spring"]],
        Friends=[["Wave 1"], [], ["From", "To"], [7, "007"], ["NA", 7]],
        Advice=[["", 7, "007", "NA"], [7, 0, 1, None], ["007", 0, 0, 0], ["NA", 0, 0, 0]],
        Nodes=[["id", "age"], ["NA", 20], [7, 21], ["007", None], ["alone", 23]],
    )
    with pytest.raises(le.LocalErgmError, match="2 sheets: 'Friends', 'Advice'"):
        le.read_network(path)
    friends = le.read_network(path, directed=True, relation="friends")
    assert friends.edges.rows() == [("NA", "7"), ("7", "007")]
    assert friends.nodes["age"].to_list() == [20, 21, None, 23]
    assert le.read_network(path, nodes=path, relation="Advice").missing.rows() == [("7", "NA")]


def test_a_format_says_which_extra_it_needs(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "fastexcel", None)
    with pytest.raises(le.LocalErgmError, match=r"localergm\[files\]"):
        le.read_network(write_workbook(tmp_path / "ties.xlsx", Ties=TIES))


def test_parquet(tmp_path):
    path, nodes = tmp_path / "ties.parquet", tmp_path / "nodes.parquet"
    pl.DataFrame({"id": [4, 3, 2, 1], "zip": ["1", "2", "3", "4"]}).write_parquet(nodes)
    matrix = [list(map(int, line.split(","))) for line in MATRIX.split()]
    tables = [
        pd.DataFrame({"a": [1, 2, 2, 4], "b": [2, 1, 3, 1]}, index=[5, 3, 9, 1]),
        pd.DataFrame(matrix, index=list("1234"), columns=list("1234")),
        pd.DataFrame({"id": [1, 2, 3, 4], "n1": [2, 1, None, 1], "n2": [None, 3, None, None]}),
        pd.DataFrame({"id": [1, 2, 3, 4], "friends": [[2], [1, 3], [], [1]]}),
    ]
    for table in tables:
        table.to_parquet(path)
        net = le.read_network(path, nodes, directed=True)
        assert (sorted(net.edges.rows()), net.nodes.row(0)) == (TIES, ("4", "1"))

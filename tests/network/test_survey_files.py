"""What spreadsheets, survey tools and typists add to a table is undone, or else named."""

import gzip
from pathlib import Path

import pytest

import localergm as le

ROWS = "Zoë,José\nJosé,Zoë\nJosé,Åsa\nÅsa,Emil\nEmil,Zoë\n"
TIES = "from,to\n" + ROWS
PEOPLE = "Emil,m,15\nZoë,f,14\nJosé,m,15\nÅsa,f,16\n"
NODES = "name,sex,age\n" + PEOPLE
NUMBERED = "from,to\n001,002\n002,003\n003,010\n"

SAME_TIES = {
    "a source below": TIES + "\nSource:,school office\n",
    "invisible marks": TIES.replace("Emil,", "\u200eEmil\u200b,"),
    "margins in German": ",Zoë,José,Åsa,Emil,Summe\nZoë,0,1,0,0,1\nJosé,1,0,1,0,2\n"
    "Åsa,0,0,0,1,1\nEmil,1,0,0,0,1\nSumme,2,1,1,1,5\n",
    "a time before the name": "Timestamp,Your name,Who are your friends?\n10:01,Zoë,José\n"
    '10:02,José,"Zoë, Åsa"\n10:04,Åsa,Emil\n10:09,Emil,Zoë\n',
    "a number before the name": "No,Pupil,Friend 1,Friend 2\n1,Zoë,José,\n2,José,Zoë,Åsa\n"
    "3,Åsa,Emil,\n4,Emil,Zoë,\n",
}


@pytest.mark.parametrize("text", SAME_TIES.values(), ids=SAME_TIES)
def test_the_ties_are_those_of_the_clean_file(read, text):
    net, clean = read(text, directed=True), read(TIES, directed=True)
    assert (net.n_nodes, set(net.edges.rows())) == (4, set(clean.edges.rows()))


@pytest.mark.parametrize(
    ("ties", "nodes", "message"),
    [
        ("from,to\nYour name,Your best friend\n" + ROWS, None, "Line 2 .* second header"),
        (TIES, "name,sex,age\nYour name,Your sex,Your age\n" + PEOPLE, "Line 2 .* second header"),
        ("id,friend1,friend2\n", None, "no rows"),
        ("from,to\n2.02E+11,2.03E+11\n" + "2.02E+11,2.04E+11\n" * 5, None, "rounded its long ids"),
        (NUMBERED, "id\n1\n2\n3\n10\n", "It has '1'.* leading zeros"),
        (NUMBERED, "class,pupil\na,001\na,002\nb,003\nb,010\n", "If 'pupil' does"),
        ("id,friend1,friend2\n01,2,3\n02,1,3\n03,1,\n", None, "Nobody .* such as '01'"),
        ("Friendships, spring\n" + ROWS, None, "skip_rows=1"),
    ],
)
def test_an_error_names_the_cause(read, ties, nodes, message):
    with pytest.raises(le.LocalErgmError, match=message):
        read(ties, nodes=nodes, directed=True)


@pytest.mark.parametrize(
    ("ties", "nodes", "note"),
    [
        (TIES, NODES + "Mean,,15\n", "nodes without ties: 'Mean'"),
        (TIES, NODES + "Total,,60\n", "Node table: Skipped"),
        (TIES, NODES.replace("16", "?"), "'age' as text, because '?'"),
        (TIES + "Zoe,Emil\n", None, "apart: 'Zoe', 'Zoë'"),
        (NUMBERED + "1,003\n", None, "apart: '001', '1'"),
        (TIES + 'Emil,"José, Åsa"\n', None, "one id: 'José, Åsa'"),
        (",a,b,c\na,,1,\nb,,,1\nc,1,,\n", None, "fill it with 0"),
        ("from,to,type\na,b,friend\nb,c,enemy\n", None, "every 'type'"),
        ("0,1,0\n0,0,1\n1,1,0\n", "id\n3\n1\n2\n", "by position"),
    ],
)
def test_a_doubt_is_in_the_summary(read, ties, nodes, note):
    assert note in read(ties, nodes=nodes, directed=True).summary()


def test_clean_files_raise_no_doubt(read):
    nodes = 'name,born,zip\nEmil,2007-01-02,01\n"Li, J",,01\nZoë,2007-03-04,02\nJosé,,01\n'
    nodes += "Åsa,,02\nKim,,02\n"
    assert read(TIES, nodes=nodes, directed=True).cleaning.notes == ()


def test_a_wave_can_be_picked_and_so_can_a_column_beside_it(read):
    text = "from,to,wave,advice\na,b,1,1\nb,c,2,0\nc,a,2,0\n"
    assert read(text, directed=True, relation="2", weight=False).n_edges == 2
    assert read(text, directed=True, relation="advice").n_edges == 1


@pytest.mark.parametrize("amount", ["1.250", "1,250", "1 250", "1.250,50", "(250)"])
def test_an_amount_that_is_no_plain_number_is_named_and_never_misread(read, amount):
    nodes = f"name;income\nEmil;900\nZoë;{amount}\nJosé;750\nÅsa;80\n"
    net = read(TIES, nodes=nodes, directed=True)
    assert repr(amount) in net.cleaning.notes[0]
    with pytest.raises(le.LocalErgmError, match="thousands") as error:
        le.statistics(net, "nodecov('income')")
    assert repr(amount) in str(error.value)


def test_three_decimals_are_still_decimals(read):
    net = read(TIES, nodes="name,x\nEmil,1.250\nZoë,2\nJosé,3.125\nÅsa,0\n", directed=True)
    assert net.nodes["x"].to_list() == [1.25, 2, 3.125, 0]


@pytest.mark.parametrize("encoding", ["mac-roman", "Latin-1", "UTF-16LE", "utf-8-sig", "cp850"])
def test_a_named_encoding(read, encoding):
    assert read(TIES.encode(encoding), encoding=encoding, directed=True) == read(
        TIES, directed=True
    )


def test_a_statistics_package_is_told_to_export(read):
    with pytest.raises(le.LocalErgmError, match="SPSS"):
        read(b"$FL2\0", "ties.sav")


def test_a_packed_node_table_of_r(tmp_path):
    files, packed = Path(__file__).parent / "files", tmp_path / "nodes.rds.gz"
    packed.write_bytes(gzip.compress((files / "nodes.rds").read_bytes()))
    nets = [
        le.read_network(files / "edges.rds", nodes, directed=True)
        for nodes in (packed, files / "nodes.rds")
    ]
    assert nets[0] == nets[1]


def test_the_lock_file_of_excel_is_no_home_folder():
    with pytest.raises(le.LocalErgmError, match="does not exist"):
        le.read_network("~$ties.xlsx")

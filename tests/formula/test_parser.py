import contextlib
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from r_networks import r_network

import localergm as le
from localergm.formula import parse
from localergm.formula.arguments import usage
from localergm.formula.catalogue import GROUPS, TERMS

DIRECTED, UNDIRECTED = r_network("small_directed"), r_network("small_undirected")


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("~ edges()\n  + mutual  # reciprocity", "edges+mutual"),
        ("net ~ edges", "edges"),
        ('nodematch("group", diff=True,)', "nodematch(diff=T, 'group')"),
        ("istar([2, 3L])", "istar(c(2:3))"),
        ("istar(3:1)", "istar(c(3, c(2, 1)))"),
        ("nodefactor('group', levels=None)", "nodefactor('group', levels=1:5)"),
        ("nodefactor('group', levels=-1:-2)", "nodefactor('group', levels=3:5)"),
        ("gwesp(.5)", "gwesp(1/2, fixed=TRUE)"),
        ("sender(nodes='2')", "sender(nodes=3)"),
    ],
)
def test_spellings_agree(text, same):
    assert parse(text).bind(DIRECTED).labels == parse(same).bind(DIRECTED).labels


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (["edges"], "one string"),
        ("edges + trianlge", "Unknown term 'trianlge'. Did you mean 'triangle'"),
        ("qqq", "The terms are: absdiff, "),
        ("edges triangle", "expected '\\+' between terms"),
        ("edges +", "expected the name of a term"),
        ("nodematch('sex)", "quote is never closed"),
        ("nodematch(sex)", "name of a node column, in quotes"),
        ("nodematch", "'attr' is missing"),
        ("nodematch('a', dif=TRUE)", "no argument 'dif' here. Did you mean 'diff'"),
        ("nodecov('a', attr='b')", "too many arguments"),
        ("kstar(1.5)", "whole numbers"),
        ("kstar(c(2, 2))", "distinct whole numbers"),
        ("nodemix('a', levels2=matrix(1:3, 2, 2))", "3 values do not fill 2 rows and 2 columns"),
        ("nodemix('a', levels2=matrix(1, 1e9, 1e9))", "Too many cells"),
        ("nodemix('a', b1levels=1)", "two-mode networks: use levels"),
        ("gwesp(-1)", "'decay' must be a number from 0"),
        ("esp(1, type='X')", "'OTP'"),
        ("kstar(1:1e12)", "range is too long"),
        ("kstar(" + "(" * 5000, "nested too deeply"),
        ("edges + " * 2000 + "edges", "The limit is 10,000"),
        ("offset(edges)", "carries its coefficient"),
        ("kstar(__import__('os').getpid())", "Cannot read the formula"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_faults_in_the_text_are_named(text, message):
    with pytest.raises(le.LocalErgmError, match=message):
        parse(text)


@pytest.mark.parametrize(
    ("net", "text", "message"),
    [
        (UNDIRECTED, "mutual", "'mutual' is for directed networks, and this one is undirected"),
        (DIRECTED, "kstar(2)", "Use istar, ostar or twopath instead"),
        (DIRECTED, "nodematch('Grade')", "no node attribute 'Grade'. Did you mean 'grade'"),
        (DIRECTED, "nodecov('group')", "not numbers"),
        (DIRECTED, "nodefactor('grade', levels=7)", r"position 7.*I\(7\)"),
        (DIRECTED, "nodefactor('grade', levels='9')", "no level '9'"),
        (DIRECTED, "nodefactor('grade', levels=c(-1, 2))", "all positive or all negative"),
        (DIRECTED, "nodefactor('smokes', levels=-(1:2))", "no level is left"),
        (DIRECTED, "edgecov('x')", "no dyad covariate 'x'"),
        (DIRECTED, "gwidegree(attr='grade')", "with attr the decay must be fixed"),
        (DIRECTED, "mutual(by='sex')", "no node attribute 'sex'"),
        (DIRECTED, "nodemix('grade', levels2=c('7.8', '8.8'))", r"3 levels.*I\('a.b'\)"),
        (DIRECTED, "nodemix('grade', levels2=matrix(1:9, 3))", "two columns of positions"),
        (DIRECTED, "nodemix('grade', levels2=matrix(FALSE, 3, 3))", "leaves no cell"),
        (DIRECTED, "edges + edges", "'edges' more than once"),
        (DIRECTED, "gwesp(fixed=TRUE)", "needs a decay"),
        (DIRECTED, "offset(gwesp, coef=1)", "needs a fixed decay"),
        (DIRECTED, "offset(istar(2:4), coef=1:2)", "coef has 2 values"),
        (DIRECTED, "idegree(0:6000)", "Too many statistics"),
        ("sampson", "edges", "Network"),
    ],
)
def test_faults_on_a_network_are_named(net, text, message):
    with pytest.raises(le.LocalErgmError, match=message):
        parse(text).bind(net)


def test_a_dependent_term_between_blocks_is_refused_at_once():
    with pytest.raises(le.LocalErgmError, match=r"dyad-dependent 'gwesp\(0.5\)'"):
        le.LocalERGM("edges", between="edges + mutual + gwesp(0.5)")


@pytest.mark.parametrize("term", ["nodecov", "nodematch", "nodemix", "absdiff", "triangle"])
def test_a_null_attribute_names_the_column_and_the_nodes(term):
    nodes = pl.DataFrame({"id": ["ann", "bo", "cy"], "age": [30.0, None, np.nan]})
    with pytest.raises(le.LocalErgmError, match=r"'age' is null.*'bo', 'cy'\. Fill in"):
        parse(f"{term}('age')").bind(le.Network([], nodes, directed=False))


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (np.ones((2, 3)), "'w'.*3"),
        ([[0, 1, 1], [1, 0, np.nan], [1, np.nan, 0]], "'w'.*'b'.*'c'"),
        (np.arange(9).reshape(3, 3), "'w'.*symmetric"),
    ],
)
def test_a_faulty_edgecov_matrix_is_named(matrix, message):
    def bind():
        net = le.Network([], ["a", "b", "c"], directed=False, dyad_covariates={"w": matrix})
        parse("edgecov('w')").bind(net)

    with pytest.raises(le.LocalErgmError, match=message):
        bind()


WORDS = "0 1 2 -1 0.5 1e999 Inf NA TRUE F NULL LARGEST 'grade' 'income' 'w' 'OTP' ~group edges"
ATOMS = WORDS.split()
VALUES = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["c({}, {})", "{}:{}", "{}/{}", "-({})", "I({})", "c()", "matrix({}, {})"]),
        inner,
        inner,
    ),
    max_leaves=3,
)
NAMES = sorted({argument.name + "=" for term in TERMS.values() for argument in term.signature})
ARGUMENTS = st.lists(
    st.builds(str.__add__, st.just("") | st.sampled_from(NAMES), VALUES), max_size=3
)
CALLS = st.builds("{}({})".format, st.sampled_from(sorted(TERMS)), ARGUMENTS.map(", ".join))
SOUP = st.lists(st.sampled_from([*ATOMS, *"()[],+-:=~/'\"\\#c ", "kstar"])).map("".join)


@settings(max_examples=600, derandomize=True, database=None, deadline=None)
@given(CALLS | st.builds("offset({}, {})".format, CALLS, VALUES) | SOUP | st.text())
def test_any_text_gives_statistics_or_a_clean_error(text):
    for net in (DIRECTED, UNDIRECTED):
        with contextlib.suppress(le.LocalErgmError):
            assert np.isfinite(list(le.statistics(net, text).values())).all()


@pytest.mark.parametrize("quoted", ["\u2018group\u2019", "\u201cgroup\u201d"])
def test_quotes_that_an_editor_curled(quoted):
    expected = le.statistics(DIRECTED, "nodematch('group')")
    assert le.statistics(DIRECTED, f"nodematch({quoted})") == expected


def manual_row(term):
    cells = (
        f"`{usage(term.name, term.signature)}`",
        term.definition + "".join(f" Also written `{alias}`." for alias in term.aliases),
        ", ".join(f"`{label}`" for label in term.label.split(", ")),
        term.only or "both",
        "yes" if term.dyad_independent else "no",
    )
    return f"| {' | '.join(cells)} |"


@pytest.mark.parametrize("title", GROUPS)
def test_the_manual_lists_the_catalogue(title):
    page = (Path(__file__).parents[2] / "docs/terms.md").read_text(encoding="utf-8")
    table = page.split(f"## {title}\n\n")[1].split("\n\n")[0]
    assert table.splitlines()[2:] == list(map(manual_row, GROUPS[title]))

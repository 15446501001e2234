import numpy as np
import polars as pl
import pytest
from r_networks import CASES, r_network

import localergm as le
from localergm.formula import parse
from localergm.formula.catalogue import TERMS


@pytest.mark.parametrize("name", CASES)
def test_statistics_and_labels_equal_those_of_r(name):
    net = r_network(name)
    for terms, expected in CASES[name]["statistics"].items():
        found = le.statistics(net, terms)
        assert list(found) == list(expected), terms
        assert found == pytest.approx(expected, rel=1e-9), terms


@pytest.mark.parametrize("kind", ["directed", "undirected"])
def test_the_fixtures_cover_every_term(kind):
    formulas = CASES[f"small_{kind}"]["statistics"]
    covered = {name for text in formulas for name in parse(text, model=False).names}
    assert covered == {term.name for term in TERMS.values() if term.only in (None, kind)}


@pytest.mark.parametrize(
    ("name", "terms", "labels"),
    [
        ("small_undirected", "gwesp(0.5)", ["gwesp.fixed.0.5"]),
        ("small_undirected", "gwesp(0.5, fixed=FALSE)", ["gwesp", "gwesp.decay"]),
        ("small_undirected", "gwdegree", ["gwdegree", "gwdegree.decay"]),
        ("small_directed", "gwdsp(type='ITP')", ["gwdsp.ITP", "gwdsp.ITP.decay"]),
        ("small_directed", "edges + offset(mutual, coef=2)", ["edges"]),
    ],
)
def test_labels_of_free_parameters(name, terms, labels):
    assert parse(terms).bind(r_network(name)).labels == labels


COVARIATES = "nodecov('income') + edges + nodeicov('score') + absdiff('income', 2) + edgecov('w')"


@pytest.mark.parametrize("centre", [True, False])
def test_the_change_of_units_keeps_the_model(centre):
    net = r_network("small_directed")
    design = parse(COVARIATES).bind(net, centre=centre)
    engine = design.terms.statistics(net.edge_index)
    user = np.array(list(le.statistics(net, COVARIATES).values()))
    theta = np.random.default_rng(1).normal(size=5)
    assert design.statistics_to_user(engine) == pytest.approx(user)
    assert (design.to_user @ theta) @ user == pytest.approx(theta @ engine)
    assert design.to_engine @ design.to_user @ theta == pytest.approx(theta)


def test_the_engine_sees_the_same_covariates_in_any_units():
    net = r_network("small_directed")
    nodes = net.nodes.with_columns(pl.col("income") * 1e6 + 5e9, pl.col("score") / 1e9)
    covariates = {"w": net.dyad_covariates["w"] * 1e6 - 7}
    rescaled = le.Network(net.edges, nodes, directed=True, dyad_covariates=covariates)
    first, second = (parse(COVARIATES).bind(each).terms for each in (net, rescaled))
    assert first.statistics(net.edge_index) == pytest.approx(second.statistics(net.edge_index))

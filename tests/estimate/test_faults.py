"""What goes wrong in other packages: infinite estimates, units, collinearity and degeneracy."""

from itertools import combinations

import numpy as np
import polars as pl
import pytest
from estimation_cases import Enumeration, all_pairs, case_network, maximum, network, values
from scipy.optimize import linprog
from shared_data import shared_path

import localergm as le

INF = np.inf
both_verbs = pytest.mark.parametrize("verb", ["mle", "mple"])
APART = network(8, [(0, 1), (1, 2), (0, 2), (2, 3), (4, 5), (5, 6)], g=list("aaaabbbb"))


def fit(verb, model, net):
    return getattr(le.ERGM(model) if isinstance(model, str) else model, verb)(net, seed=1)


@both_verbs
def test_all_ties_within_groups(verb):
    est = fit(verb, "edges + nodematch('g')", APART)
    assert not est.exists
    assert est.coef == {"edges": -INF, "nodematch.g": INF}
    assert est.summary()["note"].str.contains("boundary").all()
    assert "'nodematch.g' at +inf" in repr(est)
    assert est.loglik == pytest.approx(12 * np.log(0.5))
    drawn = est.predictive(2000, seed=1).statistics
    assert (drawn["edges"] == drawn["nodematch.g"]).all()
    assert drawn["edges"].mean() == pytest.approx(6, abs=0.2)


@both_verbs
def test_the_rest_is_fitted_as_if_the_forced_ties_were_not_there(verb):
    est = fit(verb, "edges + nodematch('g') + gwdegree(0.5)", APART)
    local = fit(verb, le.LocalERGM("edges + gwdegree(0.5)", None, "g", "complete"), APART)
    assert values(est.coef)[2] == pytest.approx(values(local.coef)[1], abs=0.15)
    assert values(est.stderr)[2] == pytest.approx(values(local.stderr)[1], rel=0.1)


@both_verbs
def test_a_level_with_no_matching_tie(verb):
    net = network(7, [(0, 1), (0, 3), (1, 4), (2, 6)], g=list("aaabbbc"))
    est = fit(verb, "edges + nodematch('g', diff=TRUE)", net)
    assert est.coef["nodematch.g.b"] == -INF
    assert est.coef["edges"] == pytest.approx(np.log(3 / 12))
    assert np.isnan(est.coef["nodematch.g.c"])
    assert "says nothing about 'nodematch.g.c'" in repr(est)


@both_verbs
def test_no_tie_between_blocks(verb):
    est = fit(verb, le.LocalERGM("edges", "edges", "g", "complete"), APART)
    assert est.coef == {"within.edges": pytest.approx(0), "between.edges": -INF}
    assert est.predictive(50, seed=1).split["between.edges"].max() == 0


@both_verbs
def test_counts_that_are_zero(verb):
    net = network(9, [(k, (k + 1) % 9) for k in range(9)] + [(0, 4)])
    est = fit(verb, "edges + triangle + isolates", net)
    assert (est.coef["triangle"], est.coef["isolates"]) == (-INF, -INF)
    assert np.isfinite(est.coef["edges"])


@both_verbs
@pytest.mark.parametrize(("ties", "limit"), [([], -INF), (list(combinations(range(6), 2)), INF)])
def test_empty_and_complete_networks(verb, ties, limit):
    est = fit(verb, "edges + nodecov('x')", network(6, ties, x=[1.0, 2, 4, 8, 9, 30]))
    assert est.coef["edges"] == limit
    assert np.isnan(est.coef["nodecov.x"])
    assert not fit(verb, "edges + gwesp(0.5)", network(6, ties)).exists


@both_verbs
def test_a_node_that_names_nobody(verb):
    sampson = le.datasets.sampson()
    net = sampson.with_edges(sampson.edge_index[sampson.edge_index[:, 0] != 4])
    est = fit(verb, "edges + mutual + sender + receiver + ctriple", net)
    assert [label for label, value in est.coef.items() if not np.isfinite(value)] == ["sender5"]


def test_a_numeric_covariate_that_separates():
    x = np.random.default_rng(1).normal(size=30)
    pairs = all_pairs(30, False)
    net = network(30, pairs[abs(x[pairs[:, 0]] - x[pairs[:, 1]]) < 0.5], x=x)
    est = le.ERGM("edges + absdiff('x')").mle(net)
    assert est.coef == {"edges": INF, "absdiff.x": -INF}
    assert est.predictive(20, seed=1).statistics["edges"].to_list() == [net.n_edges] * 20


@pytest.mark.parametrize(
    ("n", "directed", "terms"),
    [
        (5, False, "edges + nodematch('g') + nodecov('x')"),
        (4, True, "edges + mutual + nodematch('g')"),
        (5, False, "edges + triangle"),
        (5, False, "edges + kstar(2)"),
    ],
)
def test_existence_agrees_with_a_linear_program(n, directed, terms):
    rng, pairs = np.random.default_rng(1), all_pairs(n, directed)
    columns = {"g": list("aabba")[:n], "x": [0.0, 1, 3, 4, 9][:n]}
    every = Enumeration(network(n, [], directed, **columns), terms).sets[1][0]
    for _ in range(12):
        net = network(n, pairs[rng.random(len(pairs)) < rng.uniform(0.2, 0.8)], directed, **columns)
        gaps = every - values(le.statistics(net, terms))
        inside = linprog(gaps.sum(axis=0), gaps, np.zeros(len(gaps)), bounds=(-1, 1)).fun > -1e-7
        assert le.ERGM(terms).mle(net, seed=1).exists == inside, net.edge_index.tolist()


@both_verbs
def test_the_units_of_a_covariate_do_not_matter(verb):
    net, terms = case_network("small_undirected"), "edges + nodecov('income') + gwesp(0.5)"
    rescaled = le.Network(net.edges, net.nodes.with_columns(pl.col("income") * 1e6), directed=False)
    first, second = fit(verb, terms, net), fit(verb, terms, rescaled)
    assert values(second.coef) * [1, 1e6, 1] == pytest.approx(values(first.coef), rel=1e-6)
    assert values(second.stderr) * [1, 1e6, 1] == pytest.approx(values(first.stderr), rel=1e-6)


@both_verbs
@pytest.mark.parametrize(
    ("terms", "named"),
    [
        ("edges + mutual + asymmetric + ttriple", "'edges', 'mutual', 'asymmetric'[.]"),
        ("edges + triangle + ttriple + ctriple", ": 'triangle', 'ttriple', 'ctriple'[.]"),
        ("edges + nodefactor('group', levels=TRUE)", "'edges', 'nodefactor.group.Loyal'"),
    ],
)
def test_collinear_terms_are_named(verb, terms, named):
    with pytest.raises(le.LocalErgmError, match=f"collinear.*{named}"):
        fit(verb, terms, le.datasets.sampson())


def sparse_with_triangles(n, triangles, seed):
    rng = np.random.default_rng(seed)
    closed = [
        pair
        for trio in rng.permutation(n)[: 3 * triangles].reshape(-1, 3)
        for pair in combinations(trio, 2)
    ]
    ties = np.sort([*closed, *rng.permutation(all_pairs(n, False))[:n]], axis=1)
    return network(n, np.unique(ties, axis=0))


@pytest.mark.parametrize(("n", "triangles"), [(120, 4), (120, 30), (70, 5)])
def test_a_degenerate_model_is_refused_and_the_suggested_one_fits(n, triangles):
    net = sparse_with_triangles(n, triangles, seed=1)
    with pytest.raises(le.LocalErgmError, match=r"degenerate.*gwesp"):
        le.ERGM("edges + triangle").mle(net, seed=1)
    est = le.ERGM("edges + gwesp(0.5, fixed=TRUE)").mle(net, seed=1)
    drawn = est.predictive(400, seed=1, distributions=False).statistics
    assert drawn["edges"].mean() == pytest.approx(net.n_edges, rel=0.05)


@pytest.mark.parametrize("terms", ["edges + triangle", "edges + gwesp"])
def test_blocks_whose_ties_are_all_missing_say_nothing(terms):
    inside = [*combinations(range(4), 2), *combinations(range(4, 8), 2)]
    net = network(8, [(0, 4), (1, 5)], missing=inside, g=list("aaaabbbb"))
    est = fit("mle", le.LocalERGM(terms, "edges", "g", "complete"), net)
    *within, between = values(est.coef)
    assert np.isnan(within).all()
    assert between == pytest.approx(np.log(2 / 14))
    assert est.loglik == pytest.approx(2 * np.log(1 / 8) + 14 * np.log(7 / 8), abs=0.1)


def test_a_two_phase_estimate_reproduces_the_statistics():
    net, model = case_network("kapferer"), le.ERGM("edges + triangle + kstar(2)")
    drawn = model.simulate(net, model.mle(net, seed=6).coef, 10_000, seed=1).statistics
    for label, observed in le.statistics(net, model.terms).items():
        assert abs(drawn[label].mean() - observed) < 0.25 * drawn[label].std()


def test_a_large_block_is_fitted_between_two_near_phases():
    net = le.read_network(shared_path("files/sorority_matrix_wmissingdata.csv"))
    est = le.ERGM("edges + mutual + gwesp(0.5, fixed=TRUE)").mle(net, seed=1)
    # From reweighting a run of 48,000 sweeps that entered the dense phase about a dozen times.
    gaps = values(est.coef) - [-4.563, 3.932, 0.791]
    assert np.abs(gaps / values(est.stderr)).max() < 0.2


def test_a_dense_phase_inside_groups_is_not_overlooked():
    groups = [sparse_with_triangles(40, 10, seed).edge_index + 40 * seed for seed in range(3)]
    net = network(120, np.concatenate(groups), g=np.arange(120) // 40)
    with pytest.raises(le.LocalErgmError, match=r"degenerate.*LocalERGM"):
        le.ERGM("edges + nodematch('g') + triangle").mle(net, seed=1)
    est = le.LocalERGM("edges + triangle", None, "g", "complete").mle(net, seed=1)
    # The complete graph of 40 nodes has 38/3 triangles a tie, and it holds the estimate down.
    assert est.coef["within.triangle"] < -1.1 * est.coef["within.edges"] * 3 / 38


@both_verbs
def test_an_infinite_offset_rules_ties_out(verb):
    model = le.ERGM("edges + offset(nodematch('g'), coef=-Inf)")
    est = fit(verb, model, network(4, [(0, 2)], g=list("aabb")))
    assert est.exists
    assert est.coef["edges"] == pytest.approx(np.log(1 / 3))
    with pytest.raises(le.LocalErgmError, match="offset of -Inf"):
        fit(verb, model, APART)


def test_an_estimate_with_an_unidentified_coefficient_can_be_simulated():
    net = network(5, [(0, 1), (1, 2), (3, 4)], g=list("aaaab"))
    model = le.ERGM("edges + nodematch('g', diff=TRUE)")
    est = model.mle(net)
    assert est.exists
    assert np.isnan(est.coef["nodematch.g.b"])
    ties = model.simulate(net, est.coef, draws=4000, seed=1).statistics["edges"]
    assert ties.mean() == pytest.approx(3, abs=0.1)


def test_the_finite_fit_holds_where_most_pairs_are_ruled_out():
    paddle = [(0, 1), (1, 2), (0, 2), (2, 3), (3, 4)]
    net = network(9, paddle, g=list("aaaaabbbb"))
    est = fit("mle", "edges + nodematch('g', diff=TRUE, levels=1) + triangle('g', levels=1)", net)
    alone = Enumeration(network(5, paddle), "edges + triangle")
    (_, triangle), _, loglik = maximum(alone.loglik, np.zeros(2))
    assert values(est.coef) == pytest.approx([-INF, INF, triangle], abs=0.04)
    assert est.loglik == pytest.approx(loglik, abs=0.04)

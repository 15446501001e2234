"""Estimates, standard errors and the log-linear form."""

import pickle

import numpy as np
import polars as pl
import pytest
from degree import oracles

import localergm as le

MONKS = le.datasets.sampson()


def test_sampson_reference_fit():
    est = le.P1Model().mle(MONKS)
    assert est.exists
    assert est.coef["density"] == pytest.approx(-2.4974, abs=5e-5)
    assert est.coef["reciprocity"] == pytest.approx(3.6996, abs=5e-5)
    assert est.loglik == pytest.approx(-139.702, abs=5e-4)
    assert est.aic == pytest.approx(2 * 36 - 2 * est.loglik)
    assert est.nodes.columns == ["id", "sender", "sender_stderr", "receiver", "receiver_stderr"]
    assert est.nodes.select("sender", "receiver").sum().row(0) == pytest.approx((0, 0), abs=1e-10)


@pytest.mark.parametrize(
    "model", [le.BetaModel(), le.BetaModel(effects=False), *oracles.P1_MODELS], ids=repr
)
def test_reported_coefficients_solve_the_moment_equations(model):
    net = oracles.random_network(
        np.random.default_rng(1), 25, model.structure.directed, 0.5, -0.5, 0.3
    )
    est, statistics = model.mle(net), oracles.design(model, net.n_nodes)
    chances = oracles.probabilities(statistics, list(est.coef.values()))
    expected = np.einsum("ds,dsp->p", chances, statistics)
    np.testing.assert_allclose(expected, oracles.sufficient(model, net), atol=1e-9)
    errors = oracles.standard_errors(model, est, chances)
    np.testing.assert_allclose(list(est.stderr.values()), errors, rtol=1e-8)


def test_mple_takes_each_dyad_whole():
    est = le.P1Model().mple(MONKS)
    assert est.coef == le.P1Model().mle(MONKS).coef
    assert repr(est).startswith("Maximum likelihood fit")
    by_tie = le.ERGM("edges + mutual + sender + receiver").mple(MONKS)
    assert abs(by_tie.coef["mutual"] - est.coef["reciprocity"]) > 0.01


def test_low_rank_standard_errors_equal_those_of_the_full_matrix():
    ties = oracles.adjacency(
        oracles.random_network(np.random.default_rng(2), 130, True, 1.5, -1, 0.4)
    )
    ties[:3] = 0
    est = le.P1Model().mle(oracles.network(ties, True))
    assert len(est.solution.classes.sizes) > 100
    statistics = oracles.design(est.model, 130)
    chances = oracles.probabilities(statistics, np.maximum(list(est.coef.values()), -500))
    errors = oracles.standard_errors(est.model, est, chances)
    np.testing.assert_allclose(list(est.stderr.values()), errors, rtol=1e-7)


def test_large_estimates_just_inside_the_polytope():
    """One step inside the polytope from a threshold graph, the betas grow with the node count."""
    n = 400
    ranks = np.arange(n)
    ties = (np.add.outer(ranks, ranks) >= n) & (ranks[:, None] != ranks)
    degrees = np.clip(ties.sum(axis=1) + np.where(ranks < n // 2, 1, -1), 1, n - 2)
    est = le.BetaModel().mle(degrees)
    assert est.exists
    assert est.nodes["beta"].max() > 20
    np.testing.assert_allclose(est.tie_probabilities().sum(axis=1), degrees, atol=1e-8)


def test_estimates_too_large_to_multiply_as_odds():
    """One tie from a threshold graph, neighbouring betas differ by about 1."""
    ranks = np.arange(300)
    degrees = ((np.add.outer(ranks, ranks) >= 300) & (ranks[:, None] != ranks)).sum(axis=1)
    degrees[[0, -1]] += [1, -1]
    est = le.BetaModel().mle(degrees)
    assert est.exists
    assert est.nodes["beta"].max() > 130
    chances = est.tie_probabilities()
    np.testing.assert_allclose(chances.sum(axis=1), degrees, atol=1e-8)
    variances = chances * (1 - chances)
    covariance = np.linalg.inv(variances + np.diag(variances.sum(axis=1)))
    np.testing.assert_allclose(est.nodes["beta_stderr"], np.diag(covariance) ** 0.5, rtol=1e-6)


def test_bare_degrees_give_the_fit_of_their_network():
    net = oracles.random_network(np.random.default_rng(3), 30, False)
    degrees, est = oracles.adjacency(net).sum(axis=1), le.BetaModel().mle(net)
    for given in (degrees, degrees.tolist(), pl.Series(degrees), dict(enumerate(degrees))):
        bare = le.BetaModel().mle(given)
        assert bare.nodes.equals(est.nodes)
        assert bare.loglik == est.loglik


def test_ridge_solves_the_penalized_equations():
    degrees, ridge = np.array([0, 1, 1, 2, 2, 4]), 0.3
    est = le.BetaModel().mle(degrees, ridge=ridge)
    beta, chances = est.nodes["beta"].to_numpy(), est.tie_probabilities()
    assert est.exists
    np.testing.assert_allclose(chances.sum(axis=1) + ridge * beta, degrees, atol=1e-10)
    variances = chances * (1 - chances)
    curvature = variances + np.diag(variances.sum(axis=1) + ridge)
    np.testing.assert_allclose(est.nodes["beta_stderr"], np.diag(np.linalg.inv(curvature)) ** 0.5)
    assert est.loglik == pytest.approx(beta @ degrees + np.log1p(-chances).sum() / 2)


def test_threads_do_not_change_the_fit():
    net = oracles.random_network(np.random.default_rng(4), 300, True, density=-2)
    assert le.P1Model().mle(net, threads=1).coef == le.P1Model().mle(net, threads=3).coef


@pytest.mark.parametrize("model", oracles.P1_MODELS, ids=lambda model: model.name)
@pytest.mark.parametrize("silent", [0, 2])
def test_proportional_fitting_agrees_with_the_direct_fit(model, silent):
    net = MONKS.with_edges(MONKS.edge_index[MONKS.edge_index[:, 0] >= silent])
    table, est = model.loglinear(net), model.mle(net)
    assert table.coef == pytest.approx(est.coef, abs=1e-8)
    assert table.deviance == pytest.approx(-2 * est.loglik, abs=1e-8)
    np.testing.assert_allclose(table.fitted[:, :, 1].sum(-1), est.tie_probabilities(), atol=1e-8)
    for name, margin in table.margins.items():
        others = tuple(axis for axis in range(4) if str(axis + 1) not in name)
        np.testing.assert_allclose(table.fitted.sum(others), margin, atol=1e-8)


def test_four_way_table_and_its_terms():
    table, ties = le.P1Model().loglinear(MONKS), oracles.adjacency(MONKS)
    y, margins, u = table.observed, table.margins, table.u_terms
    assert y.shape == (18, 18, 2, 2)
    np.testing.assert_array_equal(y, y.transpose(1, 0, 3, 2))
    np.testing.assert_array_equal(margins["12"], 1 - np.eye(18))
    np.testing.assert_array_equal(margins["13"][:, 1], ties.sum(axis=1))
    np.testing.assert_array_equal(margins["23"][:, 1], ties.sum(axis=0))
    assert margins["34"][1, 1] == 2 * 28
    out, back = u["13"][:, None] + u["23"], u["24"] + u["14"][:, None]
    np.testing.assert_allclose(np.exp(u["12"] + out), table.fitted[:, :, 1, 0])
    np.testing.assert_allclose(np.exp(u["12"] + out + back + u["34"]), table.fitted[:, :, 1, 1])


@pytest.mark.parametrize("verb", ["mle", "loglinear"])
def test_a_loaded_fit_does_all_that_a_fresh_one_does(verb, tmp_path):
    fit = getattr(le.P1Model(), verb)(MONKS.with_edges(MONKS.edge_index[6:]))
    fit.save(tmp_path / "fit.zip")
    for copy in (le.load(tmp_path / "fit.zip"), pickle.loads(pickle.dumps(fit))):
        assert repr(copy) == repr(fit)
        assert copy.simulate(seed=1).networks[0] == fit.simulate(seed=1).networks[0]


def test_node_names_stay_text():
    net = le.Network([("<img src=x>", "b"), ("b", "c")], directed=False)
    assert "<img" not in le.BetaModel().mle(net)._repr_html_()


UNDIRECTED = le.Network([(1, 2), (2, 3)], directed=False)
PARTLY_KNOWN = le.Network([(1, 2), (2, 3)], missing=[(3, 1)], directed=True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: le.BetaModel().mle(MONKS), "Use P1Model"),
        (lambda: le.P1Model().mle(UNDIRECTED), "Use BetaModel"),
        (lambda: le.P1Model().mle([1, 1]), "le.Network"),
        (lambda: le.P1Model().mle(PARTLY_KNOWN), r"1 missing.*edges \+ mutual \+ sender"),
        (lambda: le.P1Model().loglinear(PARTLY_KNOWN), "missing"),
        (lambda: le.P1Model().loglinear(le.Network.empty(9000, directed=True)), "Too many nodes"),
        (lambda: le.P1Model(sender="no"), "True or False"),
        (lambda: le.BetaModel().mle([0]), "at least 2 nodes"),
        (lambda: le.BetaModel().mle([1, 1, 1]), "odd"),
        (lambda: le.BetaModel().mle([3, 3, 1, 1]), "No network has these degrees"),
        (lambda: le.BetaModel().mle([1, 2.5, 1]), "whole number"),
        (lambda: le.BetaModel().mle([1, np.nan, 1]), "whole number"),
        (lambda: le.BetaModel().mle([1, 4, 1]), "from 0 to 2"),
        (lambda: le.BetaModel().mle([(1, 2), (2, 3)]), "sequence of degrees"),
        (lambda: le.BetaModel().mle("abc"), "sequence of degrees"),
        (lambda: le.BetaModel().mle([1, 1], ridge=-1), "ridge"),
        (lambda: le.BetaModel().mle(UNDIRECTED).tie_probabilities([(1, 9)]), "'9'"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(le.LocalErgmError, match=message):
        call()

"""Exact draws, the chain over networks with equal statistics, and the tests built on them."""

from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest
from degree import oracles
from scipy import stats

import localergm as le
from localergm import _core

MONKS = le.datasets.sampson()


@pytest.mark.parametrize("model", [le.BetaModel(), le.BetaModel(effects=False), le.P1Model()])
def test_draws_have_the_exact_distribution(model):
    net = le.Network.empty(3 if model.structure.directed else 4, directed=model.structure.directed)
    statistics = oracles.design(model, net.n_nodes)
    coef = np.random.default_rng(1).normal(0, 0.5, statistics.shape[2])
    chances = oracles.probabilities(statistics, coef)
    networks = model.simulate(net, coef, draws=2000, seed=1).networks
    seen = Counter(tuple(oracles.states(drawn)) for drawn in networks)
    outcomes = list(np.ndindex((chances.shape[1],) * len(chances)))
    expected = [2000 * chances[np.arange(len(chances)), each].prod() for each in outcomes]
    assert stats.chisquare([seen[each] for each in outcomes], expected).pvalue > 0.001


def test_draws_depend_on_the_seed_alone_and_match_their_statistics():
    coef = {"density": -2, "reciprocity": 2, "sender": np.linspace(-1, 1, 18)}
    one, three = (le.P1Model().simulate(MONKS, coef, 50, seed=2, threads=t) for t in (1, 3))
    assert one.statistics.equals(three.statistics)
    assert le.statistics(one.networks[37], "edges + mutual") == one.statistics.row(37, named=True)


def test_draws_from_the_boundary_keep_the_forced_dyads():
    path = le.Network([(0, 1), (1, 2), (2, 3)], directed=False)
    est = le.BetaModel().mle(path)
    for sim in (est.simulate(400, seed=1), le.BetaModel().simulate(path, est.coef, 400, seed=1)):
        shares = np.mean([oracles.adjacency(net) for net in sim.networks], axis=0)
        assert (shares[1, 2], shares[0, 3]) == (1, 0)
        np.testing.assert_allclose(shares, est.tie_probabilities(), atol=0.1)
    with pytest.raises(le.LocalErgmError, match="both inf and -inf"):
        le.BetaModel().simulate(path, {"beta": [np.inf, -np.inf, 0, 0]})


def test_edited_coefficients_keep_their_node_effects():
    net = MONKS.with_edges(MONKS.edge_index[MONKS.edge_index[:, 0] != 0])
    coef = {**le.P1Model().mle(net).coef, "reciprocity": -np.inf}
    sim = le.P1Model().simulate(net, coef, 30, seed=1)
    assert sim.statistics["mutual"].max() == 0 < sim.statistics["edges"].min()
    assert not any(oracles.adjacency(drawn)[0].any() for drawn in sim.networks)


@pytest.mark.parametrize(
    ("coef", "message"),
    [
        ({"density": -1}, "no value for 'reciprocity'"),
        ({"density": -1, "reciprocty": 1}, "Did you mean 'reciprocity'"),
        ({"density": -1, "reciprocity": 1, "sender": [1, 2]}, "needs 18"),
        ({"density": -1, "reciprocity": 1, "sender.Peter": 1}, "no value for 'sender.John Bosco'"),
        ({"density": np.nan, "reciprocity": 1}, "numbers"),
        ([1, 2, 3], "3 values"),
        ("density", "numbers"),
    ],
)
def test_bad_coefficients(coef, message):
    with pytest.raises(le.LocalErgmError, match=message):
        le.P1Model().simulate(MONKS, coef)


def test_a_draw_with_too_many_ties_is_refused():
    with pytest.raises(le.LocalErgmError, match="Too many ties"):
        le.BetaModel().simulate(le.Network.empty(100_000, directed=False), {"beta": 0})


def networks_with_the_statistics_of(model, net):
    pairs = (permutations if net.directed else combinations)(range(net.n_nodes), 2)
    candidates = np.array(list(combinations(pairs, net.n_edges)))
    ends = np.eye(net.n_nodes)[np.concatenate([net.edge_index[None], candidates])].sum(axis=1)
    held = ends[:, list(model.structure[1:3])]
    held = held if net.directed else held.sum(axis=1, keepdims=True)
    return candidates[(held[1:] == held[0]).all(axis=(1, 2))]


@pytest.mark.parametrize(
    ("model", "ties"),
    [
        (le.BetaModel(), [(0, 1), (0, 2), (0, 3), (1, 2), (3, 4), (4, 5)]),
        (le.BetaModel(effects=False), [(0, 1), (2, 3)]),
        (le.P1Model(reciprocity=False), [(0, 1), (1, 2), (2, 0)]),
        (le.P1Model(reciprocity=False), [(0, 1), (1, 2), (2, 0), (3, 0), (3, 1), (3, 2)]),
        (le.P1Model(reciprocity=False), [(0, 1), (1, 0), (1, 2), (2, 3), (3, 4), (4, 0)]),
        (le.P1Model(reciprocity=False, sender=False), [(0, 1), (2, 1), (2, 3)]),
        (le.P1Model(reciprocity=False, receiver=False), [(0, 1), (2, 1), (2, 3)]),
        (le.P1Model.erdos_renyi(), [(0, 1), (1, 2)]),
    ],
)
def test_chain_is_uniform_over_all_networks_with_the_same_statistics(model, ties):
    net = le.Network(ties, directed=model.structure.directed)
    fibre = {each.tobytes() for each in networks_with_the_statistics_of(model, net).astype("u4")}
    chain = _core.Rewiring(net.n_nodes, net.edge_index, net.directed, model.structure[1:3], 1, 0)
    seen = Counter(chain.advance(101).tobytes() for _ in range(5000))
    assert seen.keys() == fibre
    assert len(fibre) > 1
    assert stats.chisquare(list(seen.values())).pvalue > 0.001


def test_conditional_p_value_matches_enumeration():
    net = le.Network([(0, 1), (0, 2), (1, 2), (3, 4), (3, 5), (4, 5)], directed=False)
    test = le.BetaModel().conditional_test(net, draws=4999, seed=1)
    # The 2-regular graphs on six nodes are 60 hexagons and 10 pairs of triangles.
    assert test.statistic == 2
    assert test.p_value == pytest.approx(1 / 7, abs=0.02)


def test_conditional_test_finds_the_monks_reciprocity():
    model = le.P1Model(reciprocity=False)
    test, chances = model.conditional_test(MONKS, seed=1), model.mle(MONKS).tie_probabilities()
    assert (test.statistic, test.p_value) == (28, 0.001)
    arcs = ~np.eye(18, dtype=bool)
    squares = (oracles.adjacency(MONKS) - chances)[arcs] ** 2 / (chances * (1 - chances))[arcs]
    assert test.reference.observed["pearson"] == pytest.approx(squares.sum())
    with pytest.raises(le.LocalErgmError, match="reciprocity=False"):
        le.P1Model().conditional_test(MONKS)


def test_likelihood_ratio_of_reciprocity(tmp_path):
    full, null = le.P1Model(), le.P1Model(reciprocity=False)
    test = full.likelihood_ratio_test(MONKS, null, draws=99, seed=1)
    assert test.statistic == pytest.approx(2 * (full.mle(MONKS).loglik - null.mle(MONKS).loglik))
    assert (test.df, test.p_value) == (1, 0.01)
    assert test.chi_square_p_value == pytest.approx(stats.chi2.sf(test.statistic, 1))
    test.save(tmp_path / "test.zip")
    assert repr(le.load(tmp_path / "test.zip")) == repr(test)
    for larger, smaller in [(null, full), (full, full), (full, le.BetaModel())]:
        with pytest.raises(le.LocalErgmError, match="null"):
            larger.likelihood_ratio_test(MONKS, smaller)


def test_bootstrap_follows_the_chi_square_law_where_that_holds():
    net = oracles.random_network(np.random.default_rng(1), 40, True, spread=0)
    larger = le.P1Model(sender=False, receiver=False)
    test = larger.likelihood_ratio_test(net, le.P1Model.erdos_renyi(), draws=300, seed=1)
    assert (
        stats.kstest(test.reference.statistics["likelihood_ratio"], stats.chi2(1).cdf).pvalue
        > 0.001
    )


def test_beta_model_against_erdos_renyi():
    net = oracles.random_network(np.random.default_rng(1), 20, False)
    test = le.BetaModel().likelihood_ratio_test(net, le.BetaModel(effects=False), draws=49, seed=1)
    assert (test.df, test.p_value) == (19, 0.02)

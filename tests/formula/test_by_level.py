"""The terms that look at levels, through the verbs."""

import numpy as np
import pytest
from estimation_cases import Enumeration, all_pairs, maximum, network, values
from r_networks import r_network

import localergm as le

PAIRS = "edges + mutual(by='smokes') + asymmetric('grade')"


def expected_pairs(net, coef, counted):
    """The mean statistics of `PAIRS` over the `counted` pairs, from the four states of each."""
    smokes, grade = (net.nodes[name].to_numpy() for name in ("smokes", "grade"))
    i, j = all_pairs(net.n_nodes, False).T
    i, j = i[counted(i, j)], j[counted(i, j)]
    states = np.zeros((len(i), 4, 4))
    states[:, :, 0] = [0, 1, 1, 2]
    states[:, 3, 2] = smokes[i].astype(int) + smokes[j]
    states[:, 3, 1] = 2 - states[:, 3, 2]
    states[:, 1:3, 3] = (grade[i] == grade[j])[:, None]
    weights = np.exp(states @ coef)
    return np.einsum("ps,psk->k", weights / weights.sum(axis=1, keepdims=True), states)


@pytest.mark.parametrize("name", ["small_directed", "large_directed"])
def test_the_exact_mle_and_its_draws_match_the_observed_pairs(name):
    net, model = r_network(name), le.ERGM(PAIRS)
    coef, observed = values(model.mle(net).coef), values(le.statistics(net, PAIRS))
    assert expected_pairs(net, coef, np.less) == pytest.approx(observed, rel=1e-6)
    draws = model.simulate(net, coef, draws=2000, seed=1).statistics.to_numpy()
    assert (np.abs(draws.mean(axis=0) - observed) < 4 * draws.std(axis=0) / 2000**0.5).all()


def test_draws_keep_the_reciprocity_of_very_many_levels():
    net = network(400, [], True, couple=np.arange(400) // 2)
    draws = le.ERGM("edges + mutual('couple')").simulate(net, [-6, 12], draws=50, seed=1)
    # A couple is mutual about as often as it is untied. The standard error is 1.
    assert draws.statistics["mutual.couple"].mean() == pytest.approx(100 / (1 + np.exp(-6)), abs=4)


def test_reciprocity_by_level_works_between_blocks():
    net = r_network("large_directed")
    block = np.unique(net.nodes["group"].to_numpy(), return_inverse=True)[1]
    model = le.LocalERGM("edges", PAIRS, "group", "complete")
    est = model.mle(net)
    coef, stderr = values(est.coef)[1:], values(est.stderr)[1:]
    crossing = [(i, j) for i, j in net.edge_index if block[i] != block[j]]
    across = network(net.n_nodes, crossing, True, **net.nodes.drop("id").to_dict())
    expected = expected_pairs(net, coef, lambda i, j: block[i] != block[j])
    assert expected == pytest.approx(values(le.statistics(across, PAIRS)), rel=1e-6)
    means = model.sample(net, seed=1, progress=False).summary()
    means = means.filter(means["parameter"].str.starts_with("between."))["mean"].to_numpy()
    assert (np.abs(means - coef) < 0.4 * stderr).all()


def test_the_monte_carlo_mle_matches_enumeration():
    terms = "edges + triangle('side') + degree(2, by='side', levels='a')"
    ties = [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)]
    net = network(6, ties, side=list("aaaabb"))
    exact, stderr, loglik = maximum(Enumeration(net, terms).loglik, np.zeros(3))
    est = le.ERGM(terms).mle(net, seed=1)
    assert np.abs((values(est.coef) - exact) / stderr).max() < 0.1
    assert est.loglik == pytest.approx(loglik, abs=0.1)


def test_an_offset_between_blocks_that_forbids_only_some_pairs_allows_the_others():
    net = network(4, [(0, 1), (1, 0), (2, 3)], True, side=list("abab"))
    within, between = "edges + offset(mutual, coef=-Inf)", "edges + offset(mutual('side'), -Inf)"
    le.LocalERGM(within, between, le.Dirichlet(2)).bind(net).for_fitting()
    with pytest.raises(le.LocalErgmError, match="impossible"):
        le.ERGM("edges + offset(mutual(by='side'), coef=-Inf)").mple(net)

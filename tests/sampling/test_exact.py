"""Small posteriors through the public interface, against enumeration and quadrature."""

from itertools import combinations, permutations, product

import numpy as np
import polars as pl
import pytest
from scipy.special import logsumexp

import localergm as le


def grid(*spans, points=121):
    axes = [np.linspace(low, high, points) for low, high in spans]
    return np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, len(spans))


def normalized(log_weights):
    return np.exp(log_weights - logsumexp(log_weights))


def assert_moments(draws, values, weights):
    mean = weights @ values
    sd = np.sqrt(weights @ (values - mean) ** 2)
    assert np.all(np.abs(draws.mean(axis=(0, 1)) - mean) < 0.1 * sd)
    assert draws.std(axis=(0, 1)) == pytest.approx(sd, rel=0.1)


def bernoulli_log_likelihood(theta, design, tied):
    log_odds = theta @ design.T
    return (log_odds * tied - np.logaddexp(0, log_odds)).sum(axis=1)


def with_income(scale=1.0, shift=0.0):
    rng = np.random.default_rng(3)
    income = rng.normal(40, 10, 12)
    pairs = np.array(list(combinations(range(12), 2)))
    total = income[pairs].sum(axis=1)
    tied = rng.logistic(size=len(pairs)) < (total - 85) / 20
    nodes = pl.DataFrame({"id": range(12), "income": income * scale + shift, "group": [0, 1] * 6})
    net = le.Network(pairs[tied].tolist(), nodes, directed=False)
    return net, np.column_stack([np.ones(len(pairs)), total]), tied


def test_a_given_normal_prior_is_in_the_users_units():
    net, design, tied = with_income()
    model = le.ERGM("edges + nodecov('income')", le.Normal([-1, 0.02], [1, 0.01]))
    theta = grid((-5, 2), (-0.03, 0.06))
    prior = -0.5 * (((theta - [-1, 0.02]) / [1, 0.01]) ** 2).sum(axis=1)
    weights = normalized(prior + bernoulli_log_likelihood(theta, design, tied))
    assert_moments(model.sample(net, 2000, seed=1).draws["theta"], theta, weights)


def test_a_uniform_prior_is_a_box_in_the_users_units():
    net, design, tied = with_income()
    model = le.ERGM("edges + nodecov('income')", le.Uniform([-3, 0], [0, 0.03]))
    theta = grid((-3, 0), (0, 0.03), points=301)
    draws = model.sample(net, 3000, seed=1).draws["theta"]
    assert_moments(draws, theta, normalized(bernoulli_log_likelihood(theta, design, tied)))
    assert np.all((draws >= [-3, 0]) & (draws <= [0, 0.03]))


def test_default_priors_give_the_same_posterior_in_any_units():
    terms = "edges + nodecov('income')"
    model = le.LocalERGM(terms, terms, blocks="group")
    plain, scaled, shifted = (
        model.sample(with_income(*units)[0], 1500, seed=1).label_free()
        for units in [(1, 0), (1e6, 0), (1, 2000)]
    )
    for name, values in plain.items():
        factor = 1e6 if "income" in name else 1
        others = [scaled[name] * factor] + [shifted[name]] * ("edges" not in name)
        for other in others:
            low, middle, high = np.quantile(values, [0.25, 0.5, 0.75])
            assert abs(np.median(other) - middle) < 0.15 * (high - low), name


@pytest.mark.parametrize(
    ("precision", "sd"),
    [
        (le.Gamma(1e6, [1e6 / 4, 1e6 / 2500]), [0.5, 0.02]),
        (le.Wishart(1e6, [4e-6, 2500e-6]), [0.5, 0.02]),
        ([4, 2500], [0.5, 0.02]),
    ],
)
def test_a_given_precision_is_in_the_users_units(precision, sd):
    priors = le.Priors(precision=precision)
    model = le.LocalERGM("edges + nodecov('income')", blocks="group", priors=priors)
    post = model.sample(with_income()[0], 100, seed=1)
    assert post.draws["sigma"].mean(axis=(0, 1)) == pytest.approx(sd, rel=0.01)


def test_missing_ties_under_a_cap_on_out_degrees():
    pairs = list(permutations(range(4), 2))
    ties, missing = [(0, 1), (1, 0), (1, 2), (2, 3), (3, 2)], [(0, 2), (0, 3), (2, 1)]
    graphs = np.zeros((2 ** len(pairs), 4, 4), int)
    graphs[:, *np.transpose(pairs)] = list(product([0, 1], repeat=len(pairs)))
    graphs = graphs[(graphs.sum(axis=2) <= 2).all(axis=1)]
    counts = np.column_stack(
        [graphs.sum(axis=(1, 2)), (graphs * graphs.transpose(0, 2, 1)).sum(axis=(1, 2)) / 2]
    )
    known = [pair for pair in pairs if pair not in missing]
    agrees = (graphs[:, *np.transpose(known)] == [pair in ties for pair in known]).all(axis=1)
    theta = grid((-5, 5), (-5, 5), points=41)
    energy = theta @ counts.T
    joint = energy - logsumexp(energy, axis=1, keepdims=True) - 0.5 * (theta**2).sum(1)[:, None]
    weights = normalized(joint[:, agrees])

    net = le.Network(ties, pl.DataFrame({"id": range(4)}), directed=True, missing=missing)
    post = le.ERGM("edges + mutual", le.Normal(0, 1), max_out_degree=2).sample(net, 2000, seed=1)
    assert_moments(post.draws["theta"], theta, weights.sum(axis=1))
    table = post.missing_ties()
    assert [(int(tail), int(head)) for tail, head, _ in table.rows()] == missing
    exact = weights.sum(axis=0) @ graphs[agrees][:, *np.transpose(missing)]
    assert table["probability"].to_numpy() == pytest.approx(exact, abs=0.025)


def test_partly_observed_blocks_keep_their_labels():
    labels = ["z", "z", "z", "a", "a", None, None]
    ties = [(0, 1), (1, 2), (3, 4), (0, 5), (1, 5), (3, 6), (5, 6)]
    net = le.Network(ties, pl.DataFrame({"id": range(7), "class": labels}), directed=False)
    priors = le.Priors(between=-1.0, mean=0.5, concentration=2.0)
    post = le.LocalERGM("edges", blocks="class", pooling="complete", priors=priors).sample(
        net, 3000, seed=1
    )

    pairs = np.array(list(combinations(range(7), 2)))
    tied = np.array([tuple(pair) in ties for pair in pairs])
    fills = np.array([[1, 1, 1, 0, 0, *rest] for rest in product([0, 1], repeat=2)])
    log_odds = np.where(fills[:, pairs[:, 0]] == fills[:, pairs[:, 1]], 0.5, -1.0)
    sizes = fills.sum(axis=1)
    prior = [np.log(np.arange(2, 2 + n)).sum() + np.log(np.arange(2, 9 - n)).sum() for n in sizes]
    weights = normalized(prior + (log_odds * tied - np.logaddexp(0, log_odds)).sum(axis=1))

    assert post.draws["z"].mean(axis=(0, 1)) == pytest.approx(weights @ fills, abs=0.02)
    assert post.draws["pi"][..., 1].mean() == pytest.approx(weights @ (sizes + 2) / 11, abs=0.01)
    assert post.memberships().rows()[:5] == [(str(at), labels[at], 1.0) for at in range(5)]
    assert post.summary()["parameter"].to_list() == ["within_pairs", "pi[a]", "pi[z]"]


def test_without_ties_between_blocks_a_node_joins_its_neighbours():
    nodes = pl.DataFrame({"id": range(6), "class": [7, None, None, 9, 9, None]})
    net = le.Network([(0, 1), (1, 2), (3, 4)], nodes, directed=False)
    table = le.LocalERGM("edges", None, "class").sample(net, 300, seed=1).memberships()
    assert table["block"].to_list()[:5] == [7, 7, 7, 9, 9]
    assert table["probability"].to_list()[:5] == [1] * 5
    assert table["probability"][5] < 0.9


def test_a_clique_in_a_sparse_network_does_not_trap_the_auxiliary_draws():
    nodes = pl.DataFrame({"id": range(14)})
    net = le.Network(list(combinations(range(6), 2)), nodes, directed=False)
    post = le.ERGM("edges + gwesp(0.5)", prior=le.Normal([-9, 5], 1)).sample(net, seed=1)
    edges, gwesp = post.draws["theta"].reshape(-1, 2).T
    assert post.converged
    # What a tie with many partners adds. Wang-Landau normalizers give -0.889 and 0.081.
    saturated = edges + np.exp(0.5) * gwesp
    assert saturated.mean() == pytest.approx(-0.889, abs=0.02)
    assert saturated.std() == pytest.approx(0.081, rel=0.15)
    # The gradient of the log posterior has mean zero.
    predicted = post.predictive(2000, seed=1).statistics["edges"]
    assert predicted.mean() == pytest.approx(15 - (edges.mean() + 9), abs=2)

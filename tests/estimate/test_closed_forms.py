"""Networks of more than 64 nodes are counted by class. These tests visit every pair instead."""

import numpy as np
import pytest
from estimation_cases import all_pairs, network, values

import localergm as le
from localergm.formula import parse


def random_network(n, directed, ties, missing=0, blocks=3):
    rng = np.random.default_rng(n)
    pairs = rng.permutation(all_pairs(n, directed))
    closing = pairs[: ties // 4, ::-1] if directed else pairs[:0]
    tied = np.unique(np.concatenate([pairs[:ties], closing]), axis=0)
    unknown = [tuple(p) for p in pairs[ties:][:missing].tolist() if not (tied == p).all(1).any()]
    columns = {"g": rng.integers(3, size=n), "x": rng.normal(size=n)}
    return network(n, tied, directed, unknown, block=rng.integers(blocks, size=n), **columns)


def is_among(pairs, index):
    return np.isin(pairs @ [2**32, 1], index @ [2**32, 1])


def assert_solves(changes, tied, coef, stderr):
    probability = 1 / (1 + np.exp(-changes @ coef))
    covariance = np.linalg.inv(changes.T * probability * (1 - probability) @ changes)
    assert covariance @ changes.T @ (tied - probability) == pytest.approx(0, abs=1e-7)
    assert stderr == pytest.approx(np.sqrt(covariance.diagonal()), rel=1e-5)


@pytest.mark.parametrize(
    ("directed", "terms", "capped"),
    [
        (False, "edges + nodecov('x') + gwdsp(0.5) + gwdegree(1) + triangle", False),
        (True, "edges + mutual + nodematch('g') + gwdsp(0.5, type='ISP') + istar(2)", True),
    ],
)
def test_mple_is_the_logistic_regression_on_change_statistics(directed, terms, capped):
    net = random_network(66, directed, 110, missing=40)
    degrees = np.bincount(net.edge_index[:, 0], minlength=66)
    est = le.ERGM(terms, max_out_degree=degrees.max() if capped else None).mple(net)
    pairs = all_pairs(66, directed)
    full = capped & (degrees[pairs[:, 0]] == degrees.max()) & ~is_among(pairs, net.edge_index)
    pairs = pairs[~is_among(pairs, net.missing_index) & ~full]
    statistics = parse(terms).bind(net, standardize=False).terms.statistics

    def change(pair):
        others = net.edge_index[(net.edge_index != pair).any(axis=1)]
        return statistics(np.vstack([others, pair])) - statistics(others)

    changes, tied = np.array(list(map(change, pairs))), is_among(pairs, net.edge_index)
    assert_solves(changes, tied, values(est.coef), values(est.stderr))


@pytest.mark.parametrize(
    ("n", "directed", "blocks"), [(30, True, 4), (90, True, 30), (900, False, 2)]
)
@pytest.mark.parametrize("numeric", [False, True])
def test_terms_within_and_between_blocks(n, directed, blocks, numeric):
    net = random_network(n, directed, 8 * n, missing=n, blocks=blocks)
    terms = "edges + nodematch('g')" + numeric * " + absdiff('x')"
    est = le.LocalERGM(terms, terms, "block", "complete").mle(net)
    pairs = all_pairs(n, directed)
    pairs = pairs[~is_among(pairs, net.missing_index)]
    g, x, block = (net.nodes[name].to_numpy()[pairs.T] for name in ("g", "x", "block"))
    changes = np.column_stack([np.ones(len(pairs)), g[0] == g[1], abs(x[0] - x[1])][: 2 + numeric])
    inside = (block[0] == block[1])[:, None]
    changes = np.hstack([changes * inside, changes * ~inside])
    assert_solves(changes, is_among(pairs, net.edge_index), values(est.coef), values(est.stderr))
    assert set(est.mc_error.values()) == {0}


def test_reciprocity_follows_from_the_dyad_census():
    net = random_network(200, True, 900)
    est, mutual = le.ERGM("edges + mutual").mle(net), le.statistics(net, "mutual")["mutual"]
    one_way = net.n_edges - 2 * mutual
    counts = np.array([19900 - one_way - mutual, one_way / 2, one_way / 2, mutual])
    assert values(est.coef) == pytest.approx(np.log(counts) @ [[-1, 1], [1, -1], [0, -1], [0, 1]])
    assert est.stderr["mutual"] == pytest.approx(np.sqrt((1 / counts).sum()))
    assert est.loglik == pytest.approx(counts @ np.log(counts / 19900))
    assert est.aic == pytest.approx(4 - 2 * est.loglik)
    assert est.bic == pytest.approx(2 * np.log(39800) - 2 * est.loglik)


def test_p1_matches_the_reference():
    est = le.ERGM("edges + mutual + sender + receiver").mle(le.datasets.sampson())
    assert est.coef["mutual"] == pytest.approx(3.6996, abs=1e-4)
    assert est.loglik == pytest.approx(-139.702, abs=1e-3)


def test_the_cost_does_not_follow_the_pairs():
    n = 100_000
    ties = np.column_stack([np.arange(0, n, 2), np.arange(1, n, 2)]).astype(np.uint32)
    est = le.ERGM("edges").mle(le.Network.empty(n, directed=False).with_edges(ties))
    assert est.coef["edges"] == pytest.approx(-np.log(n - 2))

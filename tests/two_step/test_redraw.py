"""Small blocks that are drawn under the fitted model."""

from collections import Counter
from itertools import product

import numpy as np
import polars as pl
import pytest
from estimation_cases import Enumeration, network, values
from planted import planted

import localergm as le
from localergm import _core
from localergm.formula import parse

KINDS = list("abbab")
PRIORS = np.array([0.3, -0.2, 1.0, 1.5])
TIES = [(0, 1), (1, 2), (0, 2), (2, 3), (3, 2), (4, 0)]


def as_partition(labels):
    return frozenset(frozenset(np.flatnonzero(labels == k).tolist()) for k in set(labels))


def block_weight(nodes, ties, directed, models):
    """The prior of a block, times the odds of its ties within a block against between."""
    if len(nodes) > len(PRIORS):
        return 0.0
    inside = [(nodes.index(i), nodes.index(j)) for i, j in ties if i in nodes and j in nodes]
    total = PRIORS[len(nodes) - 1]
    if len(nodes) > 1:
        net = network(len(nodes), inside, directed, g=[KINDS[node] for node in nodes])
        within, between = (Enumeration(net, terms).loglik(theta) for terms, theta in models)
        total += within - between
    return np.exp(total)


@pytest.mark.parametrize(
    ("directed", "within", "theta", "counts"),
    [
        (False, "edges + triangle + isolates", [-1.0, 1.5, 0.5], (1, 5)),
        (True, "edges + mutual + nodematch('g')", [-1.0, 1.0, 1.0], (1, 3)),
        (False, "edges + nodematch('g')", [-0.5, 1.0], (3, 3)),
    ],
)
def test_sweeps_follow_the_distribution_of_the_partition(directed, within, theta, counts):
    ties = [tie for tie in TIES if directed or tie != (3, 2)]
    net = network(5, ties, directed, g=KINDS)
    models = [(within, np.array(theta)), ("edges + nodematch('g')", np.array([-1.5, 0.4]))]
    every = {as_partition(np.array(labels)) for labels in product(range(5), repeat=5)}
    blocks = {block for partition in every for block in partition}
    weights = {block: block_weight(sorted(block), ties, directed, models) for block in blocks}
    exact = {
        partition: np.prod([weights[block] for block in partition])
        for partition in every
        if counts[0] <= len(partition) <= counts[1]
    }
    terms = [parse(text).bind(net, standardize=False).terms for text, _ in models]
    start = _core.Observed(net.edge_index, net.missing_index, np.uint32([0, 0, 1, 1, 2]), 1)
    chain = _core.Redraw(*terms, start, np.arange(5, dtype=np.uint32), counts, 1)
    sweeps = 4000
    seen = Counter(
        as_partition(chain.sweep(models[0][1], models[1][1], PRIORS)) for _ in range(sweeps)
    )
    assert all(exact[partition] > 0 for partition in seen)
    expected = sweeps * np.array(list(exact.values())) / sum(exact.values())
    misses = (np.array([seen[partition] for partition in exact]) - expected) ** 2
    assert np.mean(misses[expected > 0] / expected[expected > 0]) < 2.5


@pytest.mark.parametrize("blocks", [le.StickBreaking(), le.Dirichlet(1500)])
def test_coefficients_are_near_those_of_the_true_blocks(blocks):
    def fit(blocks, labels=None):
        nodes = net.nodes if labels is None else net.nodes.with_columns(given=pl.Series(labels))
        model = le.LocalERGM("edges + triangle", blocks=blocks, pooling="complete")
        return model.mple(le.Network(net.edges, nodes, directed=False), seed=1)

    net, truth = planted(10_000, seed=1)
    est, best = fit(blocks), fit("given", truth)
    # The best partition is off by 2.8 and 0.5.
    assert est.coef["within.edges"] == pytest.approx(best.coef["within.edges"], abs=0.5)
    assert est.coef["within.triangle"] == pytest.approx(best.coef["within.triangle"], abs=0.1)
    assert values(est.coef) == pytest.approx(values(fit("given", est.memberships()["block"]).coef))
    assert "drawn at random" in repr(est)
    if isinstance(blocks, le.Dirichlet):
        assert est.memberships()["block"].n_unique() == 1500


@pytest.mark.parametrize(("terms", "missing"), [("triangle", [(0, 1)]), ("isolates", None)])
def test_blocks_that_cannot_be_drawn_carry_a_warning(terms, missing):
    net, _ = planted(1000, seed=1)
    net = network(1000, net.edge_index, missing=missing)
    est = le.LocalERGM(f"edges + {terms}", pooling="complete").mple(net, seed=1)
    assert "bias can be large" in repr(est)
    assert "drawn at random" not in repr(est)

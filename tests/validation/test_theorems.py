"""Theorems 1 and 2 of Schweinberger and Handcock (2015), on the networks that `simulate` draws."""

from functools import cache
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy import special, stats

import localergm as le

TRIANGLES = le.LocalERGM("edges + triangle")
TRIPLES = le.LocalERGM("edges + ttriple")
# The coefficients of ties and of closed triples in each block, and that of ties between blocks.
WITHIN, BETWEEN = np.array([[-1.0, 1.2], [0.5, -0.7], [-0.3, 0.9]]), -0.8
# Successive draws come from one chain, and the tests of fit below need independent ones.
THINNING = 5


def pairs_of(n_nodes, directed):
    """The pairs of the first nodes come first, so a subgraph is the low bits of a graph's code."""
    return sorted((permutations if directed else combinations)(range(n_nodes), 2), key=max)


def enumerated(blocks, within, directed=False):
    """The probability of every graph, by its code, under one normalizer for the whole graph."""
    pairs = pairs_of(len(blocks), directed)
    bit = {pair: 1 << at for at, pair in enumerate(pairs)}
    codes = np.arange(1 << len(pairs), dtype=np.uint32)
    energy = np.zeros(len(codes))
    for (i, j), mask in bit.items():
        energy += (within[blocks[i]][0] if blocks[i] == blocks[j] else BETWEEN) * (codes & mask > 0)
    for i, j, k in (permutations if directed else combinations)(range(len(blocks)), 3):
        if blocks[i] == blocks[j] == blocks[k]:
            mask = bit[i, j] | bit[j, k] | bit[i, k]
            energy += within[blocks[i]][1] * (codes & mask == mask)
    return special.softmax(energy)


def marginal(law, n_graphs):
    return law.reshape(-1, n_graphs).sum(axis=0)


def subgraph_counts(networks, n_nodes):
    """How often each graph occurs on the first `n_nodes`."""
    pairs = pairs_of(n_nodes, networks[0].directed)
    bits = np.zeros((networks[0].n_nodes,) * 2, dtype=int)
    bits[tuple(np.transpose(pairs))] = 1 << np.arange(len(pairs))
    codes = [bits[tuple(net.edge_index.T)].sum() for net in networks]
    return np.bincount(codes, minlength=1 << len(pairs))


def p_value(counts, law):
    return stats.chisquare(counts, law * counts.sum()).pvalue


@pytest.mark.parametrize(
    ("model", "first", "added"),
    [(TRIANGLES, [0, 0, 0, 1], [2, 2, 2]), (TRIPLES, [0, 0, 0], [1, 1])],
    ids=["undirected", "directed"],
)
def test_adding_a_block_leaves_the_law_of_the_others(model, first, added):
    directed = model is TRIPLES
    law = enumerated(first, WITHIN, directed)
    grown = enumerated(first + added, WITHIN, directed)
    np.testing.assert_allclose(marginal(grown, len(law)), law, rtol=1e-9)
    for blocks in (first, first + added):
        nodes = le.Network.empty(len(blocks), directed=directed)
        coef = [*WITHIN[: max(blocks) + 1].T, BETWEEN]
        sim = model.simulate(nodes, coef, 5000 * THINNING, seed=1, blocks=blocks)
        assert p_value(subgraph_counts(sim.networks[::THINNING], len(first)), law) > 0.001


def test_adding_nodes_changes_the_law_of_a_global_model():
    law = enumerated([0] * 4, WITHIN)
    grown = marginal(enumerated([0] * 6, WITHIN), len(law))
    assert np.abs(grown - law).sum() / 2 > 0.3
    nodes = le.Network.empty(6, directed=False)
    sim = le.ERGM(TRIANGLES.within).simulate(nodes, WITHIN[0], 5000 * THINNING, seed=1)
    counts = subgraph_counts(sim.networks[::THINNING], 4)
    assert p_value(counts, grown) > 0.001
    assert p_value(counts, law) < 1e-10


# One block of this size has a sparse and a dense mode, so its counts are far from normal.
SIZE, BIMODAL = 6, [-2.0, 1.5]
DRAWS = 1000


@cache
def block_moments():
    """The exact mean and variance of each count in one block."""
    pairs, law = pairs_of(SIZE, False), enumerated([0] * SIZE, [BIMODAL])
    ties = dict(zip(pairs, np.arange(len(law)) >> np.arange(len(pairs))[:, None] & 1, strict=True))
    triangles = (ties[i, j] * ties[j, k] * ties[i, k] for i, j, k in combinations(range(SIZE), 3))
    counts = {"edges": sum(ties.values()), "triangle": sum(triangles)}
    return {name: (law @ x, law @ x**2 - (law @ x) ** 2) for name, x in counts.items()}


@cache
def simulated_counts(n_blocks):
    """Theorem 2 asks for ties between blocks to be rarer than n^-3 where triangles are counted."""
    n_nodes = SIZE * n_blocks
    nodes, coef = le.Network.empty(n_nodes, directed=False), [*BIMODAL, -3.1 * np.log(n_nodes)]
    blocks = np.arange(n_nodes) // SIZE
    sim = TRIANGLES.simulate(nodes, coef, DRAWS * THINNING, seed=1, blocks=blocks)
    return sim.statistics[::THINNING]


@pytest.mark.parametrize("name", ["edges", "triangle"])
def test_counts_become_normal_as_blocks_are_added(name):
    mean, variance = block_moments()[name]
    # Whole numbers are spread over their unit interval, to be compared with a continuous law.
    spread = np.random.default_rng(0).uniform(-0.5, 0.5, DRAWS)
    tests = [
        stats.kstest(
            simulated_counts(n_blocks)[name].to_numpy() + spread,
            stats.norm(n_blocks * mean, np.sqrt(n_blocks * variance)).cdf,
        )
        for n_blocks in (1, 4, 128)
    ]
    assert np.all(np.diff([test.statistic for test in tests]) < 0)
    assert tests[0].pvalue < 1e-10
    assert tests[-1].pvalue > 0.001

"""Networks with known blocks, and a measure of how well they are recovered."""

import numpy as np

import localergm as le

NODES_PER_BLOCK = 1000 / 150


def planted(n_nodes, seed):
    """The local triangle model of the paper's section 5.1: the network and each node's block."""
    rng = np.random.default_rng(seed)
    n_blocks = round(n_nodes / NODES_PER_BLOCK)
    blocks = rng.choice(n_blocks, n_nodes, p=rng.dirichlet(np.full(n_blocks, 10.0)))
    edges, triangle = rng.normal([[-1], [1]], 0.25, (2, np.count_nonzero(np.bincount(blocks))))
    between = np.log(3 / (n_nodes - 1 - 3))
    coef = {"within.edges": edges, "within.triangle": triangle, "between.edges": between}
    nodes = le.Network.empty(n_nodes, directed=False)
    drawn = le.LocalERGM("edges + triangle").simulate(nodes, coef, seed=seed, blocks=blocks)
    return drawn.networks[0], blocks


def adjusted_rand_index(first, second):
    """Hubert and Arabie's agreement of two labellings: 1 if the same, 0 on average by chance."""
    first, second = (np.unique(labels, return_inverse=True)[1] for labels in (first, second))

    def pairs(labels):
        sizes = np.unique(labels, return_counts=True)[1]
        return float(sizes @ (sizes - 1)) / 2

    chance = pairs(first) * pairs(second) / pairs(np.zeros_like(first))
    most = (pairs(first) + pairs(second)) / 2
    both = pairs(first * len(first) + second)
    return 1.0 if most == chance else (both - chance) / (most - chance)

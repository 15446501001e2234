"""Networks with known blocks, and a measure of how well they are recovered."""

from itertools import combinations

import numpy as np

import localergm as le

NODES_PER_BLOCK = 1000 / 150


def planted(n_nodes, seed):
    """The local triangle model of the paper's section 5.1: the network and each node's block."""
    rng = np.random.default_rng(seed)
    n_blocks = round(n_nodes / NODES_PER_BLOCK)
    blocks = rng.choice(n_blocks, n_nodes, p=rng.dirichlet(np.full(n_blocks, 10.0)))
    pairs = rng.integers(n_nodes, size=(rng.poisson(1.5 * n_nodes), 2))
    ties = [pairs[blocks[pairs[:, 0]] != blocks[pairs[:, 1]]]]
    order = np.argsort(blocks, kind="stable")
    sizes = np.bincount(blocks)[blocks[order]]
    for size in np.unique(sizes):
        ties.extend(_within_ties(order[sizes == size].reshape(-1, size), rng))
    keys = np.unique(np.sort(np.concatenate(ties), axis=1) @ [n_nodes, 1])
    edge_index = np.column_stack(np.divmod(keys, n_nodes)).astype(np.uint32)
    return le.Network.empty(n_nodes, directed=False).with_edges(edge_index), blocks


def _within_ties(members, rng):
    count, size = members.shape
    edges, triangle = rng.normal([[-1], [1]], 0.25, (2, count))
    tied = np.repeat(~np.eye(size, dtype=bool)[..., None], count, axis=2)
    pairs = list(combinations(range(size), 2))
    for i, j in pairs * 15:
        log_odds = edges + triangle * (tied[i] & tied[j]).sum(axis=0)
        tied[i, j] = tied[j, i] = rng.logistic(size=count) < log_odds
    return [members[tied[i, j]][:, [i, j]] for i, j in pairs]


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

"""Networks for the tests of `mle` and `mple`, and likelihoods by enumeration."""

from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import polars as pl
from r_networks import CASES, r_network
from shared_data import shared_network

import localergm as le
from localergm.formula import parse

R_ESTIMATES = Path(__file__).parent / "estimate/r_estimates.json"


def network(n, ties, directed=False, missing=None, **attributes):
    nodes = pl.DataFrame({"id": range(n), **attributes})
    return le.Network([tuple(map(int, t)) for t in ties], nodes, directed=directed, missing=missing)


def all_pairs(n, directed):
    return np.array(list((permutations if directed else combinations)(range(n), 2)), np.uint32)


def case_network(name):
    if name in CASES:
        return r_network(name)
    if name == "sampson":
        return le.datasets.sampson()
    if name == "sampson_missing":
        net, silent = le.datasets.sampson(), (2, 7, 11)
        ties = [tie for tie in net.edge_index if tie[0] not in silent]
        missing = [(i, j) for i in silent for j in range(18) if i != j]
        return network(18, ties, True, missing, group=net.nodes["group"])
    return shared_network(name)


class Enumeration:
    """Every graph on the nodes of a small network, and which of them agree with it."""

    def __init__(self, net, terms, cap=None):
        pairs = all_pairs(net.n_nodes, net.directed)
        graphs = np.arange(2 ** len(pairs))[:, None] >> np.arange(len(pairs)) & 1 == 1
        if cap is not None:
            graphs = graphs[(graphs @ np.eye(net.n_nodes)[pairs[:, 0]]).max(axis=1) <= cap]
        tied, missing = (
            (pairs[:, None] == index).all(axis=2).any(axis=1)
            for index in (net.edge_index, net.missing_index)
        )
        engine = parse(terms).bind(net, standardize=False).terms
        statistics = np.array([engine.statistics(pairs[graph]) for graph in graphs])
        agreeing = statistics[(graphs == tied)[:, ~missing].all(axis=1)]
        self.sets = [np.unique(x, axis=0, return_counts=True) for x in (agreeing, statistics)]

    def loglik(self, natural):
        agreeing, every = (np.logaddexp.reduce(x @ natural + np.log(n)) for x, n in self.sets)
        return agreeing - every

    def supremum(self):
        """The highest log-likelihood, and where: climbs start at each completion's estimate."""
        from scipy.optimize import minimize

        def climb(start, agreeing):
            def loss(theta):
                (top, given), (total, mean) = (
                    _moments(*x, theta) for x in (agreeing, self.sets[1])
                )
                return total - top, mean - given

            options = {"ftol": 1e-12, "gtol": 1e-7}
            return minimize(
                loss, start, jac=True, bounds=[(-150, 150)] * len(start), options=options
            )

        starts = [climb(0 * x, (x[None], [1])).x for x in self.sets[0][0]]
        best = min((climb(start, self.sets[0]) for start in starts), key=lambda found: found.fun)
        return -best.fun, best.x


def _moments(statistics, counts, theta):
    log_weights = statistics @ theta + np.log(counts)
    log_total = np.logaddexp.reduce(log_weights)
    return log_total, np.exp(log_weights - log_total) @ statistics


def maximum(loglik, start):
    """The maximum of a function, the standard errors there, and its value."""
    from scipy.optimize import minimize

    best = minimize(lambda theta: -loglik(theta), start, method="BFGS", jac="3-point").x
    steps = 1e-3 * np.eye(len(best))

    def curvature(a, b):
        return sum(i * j * loglik(best + i * a + j * b) for i in (1, -1) for j in (1, -1)) / 4e-6

    information = -np.array([[curvature(a, b) for a in steps] for b in steps])
    return best, np.sqrt(np.linalg.inv(information).diagonal()), loglik(best)


def values(by_label):
    return np.array(list(by_label.values()))

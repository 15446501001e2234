"""Slow, direct versions of the degree models, over every node and every dyad."""

from itertools import combinations, product

import numpy as np
from scipy.optimize import linprog

import localergm as le

P1_MODELS = [
    le.P1Model(reciprocity=reciprocity, sender=sender, receiver=receiver)
    for reciprocity, sender, receiver in product([True, False], repeat=3)
]


def network(adjacency, directed):
    return le.Network.empty(len(adjacency), directed=directed).with_edges(np.argwhere(adjacency))


def adjacency(net):
    matrix = np.zeros((net.n_nodes, net.n_nodes), int)
    matrix[*net.edge_index.T] = 1
    return matrix if net.directed else matrix | matrix.T


def random_network(rng, n, directed, spread=1.0, density=0.0, reciprocity=0.0):
    """With uneven degrees. `reciprocity` is the share of dyads that are made symmetric."""
    sender, receiver = spread * rng.normal(size=(2, n))
    log_odds = density + sender[:, None] + (receiver if directed else sender)
    ties = rng.logistic(size=(n, n)) < log_odds
    copied = np.tril(rng.random((n, n)) < (abs(reciprocity) if directed else 1), -1)
    ties = np.where(copied, ties.T if reciprocity >= 0 else ties & ~ties.T, ties)
    np.fill_diagonal(ties, False)
    return network(ties, directed)


def prior_sample(model, n, count, rng):
    """Rows in the order of `coef`, for a prior with one value for each set of parameters."""
    structure, columns = model.structure, []
    names = structure.overall_names + structure.effect_names
    for name, mean, sd in zip(
        names, *np.broadcast_arrays(model.prior.mean, model.prior.sd, names)[:2], strict=True
    ):
        values = rng.normal(mean, sd, (count, n if name in structure.effect_names else 1))
        centred = name in ("sender", "receiver")
        columns.append(values - centred * values.mean(axis=1, keepdims=True))
    return np.hstack(columns)


def design(model, n):
    """Axes: dyad, state, parameter in the order of `coef`."""
    i, j = np.array(list(combinations(range(n), 2))).T
    first, second = np.eye(n)[i, None], np.eye(n)[j, None]
    if isinstance(model, le.BetaModel):
        return np.array([0, 1])[:, None] * (
            first + second if model.effects else np.ones((len(i), 1, 1))
        )
    out, back = (np.tile(arc, (len(i), 1))[..., None] for arc in ([0, 1, 0, 1], [0, 0, 1, 1]))
    columns = [out + back] + [out * back] * model.reciprocity
    columns += [out * first + back * second] * model.sender
    return np.concatenate(columns + [out * second + back * first] * model.receiver, axis=2)


def states(net):
    ties = adjacency(net)
    return (ties + 2 * ties.T * net.directed)[np.triu_indices(net.n_nodes, 1)]


def sufficient(model, net):
    statistics = design(model, net.n_nodes)
    return statistics[np.arange(len(statistics)), states(net)].sum(axis=0)


def possible_states(model, net):
    """By one linear program: the states to which some mixture with the observed statistics gives
    weight. The estimate exists when that is all of them."""
    statistics = design(model, net.n_nodes)
    dyads, width, _ = statistics.shape
    cells = dyads * width
    rows = np.vstack([statistics.reshape(cells, -1).T, np.kron(np.eye(dyads), np.ones(width))])
    totals = np.append(sufficient(model, net), np.ones(dyads))
    # A weight is a part of at most 1 plus a rest, and the totals may be scaled up.
    result = linprog(
        np.append(-np.ones(cells), np.zeros(cells + 1)),
        A_eq=np.column_stack([rows, rows, -totals]),
        b_eq=np.zeros(len(rows)),
        bounds=[(0, 1)] * cells + [(0, None)] * (cells + 1),
    )
    return result.x[:cells].reshape(dyads, width) > 0.5


def probabilities(statistics, theta, possible=True):
    scores = np.where(possible, statistics @ theta, -np.inf)
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def information(statistics, chances):
    centred = statistics - np.einsum("ds,dsp->dp", chances, statistics)[:, None]
    root = (np.sqrt(chances)[..., None] * centred).reshape(-1, statistics.shape[2])
    return root.T @ root


def direct_fit(model, net, possible=True):
    """Newton's method on the possible states: the probabilities and the log-likelihood."""
    statistics, observed = design(model, net.n_nodes), sufficient(model, net)
    theta = np.zeros(len(observed))
    for _ in range(200):
        chances = probabilities(statistics, theta, possible)
        gradient = observed - np.einsum("ds,dsp->p", chances, statistics)
        if np.abs(gradient).max() < 1e-11:
            return chances, np.log(chances[np.arange(len(chances)), states(net)]).sum()
        step = np.linalg.pinv(information(statistics, chances), 1e-11, hermitian=True) @ gradient
        theta += step / max(1, np.abs(step).max())
    raise AssertionError("the direct fit did not converge")


def tie_matrix(chances, n):
    matrix, upper = np.zeros((n, n)), np.triu_indices(n, 1)
    matrix[upper] = chances[:, 1::2].sum(axis=1)
    matrix.T[upper] = chances[:, chances.shape[1] // 2 :].sum(axis=1)
    return matrix


def standard_errors(model, est, chances):
    """Of the finite coefficients, with the finite effects of each set centred."""
    values = np.array(list(est.coef.values()))
    contrasts = np.eye(len(values))
    if isinstance(model, le.P1Model):
        for name in ("sender.", "receiver."):
            core = np.array([label.startswith(name) for label in est.coef]) & np.isfinite(values)
            if core.any():
                contrasts[core] -= core / core.sum()
                contrasts[0] += core / core.sum()
    fisher = information(design(model, est.network.n_nodes), chances)
    inverse = np.linalg.pinv(fisher, 1e-11, hermitian=True)
    estimable = np.abs(contrasts - contrasts @ inverse @ fisher).max(axis=1) < 1e-6
    variances = np.einsum("pq,pq->p", contrasts @ inverse, contrasts)
    return np.where(estimable & np.isfinite(values), np.sqrt(np.abs(variances)), np.inf)

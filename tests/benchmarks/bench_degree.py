"""The beta and p1 models. Each fit includes its standard errors."""

import numpy as np
from harness import Figure, peak_megabytes, slow, timed
from shared_data import shared_network

import localergm as le


def uneven_network(n_nodes, directed, mean_degree=10, returned=0.2):
    """Ends are drawn by log-normal weights, and a share of the arcs is returned."""
    rng = np.random.default_rng(1)
    weights = np.exp(rng.normal(size=(2, n_nodes)))
    count = n_nodes * mean_degree // (1 if directed else 2)
    tails, heads = (
        rng.choice(n_nodes, count, p=each / each.sum()) for each in weights[[0, int(directed)]]
    )
    ties = np.column_stack([tails, heads])
    if directed:
        ties = np.vstack([ties, ties[: int(returned * count), ::-1]])
    return le.Network.empty(n_nodes, directed=directed).with_edges(ties)


def fit_figures(model, net, target):
    est, cpu, _ = timed(model.mle, net)
    classes = len(est.solution.classes.sizes)
    yield Figure(f"mle: {net.n_edges:,} ties, {classes:,} classes", cpu, "CPU s", target)
    yield Figure("simulate one network", timed(est.simulate, seed=1).cpu, "CPU s")
    yield Figure("peak memory", peak_megabytes(), "MB", "2,000")


def bench_beta_100_000():
    yield from fit_figures(le.BetaModel(), uneven_network(100_000, False), "0.4")


def bench_beta_million():
    yield from fit_figures(le.BetaModel(), uneven_network(1_000_000, False), "3")


def bench_p1_state_twitter():
    yield from fit_figures(le.P1Model(), shared_network("state_twitter"), "1")


def bench_p1_100_000():
    yield from fit_figures(le.P1Model(), uneven_network(100_000, True), "30")


def bench_p1_100_000_with_no_mutual_dyad():
    """Here linear programs decide which dyads are forced."""
    net = uneven_network(100_000, True, returned=0)
    acyclic = net.with_edges(np.sort(net.edge_index))
    yield from fit_figures(le.P1Model(), acyclic, "30")


def bench_tests_on_sampson():
    net, null = le.datasets.sampson(), le.P1Model(reciprocity=False)
    test = timed(le.P1Model().likelihood_ratio_test, net, null, seed=1)
    yield Figure("likelihood-ratio test, 999 draws", test.cpu, "CPU s")
    yield Figure(
        "conditional test, 999 draws", timed(null.conditional_test, net, seed=1).cpu, "CPU s"
    )


def sample_figures(model, net):
    post, cpu, _ = timed(model.sample, net, seed=1, progress=False)
    verdict = "converged" if post.converged else "NOT converged"
    yield Figure(f"sample, {verdict}", cpu, "CPU s")
    yield Figure("least ESS", post.summary()["ess"].min() / cpu, "per CPU s")


def bench_p1_sample_sampson():
    yield from sample_figures(le.P1Model(), le.datasets.sampson())


def bench_beta_sample_reed():
    yield from sample_figures(le.BetaModel(), shared_network("reed"))


@slow
def bench_p1_sample_state_twitter():
    yield from sample_figures(le.P1Model(), shared_network("state_twitter"))

"""Simulation beside ergmx, and predictive draws on small and large networks."""

import numpy as np
import polars as pl
import pytest
from harness import Figure, bulk_ess, peak_megabytes, timed
from shared_data import shared_network

import localergm as le

MESA = "edges + nodefactor('Sex') + nodematch('Grade') + nodematch('Race') + gwesp(0.5, fixed=TRUE)"
MESA_MLE = [-6.188, -0.129, 1.976, 0.270, 1.218]  # From R's ergm.


def least_ess(run):
    columns = np.asarray(getattr(run.result, "statistics", run.result)).T
    return min(bulk_ess(column[None]) for column in columns)


def ess_per_second(*runs):
    return sum(map(least_ess, runs)) / sum(run.cpu for run in runs)


def over_seeds(function, *args, **kwargs):
    return ess_per_second(*(timed(function, *args, seed=seed, **kwargs) for seed in (1, 2, 3)))


def beside_ergmx(net, terms, coef, draws, peer_draws, intervals, target):
    """The peer runs at several intervals, and is credited with its best."""
    ergmx = pytest.importorskip("ergmx")
    graph, options = net.to_igraph(), {"nsim": peer_draws, "output": "stats"}
    peer = max(
        over_seeds(ergmx.simulate, graph, terms, coef, interval=i, **options) for i in intervals
    )
    ours = over_seeds(le.ERGM(terms).simulate, net, coef, draws, threads=1)
    yield Figure("ergmx", peer, "ESS/s")
    yield Figure("localergm", ours, "ESS/s")
    yield Figure("ratio", ours / peer, "x", target)


def faux(name):
    pytest.importorskip("ergmx")
    from ergmx import datasets

    return le.Network.from_igraph(datasets.load(f"faux.{name}.high"))


def bench_simulate_bali():
    net, terms = shared_network("bali"), "edges + triangle"
    yield from beside_ergmx(net, terms, [-1.5, 0.2], 200_000, 10_000, (32, 128), "30x")


def bench_simulate_sampson():
    net, terms = le.datasets.sampson(), "edges + mutual + ttriple"
    yield from beside_ergmx(net, terms, [-1.9, 2.2, 0.02], 100_000, 5000, (128, 512), "30x")


def bench_simulate_mesa():
    net = faux("mesa")
    yield from beside_ergmx(net, MESA, MESA_MLE, 3000, 2000, (4096,), "10x")


def bench_predictive_sampson():
    net, terms = le.datasets.sampson(), "edges + mutual + ttriple"
    models = {
        "global": le.ERGM(terms),
        "local": le.LocalERGM(terms, "edges + mutual", le.StickBreaking(5)),
    }
    for name, model in models.items():
        post = model.sample(net, seed=1, progress=False)
        yield Figure(f"1,000 draws, {name}", timed(post.predictive, seed=1).cpu, "CPU s", "0.2 s")


def bench_prior_of_section_5_1():
    priors = le.Priors(le.Normal(np.log(3 / 996), 1), [-1, 1], precision=16, concentration=10)
    model = le.LocalERGM("edges + triangle", blocks=le.Dirichlet(150), priors=priors)
    run = timed(model.prior_predictive, 1000, seed=1)
    yield Figure("1,000 draws of 1,000 nodes", run.cpu, "CPU s")
    for label, target in {"edges": "3,220 ± 110", "triangle": "8,660 ± 660"}.items():
        within = run.result.split[f"within.{label}"]
        yield Figure(f"within.{label}", within.mean(), f"± {within.std():.0f}", target)


def bench_simulate_many_blocks():
    model = le.LocalERGM("edges + gwesp(0.5)", blocks="class")
    for n in (10_000, 100_000):
        nodes = pl.DataFrame({"id": range(n), "class": np.arange(n) // 20})
        net = le.Network([], nodes, directed=False)
        run = timed(model.simulate, net, [-2.5, 0.5, np.log(2 / n)], draws=10, seed=1)
        yield Figure(f"10 draws of {n:,} nodes in blocks of 20", run.cpu, "CPU s")
    yield Figure("peak memory", peak_megabytes(), "MB")

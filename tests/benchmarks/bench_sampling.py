"""Bayesian fits under default settings: small ones beside ergmx, and large ones."""

import warnings
from statistics import median

import numpy as np
import pytest
from harness import Figure, bulk_ess, peak_megabytes, slow, timed
from planted import adjusted_rand_index, planted
from reference_cases import quantity, reference_case
from shared_data import shared_network

import localergm as le

SEEDS = (1, 2, 3)


def fit(model, net, seed, **options):
    """A fit with its tables, which the timings include."""
    with warnings.catch_warnings(action="ignore", category=le.ConvergenceWarning):
        post = model.sample(net, seed=seed, progress=False, **options)
    post.summary()
    if post.has_blocks and post.run.n_draws:
        post.memberships()
    return post


def our_speed(name):
    """ESS of the slowest reference quantity per CPU second."""
    case, model, net = reference_case(name)
    runs = [timed(fit, model, net, seed) for seed in SEEDS]
    ess = sum(min(bulk_ess(quantity(run.result, key)) for key in case["mean"]) for run in runs)
    return ess / sum(run.cpu for run in runs)


def peer_speed(name):
    ergmx = pytest.importorskip("ergmx")
    case, _, net = reference_case(name)
    runs = [
        timed(ergmx.bergm, net.to_igraph(), case["terms"], prior_sigma=25, seed=seed)
        for seed in SEEDS
    ]
    ess = sum(min(map(bulk_ess, np.moveaxis(run.result.chains, -1, 0))) for run in runs)
    return ess / sum(run.cpu for run in runs)


def beside_ergmx(data, targets):
    peer = peer_speed(f"{data}_global")
    yield Figure("ergmx.bergm, global", peer, "ESS/s")
    for kind, target in targets.items():
        ours = our_speed(f"{data}_{kind}")
        yield Figure(f"localergm, {kind}", ours, "ESS/s")
        yield Figure(f"ratio, {kind}", ours / peer, "x", target)


def bench_bali():
    yield from beside_ergmx("bali", {"local": "10x", "global": "50x"})


def bench_sampson():
    yield from beside_ergmx("sampson", {"local": "30x", "global": "30x"})


def bench_lazega():
    yield from beside_ergmx("lazega", {"global": "20x"})


def bench_time_to_converge():
    priors = {"paper's": (le.Priors.paper(), "5 s"), "default": (le.Priors(), "15 s")}
    for data in ("bali", "sampson"):
        for kind, (prior, target) in priors.items():
            _, model, net = reference_case(f"{data}_local", prior)
            runs = [timed(fit, model, net, seed, threads=2) for seed in SEEDS]
            assert all(run.result.converged for run in runs)
            yield Figure(f"{data}, {kind} priors, slowest", max(r.wall for r in runs), "s", target)
    yield Figure("memory", peak_megabytes(), "MB", "300 MB")


def bench_two_threads():
    for data in ("bali", "sampson"):
        _, model, net = reference_case(f"{data}_local")
        gains = (
            timed(fit, model, net, seed, threads=1).wall
            / timed(fit, model, net, seed, threads=2).wall
            for seed in SEEDS
        )
        yield Figure(f"{data}, two threads against one", median(gains), "x", "1.8x")


def verdict(name, run, target):
    table = run.result.summary()
    outcome = "converged" if run.result.converged else "NOT converged"
    yield Figure(f"{name}: {outcome} in", run.wall, "s", target)
    yield Figure(f"{name}: CPU time", run.cpu, "s")
    yield Figure(f"{name}: worst R-hat", table["r_hat"].max(), "")
    yield Figure(f"{name}: least ESS", table["ess"].min(), "")


def recover_planted(n_nodes, max_blocks, seeds, target):
    model = le.LocalERGM("edges + triangle", blocks=le.StickBreaking(max_blocks))
    for seed in seeds:
        net, truth = planted(n_nodes, seed)
        run = timed(fit, model, net, seed, threads=2)
        yield from verdict(f"seed {seed}", run, target)
        agreement = adjusted_rand_index(run.result.memberships()["block"], truth)
        yield Figure(f"seed {seed}: ARI", agreement, "", "0.9")
        del run
    yield Figure("memory", peak_megabytes(), "MB", "2 GB")


@slow
def bench_planted_thousand():
    yield from recover_planted(1000, 250, SEEDS, "60 s")


@slow
def bench_planted_ten_thousand():
    # 5,000 is the default for this many nodes.
    yield from recover_planted(10_000, 5000, SEEDS[:2], "15 min")


@slow
def bench_hidden_classes():
    net = shared_network("classes")
    model = le.LocalERGM("edges + mutual + gwesp(0.5, fixed=TRUE)")
    run = timed(fit, model, net, 1, threads=2)
    yield from verdict("classes", run, "2 min")
    blocks, classes = run.result.memberships()["block"], net.nodes["node_memb"]
    spans = np.bincount([block for block, _ in set(zip(blocks, classes, strict=True))])
    yield Figure("ARI", adjusted_rand_index(blocks, classes), "")
    yield Figure("blocks", np.sum(spans > 0), "")
    yield Figure("blocks that span classes", np.sum(spans > 1), "")


@slow
def bench_reed():
    model = le.LocalERGM("edges + gwesp(0.5, fixed=TRUE)")
    yield from verdict("reed", timed(fit, model, shared_network("reed"), 1, threads=2), "10 min")

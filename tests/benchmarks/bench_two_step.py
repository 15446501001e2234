"""Two-step fits with latent blocks: beside `ergmx.bigergm`, and up to a million nodes."""

import pytest
from harness import Figure, peak_megabytes, slow, timed
from planted import NODES_PER_BLOCK, adjusted_rand_index, planted
from shared_data import shared_network

import localergm as le

SEEDS = (1, 2, 3)
BETWEEN = "edges + mutual + nodematch('gender') + nodematch('party')"
WITHIN = f"{BETWEEN} + gwesp(0.5, fixed=TRUE)"


def fit(model, net, truth, seed):
    """The timed fit, and the agreement of its blocks with the true ones."""
    run = timed(model.mple, net, seed=seed)
    return run, adjusted_rand_index(run.result.memberships()["block"], truth)


def bench_state_twitter():
    ergmx = pytest.importorskip("ergmx")
    net = shared_network("state_twitter")
    model = le.LocalERGM(WITHIN, BETWEEN, le.Dirichlet(50), pooling="complete")
    runs, agreements = zip(*(fit(model, net, net.nodes["state"], s) for s in SEEDS), strict=True)
    ours = max(run.cpu for run in runs)
    yield Figure("localergm, slowest of 3 seeds", ours, "CPU s")
    yield Figure("localergm, lowest of 3 seeds", min(agreements), "ARI", ">= 0.97")
    peer = timed(ergmx.bigergm, net.to_igraph(), WITHIN, 50, seed=1)
    yield Figure("ergmx.bigergm", peer.cpu, "CPU s")
    yield Figure(
        "ergmx.bigergm", adjusted_rand_index(peer.result.blocks, net.nodes["state"]), "ARI"
    )
    yield Figure("ratio", peer.cpu / ours, "x", "10x")


def fit_planted(n_nodes, blocks, seeds, targets=("", "", "")):
    """The worst of `seeds`. Peak memory includes the drawing of the networks."""
    model = le.LocalERGM("edges + triangle", blocks=blocks, pooling="complete")
    cpu, wall, agreement = 0, 0, 1
    for seed in seeds:
        run, found = fit(model, *planted(n_nodes, seed), seed)
        cpu, wall, agreement = max(cpu, run.cpu), max(wall, run.wall), min(agreement, found)
        del run
    name = f"{n_nodes:,} nodes"
    yield Figure(name, cpu, "CPU s")
    yield Figure(name, wall, "s", targets[0])
    yield Figure(name, peak_megabytes(), "MB", targets[1])
    yield Figure(name, agreement, "ARI", targets[2])


def bench_growth():
    for n_nodes in (1_000, 10_000, 100_000):
        yield from fit_planted(n_nodes, le.StickBreaking(), SEEDS)


MILLION = 1_000_000
TARGETS = ("300 s", "8,000 MB", ">= 0.85")


@slow
def bench_million_count_chosen():
    yield from fit_planted(MILLION, le.StickBreaking(), SEEDS, TARGETS)


@slow
def bench_million_count_given():
    yield from fit_planted(MILLION, le.Dirichlet(round(MILLION / NODES_PER_BLOCK)), SEEDS, TARGETS)

"""Maximum likelihood beside ergmx, and fits of large networks."""

import numpy as np
import polars as pl
import pytest
from bench_predict import MESA, faux
from harness import Figure, bulk_ess, peak_megabytes, slow, timed
from planted import planted
from shared_data import shared_network

import localergm as le

MAGNOLIA = (
    "edges + nodematch('Grade') + nodematch('Race') + nodematch('Sex') + gwesp(0.25, fixed=TRUE)"
)
CLASSES = "edges + mutual + nodematch('sex') + gwesp(0.5, fixed=TRUE)"


def beside_ergmx(model, net, target, **options):
    """Neither side computes the log-likelihood. Errors are the largest, in standard errors."""
    ergmx = pytest.importorskip("ergmx")
    terms = model.formulas[0]
    peer = timed(ergmx.ergm, net.to_igraph(), terms, seed=1, eval_loglik=False, **options)
    influence = peer.result.sample @ np.asarray(peer.result.cov)
    peer_error = min(map(bulk_ess, np.moveaxis(influence, -1, 0))) ** -0.5
    ours = [timed(model.mle, net, seed=seed) for seed in range(5)]
    errors = [run.result.summary().select(pl.col("mc_error") / pl.col("stderr")) for run in ours]
    cpu = np.mean([run.cpu for run in ours])
    yield Figure("ergmx", peer.cpu, "CPU s")
    yield Figure("ergmx, Monte Carlo error", peer_error, "se")
    yield Figure("localergm, mean of 5 seeds", cpu, "CPU s")
    yield Figure("localergm, Monte Carlo error", np.max(errors), "se")
    yield Figure("ratio", peer.cpu / cpu, "x", target)


def bench_mle_mesa():
    yield from beside_ergmx(le.ERGM(MESA), faux("mesa"), "10x")


def bench_mle_magnolia():
    yield from beside_ergmx(le.ERGM(MAGNOLIA), faux("magnolia"), "5x")


def bench_mle_classes():
    model = le.LocalERGM(CLASSES, None, "node_memb", "complete")
    net = shared_network("classes")
    yield from beside_ergmx(model, net, "10x", constraints="blockdiag('node_memb')")


def sparse_network(n_nodes):
    """A draw from a known model, with a numeric covariate that the model does not use."""
    rng = np.random.default_rng(1)
    columns = {"grade": rng.integers(6, size=n_nodes), "income": rng.lognormal(10, 1, n_nodes)}
    nodes = le.Network([], pl.DataFrame({"id": range(n_nodes), **columns}), directed=False)
    model = le.ERGM("edges + nodematch('grade') + gwesp(0.25, fixed=TRUE)")
    return model, model.simulate(nodes, [-np.log(n_nodes), 2, 1.5], seed=1).networks[0]


def bench_mle_10000_nodes():
    model, net = sparse_network(10_000)
    yield Figure("mple", timed(model.mple, net).cpu, "CPU s")
    yield Figure(f"mle, {net.n_edges:,} ties", timed(model.mle, net, seed=1).cpu, "CPU s")
    yield Figure("peak memory", peak_megabytes(), "MB", "500")


def bench_mple_with_a_numeric_covariate():
    ergmx, net = pytest.importorskip("ergmx"), sparse_network(1500)[1]
    independent = "edges + nodematch('grade') + nodecov('income') + absdiff('income')"
    for verb, terms in ("mle", independent), ("mple", f"{independent} + gwesp(0.25, fixed=TRUE)"):
        ours = timed(getattr(le.ERGM(terms), verb), net).cpu
        peer = timed(ergmx.ergm, net.to_igraph(), terms, estimate=verb.upper(), eval_loglik=False)
        yield Figure(f"{verb}, 1,500 nodes", ours, "CPU s")
        yield Figure(f"{verb}, against ergmx", peer.cpu / ours, "x", "2x")


@slow
def bench_mple_10000_nodes_with_a_numeric_covariate():
    model, net = sparse_network(10_000)
    yield Figure(
        "mple", timed(le.ERGM(f"{model.terms} + nodecov('income')").mple, net).cpu, "CPU s"
    )
    yield Figure("peak memory", peak_megabytes(), "MB", "500")


def bench_mle_in_9000_observed_blocks():
    net, blocks = planted(60_000, seed=1)
    net = le.Network(net.edges, net.nodes.with_columns(block=blocks), directed=False)
    model = le.LocalERGM("edges + triangle", blocks="block", pooling="complete")
    yield Figure("mple", timed(model.mple, net).cpu, "CPU s")
    yield Figure("mle", timed(model.mle, net, seed=1).cpu, "CPU s")

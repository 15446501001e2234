"""Every verb, on a small and a large network that nothing was tuned to, beside ergmx."""

import compileall
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pytest
from bench_predict import ess_per_second
from harness import Figure, bulk_ess, slow, timed

import localergm as le

SMALL = "samplk3", "edges + mutual + gwesp(0.25, fixed=TRUE)"
LARGE = "faux.dixon.high", "edges + mutual + nodematch('grade') + gwesp(0.1, fixed=TRUE)"


def fastest(function, *args, **kwargs):
    """The CPU time of a quick call, without what only its first use costs."""
    return min(timed(function, *args, **kwargs).cpu for _ in range(3))


def ratio(verb, ours, theirs, target="2x"):
    yield Figure(verb, 1000 * ours, "CPU ms")
    yield Figure(f"{verb}, against ergmx", theirs / ours, "x", target)


def verbs(name, terms, peer_interval, peer_converges=True):
    ergmx = pytest.importorskip("ergmx")
    graph = ergmx.datasets.load(name)
    net, model = le.Network.from_igraph(graph), le.ERGM(terms)

    theirs = fastest(ergmx.summary_stats, graph, terms)
    yield from ratio("statistics", fastest(le.statistics, net, terms), theirs)
    theirs = fastest(ergmx.ergm, graph, terms, estimate="MPLE", eval_loglik=False)
    yield from ratio("mple", fastest(model.mple, net), theirs)
    est = timed(model.mle, net, seed=1)
    if peer_converges:
        theirs = timed(ergmx.ergm, graph, terms, seed=1, eval_loglik=False).cpu
        yield from ratio("mle", est.cpu, theirs)
    else:
        yield Figure("mle", 1000 * est.cpu, "CPU ms")
    coef = list(est.result.coef.values())

    # The peer's draws are correlated at any interval that is good for it, so both verbs are timed
    # per effective draw. A hundred draws are too few to count those; the long runs tell.
    long = {"seed": 1, "interval": peer_interval}
    ours = timed(model.simulate, net, coef, 1000, seed=1)
    theirs = timed(ergmx.simulate, graph, terms, coef, 2000, output="stats", **long)
    costs = [1 / ess_per_second(run) for run in (ours, theirs)]
    yield from ratio("simulate, an effective draw", *costs, "10x")
    our_share, their_share = ours.cpu / costs[0] / 1000, theirs.cpu / costs[1] / 2000
    theirs = timed(ergmx.gof, graph, terms, coef, nsim=100, **long).cpu / their_share
    ours = timed(est.result.predictive, 100, seed=1).cpu / our_share
    yield from ratio("predictive, 100 effective draws", ours, theirs)

    def per_effective_draw(run, draws):
        return run.cpu / min(map(bulk_ess, np.moveaxis(draws, -1, 0)))

    with warnings.catch_warnings(action="ignore", category=le.ConvergenceWarning):
        post = timed(model.sample, net, seed=1, progress=False)
    ours = per_effective_draw(post, post.result.draws["theta"])
    if peer_converges:
        peer = timed(ergmx.bergm, graph, terms, prior_sigma=25, seed=1)
        theirs = per_effective_draw(peer, peer.result.chains)
        yield from ratio("sample, an effective draw", ours, theirs, "10x")
    else:
        yield Figure(f"sample, converged={post.result.converged}", post.cpu, "CPU s")
        yield Figure("sample, an effective draw", 1000 * ours, "CPU ms")

    narrow = le.ERGM(terms, le.Normal(coef, 0.1))
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "fit.lergm")
        alone = {
            "prior_predictive, 10 draws": lambda: narrow.prior_predictive(net, 10, seed=1),
            "save": lambda: post.result.save(saved),
            "load": lambda: le.load(saved),
            "widget": post.result.widget,
        }
        for verb, call in alone.items():
            yield Figure(verb, 1000 * fastest(call), "CPU ms")


def bench_small():
    yield from verbs(*SMALL, peer_interval=1024)


@slow
def bench_large():
    # The peer needs some 400,000 proposals for one effective network here. Its maximum likelihood
    # fit does not end in minutes, and its Bayesian fit would need that many for each step.
    yield from verbs(*LARGE, peer_interval=30_000, peer_converges=False)


def python(*arguments):
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def bench_import():
    # As pip does when it installs the package.
    compileall.compile_dir(Path(le.__file__).parent, quiet=1)
    runs = [timed(python, "-c", "import localergm").wall for _ in range(3)]
    yield Figure("import localergm, with Python's start", min(runs), "s", "0.5 s")


def bench_command_line():
    datasets = pytest.importorskip("ergmx").datasets
    jobs = {SMALL[0]: ["--within", SMALL[1]], LARGE[0]: ["--within", "edges", "--blocks", "grade"]}
    with tempfile.TemporaryDirectory() as folder:
        ties, nodes = Path(folder, "ties.csv"), Path(folder, "nodes.csv")
        for name, model in jobs.items():
            net = le.Network.from_igraph(datasets.load(name))
            net.edges.write_csv(ties)
            net.nodes.write_csv(nodes)
            fit = ["-m", "localergm", "fit", ties, "--nodes", nodes, "--directed", "--seed", "1"]
            yield Figure(name, timed(python, *fit, *model).wall, "s")
            report = ["--report", Path(folder, "fit.html")]
            yield Figure(f"{name}, with a report", timed(python, *fit, *model, *report).wall, "s")

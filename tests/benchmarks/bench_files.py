"""Reading large files, and saving."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from harness import Figure, timed

import localergm as le

# A process of its own, so that the peak is that of reading and not of writing the file.
READ = """
import os, sys, localergm as le
from harness import timed
le.read_network(sys.argv[2], directed=True)
user = os.times().user
net, cpu, wall = timed(le.read_network, sys.argv[1], directed=True)
user = os.times().user - user
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(net.n_edges, cpu, user, wall, int(peak.split()[1]) * 1024 / 1e6)
"""


def write_edges(path, n_ties, quoted_names=False):
    """Ties in random order, ten for each node."""
    rng = np.random.default_rng(1)
    table = pl.DataFrame({end: rng.integers(n_ties // 10, size=n_ties) for end in ("from", "to")})
    if quoted_names:
        table = table.select(pl.format("user_{}", end).alias(end) for end in table.columns)
    table.write_csv(path, quote_style="non_numeric" if quoted_names else "necessary")
    return path


def read_apart(folder, n_ties, quoted_names=False, repeats=1):
    files = [write_edges(Path(folder, "edges.csv"), n_ties, quoted_names)]
    files.append(write_edges(Path(folder, "warm_up.csv"), 1000))
    code = f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r})\n{READ}"
    runs = []
    for _ in range(repeats):
        output = subprocess.check_output([sys.executable, "-c", code, *files], text=True)
        n_edges, *figures = map(float, output.split())
        assert n_edges > 0.99 * n_ties
        runs.append(figures)
    return np.median(runs, axis=0)


def bench_read_csv():
    with tempfile.TemporaryDirectory() as folder:
        small, small_user, _, _ = read_apart(folder, 1_000_000, repeats=3)
        cpu, user, wall, peak = read_apart(folder, 10_000_000, repeats=3)
    yield Figure("CSV of 10 million ties", cpu, "CPU s", "<= 10")
    yield Figure("CSV of 10 million ties, on the clock", wall, "s", "<= 10")
    yield Figure("CSV of 10 million ties, peak memory", peak, "MB", "<= 2000")
    yield Figure("10 million ties against 1 million", cpu / small, "x", "<= 12")
    yield Figure("the same without the kernel's time, mostly page faults", user / small_user, "x")


def bench_read_quoted_names():
    with tempfile.TemporaryDirectory() as folder:
        cpu, _, _, peak = read_apart(folder, 10_000_000, quoted_names=True)
    yield Figure("CSV of 10 million ties between quoted names", cpu, "CPU s", "<= 10")
    yield Figure("the same, peak memory", peak, "MB", "<= 2000")


def bench_read_matrix():
    matrix = np.random.default_rng(1).random((2000, 2000)) < 0.01
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "matrix.csv")
        np.savetxt(path, matrix, fmt="%d", delimiter=",")
        yield Figure("CSV matrix of 2,000 nodes", timed(le.read_network, path).cpu, "CPU s")


def bench_save_network():
    pairs = np.random.default_rng(1).integers(100_000, size=(1_000_000, 2))
    built = timed(le.Network, pairs, directed=True)
    yield Figure("Network from an array of a million ties", built.cpu, "CPU s")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "network.lergm")
        yield Figure("save it", timed(built.result.save, path).cpu, "CPU s")
        yield Figure("load it", timed(le.load, path).cpu, "CPU s")

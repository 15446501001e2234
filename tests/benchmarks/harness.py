"""What every benchmark shares.

A job is a function named `bench_*` in a module named `bench_*.py`. It yields a `Figure` for each
thing that it measures. Each job runs in a process of its own, so `peak_megabytes` is its own.
"""

import resource
import sys
import time
from typing import Any, NamedTuple


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    target: str = ""


class Timed(NamedTuple):
    result: Any
    cpu: float
    wall: float


def cpu_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(function, *args, **kwargs):
    """Call `function`, counting the CPU time of all threads and finished child processes."""
    cpu, wall = cpu_seconds(), time.perf_counter()
    result = function(*args, **kwargs)
    return Timed(result, cpu_seconds() - cpu, time.perf_counter() - wall)


def peak_megabytes():
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def bulk_ess(draws):
    """The effective sample size of a (chain, draw) array, by ArviZ, for us and the peer alike."""
    import arviz

    return float(arviz.ess(draws.astype(float)))


def slow(job):
    """Mark a job that takes minutes: it runs only with `--slow`."""
    job.slow = True
    return job

"""Run a simulation study in pieces: each replication is a line of JSON in a results file."""

import json
import multiprocessing
import os
import time
from functools import partial
from pathlib import Path


def add_arguments(parser, cases, replications):
    """The arguments of `replicate`."""
    add = parser.add_argument
    add("results", type=Path, help="a file to add to; what it holds is not run again")
    add("--cases", nargs="+", choices=list(cases), default=list(cases))
    add("--replications", type=int, default=replications, help="of each case")
    add("--workers", type=int, default=os.cpu_count(), help="processes")
    add("--seconds", type=float, default=float("inf"), help="stop at the first result after this")


def replicate(task, results, cases, replications, workers, seconds):
    """The rows `{"case": case, "seed": seed, **task(case, seed)}` that are done, old and new."""
    lines = results.read_text().splitlines() if results.exists() else []
    rows = {(row["case"], row["seed"]): row for row in map(json.loads, lines)}
    wanted = [(case, seed) for seed in range(replications) for case in cases]
    jobs = [job for job in wanted if job not in rows]
    deadline = time.monotonic() + seconds
    # Polars hangs in a forked process.
    with multiprocessing.get_context("spawn").Pool(workers) as pool, results.open("a") as file:
        # In order, so that stopping early does not favour the quick replications.
        for job, row in zip(jobs, pool.imap(partial(_row, task), jobs), strict=True):
            rows[job] = row
            print(json.dumps(row), file=file, flush=True)
            if time.monotonic() > deadline:
                break
    return [rows[job] for job in wanted if job in rows]


def _row(task, job):
    case, seed = job
    start = time.process_time()
    found = task(case, seed)
    return {"case": case, "seed": seed, **found, "cpu_seconds": time.process_time() - start}

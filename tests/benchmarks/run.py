"""Run the benchmarks and print a Markdown table of figures beside their targets."""

import argparse
import importlib
import multiprocessing
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))


def jobs():
    for path in sorted(HERE.glob("bench_*.py")):
        for name, job in vars(importlib.import_module(path.stem)).items():
            if name.startswith("bench_") and callable(job):
                yield f"{path.stem}.{name}".replace("bench_", ""), job


def report(name, job):
    try:
        for figure in job():
            measured = f"{figure.value:,.{0 if figure.value >= 100 else 3}f} {figure.unit}"
            print(f"| {name} | {figure.name} | {measured} | {figure.target} |", flush=True)
    except pytest.skip.Exception as reason:
        print(f"| {name} | skipped: {reason} | | |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run the jobs whose names contain one of these")
    parser.add_argument("--slow", action="store_true", help="include jobs that take minutes")
    options = parser.parse_args()
    print("| Job | Figure | Measured | Target |\n|---|---|---|---|", flush=True)
    failed = False
    for name, job in jobs():
        named = not options.words or any(word in name for word in options.words)
        if named and (options.slow or not getattr(job, "slow", False)):
            process = multiprocessing.get_context("spawn").Process(target=report, args=(name, job))
            process.start()
            process.join()
            failed |= process.exitcode != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

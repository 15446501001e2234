"""Simulation-based calibration of the samplers. It exits with 1 if a case's ranks are not uniform.

    python tests/calibration/run.py RESULTS.jsonl [--replications N] [--cases NAME ...]

Each fit is added to the results file as it ends, and the same command goes on from there.
"""

import argparse
import sys
from pathlib import Path

import polars as pl

sys.path.insert(0, str(Path(__file__).parents[1]))
from calibration.cases import CASES
from calibration.ranks import LEVEL, replication, uniformity
from replications import add_arguments, replicate


def verdict(rows):
    p_value, departure = uniformity(rows)
    return {
        "case": rows[0]["case"],
        "fits": len(rows),
        "with a block over 16": sum(row["largest_block"] > 16 for row in rows),
        "quantities": len(rows[0]["ranks"]),
        "cpu_seconds": sum(row["cpu_seconds"] for row in rows),
        "p_value": p_value,
        "largest departure": departure,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_arguments(parser, CASES, replications=1000)
    rows = replicate(replication, **vars(parser.parse_args()))
    by_case = [[row for row in rows if row["case"] == case] for case in CASES]
    table = pl.DataFrame([verdict(fits) for fits in by_case if fits])
    with pl.Config(tbl_rows=-1, fmt_str_lengths=80, tbl_width_chars=160, float_precision=3):
        print(table)
    return int(table["p_value"].min() < LEVEL)


if __name__ == "__main__":
    sys.exit(main())

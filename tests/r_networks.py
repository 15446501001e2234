"""Networks on which R's ergm computed every term: see formula/make_r_statistics.R."""

import json
from pathlib import Path

import numpy as np
import polars as pl

import localergm as le

CASES = json.loads((Path(__file__).parent / "formula/r_statistics.json").read_text())["networks"]


def r_network(name):
    case = CASES[name]
    n = case["n_nodes"]
    return le.Network(
        np.reshape(case["tails_then_heads"], (2, -1)).T.tolist(),
        pl.DataFrame({"id": range(n), **case.get("nodes", {})}, strict=False),
        directed=case["directed"],
        dyad_covariates={"w": np.reshape(case["w"], (n, n))} if "w" in case else None,
    )

"""The simulation study of Schweinberger and Handcock (2015), section 5.2 and Table 1.

    python tests/validation/table1.py RESULTS.jsonl [--replications N] [--seconds S]

Each fit is added to the results file as it ends, and the same command goes on from there.
"""

import argparse
import sys
import warnings
from pathlib import Path

import numpy as np
import polars as pl

import localergm as le

sys.path.insert(0, str(Path(__file__).parents[1]))
from replications import add_arguments, replicate

TERMS, N_NODES, N_BLOCKS = "edges + triangle", 50, 7
TRUTH = {"mu.edges": -1.0, "mu.triangle": 1.0}
PRIORS = {"parametric": le.Dirichlet(N_BLOCKS), "non-parametric": le.StickBreaking(N_BLOCKS)}
VAGUE = le.Priors(le.Normal(0, 10), le.Normal(0, 10), le.Gamma(10, 10), le.Gamma(1, 0.1))


def network(seed):
    """A draw from the prior of section 5.1."""
    # `simulate` draws the blocks from `seed`, so the coefficients take another stream.
    rng = np.random.default_rng([seed, 1])
    within = rng.normal(list(TRUTH.values()), 0.25, (N_BLOCKS, 2))
    density = 3 / (N_NODES - 1)
    between = rng.normal(np.log(density / (1 - density)), 1)
    model = le.LocalERGM(TERMS, blocks=le.Dirichlet(N_BLOCKS), priors=le.Priors(concentration=10))
    nodes = le.Network.empty(N_NODES, directed=False)
    return model.simulate(nodes, [*within.T, between], seed=seed, threads=1).networks[0]


def fit(prior, seed):
    """One network, fitted with the default settings of `sample`."""
    net, model = network(seed), le.LocalERGM(TERMS, blocks=PRIORS[prior], priors=VAGUE)
    with warnings.catch_warnings(action="ignore", category=le.ConvergenceWarning):
        post = model.sample(net, seed=seed, threads=1, progress=False)
    summary = post.summary()
    slowest = summary.sort("ess", nulls_last=True).row(0, named=True)
    rows = summary.select("parameter", "q2.5", "q50", "q97.5").rows_by_key("parameter", unique=True)
    return {
        "ties": net.n_edges,
        "converged": post.converged,
        "slowest": slowest["parameter"],
        "ess": slowest["ess"],
        **{name: rows[name] for name in TRUTH},
    }


def table1(fits):
    """Quantiles of the posterior medians, and the coverage of 95% intervals, over all fits."""
    tables = []
    for name, truth in TRUTH.items():
        low, median, high = (pl.col(name).list.get(at) for at in range(3))
        tables.append(
            fits.group_by(prior="case").agg(
                pl.lit(name).alias("parameter"),
                pl.len().alias("fits"),
                *(median.quantile(q, "linear").alias(f"q{100 * q:g}") for q in (0.025, 0.5, 0.975)),
                coverage=100 * ((low <= truth) & (truth <= high)).mean(),
            )
        )
    return pl.concat(tables).sort("prior", "parameter", descending=[True, False])


def costs(fits):
    seconds = pl.col("cpu_seconds")
    return fits.group_by(prior="case").agg(
        fits=pl.len(),
        converged=pl.col("converged").sum(),
        median_s=seconds.median(),
        mean_s=seconds.mean(),
        most_s=seconds.max(),
        cpu_minutes=seconds.sum() / 60,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_arguments(parser, PRIORS, replications=1000)
    fits = pl.DataFrame(replicate(fit, **vars(parser.parse_args())))
    with pl.Config(float_precision=2, tbl_hide_column_data_types=True, tbl_cols=-1):
        slowest = fits.sort("cpu_seconds", descending=True).drop(*TRUTH).head(5)
        print(table1(fits), costs(fits), "The slowest fits:", slowest, sep="\n")


if __name__ == "__main__":
    main()

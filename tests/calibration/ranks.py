"""Simulation-based calibration (Talts et al. 2018), with quantities that also depend on the data.

If parameters come from the prior and data from the model, the true value of any quantity is one
more draw from its posterior, so its rank among the sampler's draws is uniform.
"""

import warnings
import zlib

import numpy as np
from calibration.cases import CASES
from calibration.ergm_cases import new_seed
from scipy import special, stats

import localergm as le

# Ranks are uniform only among nearly independent draws, so few are kept.
KEPT, THINNING = 20, 10
LEVEL = 0.001
DEPARTURES = ("shifted", "too wide or narrow", "skewed", "wrong in the tails")


def replication(name, seed):
    """The rank of each quantity's true value, spread over (0, 1), in one fit of a case."""
    case, rng = CASES[name], np.random.default_rng([zlib.crc32(name.encode()), seed])
    truth, net = case.draw(rng)
    with warnings.catch_warnings(action="ignore", category=le.ConvergenceWarning):
        post = case.model.sample(
            net, KEPT * THINNING, chains=1, threads=1, seed=new_seed(rng), progress=False
        )
    kept = {key: values[0, THINNING - 1 :: THINNING] for key, values in post.draws.items()}
    if "missing" in truth:
        # A fit gives each missing tie's probability, not its draws.
        chances = post.missing_ties()["probability"].to_numpy()
        kept["missing"] = rng.random((KEPT, len(chances))) < chances
    draws = {key: np.concatenate([[value], kept[key]]) for key, value in truth.items()}
    ranks = {key: rank(values, rng) for key, values in case.quantities(draws, net).items()}
    largest = np.bincount(truth["z"]).max() if "z" in truth else net.n_nodes
    return {"largest_block": int(largest), "ranks": ranks}


def rank(values, rng):
    """Of the first among all `values`. It is uniform if they are exchangeable, ties or not."""
    truth, *others = values
    below, equal = np.less(others, truth).sum(), np.equal(others, truth).sum()
    return float(below + rng.random() * (equal + 1)) / len(values)


def uniformity(rows):
    """The p-value that the ranks which all `rows` have are uniform, and the largest departure.

    These are the first components of Neyman's smooth test, with Bonferroni's correction.
    """
    names = sorted(set.intersection(*(set(row["ranks"]) for row in rows)))
    ranks = np.array([[row["ranks"][name] for name in names] for row in rows])
    orders = np.arange(1, len(DEPARTURES) + 1)[:, None]
    means = special.eval_legendre(orders[..., None], 2 * ranks - 1).mean(axis=1)
    scores = means * np.sqrt((2 * orders + 1) * len(rows))
    order, at = np.unravel_index(np.abs(scores).argmax(), scores.shape)
    p_value = min(1.0, 2 * scores.size * stats.norm.sf(abs(scores[order, at])))
    return p_value, f"{names[at]}: {DEPARTURES[order]} (z = {scores[order, at]:.1f})"

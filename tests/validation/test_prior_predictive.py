"""The counts within blocks in the paper's Fig. 2, against an independent sampler."""

from itertools import combinations

import numpy as np
import pytest
from scipy import special, stats

import localergm as le

N_NODES, N_BLOCKS, CONCENTRATION, MEAN, SD = 1000, 150, 10, [-1, 1], 0.25


def expected_counts(size, rng, chains=1000, sweeps=40):
    """Of edges and triangles in one block. Under this prior, larger blocks are complete."""
    if size > 12:
        return special.comb(size, [2, 3])
    noise = rng.normal(0, SD, (chains // 2, 2))
    edges, triangle = (MEAN + np.vstack([noise, -noise])).T
    ties = np.repeat(1 - np.eye(size)[..., None], chains, axis=2)
    for _ in range(sweeps):
        for i, j in combinations(range(size), 2):
            log_odds = edges + triangle * (ties[i] * ties[j]).sum(axis=0)
            ties[i, j] = ties[j, i] = rng.logistic(size=chains) < log_odds
    ties = ties.T
    return np.array([ties.sum() / 2, (ties @ ties * ties).sum() / 6]) / chains


def test_counts_within_blocks_have_the_means_of_the_stated_prior():
    rng, sizes = np.random.default_rng(0), np.arange(60)
    chances = stats.betabinom(N_NODES, CONCENTRATION, CONCENTRATION * (N_BLOCKS - 1)).pmf(sizes)
    edges, triangles = N_BLOCKS * chances @ [expected_counts(size, rng) for size in sizes]
    priors = le.Priors(-20, MEAN, SD**-2, CONCENTRATION)
    model = le.LocalERGM("edges + triangle", blocks=le.Dirichlet(N_BLOCKS), priors=priors)
    split = model.prior_predictive(N_NODES, 1000, seed=1, distributions=False).split
    assert split["within.edges"].mean() == pytest.approx(edges, rel=0.006)
    assert split["within.triangle"].mean() == pytest.approx(triangles, rel=0.012)

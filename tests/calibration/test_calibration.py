"""A small, seeded run of the calibration, and proof that it notices a broken move."""

import numpy as np
import pytest
from calibration.cases import CASES
from calibration.ranks import LEVEL, rank, replication, uniformity

from localergm import _core

QUICK = {"small-blocks": 60, "global": 100, "global-gwesp": 20, "beta": 100, "p1": 100}
FEW_FITS, FITS_OF_A_FAULT = 5, 50


def fits(name, count):
    return [replication(name, seed) for seed in range(count)]


@pytest.mark.parametrize(("name", "count"), QUICK.items())
def test_ranks_are_uniform(name, count):
    p_value, departure = uniformity(fits(name, count))
    assert p_value > LEVEL, departure


def test_ranks_of_the_costly_cases_are_uniform_together():
    costly = [name for name in CASES if name not in QUICK]
    p_value, departure = uniformity([row for name in costly for row in fits(name, FEW_FITS)])
    assert p_value > LEVEL, departure


def blocks_ignore_the_data(problem, ties, missing, within, between, spec):
    """The moves of the blocks see a network whose nodes are shuffled."""
    order = np.random.default_rng(0).permutation(len(spec["labels"])).astype(np.uint32)
    shuffled = np.unique(np.sort(order[ties], axis=1), axis=0)
    return problem(shuffled, missing, within, between, spec)


def concentration_misreads_its_prior(problem, *data_and_spec):
    """Its move takes the rate for a scale."""
    *data, spec = data_and_spec
    kind, shape, rate = spec["concentration"]
    return problem(*data, spec | {"concentration": (kind, shape, 1 / rate)})


def coefficients_ignore_their_prior(problem, *data_and_spec):
    """Their move all but leaves the prior out of its acceptance ratio."""
    *data, spec = data_and_spec
    kind, mean, precision = spec["mean"]
    return problem(*data, spec | {"mean": (kind, mean, precision / 100)})


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("small-blocks", blocks_ignore_the_data),
        ("small-blocks", concentration_misreads_its_prior),
        ("global", coefficients_ignore_their_prior),
    ],
)
def test_a_move_with_the_wrong_target_is_noticed(name, fault, monkeypatch):
    problem = _core.Problem
    monkeypatch.setattr(_core, "Problem", lambda *arguments: fault(problem, *arguments))
    assert uniformity(fits(name, FITS_OF_A_FAULT))[0] < LEVEL


def test_a_membership_move_that_never_accepts_is_noticed(monkeypatch):
    open_chains = _core.Chains

    class Stuck:
        def __init__(self, *arguments):
            self.chains, self.first = open_chains(*arguments), None

        def __getattr__(self, name):
            return getattr(self.chains, name)

        def take(self):
            [draws] = self.chains.take()
            self.first = draws["z"][0] if self.first is None else self.first
            return [draws | {"z": np.broadcast_to(self.first, draws["z"].shape)}]

    monkeypatch.setattr(_core, "Chains", Stuck)
    assert uniformity(fits("small-blocks", FITS_OF_A_FAULT))[0] < LEVEL


def test_exchangeable_values_have_uniform_ranks_despite_ties():
    rng = np.random.default_rng(0)
    rows = [{"ranks": {"count": rank(rng.poisson(0.5, 21), rng)}} for _ in range(5000)]
    assert uniformity(rows)[0] > LEVEL

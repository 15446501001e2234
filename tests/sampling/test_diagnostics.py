import arviz
import numpy as np
import pytest

from localergm.sampling.diagnostics import Diagnosis
from localergm.sampling.target import Quantities


def diagnose(values, discrete=False):
    found = Diagnosis.of(Quantities(["x"], values[None], frozenset("x" * discrete)))
    return found.r_hat[0], found.ess[0], found.passed[0]


def autoregression(rng, shape, correlation):
    values = rng.normal(size=shape)
    for draw in range(1, shape[1]):
        values[:, draw] += correlation * values[:, draw - 1]
    return values


@pytest.mark.parametrize("shape", [(4, 1000), (2, 101), (3, 4), (4, 7), (2, 12), (8, 256)])
@pytest.mark.parametrize("correlation", [-0.7, 0, 0.9, 1])
def test_r_hat_and_ess_equal_those_of_arviz(shape, correlation):
    rng = np.random.default_rng(shape[1])
    values = autoregression(rng, shape, correlation)
    chain = np.arange(shape[0])[:, None]
    for variant in (values, np.round(values), np.exp(values), values + chain, values * (1 + chain)):
        r_hat, ess, _ = diagnose(variant, discrete=True)
        assert r_hat == pytest.approx(arviz.rhat(variant), rel=1e-7)
        assert ess == pytest.approx(arviz.ess(variant), rel=1e-6)


def test_a_constant_count_passes_only_if_the_chains_agree():
    assert diagnose(np.full((4, 200), 3.0), discrete=True) == (1, 800, True)
    apart = np.repeat([[3.0], [3.0], [3.0], [4.0]], 200, axis=1)
    assert not diagnose(apart, discrete=True)[2]


def test_a_real_number_that_never_moves_fails():
    assert diagnose(np.full((4, 1000), 0.5)) == (np.inf, 0, False)
    one_stuck = np.random.default_rng(1).normal(size=(50, 1000))
    assert diagnose(one_stuck)[2]
    one_stuck[0] = 0
    assert not diagnose(one_stuck)[2]


def test_a_two_valued_count_is_diagnosed_though_it_folds_to_a_constant():
    values = np.random.default_rng(1).permutation(np.repeat([3.0, 4.0], 2000)).reshape(4, -1)
    assert diagnose(values, discrete=True)[2]


@pytest.mark.parametrize("draws", [0, 1, 3])
def test_too_few_draws_fail(draws):
    assert not diagnose(np.ones((400, draws)), discrete=True)[2]


def test_a_draw_that_is_not_finite_fails():
    values = np.random.default_rng(1).normal(size=(4, 1000))
    values[2, 5] = np.nan
    assert not diagnose(values)[2]

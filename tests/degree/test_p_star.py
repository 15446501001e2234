"""p1 as an `ERGM`, and the model that adds cyclic triples to it."""

import numpy as np
import pytest
from degree import oracles

import localergm as le

MONKS = le.datasets.sampson()
P1_TERMS = "edges + mutual + sender + receiver"


def test_the_ergm_of_p1_terms_is_p1():
    ergm, p1 = le.ERGM(P1_TERMS).mle(MONKS), le.P1Model().mle(MONKS)
    assert ergm.loglik == pytest.approx(p1.loglik, abs=1e-8)
    assert ergm.coef["mutual"] == pytest.approx(p1.coef["reciprocity"], abs=1e-6)
    assert ergm.stderr["mutual"] == pytest.approx(p1.stderr["reciprocity"], abs=1e-6)
    assert ergm.bic == pytest.approx(p1.bic)


def test_the_ergm_of_sociality_is_the_beta_model():
    net = oracles.random_network(np.random.default_rng(1), 20, False, spread=0.5)
    ergm = le.ERGM("edges + sociality").mle(net)
    assert ergm.loglik == pytest.approx(le.BetaModel().mle(net).loglik, abs=1e-8)


def test_mple_solves_the_pseudo_likelihood_equations():
    coef = np.array(list(le.ERGM(f"{P1_TERMS} + ctriple").mple(MONKS).coef.values()))
    ties, others = oracles.adjacency(MONKS), np.eye(18)[:, 1:]
    i, j = np.nonzero(1 - np.eye(18))
    changes = np.column_stack([i != j, ties[j, i], others[i], others[j], (ties @ ties)[j, i]])
    residuals = ties[i, j] - 1 / (1 + np.exp(-changes @ coef))
    np.testing.assert_allclose(residuals @ changes, 0, atol=1e-6)


def test_mle_reproduces_the_degrees_and_the_cycles():
    pred = le.ERGM(f"{P1_TERMS} + ctriple").mle(MONKS, seed=1).predictive(4000, seed=1)
    summary = pred.summary()
    assert summary.height == 37
    assert ((summary["mean"] - summary["observed"]) / summary["sd"]).abs().max() < 0.15

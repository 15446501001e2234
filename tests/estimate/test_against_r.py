import json

import numpy as np
import pytest
from estimation_cases import R_ESTIMATES, case_network, values
from shared_data import shared_network

import localergm as le

FITS = json.loads(R_ESTIMATES.read_text())


def fits(method):
    chosen = [fit for fit in FITS if fit["method"] == method]
    return pytest.mark.parametrize("fit", chosen, ids=[fit["terms"] for fit in chosen])


def model_of(fit):
    if fit["constraints"].startswith("blockdiag"):
        return le.LocalERGM(fit["terms"], None, "node_memb", "complete")
    return le.ERGM(fit["terms"], max_out_degree=6 if fit["constraints"] != "." else None)


@fits("MPLE")
def test_mple_equals_r(fit):
    est = model_of(fit).mple(case_network(fit["network"]))
    assert [label.removeprefix("within.") for label in est.coef] == fit["labels"]
    assert values(est.coef) == pytest.approx(fit["coef"][0], abs=1e-6)
    # R takes its standard errors from the step before its last.
    assert values(est.stderr) == pytest.approx(fit["stderr"][0], rel=5e-3)


@fits("MLE")
def test_mle_is_within_the_spread_of_r(fit):
    est = model_of(fit).mle(case_network(fit["network"]), seed=1)
    coef, stderr = np.mean(fit["coef"], axis=0), np.mean(fit["stderr"], axis=0)
    assert list(est.coef) == fit["labels"]
    assert np.abs((values(est.coef) - coef) / stderr).max() < 0.15
    assert values(est.stderr) == pytest.approx(stderr, rel=0.1)
    if fit["constraints"] == ".":  # Under a constraint R's log-likelihood has another zero.
        assert est.loglik == pytest.approx(np.mean(fit["loglik"]), abs=0.4)


def test_classes_matches_the_reference():
    terms = "edges + mutual + nodematch('sex') + gwesp(0.5, fixed=TRUE)"
    est = le.LocalERGM(terms, None, "node_memb", "complete").mle(shared_network("classes"), seed=1)
    stderr = np.array([0.085, 0.130, 0.072, 0.052])
    assert np.abs((values(est.coef) - [-3.588, 1.010, 1.169, 0.709]) / stderr).max() < 0.15
    assert values(est.stderr) == pytest.approx(stderr, rel=0.1)

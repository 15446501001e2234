import _thread
import threading
import time

import numpy as np
import pytest
from estimation_cases import case_network, network, values
from planted import planted

import localergm as le

MODEL = le.LocalERGM("edges + mutual + ttriple", "edges + mutual", "group", "complete")


@pytest.fixture(scope="module")
def est():
    return MODEL.mle(le.datasets.sampson(), seed=1)


def test_tables(est):
    labels = ["within.edges", "within.mutual", "within.ttriple", "between.edges", "between.mutual"]
    assert isinstance(est, le.Estimate)
    assert list(est.coef) == list(est.stderr) == est.summary()["parameter"].to_list() == labels
    assert np.sqrt(est.covariance.diagonal()) == pytest.approx(values(est.stderr))
    assert est.memberships().columns == ["id", "block", "probability"]
    assert est.memberships()["block"].to_list() == est.network.nodes["group"].to_list()


def test_the_predictive_reproduces_the_statistics(est):
    predictive = est.predictive(3000, seed=1, distributions=False)
    for label, observed in predictive.observed_split.items():
        drawn = predictive.split[label]
        assert drawn.mean() == pytest.approx(observed, abs=0.12 * drawn.std())


def test_saving_keeps_everything(est, tmp_path):
    est.save(tmp_path / "fit.zip")
    loaded = le.load(tmp_path / "fit.zip")
    assert loaded.summary().equals(est.summary())
    assert (loaded.loglik, repr(loaded)) == (est.loglik, repr(est))
    assert loaded.predictive(5, seed=1).statistics.equals(est.predictive(5, seed=1).statistics)


def test_labels_stay_text_in_a_notebook():
    net = network(4, [(0, 1), (1, 2)], g=["<b>", "<b>", "x", "x"])
    html = le.ERGM("edges + nodematch('g', diff=TRUE)").mle(net)._repr_html_()
    assert "&lt;b&gt;" in html
    assert "<b>" not in html


@pytest.mark.parametrize("model", [MODEL, le.ERGM("edges + mutual + gwesp(0.5)")])
def test_the_seed_fixes_the_result_whatever_the_threads(model):
    net = case_network("sampson_missing")
    first, second = (model.mle(net, seed=3, threads=threads) for threads in (1, 3))
    assert first.summary().equals(second.summary())
    assert first.coef != model.mle(net, seed=4).coef


def test_a_prior_plays_no_part():
    net, terms = case_network("small_undirected"), "edges + nodecov('income')"
    assert le.ERGM(terms, le.Uniform(0, 1)).mle(net).coef == le.ERGM(terms).mle(net).coef


def test_mple_gives_no_likelihood_of_dependent_ties():
    est = MODEL.mple(le.datasets.sampson())
    assert est.pseudo_loglik < 0
    assert "Use mle" in repr(est)
    with pytest.raises(le.LocalErgmError, match="need a fit by mle"):
        _ = est.aic


@pytest.mark.parametrize("verb", ["mle", "mple"])
def test_partial_pooling_is_refused(verb):
    with pytest.raises(le.LocalErgmError, match="pooling='complete'"):
        getattr(le.LocalERGM("edges", blocks="group"), verb)(le.datasets.sampson())


@pytest.mark.parametrize(("labels", "empty"), [([0] * 5, "between"), (list(range(5)), "within")])
def test_one_block_and_singletons(labels, empty):
    net = network(5, [(0, 1), (1, 2), (0, 2), (2, 3), (3, 4)], block=labels)
    est = le.LocalERGM("edges + triangle", "edges", "block", "complete").mle(net, seed=1)
    assert est.exists
    assert all(np.isnan(x) == label.startswith(empty) for label, x in est.coef.items())
    assert -10 * np.log(2) - 1e-9 <= est.loglik < 0


def test_ctrl_c_stops_a_fit():
    net, _ = planted(20_000, seed=1)
    timer = threading.Timer(0.5, _thread.interrupt_main)
    started = time.monotonic()
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            le.ERGM("edges + gwesp(0.25)").mle(net, seed=1)
    finally:
        timer.cancel()
    assert time.monotonic() - started < 15

"""The sampler against the exact posterior, and the predictive checks."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from degree import oracles
from scipy import special, stats

import localergm as le

MONKS = le.datasets.sampson()


def exact_moments(model, net):
    """By weighting draws from the prior with the likelihood."""
    thetas = oracles.prior_sample(model, net.n_nodes, 150_000, np.random.default_rng(0))
    scores = oracles.design(model, net.n_nodes) @ thetas.T
    loglik = thetas @ oracles.sufficient(model, net) - np.log(np.exp(scores).sum(axis=1)).sum(
        axis=0
    )
    weights = special.softmax(loglik)
    assert 1 / (weights @ weights) > 2000
    mean = weights @ thetas
    return mean, np.sqrt(weights @ (thetas - mean) ** 2)


PATH = le.Network([(0, 1), (1, 2), (2, 3)], directed=False)
ARCS = le.Network([(0, 1), (1, 0), (1, 2), (2, 0), (0, 3)], directed=True)


@pytest.mark.parametrize(
    ("model", "net"),
    [
        (le.BetaModel(le.Normal(-0.5, 2)), PATH),
        (le.BetaModel(le.Normal(1, 1), effects=False), PATH),
        (le.P1Model(le.Normal([-1, 1, 3, 0], [0.5, 1.5, 1, 0.7])), ARCS),
        (le.P1Model(le.Normal(0.5, 1), reciprocity=False), ARCS),
        (le.P1Model(le.Normal(-1, [1, 2, 1.5]), sender=False), ARCS),
        (le.P1Model(le.Normal(0, 2), sender=False, receiver=False), ARCS),
    ],
)
def test_posterior_equals_the_exact_one(model, net):
    summary = model.sample(net, draws=4000, seed=1, progress=False).summary()
    mean, sd = exact_moments(model, net)
    np.testing.assert_allclose((summary["mean"] - mean) / sd, 0, atol=0.06)
    np.testing.assert_allclose(summary["sd"], sd, rtol=0.05)


def test_default_run_converges_on_sampson():
    post = le.P1Model().sample(MONKS, seed=1, progress=False)
    assert post.converged
    assert post.summary()["parameter"].to_list() == list(le.P1Model().mle(MONKS).coef)
    assert post.draws["sender"].shape == (*post.draws["density"].shape, 18)
    np.testing.assert_allclose(post.draws["receiver"].sum(axis=-1), 0, atol=1e-10)
    assert post.nodes.columns == ["id", "sender", "sender_sd", "receiver", "receiver_sd"]


def test_draws_do_not_depend_on_how_the_run_is_split(tmp_path):
    def sample(draws, **options):
        return le.P1Model().sample(MONKS, draws, seed=3, progress=False, **options)

    whole = sample(40, threads=1)
    sample(15, threads=3).save(tmp_path / "post.zip")
    with ThreadPoolExecutor(2) as pool:
        others = [sample(40, executor=pool), pickle.loads(pickle.dumps(whole))]
    for other in [*others, le.load(tmp_path / "post.zip").extend(25, progress=False)]:
        np.testing.assert_array_equal(other.draws["sender"], whole.draws["sender"])


def test_a_vague_prior_leaves_an_isolate_its_prior_tail():
    net = le.Network(list(zip(range(5), [1, 2, 3, 4, 0], strict=True)), range(6), directed=False)
    draws = le.BetaModel(le.Normal(0, 200)).sample(net, 4000, seed=1, progress=False).draws["beta"]
    assert draws[..., 5].mean() == pytest.approx(-200 * np.sqrt(2 / np.pi), rel=0.1)


def test_predictive_draws_centre_on_the_sufficient_statistics():
    est, post = le.P1Model().mle(MONKS), le.P1Model().sample(MONKS, 200, seed=1, progress=False)
    for fit in (est, post):
        pred = fit.predictive(400, seed=1)
        assert pred.observed == {"edges": 88, "mutual": 28, "ttriple": 154, "ctriple": 39}
        assert pred.statistics["edges"].mean() == pytest.approx(88, abs=2)
        assert pred.statistics["mutual"].mean() == pytest.approx(28, abs=1.5)
        assert pred.distributions["odegree"].counts.sum(axis=1).tolist() == [18] * 400
        assert fit.widget() is not None
    assert (
        post.predictive(400, seed=1).origin["chain"].value_counts()["count"].to_list() == [100] * 4
    )
    assert le.compare({"mle": est, "posterior": post}, draws=50).summary()["model"].n_unique() == 2


def test_prior_predictive_has_the_priors_mean_density():
    pred = le.BetaModel(le.Normal(-1, 0.5)).prior_predictive(30, 400, seed=1)
    expected = stats.norm(-2, np.sqrt(0.5)).expect(special.expit) * 30 * 29 / 2
    assert pred.observed == {}
    assert pred.statistics["edges"].mean() == pytest.approx(expected, rel=0.03)
    assert le.P1Model().prior_predictive(MONKS, 5).observed["edges"] == 88


def test_a_fit_to_bare_degrees_predicts_with_nothing_observed():
    assert le.BetaModel().mle([2, 2, 2, 2, 2]).predictive(5).observed == {}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: le.P1Model(le.Uniform(0, 1)), "le.Normal"),
        (lambda: le.P1Model(le.Normal(0, [1, 2])), "'density', 'reciprocity', 'sender'"),
        (lambda: le.BetaModel(le.Normal(0, 1e9)), "log-odds"),
        (lambda: le.BetaModel().sample(MONKS), "Use P1Model"),
        (lambda: le.BetaModel().sample(le.Network.empty(50_000, directed=False)), "Too many"),
        (
            lambda: le.BetaModel().sample(le.Network([(1, 2)], missing=[(1, 3)], directed=False)),
            "missing",
        ),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(le.LocalErgmError, match=message):
        call()

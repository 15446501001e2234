import numpy as np
import polars as pl
import pytest

import localergm as le

SAMPSON = le.datasets.sampson()
PATH = le.Network([(1, 2), (2, 3), (3, 4)], directed=False)


def labelled(labels, directed=False):
    nodes = pl.DataFrame({"id": [1, 2, 3, 4], "class": labels})
    return le.Network([(1, 2), (2, 3), (3, 4)], nodes, directed=directed)


def fit(model, net=SAMPSON, **options):
    return model.sample(net, **{"draws": 10, "warmup": 10, **options})


def local(within="edges + mutual", **priors):
    return le.LocalERGM(within, priors=le.Priors(**priors))


EDGES = le.ERGM("edges")
FAULTS = [
    (lambda: le.ERGM("edges + tringle"), "Did you mean 'triangle'"),
    (lambda: le.ERGM(["edges"]), "terms must be text"),
    (lambda: le.LocalERGM("edges", between="edges + triangle"), "dyad-dependent 'triangle'"),
    (lambda: fit(le.ERGM("edges + mutual"), PATH), "'mutual' is for directed"),
    (lambda: fit(le.LocalERGM("edges", "edges + mutual"), PATH), "'mutual' is for directed"),
    (lambda: fit(le.ERGM("edges + nodematch('grup')")), "grup"),
    (lambda: le.Network([(1, 9)], pl.DataFrame({"id": [1, 2]}), directed=True), "'9'"),
    (lambda: fit(le.ERGM("edges + mutual", le.Normal([0, 0, 0], 1))), "length 3.*'mutual'"),
    (lambda: fit(local(mean=le.Normal(0, [1]))), "priors.mean has length 1"),
    (lambda: fit(local(between=[0, 0])), "priors.between has length 2"),
    (lambda: fit(local(precision=le.Wishart(5, np.eye(3)))), "priors.precision has length 3"),
    (lambda: fit(local(precision=le.Wishart(1, 1))), "df of Wishart"),
    (lambda: le.Normal(0, 0), "sd of Normal must be positive"),
    (lambda: le.Normal(np.nan, 1), "finite"),
    (lambda: le.Normal("0", 1), "must be a number"),
    (lambda: le.Normal([0, 0], [1, 1, 1]), "differ in length"),
    (lambda: le.Normal([[0], [0, 1]], 1), "must be a number"),
    (lambda: le.Uniform(1, 1), "low must be below high"),
    (lambda: le.Gamma(1, -1), "rate of Gamma"),
    (lambda: le.Wishart(3, [[1, 2], [2, 1]]), "positive definite"),
    (lambda: le.Priors(mean=le.Gamma(1, 1)), "priors.mean must be le.Normal"),
    (lambda: le.Priors(precision=0), "positive"),
    (lambda: le.Priors(concentration=le.Gamma([1, 2], 1)), "one number"),
    (lambda: le.ERGM("edges", prior=le.Priors()), "le.Normal or an le.Uniform"),
    (lambda: le.LocalERGM("edges", priors=le.Normal()), "le.Priors"),
    (lambda: le.StickBreaking(0), "max_blocks"),
    (lambda: le.Dirichlet(2.5), "n_blocks"),
    (lambda: le.Dirichlet(10**9), "n_blocks"),
    (lambda: le.LocalERGM("edges", blocks=3), "le.Dirichlet"),
    (lambda: le.LocalERGM("edges", pooling="none"), "'partial' or 'complete'"),
    (lambda: le.LocalERGM("edges", size_scaling=True), "size_scaling"),
    (lambda: fit(le.LocalERGM("mutual", size_scaling="offset")), "must include edges"),
    (lambda: fit(le.LocalERGM("edges", blocks="Group")), "Did you mean 'group'"),
    (lambda: fit(le.LocalERGM("edges", blocks="class"), labelled([None] * 4)), "all null"),
    (lambda: fit(le.LocalERGM("edges", None, "class"), labelled([1, 1, 2, 2])), "'2', '3'"),
    (lambda: fit(le.LocalERGM("edges", None, "class"), labelled([1, None, None, 2])), "join two"),
    (lambda: le.LocalERGM("edges", blocks="group", max_out_degree=5), "tie blocks together"),
    (lambda: le.LocalERGM("edges", None, max_out_degree=5), "tie blocks together"),
    (
        lambda: fit(
            le.LocalERGM("edges", None, "class", max_out_degree=2), labelled([1, 1, 1, None], True)
        ),
        "block of every node",
    ),
    (lambda: fit(le.ERGM("edges", max_out_degree=5)), "send more ties: 'John Bosco'"),
    (lambda: fit(le.ERGM("edges", max_out_degree=5), PATH), "directed network"),
    (lambda: fit(EDGES, [(1, 2)]), "Network"),
    (lambda: fit(EDGES, le.Network.empty(1, directed=False)), "two nodes"),
    (lambda: fit(EDGES, draws=0), "draws"),
    (lambda: fit(EDGES, draws=10**12), "draws"),
    (lambda: fit(le.LocalERGM("edges", blocks=le.Dirichlet(5000)), draws=10**6), "Too many"),
    (lambda: fit(EDGES, warmup=-1), "warmup"),
    (lambda: fit(EDGES, chains=0), "chains"),
    (lambda: fit(EDGES, threads=0), "threads"),
    (lambda: fit(EDGES, seed=-1), "seed"),
    (lambda: fit(EDGES, max_work=float("nan")), "max_work"),
    (lambda: fit(EDGES, progress="yes"), "progress"),
    (lambda: fit(EDGES, executor=4), "executor"),
    (lambda: fit(EDGES, checkpoint="no/such/folder/run"), "does not exist"),
    (lambda: fit(EDGES).extend(-5), "draws"),
    (lambda: fit(EDGES).memberships(), "has no blocks"),
    (lambda: fit(EDGES).summary(quantiles=[5, 95]), "from 0 to 1"),
    (lambda: fit(EDGES).summary(quantiles=[[0.5], [0.1, 0.9]]), "from 0 to 1"),
    (lambda: fit(EDGES).to_polars("mu"), "only of 'theta'"),
    (lambda: fit(local()).coclustering(2), "min_probability"),
]


@pytest.mark.parametrize(("call", "cause"), FAULTS, ids=[cause for _, cause in FAULTS])
def test_the_error_names_the_cause(call, cause):
    with pytest.raises(le.LocalErgmError, match=cause):
        call()


@pytest.mark.parametrize("model", [le.ERGM("edges + triangle"), le.LocalERGM("edges + triangle")])
@pytest.mark.parametrize("complete", [False, True])
@pytest.mark.parametrize("n_nodes", [2, 8])
def test_an_empty_or_complete_network_gets_an_answer(model, complete, n_nodes):
    net = le.Network.from_adjacency((1 - np.eye(n_nodes)) * complete, directed=False)
    post = model.sample(net, 200, seed=1)
    assert all(np.isfinite(array).all() for array in post.draws.values())
    if not post.has_blocks and n_nodes == 8:
        log_odds = post.draws["theta"] @ [1, 6 * complete]
        assert np.mean((log_odds > 0) == complete) > 0.9


@pytest.mark.parametrize(
    "model",
    [
        le.LocalERGM("edges + mutual", blocks="id"),
        le.LocalERGM("edges + mutual", blocks="cloisterville", size_scaling="offset"),
        le.LocalERGM("edges", blocks=le.StickBreaking(1)),
        le.LocalERGM("edges", blocks=le.Dirichlet(40), size_scaling="log"),
        le.LocalERGM("edges", None),
        le.LocalERGM("offset(edges, coef=1)", "offset(edges, coef=-2)"),
        le.ERGM("offset(edges, coef=1)"),
        le.ERGM("edges + mutual + asymmetric"),
    ],
    ids=lambda model: model.name,
)
def test_a_model_at_the_edge_gets_an_answer(model):
    post = model.sample(SAMPSON, 20, 20, seed=1)
    assert all(array.shape[:2] == (4, 20) for array in post.draws.values())
    assert all(np.isfinite(array).all() for array in post.draws.values())
    assert model.name in repr(post)


NONE_IN_A_CLASS = "edges + offset(nodematch('class'), coef=-Inf)"


@pytest.mark.parametrize(
    "model",
    [
        le.ERGM(f"{NONE_IN_A_CLASS} + triangle"),
        le.ERGM("edges + offset(degree(1), coef=-Inf)"),
        le.ERGM("edges + offset(nodefactor('class'), coef=Inf)"),
        le.LocalERGM("edges", "offset(edges, coef=-Inf)", blocks="class"),
        le.LocalERGM(NONE_IN_A_CLASS, NONE_IN_A_CLASS, blocks=le.Dirichlet(2)),
    ],
    ids=repr,
)
def test_a_network_that_an_infinite_offset_rules_out_is_refused(model):
    with pytest.raises(le.LocalErgmError, match="impossible under the model"):
        fit(model, labelled(list("aabb")))


def test_a_tie_that_is_forbidden_only_between_latent_blocks_joins_its_nodes():
    model = le.LocalERGM("edges", NONE_IN_A_CLASS, blocks=le.Dirichlet(2))
    z = fit(model, labelled(list("aabb")), warmup=100, seed=1).draws["z"]
    assert (z[..., [0, 2]] == z[..., [1, 3]]).all()


@pytest.mark.parametrize("seed", range(3))
def test_a_tie_that_is_forbidden_only_within_latent_blocks_parts_its_nodes(seed):
    model = le.LocalERGM(NONE_IN_A_CLASS, blocks=le.Dirichlet(2))
    draws = fit(model, labelled(list("aabb")), draws=200, warmup=100, seed=seed).draws
    assert (draws["z"][..., [0, 2]] != draws["z"][..., [1, 3]]).all()
    assert np.abs(draws["mu"]).max() < 20

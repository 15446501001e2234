from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import polars as pl
import pytest
from r_networks import CASES, r_network
from shared_data import shared_network

import localergm as le
from localergm.predict import from_graphs

SAMPSON = le.datasets.sampson()
LOCAL = le.LocalERGM("edges + mutual + ttriple", "edges + mutual", le.StickBreaking(4))


def fit(model, net=SAMPSON):
    return model.sample(net, draws=100, chains=2, seed=1, progress=False)


@pytest.fixture(scope="module")
def local():
    return fit(LOCAL)


def observed_distributions(net):
    pred = from_graphs("", net, [net.edge_index], "edges")
    return {
        name: {key: n for key, n in zip(each.categories, each.observed, strict=True) if n}
        for name, each in pred.distributions.items()
    }


@pytest.mark.parametrize("name", CASES)
def test_the_triad_census_equals_that_of_r(name):
    net = r_network(name)
    census = from_graphs("", net, [net.edge_index], "edges").distributions["triad_census"]
    assert census.counts[0].tolist() == CASES[name]["triad_census"]


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(("n", "p"), [(1, 0), (12, 0.3), (100, 0.1), (600, 0.0015)])
def test_distributions_equal_those_of_networkx(n, p, directed):
    g = nx.gnp_random_graph(n, p, seed=1, directed=directed)
    into = g.pred if directed else g.adj
    lengths = [d for _, row in nx.shortest_path_length(g) for d in row.values() if d]
    distances = Counter(lengths) + Counter(unreachable=n * (n - 1) - len(lengths))
    expected = {
        "esp": Counter(len(set(g[u]) & set(into[v])) for u, v in g.edges),
        "geodesic": {d: pairs / (2 - directed) for d, pairs in distances.items()},
        "odegree" if directed else "degree": Counter(len(g[v]) for v in g),
        "idegree" if directed else "degree": Counter(len(into[v]) for v in g),
    }
    if directed:
        expected["triad_census"] = +Counter(nx.triadic_census(g))
    found = observed_distributions(le.Network.from_networkx(g))
    for name, counts in expected.items():
        assert found[name] == {str(key): count for key, count in counts.items()}, name
    sizes = sorted(map(len, nx.connected_components(g.to_undirected())))
    bins = [key.split("-") for key, n in found["component_size"].items() for _ in range(int(n))]
    assert all(
        int(ends[0]) <= size <= int(ends[-1]) for ends, size in zip(bins, sizes, strict=True)
    )


def test_distances_in_a_large_network_are_scaled_from_a_sample():
    # Every node of a cycle sees the same distances, so the sample is exact.
    found = observed_distributions(le.Network.from_networkx(nx.cycle_graph(2001)))["geodesic"]
    assert found["5"] == pytest.approx(2001)
    assert found["128-159"] == pytest.approx(32 * 2001)
    assert sum(found.values()) == pytest.approx(2001 * 1000)


def test_the_summary_follows_its_definitions():
    pred = le.Predictive("", pl.DataFrame({"edges": np.arange(10.0)}), {"edges": 8.0})
    row = pred.summary().row(0, named=True)
    assert (row["observed"], row["mean"], row["p_value"]) == (8, 4.5, pytest.approx(0.4))
    assert row["rmsd"] == pytest.approx(np.sqrt(8.25 + 3.5**2))


def test_a_posterior_predictive_is_whole_and_repeatable(local, tmp_path):
    pred = local.predictive(300, seed=2, terms="ctriple + edges", threads=1)
    assert pred.observed == le.statistics(SAMPSON, "edges + mutual + ttriple + ctriple")
    assert pred.statistics.equals(local.predictive(300, 2, terms="ctriple", threads=3).statistics)
    assert (
        pred.split["within.edges"] + pred.split["between.edges"] == pred.statistics["edges"]
    ).all()
    assert pred.origin["chain"].sum() == 150
    assert pred.origin["n_blocks"].mean() == pytest.approx(local.draws["n_blocks"].mean(), abs=0.1)
    degrees = pred.distributions["idegree"].counts
    assert (degrees @ np.arange(degrees.shape[1]) == pred.statistics["edges"].to_numpy()).all()
    assert pred.summary("triad_census")["observed"].sum() == 816
    assert pred.notes[0] in local.notes
    pred.save(tmp_path / "pred")
    assert le.load(tmp_path / "pred").summary().equals(pred.summary())


@pytest.mark.parametrize("pooling", ["partial", "complete"])
def test_observed_blocks_split_the_observed_network(pooling):
    pred = fit(le.LocalERGM("edges + mutual", blocks="group", pooling=pooling)).predictive(seed=1)
    inside = le.statistics(SAMPSON, "nodematch('group')")["nodematch.group"]
    assert pred.observed_split["within.edges"] == inside
    assert pred.observed_split["between.edges"] == 88 - inside
    assert pred.split["within.edges"].mean() == pytest.approx(inside, abs=2)
    assert pred.split["between.edges"].mean() == pytest.approx(88 - inside, abs=2)


def test_missing_pairs_are_left_out_of_every_draw():
    net = le.Network([(0, 1)], range(4), directed=False, missing=[(0, 2), (2, 3)])
    pred = le.ERGM("edges", le.Uniform(40, 41)).prior_predictive(net, draws=5, seed=1)
    assert pred.statistics["edges"].to_list() == [4] * 5
    assert "2 missing pairs" in repr(pred)


@pytest.mark.parametrize(
    ("precision", "variance"),
    [
        (4.0, 0.25),
        (le.Gamma(6, 2), 2 / 5),
        (le.Wishart(12, [[0.5, 0.4], [0.4, 0.5]]), 0.5 / 0.09 / 9),
    ],
)
def test_the_prior_of_block_coefficients_has_the_right_spread(precision, variance):
    nodes = pl.DataFrame({"id": range(60), "room": 0})
    priors = le.Priors(mean=le.Normal([-0.5, 0], [0.3, 1e-6]), precision=precision)
    # No node matches another, so only the first coefficient acts.
    model = le.LocalERGM("edges + nodematch('id')", None, "room", priors=priors)
    net = le.Network([], nodes, directed=False)
    edges = model.prior_predictive(net, 3000, 1, distributions=False).statistics["edges"].to_numpy()
    log_odds = np.log(edges / (1770 - edges))
    assert log_odds.mean() == pytest.approx(-0.5, abs=0.06)
    assert log_odds.var() == pytest.approx(variance + 0.09, rel=0.15)


def test_a_prior_predictive_weighs_two_phases():
    # As in the test of `simulate`, the phases weigh the same; here each draw has its own chain.
    prior = le.Normal([-18 * 0.16, 0.16], 1e-6)
    pred = le.ERGM("edges + kstar(2)", prior).prior_predictive(20, 2000, 1, distributions=False)
    assert (pred.statistics["edges"] > 95).mean() == pytest.approx(0.5, abs=0.045)
    assert pred.observed == {}


def test_a_prior_predictive_of_a_node_count_follows_the_terms():
    assert "idegree" in LOCAL.prior_predictive(8, 10).distributions
    assert "degree" in le.LocalERGM("edges + gwesp").prior_predictive(8, 10).distributions
    with pytest.raises(le.LocalErgmError, match="net_or_n_nodes"):
        LOCAL.prior_predictive("sampson")


def test_compare_predicts_every_model_s_terms(local):
    table = le.compare({"global": fit(le.ERGM("edges")), "local": local}, seed=1).summary()
    rmsd = dict(table.filter(statistic="mutual").select("model", "rmsd").rows())
    assert rmsd["global"] > 2 * rmsd["local"]
    with pytest.raises(le.LocalErgmError, match="different networks"):
        le.compare(local, fit(le.ERGM("edges"), r_network("small_directed")), draws=5)
    with pytest.raises(le.LocalErgmError, match="takes posteriors"):
        le.compare([LOCAL])


def test_compare_takes_a_list_of_terms_and_loses_no_fit(local):
    both = le.compare(local, local, draws=5, seed=1, terms=["ctriple", "isolates"])
    assert both.summary().filter(statistic="isolates").height == 2
    with pytest.raises(le.LocalErgmError, match="Two fits have the name 'a'"):
        le.compare({"a": local}, a=local)
    with pytest.raises(le.LocalErgmError, match="given as 'sed'"):
        le.compare(local, sed=1)


def test_printing_leaves_out_what_is_empty_or_bulky(local):
    assert "p_value" not in repr(le.ERGM("edges").prior_predictive(5, draws=5, seed=1))
    assert "p_value" in repr(local.predictive(5, seed=1))
    assert len(repr(local.run)) < 300


def test_a_sweep_keeps_the_kind_of_prior_on_the_blocks():
    sweep = le.LocalERGM("edges", blocks=le.Dirichlet(2)).sweep(SAMPSON, [3], 5, 1, progress=False)
    assert sweep.posteriors[3].model.blocks == le.Dirichlet(3)


def test_a_sweep_finds_its_faults_before_it_fits(tmp_path):
    with pytest.raises(le.LocalErgmError, match="Too many blocks"):
        LOCAL.sweep(SAMPSON, [2, 10**6], progress=pytest.fail)
    with pytest.raises(le.LocalErgmError, match="one run"):
        LOCAL.sweep(SAMPSON, [2, 3], progress=pytest.fail, checkpoint=tmp_path / "run")


def test_a_sweep_is_the_same_on_an_executor(tmp_path):
    model = le.LocalERGM("edges + mutual")
    options = {"draws": 50, "seed": 1, "progress": False}
    with ThreadPoolExecutor(2) as pool:
        here, there = (model.sweep(SAMPSON, [3, 1], executor=e, **options) for e in (None, pool))
    assert here.summary().equals(there.summary())
    assert here.summary()["max_blocks"].unique().sort().to_list() == [1, 3]
    assert isinstance(here.posteriors[1].model, le.ERGM)
    here.save(tmp_path / "sweep")
    assert le.load(tmp_path / "sweep").summary().equals(here.summary())


def test_bali_local_matches_the_reference():
    model = le.LocalERGM("edges + triangle", blocks=le.StickBreaking(5), priors=le.Priors.paper())
    post = model.sample(shared_network("bali"), seed=1, progress=False)
    edges, triangles = post.predictive(4000, seed=1, distributions=False).statistics
    assert (edges.mean(), edges.std()) == pytest.approx((64.1, 5.6), abs=0.56)
    assert (triangles.mean(), triangles.std()) == pytest.approx((114.6, 18.2), abs=1.8)


def test_bali_global_matches_the_reference():
    post = le.ERGM("edges + triangle").sample(shared_network("bali"), 2000, seed=1, progress=False)
    edges = post.predictive(8000, seed=1, distributions=False).statistics["edges"]
    assert (edges.mean(), edges.std()) == pytest.approx((63.0, 29.5), abs=2.95)
    assert ((edges < 40).mean(), (edges > 110).mean()) == pytest.approx((0.19, 0.137), abs=0.03)

"""Fits that find their blocks first, through the public interface."""

import numpy as np
import polars as pl
import pytest
from planted import adjusted_rand_index, planted
from shared_data import shared_network

import localergm as le

CHOSEN = le.StickBreaking()


def model(blocks=CHOSEN, within="edges", between="edges"):
    return le.LocalERGM(within, between, blocks, pooling="complete")


def found(net, *args, **kwargs):
    return model(*args, **kwargs).mple(net, seed=1).memberships()["block"].to_numpy()


def drawn(chances, *, directed=False, missing=None, **attributes):
    """Independent ties with the given matrix of probabilities."""
    tied = np.random.default_rng(1).random(chances.shape) < chances
    np.fill_diagonal(tied, False)
    if missing is not None:
        tied &= ~missing
        missing = np.argwhere(missing & ~np.eye(len(tied), dtype=bool)).tolist()
    pairs = np.argwhere(tied if directed else np.triu(tied)).tolist()
    nodes = pl.DataFrame({"id": range(len(tied)), **attributes})
    return le.Network(pairs, nodes, directed=directed, missing=missing)


def same(labels):
    return np.equal.outer(labels, labels)


def with_column(net, values):
    return le.Network(net.edges, net.nodes.with_columns(given=values), directed=net.directed)


def test_the_rand_index_has_its_textbook_values():
    assert adjusted_rand_index([0, 0, 1, 1], ["b", "b", "a", "a"]) == 1
    assert adjusted_rand_index([0, 0, 1, 2], [0, 0, 1, 1]) == pytest.approx(4 / 7)
    assert adjusted_rand_index([0, 0, 1, 1], [0, 1, 0, 1]) == pytest.approx(-0.5)


@pytest.mark.parametrize("method", ["mple", "mle"])
@pytest.mark.parametrize("blocks", [CHOSEN, le.Dirichlet(3)])
def test_the_second_step_is_the_fit_given_the_blocks(method, blocks):
    net, terms = le.datasets.sampson(), ("edges + mutual + ttriple", "edges + mutual")
    est = getattr(model(blocks, *terms), method)(net, seed=1)
    table = est.memberships()
    assert table["id"].equals(net.nodes["id"])
    assert adjusted_rand_index(table["block"], net.nodes["group"]) == 1
    assert np.bincount(table["block"]).tolist() == [7, 7, 4]
    given = getattr(model("given", *terms), method)(with_column(net, table["block"]), seed=1)
    assert est.coef == given.coef
    assert est.stderr == given.stderr
    assert "conditional on the blocks" in repr(est)
    assert "small blocks" in repr(est)
    assert "conditional on the blocks" not in repr(given)


def test_the_result_is_saved_and_predicts_with_its_blocks(tmp_path):
    est = model().mple(le.datasets.sampson(), seed=1)
    est.save(tmp_path / "fit.lergm")
    loaded = le.load(tmp_path / "fit.lergm")
    assert loaded.memberships().equals(est.memberships())
    assert loaded.notes == est.notes
    pred = loaded.predictive(400, seed=1)
    inside = pred.observed_split["within.edges"]
    assert pred.split["within.edges"].mean() == pytest.approx(inside, abs=1)


@pytest.mark.parametrize("blocks", [CHOSEN, le.Dirichlet(3000)])
def test_small_blocks_are_found_in_a_large_network(blocks):
    net, truth = planted(20_000, seed=1)
    assert adjusted_rand_index(found(net, blocks, "edges + triangle"), truth) >= 0.85


@pytest.mark.parametrize("blocks", [CHOSEN, le.Dirichlet(50)])
def test_legislators_fall_into_their_states(blocks):
    net, terms = shared_network("state_twitter"), "edges + nodematch('party')"
    assert adjusted_rand_index(found(net, blocks, terms, terms), net.nodes["state"]) >= 0.97


def test_small_blocks_are_found_beside_large_ones():
    truth = np.repeat(np.arange(12), [500, 500] + [15] * 10)
    labels = found(drawn(np.where(same(truth), 11 / np.bincount(truth)[truth], 0.0015)))
    assert adjusted_rand_index(labels, truth) > 0.95
    assert adjusted_rand_index(labels[1000:], truth[1000:]) > 0.9


@pytest.mark.parametrize("directed", [False, True])
def test_hubs_do_not_form_a_block(directed):
    truth, activity = np.arange(600) % 4, np.where(np.arange(600) < 60, 6.0, 1.0)
    chances = np.outer(activity, activity) * np.where(same(truth), 0.06, 0.005)
    assert adjusted_rand_index(found(drawn(chances, directed=directed)), truth) > 0.95


def test_a_random_graph_has_one_block():
    est = model().mple(drawn(np.full((500, 500), 0.02)), seed=1)
    assert est.memberships()["block"].unique().to_list() == [0]
    assert "found one block" in repr(est)


@pytest.mark.parametrize("term", ["nodematch('x')", "nodemix('x')", "absdiff('x')"])
@pytest.mark.parametrize("directed", [False, True])
def test_homophily_in_the_model_is_not_taken_for_blocks(term, directed):
    truth, x = np.arange(400) % 2, np.arange(400) // 200
    chances = 0.01 * np.where(same(truth), 4, 1) * np.where(same(x), 8, 1)
    net, terms = drawn(chances, directed=directed, x=x), f"edges + {term}"
    assert adjusted_rand_index(found(net, le.Dirichlet(2)), x) > 0.95
    assert adjusted_rand_index(found(net, le.Dirichlet(2), terms, terms), truth) > 0.95


def test_a_covariate_that_the_search_cannot_use_is_reported():
    truth = np.arange(200) % 4
    net = drawn(np.where(same(truth), 0.3, 0.02), age=np.linspace(20, 60, 200))
    est = model(within="edges + absdiff('age')").mple(net, seed=1)
    assert "could not adjust" in repr(est)
    assert "small blocks" not in repr(est)
    assert adjusted_rand_index(est.memberships()["block"], truth) == 1


def test_missing_ties_are_not_read_as_absent():
    truth, wave = np.arange(240) % 3, np.arange(240) // 120
    chances = np.where(same(truth), 0.4, 0.03)
    unasked = ~same(wave) & (np.random.default_rng(2).random(chances.shape) < 0.95)
    assert len(set(found(drawn(chances * ~unasked, directed=True)))) == 6
    assert adjusted_rand_index(found(drawn(chances, directed=True, missing=unasked)), truth) == 1


def test_null_labels_are_filled_in_among_the_observed_ones():
    net = le.datasets.sampson()
    groups = net.nodes["group"]
    partial = pl.select(pl.when(groups.is_first_distinct()).then(groups)).to_series()
    est = model("given").mple(with_column(net, partial), seed=1)
    assert est.memberships()["block"].to_list() == groups.to_list()
    assert "15 of the nodes" in repr(est)


def test_without_between_ties_blocks_are_whole_components():
    ties = [(0, 1), (1, 2), (2, 3), (4, 5), (5, 6), (7, 8)]
    net = le.Network(ties, pl.DataFrame({"id": range(10)}), directed=False)
    assert found(net, between=None).tolist() == [0, 0, 0, 0, 1, 1, 1, 2, 2, 3]
    assert found(net, le.Dirichlet(2), between=None).tolist() == [0, 0, 0, 0, 1, 1, 1, 1, 1, 0]
    assert "6 blocks could not be found" in repr(model(le.Dirichlet(6), between=None).mple(net))
    partial = pl.Series(["b", None, None, None, None, "a", None, None, None, None])
    assert "".join(found(with_column(net, partial), "given", between=None)) == "bbbbaaaaab"


def test_the_count_is_kept_and_a_binding_limit_is_reported():
    net = le.datasets.sampson()
    for count in (1, 2, 7, 18):
        assert len(set(found(net, le.Dirichlet(count)))) == count
    assert "reached max_blocks=2" in repr(model(le.StickBreaking(2)).mple(net, seed=1))
    assert "reached max_blocks" not in repr(model(le.StickBreaking(5)).mple(net, seed=1))


def test_the_seed_fixes_the_blocks_whatever_the_threads():
    net, _ = planted(2_000, seed=2)
    runs = [(1, 1), (1, 3), (2, 1)]
    one, many, other = (model().mple(net, seed, threads).memberships() for seed, threads in runs)
    assert one.equals(many)
    assert not one.equals(other)


@pytest.mark.parametrize("ties", [[], [(0, 1)], [(i, j) for i in range(6) for j in range(i)]])
@pytest.mark.parametrize("between", ["edges", None])
def test_networks_with_nothing_to_find_are_fitted(ties, between):
    net = le.Network(ties, pl.DataFrame({"id": range(6)}), directed=False)
    for blocks in (CHOSEN, le.Dirichlet(2)):
        assert len(found(net, blocks, between=between)) == 6


def test_impossible_requests_are_refused():
    net = le.datasets.sampson()
    with pytest.raises(le.LocalErgmError, match="19 blocks among 18 nodes"):
        model(le.Dirichlet(19)).mple(net)
    with pytest.raises(le.LocalErgmError, match="Too many blocks for 18 nodes"):
        model(le.StickBreaking(1_000_000)).mple(net)
    with pytest.raises(le.LocalErgmError, match="Too many blocks to sample"):
        model(le.Dirichlet(40_000)).sample(le.Network.empty(40_000, directed=False))
    with pytest.raises(le.LocalErgmError, match="pooling='complete'"):
        le.LocalERGM("edges").mple(net)

"""The verdict, the forced dyads and the finite fit of the rest, against a linear program."""

import networkx as nx
import numpy as np
import pytest
from degree import oracles

import localergm as le


def check_against_oracle(model, net):
    est, possible = model.mle(net, threads=1), oracles.possible_states(model, net)
    assert est.exists == possible.all()
    chances, loglik = oracles.direct_fit(model, net, possible)
    expected, fitted = oracles.tie_matrix(chances, net.n_nodes), est.tie_probabilities()
    np.testing.assert_allclose(fitted, expected, atol=1e-9)
    np.testing.assert_array_equal(fitted % 1 == 0, expected.round(12) % 1 == 0)
    assert est.loglik == pytest.approx(loglik, abs=1e-9)
    values = np.array(list(est.coef.values()))
    assert not np.isnan(values).any()
    assert np.isfinite(values).all() == est.exists
    errors = oracles.standard_errors(model, est, chances)
    np.testing.assert_allclose(list(est.stderr.values()), errors, rtol=1e-6, atol=1e-6)
    return est


def test_beta_verdict_on_every_degree_sequence_of_up_to_seven_nodes():
    by_degrees = {tuple(sorted(d for _, d in g.degree)): g for g in nx.graph_atlas_g()[2:]}
    assert len(by_degrees) == 2 + 4 + 11 + 31 + 102 + 342
    subtle = 0
    for degrees, graph in by_degrees.items():
        est = check_against_oracle(le.BetaModel(), le.Network.from_networkx(graph))
        subtle += not est.exists and degrees[0] > 0 and degrees[-1] < len(degrees) - 1
    assert subtle > 20


def small_digraphs(count, seed):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        n, spread, density = rng.integers(2, 11), rng.uniform(0, 1) ** 2, rng.normal(0, 0.5)
        yield oracles.random_network(
            rng, n, True, spread, density, rng.choice([-1, 0, 0, 0.5, 0.9, 1])
        )


def test_p1_verdict_on_random_small_digraphs():
    fits = [check_against_oracle(le.P1Model(), net) for net in small_digraphs(200, seed=1)]
    assert sum(est.exists for est in fits) >= 10
    assert {-np.inf, np.inf} < {est.coef["reciprocity"] for est in fits}


@pytest.mark.parametrize("model", oracles.P1_MODELS[1:], ids=lambda model: model.name)
def test_sub_model_verdicts(model):
    for net in small_digraphs(30, seed=2):
        check_against_oracle(model, net)


def test_path_of_four():
    est = le.BetaModel().mle(le.Network([("a", "b"), ("b", "c"), ("c", "d")], directed=False))
    assert not est.exists
    assert est.nodes["beta"].to_list() == [-np.inf, np.inf, np.inf, -np.inf]
    assert est.boundary_nodes == list("abcd")
    assert est.tie_probabilities([("a", "b"), ("a", "c"), ("d", "b")]) == pytest.approx(0.5)
    assert est.forced_ties().rows() == [("a", "d", 0.0), ("b", "c", 1.0)]
    assert est.loglik == pytest.approx(4 * np.log(0.5))
    assert "does not exist" in repr(est)
    assert est.summary()["note"].to_list() == ["infinite: on the boundary"] * 4


def test_someone_who_names_nobody_is_the_only_infinity():
    monks = le.datasets.sampson()
    net = monks.with_edges(monks.edge_index[monks.edge_index[:, 0] != 3])
    est, silent = check_against_oracle(le.P1Model(), net), net.nodes["id"][3]
    assert est.boundary_nodes == [silent]
    assert [label for label, x in est.coef.items() if np.isinf(x)] == [f"sender.{silent}"]
    assert est.nodes["sender"].filter(est.nodes["id"] != silent).sum() == pytest.approx(0, abs=1e-9)
    assert est.forced_ties()["source"].to_list() == [silent] * 17


def test_core_is_found_when_most_name_nobody():
    ties = oracles.adjacency(oracles.random_network(np.random.default_rng(3), 30, True, spread=0))
    ties[10:] = 0
    est = check_against_oracle(le.P1Model(), oracles.network(ties, True))
    assert np.isfinite(est.coef["density"])
    assert np.isinf(est.nodes["sender"].to_numpy()).tolist() == [False] * 10 + [True] * 20


@pytest.mark.parametrize(("share", "limit"), [(-1, -np.inf), (1, np.inf)])
def test_no_tie_or_every_tie_returned(share, limit):
    net = oracles.random_network(np.random.default_rng(4), 16, True, 0.3, -0.5, share)
    est = check_against_oracle(le.P1Model(), net)
    assert est.coef["reciprocity"] == limit
    assert est.boundary_nodes == []


@pytest.mark.parametrize("model", [le.BetaModel(), le.BetaModel(effects=False), le.P1Model()])
@pytest.mark.parametrize(("tie", "limit"), [(0, -np.inf), (1, np.inf)])
def test_empty_and_complete_networks(model, tie, limit):
    net = oracles.network(tie * (1 - np.eye(5)), isinstance(model, le.P1Model))
    est = check_against_oracle(model, net)
    assert set(est.coef.values()) == {limit}
    assert est.simulate(seed=1).networks[0] == net

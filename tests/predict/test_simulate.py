import itertools
import pickle

import numpy as np
import polars as pl
import pytest
from r_networks import r_network

import localergm as le


def people(n, directed=False, **columns):
    return le.Network([], pl.DataFrame({"id": range(n), **columns}), directed=directed)


def all_networks(net):
    choose = itertools.permutations if net.directed else itertools.combinations
    pairs = np.array(list(choose(range(net.n_nodes), 2)))
    for present in itertools.product([False, True], repeat=len(pairs)):
        yield pairs[list(present)].astype(np.uint32)


def assert_mean(draws, exact):
    """Within 4.5 standard errors, by batch means."""
    batches = np.asarray(draws, dtype=float).reshape(50, -1).mean(axis=1)
    assert abs(batches.mean() - exact) <= 4.5 * batches.std(ddof=1) / np.sqrt(50) + 1e-9


def exact_means(net, terms, coef, allowed=lambda ties: True):
    engine = le.formula.parse(terms).bind(net, standardize=False).terms
    table = np.array([engine.statistics(ties) for ties in all_networks(net) if allowed(ties)])
    weights = np.exp(table @ coef)
    return weights @ table / weights.sum()


@pytest.mark.parametrize(
    ("net", "terms", "coef", "natural"),
    [
        (people(6), "edges + triangle", [-3.3, 2.5], None),
        (people(4, True), "edges + mutual + ttriple", [-2, 1, 0.6], None),
        (people(5, x=np.arange(5) * 1e6), "edges + nodecov('x') + isolates", [-2, 4e-7, 1], None),
        (people(5), "edges + gwesp(0.7, fixed=FALSE)", [-1, 0.5, 0.7], [-1, 0.5]),
        (people(5), "offset(edges, coef=-1) + kstar(2)", [0.2], [-1, 0.2]),
    ],
)
def test_a_global_model_matches_enumeration(net, terms, coef, natural):
    sim = le.ERGM(terms).simulate(net, coef, draws=10_000, seed=1)
    for column, exact in zip(sim.statistics, exact_means(net, terms, natural or coef), strict=True):
        assert_mean(column, exact)


def test_the_degree_cap_matches_enumeration():
    net, terms = people(4, True), "edges + mutual"
    sim = le.ERGM(terms, max_out_degree=2).simulate(net, [1, 1], draws=10_000, seed=1)
    exact = exact_means(net, terms, [1, 1], lambda ties: all(np.bincount(ties[:, 0]) <= 2))
    assert_mean(sim.statistics["edges"], exact[0])
    assert_mean(sim.statistics["mutual"], exact[1])


@pytest.mark.parametrize("scaling", [None, "offset", "log"])
def test_blocks_have_their_own_coefficients_and_scaling(scaling):
    net = people(10, room=list("ababababac"))
    model = le.LocalERGM("edges + triangle", None, blocks="room", size_scaling=scaling)
    coef = {"edges": {"a": -1.0, "b": 0.5, "c": 0.0}, "within.triangle": 0.4}
    total = 0
    for size, edges in [(5, -1.0), (4, 0.5)]:
        theta = np.array([edges - np.log(size) * (scaling == "offset"), 0.4])
        theta *= np.log(size) if scaling == "log" else 1
        total += exact_means(people(size), "edges + triangle", theta)
    sim = model.simulate(net, coef, draws=10_000, seed=2)
    assert_mean(sim.statistics["edges"], total[0])
    assert_mean(sim.statistics["triangle"], total[1])
    assert sim.blocks[0].tolist() == net.nodes["room"].to_list()


def test_ties_between_blocks_follow_their_own_model():
    net, blocks = people(300, True, sex=np.arange(300) % 2), np.arange(300) // 10
    model = le.LocalERGM("edges", "edges + mutual + nodematch('sex')")
    sim = model.simulate(net, [-np.inf, -6, 3, 1], draws=500, seed=1, blocks=blocks)
    odds = np.exp([-6, -5])
    both, pairs = odds**2 * np.exp(3), 300 * 290 / 4
    total = 1 + 2 * odds + both
    assert_mean(sim.statistics["edges"], pairs * (2 * (odds + both) / total).sum())
    assert_mean(sim.statistics["mutual"], pairs * (both / total).sum())


def test_latent_blocks_come_from_their_prior_and_confine_the_ties():
    model = le.LocalERGM("edges", None, le.StickBreaking(30), priors=le.Priors(concentration=2))
    sim = model.simulate(people(8), [np.inf], draws=5000, seed=1)
    assert_mean(sim.blocks[:, 0] == sim.blocks[:, 1], 1 / 3)
    together = (sim.blocks[:, :, None] == sim.blocks[:, None]).sum(axis=(1, 2))
    assert sim.statistics["edges"].to_list() == ((together - 8) / 2).tolist()


def test_unknown_labels_are_drawn_given_the_known():
    net = people(5, room=["a", "a", "a", "b", None])
    model = le.LocalERGM("edges", blocks="room", priors=le.Priors(concentration=1))
    blocks = model.simulate(net, [0, 0], draws=5000, seed=1).blocks
    assert (blocks[:, :4] == list("aaab")).all()
    assert_mean(blocks[:, 4] == "a", 4 / 6)


def test_two_phases_are_drawn_with_their_weights():
    # Exchanging ties and non-ties maps this model to itself, so the phases weigh the same.
    n, star = 20, 0.16
    sim = le.ERGM("edges + kstar(2)").simulate(people(n), [-(n - 2) * star, star], 5000, seed=1)
    density = sim.statistics["edges"].to_numpy() / 190
    assert np.mean(np.abs(density - 0.5) > 0.25) > 0.99
    assert np.mean(density > 0.5) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("seed", range(8))
def test_draws_of_a_small_block_with_two_modes_are_nearly_independent(seed):
    sim = le.ERGM("edges + triangle").simulate(people(6), [-2, 1.5], draws=200, seed=seed)
    edges = sim.statistics["edges"].to_numpy()
    assert np.corrcoef(edges[1:], edges[:-1])[0, 1] < 0.4


def test_a_large_sparse_block_matches_the_sum_of_small_ones():
    # The offset forbids ties across groups, so the large block's sampler faces many small graphs.
    n = 600
    group = np.arange(n) % (n // 5)
    terms = "edges + gwesp(0.5) + degree(1)"
    forbidden = f"{terms} + offset(edgecov('apart'), coef=-Inf)"
    net = people(n).with_dyad_covariates({"apart": 1.0 * (group[:, None] != group)})
    sim = le.ERGM(forbidden).simulate(net, [-2, 0.8, 0.4], draws=200, seed=1)
    *columns, crossing = sim.statistics
    for column, exact in zip(columns, exact_means(people(5), terms, [-2, 0.8, 0.4]), strict=True):
        assert_mean(column, exact * n / 5)
    assert crossing.sum() == 0


@pytest.mark.parametrize("draws", [1, 70, 3000])
@pytest.mark.parametrize("blocks", ["group", le.StickBreaking(3)])
def test_networks_are_those_that_were_counted_on_any_threads(draws, blocks):
    net = r_network("small_directed")
    model = le.LocalERGM("edges + ttriple", "edges + nodecov('grade')", blocks)
    one, three = (model.simulate(net, [-1, 0.1, -2, 0.01], draws, 5, threads) for threads in (1, 3))
    assert one.statistics.equals(three.statistics)
    networks = pickle.loads(pickle.dumps(three)).networks
    assert len(networks) == draws
    for draw in (-1, 0, draws // 2):
        counted = le.statistics(networks[draw], "edges + ttriple + nodecov('grade')")
        assert counted == one.statistics.row(draw, named=True)


def test_an_estimate_on_the_boundary_can_be_simulated():
    nodes = pl.DataFrame({"id": range(6), "room": list("aaabbb")})
    net = le.Network([(0, 1), (3, 4)], nodes, directed=False)
    model = le.ERGM("edges + nodematch('room')")
    estimate = model.mle(net)
    for result in (model.simulate(net, estimate.coef, 2000, 1), estimate.predictive(2000, 1)):
        assert result.statistics["edges"].equals(result.statistics["nodematch.room"])
        assert_mean(result.statistics["edges"], 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"coef": [1]}, "length 1, but the model has 3"),
        ({"coef": None}, "a list or a dict"),
        ({"coef": {"edges": 1}}, "'edges' is ambiguous"),
        ({"coef": {"within.edge": 1}}, "Did you mean 'within.edges'"),
        ({"coef": {"triangle": 1}}, "no value for 'within.edges', 'between.edges'"),
        ({"coef": [np.nan, 0, 0]}, "'within.edges' must be a number"),
        ({"coef": [0, 0, [1, 2]]}, "'between.edges' must be a number"),
        ({"coef": [[1, 2], 0, 0]}, "2 values, but there are 3 blocks"),
        ({"coef": [-np.inf, np.inf, 0]}, "both inf and -inf"),
        ({"coef": le.ERGM("edges").mle(people(6))}, "call its predictive"),
        ({"blocks": dict.fromkeys(range(6), 0)}, "in node order"),
        ({"blocks": pl.DataFrame({"id": range(6), "block": 0})}, "in node order"),
        ({"blocks": [1, 2]}, "2 labels, but the network has 6"),
        ({"blocks": [1, "a"] * 3}, "one type"),
        ({"draws": 0}, "draws must be"),
        ({"draws": 10**12}, "draws must be"),
        ({"net": le.Network.empty(0, directed=False)}, "at least one node"),
    ],
)
def test_bad_input_is_named(arguments, message):
    model = le.LocalERGM("edges + triangle", blocks=le.Dirichlet(3))
    with pytest.raises(le.LocalErgmError, match=message):
        model.simulate(**{"net": people(6), "coef": [0, 0, 0], **arguments})


@pytest.mark.parametrize(
    ("terms", "coef", "message"),
    [("edges", [0], "too many ties"), ("edges + triangle", [-8, 2], "degenerate")],
)
def test_a_network_too_dense_to_hold_is_refused(terms, coef, message):
    with pytest.raises(le.LocalErgmError, match=message):
        le.ERGM(terms).simulate(le.Network.empty(30_000, directed=False), coef)

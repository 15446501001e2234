from itertools import combinations

import numpy as np
import pytest
from estimation_cases import Enumeration, maximum, network, values

import localergm as le
from localergm.estimate.part import Part
from localergm.estimate.simulator import Simulator
from localergm.estimate.tracking import track

KITE = [*combinations(range(4), 2), (3, 4)]
HOUSE = [(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (1, 3), (4, 5)]
ARCS = [(0, 1), (1, 0), (1, 2), (0, 2), (2, 3)]


def assert_is_maximum(est, loglik):
    exact, stderr, value = maximum(loglik, np.nan_to_num(values(est.coef)))
    assert est.exists
    assert (np.abs(values(est.coef) - exact) < 4.5 * values(est.mc_error) + 1e-4).all()
    assert (values(est.mc_error) < 0.04 * stderr).all()
    assert values(est.stderr) == pytest.approx(stderr, rel=0.08 if est.loglik_error else 1e-4)
    assert est.loglik == pytest.approx(
        value, abs=4 * est.loglik_error + 0.02 * bool(est.loglik_error) + 1e-8
    )


CASES = {
    "two phases": (network(6, KITE), "edges + triangle", None),
    "two phases of stars": (
        network(6, [(0, k) for k in range(1, 6)] + [(1, 2)]),
        "edges + kstar(2)",
        None,
    ),
    "no pseudo-likelihood estimate": (
        network(6, [(0, 1), (1, 2), (0, 2), (3, 4)]),
        "edges + triangle",
        None,
    ),
    "covariates": (
        network(6, HOUSE, x=[3.0, 1, 4, 1, 5, 9]),
        "edges + absdiff('x') + gwesp(0.5)",
        None,
    ),
    "missing": (network(6, HOUSE, missing=[(0, 3), (0, 5), (2, 5)]), "edges + triangle", None),
    "half of a dyad missing": (network(4, ARCS, True, [(2, 1), (3, 0)]), "edges + mutual", None),
    "cap": (network(4, ARCS, True), "edges + mutual", 2),
    "cap and missing": (network(4, ARCS, True, [(2, 1), (3, 0)]), "edges + ttriple", 2),
}


@pytest.mark.parametrize("case", CASES)
def test_mle_is_the_maximum_of_the_enumerated_likelihood(case):
    net, terms, cap = CASES[case]
    est = le.ERGM(terms, max_out_degree=cap).mle(net, seed=1)
    assert_is_maximum(est, Enumeration(net, terms, cap).loglik)


def test_an_offset_on_a_dependent_term():
    net = network(6, HOUSE)
    est = le.ERGM("edges + offset(triangle, coef=0.7)").mle(net, seed=1)
    enumeration = Enumeration(net, "edges + triangle")
    assert_is_maximum(est, lambda theta: enumeration.loglik([*theta, 0.7]))


BLOCKS = [network(6, KITE), network(5, HOUSE[:6]), network(4, HOUSE[:4]), network(1, [])]


def joined(blocks, crossing=()):
    starts = np.cumsum([0] + [block.n_nodes for block in blocks])
    ties = [tie for block, at in zip(blocks, starts, strict=False) for tie in block.edge_index + at]
    labels = np.repeat(np.arange(len(blocks)), np.diff(starts))
    return network(starts[-1], [*ties, *crossing], block=[f"b{label}" for label in labels])


@pytest.mark.parametrize("scaling", [None, "offset", "log"])
def test_blocks_share_their_coefficients(scaling):
    model = le.LocalERGM("edges + triangle", None, "block", "complete", scaling)
    blocks = [(Enumeration(b, model.within), np.log(b.n_nodes)) for b in BLOCKS[:3]]

    def natural(theta, log_size):
        return {None: theta, "offset": theta - [log_size, 0], "log": theta * log_size}[scaling]

    est = model.mle(joined(BLOCKS), seed=1)
    assert_is_maximum(est, lambda theta: sum(b.loglik(natural(theta, size)) for b, size in blocks))
    assert est.n_observations == 15 + 10 + 6


def test_many_copies_of_a_block_give_its_estimate():
    model, block = le.LocalERGM("edges + triangle", None, "block", "complete"), network(6, KITE)
    enumeration = Enumeration(block, model.within)
    est = model.mle(joined([block] * 400), seed=1)
    exact, stderr, _ = maximum(enumeration.loglik, values(est.coef))
    assert np.abs((values(est.coef) - exact) / stderr * 20).max() < 0.15
    assert values(est.stderr) == pytest.approx(stderr / 20, rel=0.05)


def test_a_decay_is_estimated():
    wheel = [(0, k) for k in range(1, 5)] + [(1, 2), (2, 3), (3, 4)]
    book = [(0, 1)] + [(end, k) for end in (0, 1) for k in (2, 3, 4)]
    kinds = [wheel, book, KITE, HOUSE[:6], HOUSE[:4], [(0, 1), (2, 3)], [(0, 1), (1, 2), (3, 4)]]
    blocks = [network(5, ties) for ties in kinds]
    model = le.LocalERGM("edges + gwesp(0.5, fixed=FALSE)", None, "block", "complete")
    est = model.mle(joined(blocks * 8), seed=1)
    enumerations = [Enumeration(block, "edges + esp(1:3)") for block in blocks]

    def loglik(theta):
        weights = np.exp(theta[2]) * (1 - (1 - np.exp(-theta[2])) ** np.arange(1, 4))
        return 8 * sum(each.loglik([theta[0], *theta[1] * weights]) for each in enumerations)

    exact, stderr, value = maximum(loglik, values(est.coef))
    assert np.abs((values(est.coef) - exact) / stderr).max() < 0.15
    assert est.loglik == pytest.approx(value, abs=0.2)


def test_graphs_on_a_face_need_not_be_one_tie_apart():
    net = network(6, [(0, 1), (0, 2), (0, 3), (4, 5)])
    est = le.ERGM("edges + degree(2)").mle(net, seed=1)
    enumeration = Enumeration(net, "edges + degree(2)")
    exact, stderr, value = maximum(lambda theta: enumeration.loglik([*theta, -200]), [0.0])
    assert est.coef == {"edges": pytest.approx(exact[0], abs=0.1 * stderr[0]), "degree2": -np.inf}
    assert est.loglik == pytest.approx(value, abs=0.15)


def test_missing_ties_can_make_a_zero_count_finite():
    net = network(5, [(1, 2)], missing=[(0, 1), (1, 3)], x=[0.0, 1, 3, 4, 9])
    terms = "edges + absdiff('x') + kstar(2)"
    est, enumeration = le.ERGM(terms).mle(net, seed=1), Enumeration(net, terms)
    assert est.exists
    best = maximum(enumeration.loglik, values(est.coef))[2]
    assert enumeration.loglik(values(est.coef)) == pytest.approx(best, abs=0.01)


def test_the_monte_carlo_error_is_the_spread_over_seeds():
    fits = [le.ERGM("edges + triangle").mle(network(6, KITE), seed=seed) for seed in range(20)]
    spread = np.std([values(fit.coef) for fit in fits], axis=0, ddof=1)
    assert spread == pytest.approx(np.mean([values(f.mc_error) for f in fits], axis=0), rel=0.5)


STARS, BOTH = "edges + kstar(2)", "edges + triangle + kstar(2)"
SEVERAL_MAXIMA = {
    "on the face of a fuller completion": (
        network(5, [(0, 2), (0, 3), (0, 4), (1, 2), (1, 4), (3, 4)], missing=[(0, 1), (2, 3)]),
        STARS,
    ),
    "away from the face of a zero count": (
        network(
            6, [(0, 1), (0, 2), (0, 5), (2, 4), (3, 4), (4, 5)], missing=[(1, 4), (1, 5), (2, 3)]
        ),
        BOTH,
    ),
    "at a corner of a face": (
        network(4, [(0, 3)], missing=[(0, 2), (1, 2), (1, 3)]),
        "edges + triangle",
    ),
    "in the middle of a face": (
        network(4, [(1, 2), (2, 3)], missing=[(0, 2), (0, 3)]),
        "edges + triangle",
    ),
    "on a face between completions": (
        network(6, [(0, 5), (1, 5), (2, 3)], missing=[(0, 1), (1, 2), (3, 5)]),
        BOTH,
    ),
    "where a missing tie must be returned": (
        network(4, [(0, 1), (0, 3), (1, 0), (1, 2), (2, 1)], True, [(3, 0), (3, 1), (3, 2)]),
        "edges + mutual + ttriple",
    ),
    "at a star that single ties do not lead to": (
        network(5, [(1, 3), (1, 4)], missing=[(0, 1), (1, 2), (2, 4)]),
        "edges + degree(1)",
    ),
    "among the tournaments": (
        network(4, [(0, 3), (1, 0), (2, 0), (2, 1), (3, 1), (3, 2)], True, [(0, 1)]),
        "edges + mutual + ttriple",
    ),
    "inside, a little above a face": (
        network(5, [(0, 1), (0, 2), (1, 4), (2, 3)], missing=[(0, 4), (1, 2), (2, 4)]),
        STARS,
    ),
    "inside, beside an extreme completion": (
        network(4, [(0, 1), (0, 3), (1, 3)], missing=[(0, 2), (2, 3)]),
        "edges + triangle",
    ),
}


@pytest.mark.parametrize("case", SEVERAL_MAXIMA)
def test_with_missing_ties_the_highest_maximum_is_found(case):
    net, terms = SEVERAL_MAXIMA[case]
    est, enumeration = le.ERGM(terms).mle(net, seed=1), Enumeration(net, terms)
    top, at = enumeration.supremum()
    assert enumeration.loglik(est.within.finite) == pytest.approx(top, abs=0.01)
    assert est.loglik == pytest.approx(top, abs=4 * est.loglik_error)
    assert np.isfinite(values(est.coef)).tolist() == (np.abs(at) < 10).tolist()


def test_a_large_network_whose_isolates_did_not_respond():
    ring = [(k, (k + step) % 70) for k in range(70) for step in (1, 3)]
    net = network(72, ring, missing=[(k, silent) for k in range(70) for silent in (70, 71)])
    est = le.ERGM("edges + isolates").mle(net, seed=1)
    assert est.coef["isolates"] == -np.inf
    assert est.coef["edges"] == pytest.approx(np.log(140 / (70 * 69 / 2 - 140)), abs=0.05)


@pytest.mark.parametrize("case", ["two phases", "missing"])
def test_stochastic_approximation_hovers_at_the_maximum(case):
    net, terms, _ = CASES[case]
    bound = le.ERGM(terms).bind(net)
    simulator = Simulator(Part(bound, bound.within, False, 1), np.zeros(2), seed=1)
    sample = track(simulator, simulator.draw(np.zeros(2), 100), np.ones(2, bool))
    exact, stderr, _ = maximum(Enumeration(net, terms).loglik, np.zeros(2))
    assert np.abs((sample.theta - exact) / stderr).max() < 0.15

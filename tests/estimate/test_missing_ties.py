"""Coefficients that only missing ties bear on, and dyads with one tie missing."""

from itertools import combinations

import numpy as np
import pytest
from estimation_cases import Enumeration, maximum, network, values

import localergm as le
from localergm.estimate.part import Part
from localergm.estimate.unseen import unseen_dependence

BY_LEVEL = "edges + nodematch('g', diff=TRUE) + triangle('g', diff=TRUE)"
PADDLE, CROSSING = [(0, 1), (1, 2), (0, 2), (2, 3), (3, 4)], [(0, 5), (1, 6), (4, 7)]
INSIDE_B = list(combinations(range(5, 9), 2))
LEVELS = {"g": list("aaaaabbbb"), "h": list("xxxxyyyzz"), "k": list("xxxxyyzzz")}
NO_LEVEL_B = network(9, PADDLE + CROSSING, missing=INSIDE_B, **LEVELS)
SILENT_A = network(
    5,
    [(2, 0), (3, 0), (3, 4)],
    True,
    [(i, j) for i in (0, 1) for j in range(5) if i != j],
    g=list("aabbb"),
)


def test_a_level_whose_ties_are_all_missing_says_nothing():
    est = le.ERGM(BY_LEVEL).mle(NO_LEVEL_B, seed=1)
    level_a = Enumeration(network(5, PADDLE), "edges + triangle")
    (inside, triangle), _, value = maximum(level_a.loglik, np.zeros(2))
    edges = np.log(3 / 17)
    expected = [edges, inside - edges, np.nan, triangle, np.nan]
    assert values(est.coef) == pytest.approx(expected, abs=0.05, nan_ok=True)
    assert est.loglik == pytest.approx(value + 3 * np.log(0.15) + 17 * np.log(0.85), abs=0.06)


def test_the_fit_is_exact_if_no_dependence_reaches_an_observed_tie():
    est = le.ERGM("edges + triangle('g', diff=TRUE, levels='b')").mle(NO_LEVEL_B, seed=1)
    assert values(est.coef) == pytest.approx([np.log(8 / 22), np.nan], nan_ok=True)
    assert est.loglik_error == 0


@pytest.mark.parametrize(
    ("net", "terms", "cap", "unseen"),
    [
        (NO_LEVEL_B, BY_LEVEL, None, ["triangle.g.b"]),
        (NO_LEVEL_B, "edges + triangle('g')", None, []),
        (NO_LEVEL_B, BY_LEVEL + " + kstar(2, 'g')", None, ["triangle.g.b"]),
        (NO_LEVEL_B, BY_LEVEL + " + kstar(2)", None, []),
        (NO_LEVEL_B, BY_LEVEL + " + offset(gwesp(0.5), coef=1)", None, []),
        (NO_LEVEL_B, BY_LEVEL + " + kstar(2, 'h')", None, []),
        (NO_LEVEL_B, BY_LEVEL + " + kstar(2, 'k')", None, ["triangle.g.b"]),
        (SILENT_A, "edges + odegree(1:2, by='g')", None, ["odeg1.g.a", "odeg2.g.a"]),
        (SILENT_A, "edges + odegree(1, by='g')", 3, ["odeg1.g.a"]),
        (SILENT_A, "edges + odegree(1, by='g') + mutual", None, []),
        (SILENT_A, "edges + idegree(1, by='g')", None, []),
    ],
)
def test_other_terms_can_link_missing_ties_to_observed_ones(net, terms, cap, unseen):
    bound = le.ERGM(terms, max_out_degree=cap).bind(net)
    part = Part(bound, bound.within, False, 1)
    assert np.array(part.labels)[unseen_dependence(part).coefficients].tolist() == unseen


def with_dyads(null, asymmetric, mutual, half_absent, half_present):
    """So many dyads of each kind; the other dyads are missing."""
    kinds = ["00", "10", "11", "0?", "1?"]
    states = np.repeat(kinds, [null, asymmetric, mutual, half_absent, half_present]).tolist()
    states += ["??"] * (10 - len(states))
    arcs = [arc for pair in combinations(range(5), 2) for arc in (pair, pair[::-1])]
    ties, missing = (
        [a for a, s in zip(arcs, "".join(states), strict=True) if s == x] for x in "1?"
    )
    return network(5, ties, True, missing)


@pytest.mark.parametrize(
    ("counts", "coef"),
    [
        # The slope of the likelihood vanishes on the boundary.
        ((2, 1, 0, 0, 1), [np.log(1 / 2), -np.inf]),
        ((3, 2, 0, 0, 2), [np.log(2 / 3), -np.inf]),
        ((0, 1, 4, 1, 0), [np.inf, -np.inf]),
        # Steps by the expected information overshoot until the gradient rounds to zero.
        ((0, 1, 0, 0, 4), [np.inf, -np.inf]),
        # No outcome is off the boundary, and yet the maximum is inside.
        ((1, 2, 0, 1, 3), None),
        ((0, 2, 1, 3, 1), None),
    ],
)
def test_dyads_with_one_tie_missing(counts, coef):
    def loglik(theta):
        null, one, both = 0, theta[0], 2 * theta[0] + theta[1]
        outcomes = np.array([null, one, both, np.logaddexp(null, one), np.logaddexp(one, both)])
        return counts @ (outcomes - np.logaddexp.reduce([null, one, one, both]))

    est = le.ERGM("edges + mutual").mle(with_dyads(*counts), seed=1)
    best, _, value = maximum(loglik, np.zeros(2))
    assert values(est.coef) == pytest.approx(coef or best, abs=1e-3)
    assert est.loglik == pytest.approx(value, abs=1e-4)
    assert est.loglik == pytest.approx(loglik(est.within.finite))


@pytest.mark.parametrize(
    ("term", "ties", "missing"),
    [
        ("sender", [(1, 0), (2, 1), (2, 3)], [(0, 3), (1, 2), (1, 3), (3, 0), (3, 1), (3, 2)]),
        # Without absdiff the face looks the same, but it fills in the farthest dyad otherwise.
        ("absdiff('x')", [(0, 1), (0, 3), (2, 3)], [(0, 2), (1, 3), (2, 1), (3, 1), (3, 2)]),
    ],
)
def test_of_several_maxima_with_half_missing_dyads_the_highest_is_found(term, ties, missing):
    net = network(4, ties, True, missing, x=[1.1, 0.1, -0.2, 0.6])
    terms = f"edges + mutual + {term}"
    est, enumeration = le.ERGM(terms).mle(net, seed=1), Enumeration(net, terms)
    assert est.loglik == pytest.approx(enumeration.supremum()[0], abs=1e-4)
    assert est.loglik == pytest.approx(enumeration.loglik(est.within.finite), abs=1e-8)

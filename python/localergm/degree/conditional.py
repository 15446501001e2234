"""Goodness of fit given the sufficient statistics, under which all networks are equally likely.

The observed network takes a random place in one run of a reversible chain, which is run from it in
both directions. That makes the p-value valid however slowly the chain mixes (Besag and Clifford
1989); mixing only adds power.
"""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from localergm import _core
from localergm.degree.classes import Floats
from localergm.degree.fitted import states_of
from localergm.degree.inputs import observed_degrees
from localergm.degree.monte_carlo import MonteCarloTest
from localergm.degree.simulation import draw_count
from localergm.degree.solution import DegreeSolution, solve
from localergm.errors import LocalErgmError
from localergm.formula import parse
from localergm.network import Network
from localergm.network.ties import Index
from localergm.predict import Predictive
from localergm.settings import resolve_seed

if TYPE_CHECKING:
    from localergm.degree.models import DegreeModel

_PROPOSALS_PER_TIE = 3


def conditional_test(
    model: "DegreeModel", net: Network, terms: str | None, draws: int, seed: int | None
) -> MonteCarloTest:
    structure = model.structure
    if structure.reciprocity:
        raise LocalErgmError(
            "The conditional test needs P1Model(reciprocity=False): no simple chain is known to "
            "reach every network with the same degrees and the same number of mutual dyads."
        )
    net, degrees = observed_degrees(net, structure)
    draws, seed = draw_count(draws), resolve_seed(seed)
    design = parse(structure.checks if terms is None else terms, model=False).bind(
        net, standardize=False
    )
    pearson = _pearson(solve(degrees, net.edge_index, structure, threads=1), net.directed)
    labels, statistics = [*design.statistic_labels, "pearson"], design.terms.statistics

    def measure(ties: Index) -> list[float]:
        return [*statistics(ties).tolist(), pearson(ties)]

    rows = list(map(measure, _run(net, (structure.sender, structure.receiver), draws, seed)))
    reference = Predictive(
        f"Conditional test of {model.name} by {labels[0]}",
        pl.DataFrame(rows, schema=labels, orient="row"),
        dict(zip(labels, measure(net.edge_index), strict=True)),
        seed=seed,
    )
    return MonteCarloTest(reference)


def _run(net: Network, held: tuple[bool, bool], draws: int, seed: int) -> Iterator[Index]:
    # A swap needs two absent ties, so a denser network needs more proposals.
    density = net.n_edges * (2 - net.directed) / (net.n_nodes * (net.n_nodes - 1))
    spacing = int(_PROPOSALS_PER_TIE * (net.n_edges + 10) / max(0.1, 1 - density) ** 2)
    before = int(np.random.default_rng(seed).integers(draws + 1))
    for index, count in enumerate((before, draws - before)):
        chain = _core.Rewiring(net.n_nodes, net.edge_index, net.directed, held, seed, index)
        yield from (chain.advance(spacing) for _ in range(count))


def _pearson(solution: DegreeSolution, directed: bool) -> Callable[[Index], float]:
    """Pearson's statistic over the ties that are not forced: a constant plus a sum over ties."""
    sizes, absent = solution.classes.sizes, 0.0
    for rows, states in solution.row_blocks():
        odds = _odds(states)
        absent += float(sizes[rows] @ (odds @ sizes - odds.diagonal(rows.start)))

    def statistic(ties: Index) -> float:
        states = states_of(solution, ties)
        return float(absent / (2 - directed) + np.sum(_odds(states[::-1]) - _odds(states)))

    return statistic


def _odds(states: Floats) -> Floats:
    """Of the arc out; of its absence if the states are reversed. Zero where it is forced."""
    null, out, back, both = states
    return np.asarray(np.divide(out + both, null + back, out=0 * null, where=null + back > 0))

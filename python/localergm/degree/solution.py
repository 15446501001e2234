"""The extended maximum likelihood estimate, in the engine's parameters."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from localergm import _core
from localergm.degree.classes import (
    DegreeClasses,
    Degrees,
    Floats,
    Structure,
    far_along,
    joined,
    parts,
)
from localergm.degree.existence import find_levels
from localergm.network.ties import Index
from localergm.storage import storable

_PAIRS_AT_ONCE = 1 << 17


@storable
@dataclass(frozen=True, eq=False)
class DegreeSolution:
    """The limit of `theta + t * levels` as t grows. Both are finite, with an entry per class."""

    classes: DegreeClasses
    theta: Floats
    levels: Floats
    loglik: float
    ridge: float = 0.0

    @property
    def dyads(self) -> _core.Dyads:
        return _core.Dyads(self.theta, self.levels)

    @property
    def node_theta(self) -> Floats:
        """Finite parameters for each node, from which to simulate."""
        sender, receiver, reciprocity = parts(far_along(self.theta, self.levels))
        sent, received, _ = parts(self.classes.observed)
        shift = (_typical(receiver, received) - _typical(sender, sent)) / 2
        of_node = self.classes.of_node
        return joined(sender[of_node] + shift, receiver[of_node] - shift, reciprocity)

    def row_blocks(self) -> Iterator[tuple[slice, Floats]]:
        """Some classes at a time, with the probabilities by state, class among them, and class."""
        dyads, count = self.dyads, len(self.classes.sizes)
        height = max(32, _PAIRS_AT_ONCE // count)
        for start in range(0, count, height):
            stop = min(count, start + height)
            yield slice(start, stop), dyads.rows(start, stop)


def _typical(effects: Floats, ties: Floats) -> float:
    """The median effect over the ties."""
    order = np.argsort(effects)
    return float(effects[order[np.searchsorted(np.cumsum(ties[order]), ties.sum() / 2)]])


def solve(
    degrees: Degrees, ties: Index, structure: Structure, threads: int, ridge: float = 0.0
) -> DegreeSolution:
    classes = DegreeClasses.of(degrees, structure)
    levels = find_levels(degrees, classes, structure, ties)
    return maximize(classes, 0 * levels if ridge else levels, structure, threads, ridge)


def maximize(
    classes: DegreeClasses, levels: Floats, structure: Structure, threads: int, ridge: float
) -> DegreeSolution:
    start = _core.Dyads(_start(classes, structure), levels)
    theta, loglik = start.maximize(classes.sizes, classes.observed, structure.free, ridge, threads)
    if structure.is_beta:
        beta = np.add(*parts(theta)[:2]) / 2
        theta = joined(beta, beta, 0)
    return DegreeSolution(classes, theta, levels, loglik / (2 - structure.directed), ridge)


def _start(classes: DegreeClasses, structure: Structure) -> Floats:
    """Each class's log-odds of a tie, moved to the density and reciprocity of the dyad census."""
    sent, received, mutual = parts(classes.observed)
    n, arcs = classes.n_nodes, sent.sum()

    def log_odds(ties: Floats | float, senders: Floats | int) -> Floats:
        return np.asarray(np.log((ties + 0.5) / (senders * (n - 1) - ties + 0.5)))

    overall = float(log_odds(arcs, n))
    density, reciprocity = overall, 0.0
    if structure.reciprocity:
        census = [n * (n - 1) / 2 - arcs + mutual, arcs / 2 - mutual, mutual]
        null, one_way, both = np.log(np.add(census, 0.5))
        density, reciprocity = one_way - null, both + null - 2 * one_way
    share = density / sum(structure.free[:2])
    sender, receiver = (
        free * (log_odds(ties, classes.sizes) - overall + share)
        for ties, free in zip((sent, received), structure.free[:2], strict=True)
    )
    return joined(sender, receiver, reciprocity)

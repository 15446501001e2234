"""Exact draws from a degree model, as a `Simulation` or a `Predictive`."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice, repeat
from typing import TYPE_CHECKING

import numpy as np

from localergm import _core
from localergm.degree.classes import Floats, Structure
from localergm.limits import MAX_DRAWS, MAX_TIES, check_limit
from localergm.network import Network
from localergm.network.ties import Index
from localergm.predict import Networks, Predictive, Simulation
from localergm.predict.predictives import from_graphs
from localergm.predict.quantities import FurtherTerms
from localergm.settings import resolve_seed, resolve_threads, whole_number

if TYPE_CHECKING:
    from localergm.degree.models import DegreeModel

_TIES_AT_ONCE = 2_000_000


def draw_count(draws: int) -> int:
    return whole_number("draws", draws, 1, MAX_DRAWS)


def networks(thetas: Iterable[Floats], net: Network, seed: int, threads: int) -> Iterator[Index]:
    """The ties of one network for each parameter vector, drawn in batches of bounded size."""
    thetas, done, size = iter(thetas), 0, threads
    while batch := list(islice(thetas, size)):
        if net.n_nodes**2 > MAX_TIES:
            check_limit("ties to simulate", max(map(_ties_expected, batch)), MAX_TIES)
        drawn = _core.simulate_dyads(np.stack(batch), net.directed, seed, done, threads)
        yield from drawn
        done += len(drawn)
        size = max(threads, min(8 * size, _TIES_AT_ONCE // (net.n_nodes + max(map(len, drawn)))))


def _ties_expected(theta: Floats) -> int:
    """Roughly, from a fixed sample of the pairs."""
    n = len(theta) // 2
    pairs = np.random.default_rng(0).integers(n, size=(n, 2), dtype=np.uint32)
    return int(n * _core.Dyads(theta, 0 * theta).at(pairs)[:, 1::2].sum())


def simulate(
    theta: Floats,
    structure: Structure,
    net: Network,
    draws: int,
    seed: int | None,
    threads: int | None,
    terms: str | None,
) -> Simulation:
    draws, seed, threads = draw_count(draws), resolve_seed(seed), resolve_threads(threads)
    drawn, nodes = networks(repeat(theta, draws), net, seed, threads), net.with_edges([])
    measured = from_graphs(
        "", nodes, drawn, structure.counts, False, terms=terms, distributions=False, threads=threads
    )
    lazy = Networks(net, draws, partial(_redraw, theta, net, seed))
    return Simulation(measured.statistics, lazy, seed)


def predictive(
    model: "DegreeModel",
    net: Network,
    thetas: Iterable[Floats],
    seed: int | None,
    observed: bool = True,
    *,
    terms: FurtherTerms = None,
    distributions: bool = True,
    threads: int | None = None,
) -> Predictive:
    """A fit matches its own statistics, so by default those that it leaves out are added."""
    seed, threads = resolve_seed(seed), resolve_threads(threads)
    return from_graphs(
        model.name,
        net,
        networks(thetas, net, seed, threads),
        model.structure.counts,
        observed,
        terms=model.structure.checks if terms is None else terms,
        distributions=distributions,
        threads=threads,
        seed=seed,
    )


def _redraw(theta: Floats, net: Network, seed: int, draw: int) -> Index:
    return _core.simulate_dyads(theta[None], net.directed, seed, draw, 1)[0]

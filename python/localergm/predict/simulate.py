"""Simulating networks at given coefficients."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from localergm import _core
from localergm.errors import LocalErgmError
from localergm.models.blocks import Blocks
from localergm.models.bound import BoundModel
from localergm.network import Network
from localergm.predict.coefficients import read_coefficients
from localergm.predict.prior import draw_blocks
from localergm.predict.quantities import FurtherTerms, Quantities
from localergm.predict.scenarios import Scenarios, check_draws, formulas_of
from localergm.predict.simulation import Networks, Simulation
from localergm.settings import resolve_seed, resolve_threads

UNSETTLED = (
    "The sampler mixed slowly at these coefficients, so the draws may be correlated or give the "
    "wrong weight to a sparse or a dense phase. The model is probably close to degenerate."
)
_TIES_IN_A_WINDOW = 5_000_000


def require_nodes(net: Network) -> None:
    if not net.n_nodes:
        raise LocalErgmError("A network needs at least one node to be simulated.")


def simulate(
    bound: BoundModel,
    coef: Any,
    draws: int,
    seed: int | None,
    threads: int | None,
    terms: FurtherTerms,
) -> Simulation:
    net, seed, threads = bound.network, resolve_seed(seed), resolve_threads(threads)
    require_nodes(net)
    within, between = read_coefficients(bound, coef)
    quantities = Quantities(net, formulas_of(bound), terms)
    draws = check_draws(draws, len(quantities.labels))
    labels = draw_blocks(bound, draws, np.random.default_rng(seed))
    scenarios = Scenarios(bound, draws, seed, labels, within[None], between[None])
    tables = scenarios.engine().simulate(_core.Measure(quantities.terms), True, threads)
    replay = _Replay(scenarios, tables["stretch"], threads, tables["most_ties"])
    replay.window = dict(enumerate(tables["networks"]))
    blocks = None
    if not bound.is_global:
        names = bound.blocks.named(np.arange(bound.blocks.n_blocks)).to_numpy()
        blocks = np.broadcast_to(names[labels], (draws, net.n_nodes))
    notes = [] if tables["settled"] else [UNSETTLED]
    statistics = quantities.table(tables["statistics"])
    return Simulation(statistics, Networks(net, draws, replay.edge_index), seed, blocks, notes)


def given_blocks(net: Network, blocks: Any) -> Blocks:
    """The blocks that a user gives: a label for each node, or the name of a node column."""
    if isinstance(blocks, str):
        return Blocks.of(net, blocks)
    if isinstance(blocks, Mapping) or (isinstance(blocks, pl.DataFrame) and blocks.width > 1):
        raise LocalErgmError(
            "blocks must be a label for each node in node order, such as "
            f"post.memberships()['block'], not a {type(blocks).__name__}."
        )
    try:
        if not isinstance(blocks, pl.Series):
            values = np.asarray(blocks, dtype=object).reshape(-1).tolist()
            blocks = pl.Series("blocks", values)
    except (TypeError, ValueError, OverflowError) as error:
        raise LocalErgmError("blocks must hold labels of one type: numbers or text.") from error
    if len(blocks) != net.n_nodes:
        raise LocalErgmError(
            f"blocks has {len(blocks):,} labels, but the network has {net.n_nodes:,} nodes."
        )
    return Blocks.from_labels(blocks)


@dataclass
class _Replay:
    """Draws the networks again from their seed, a window at a time, in place of storing them."""

    scenarios: Scenarios
    stretch: int
    threads: int
    most_ties: int
    window: dict[int, NDArray[np.uint32]] = field(default_factory=dict)

    def edge_index(self, draw: int) -> NDArray[np.uint32]:
        window = self.window
        if draw not in window:
            length = max(1, min(_TIES_IN_A_WINDOW // (self.most_ties + 20), self.scenarios.draws))
            start = draw - draw % length
            found = self.scenarios.engine().replay(
                start, start + length, self.stretch, self.threads
            )
            self.window = window = dict(enumerate(found, start))
        return window[draw]

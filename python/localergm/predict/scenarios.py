"""The blocks and the coefficients of each draw, and their way into the engine."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from localergm import _core, limits
from localergm.formula import parse
from localergm.models.bound import BoundModel
from localergm.models.engine_priors import Floats
from localergm.settings import whole_number


@dataclass(frozen=True, eq=False)
class Scenarios:
    """Coefficients are in the user's units. An axis of length one stands for all.

    Attributes:
        labels: (draw, node).
        within: (draw, block, term).
        between: (draw, term).
    """

    bound: BoundModel
    draws: int
    seed: int
    labels: NDArray[np.integer]
    within: Floats
    between: Floats

    def engine(self) -> _core.Scenarios:
        bound, net = self.bound, self.bound.network
        within = parse(bound.within_formula).bind(
            net,
            standardize=False,
            size_scaling=bound.size_scaling,
            max_out_degree=bound.max_out_degree,
        )
        between = None
        if bound.between_formula is not None:
            between = parse(bound.between_formula).bind(net, standardize=False).terms
        spec = {
            "draws": self.draws,
            "seed": self.seed,
            "labels": np.asarray(self.labels, dtype=np.uint32),
            "within": np.asarray(self.within, dtype=np.float64),
            "between": np.asarray(self.between, dtype=np.float64),
            "most_ties": limits.MAX_SIMULATED_TIES,
        }
        return _core.Scenarios(within.terms, between, spec)

    def n_blocks(self) -> NDArray[np.int64]:
        """The number of blocks that have nodes, in each draw."""
        changes = np.diff(np.sort(self.labels, axis=1, kind="stable"), axis=1) != 0
        return np.broadcast_to(1 + changes.sum(axis=1), self.draws).copy()


def formulas_of(bound: BoundModel) -> list[str]:
    return [text for text in (bound.within_formula, bound.between_formula) if text is not None]


def check_draws(draws: int, values_per_draw: int = 1) -> int:
    draws = whole_number("draws", draws, 1, limits.MAX_DRAWS)
    limits.check_limit("values to store", draws * values_per_draw, limits.MAX_STORED_VALUES)
    return draws

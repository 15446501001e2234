"""The engine's chains for a degree model: where they start, and along which lines they move."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from localergm import _core
from localergm.degree.classes import DegreeClasses, Degrees, Floats, Structure, joined, parts
from localergm.degree.existence import find_levels
from localergm.degree.solution import maximize
from localergm.network.ties import Index

_NUDGE = 0.1


@dataclass(frozen=True, eq=False)
class DegreeChains:
    """A `ChainFactory`. Its vectors are shaped like the parameters, with a class for each node."""

    directed: bool
    priors: dict[str, tuple[float, float]]
    observed: Floats
    centre: Floats
    lines: Floats

    @classmethod
    def of(
        cls,
        degrees: Degrees,
        ties: Index,
        structure: Structure,
        priors: dict[str, tuple[float, float]],
    ) -> DegreeChains:
        classes = DegreeClasses.of(degrees, structure)
        levels = find_levels(degrees, classes, structure, ties)
        ridge = max(max(sd for _, sd in priors.values()) ** -2, 0.01)
        centre = maximize(classes, 0 * levels, structure, 1, ridge).theta
        lines = []
        if not structure.effect_names:
            lines.append(np.array([0.5, 0.5, 0.0]))
        if structure.reciprocity:
            lines.append(_reciprocity_line(classes, structure, centre, ridge))
        # The likelihood is nearly flat along the levels, and single effects cannot follow them
        # where a rise in one must be met by a fall in another.
        if (structure.reciprocity and levels[-1]) or _opposed(classes, levels):
            lines.append(levels / np.abs(levels).max())
        return cls(
            structure.directed,
            priors,
            joined(*degrees),
            _by_node(classes, centre),
            np.array([_by_node(classes, line) for line in lines]),
        )

    @property
    def default_warmup(self) -> int:
        return 100

    @property
    def default_spacing(self) -> int:
        return 1

    def open(
        self, seed: int, indices: list[int], warmup: int, states: list[bytes] | None
    ) -> _core.DegreeChains:
        return _core.DegreeChains(self, seed, indices, warmup, states)


def _by_node(classes: DegreeClasses, vector: Floats) -> Floats:
    sender, receiver, reciprocity = parts(vector)
    return joined(sender[classes.of_node], receiver[classes.of_node], reciprocity)


def _reciprocity_line(
    classes: DegreeClasses, structure: Structure, centre: Floats, ridge: float
) -> Floats:
    """A unit of reciprocity, with the change in the effects that keeps the expected degrees."""
    nudged = centre.copy()
    nudged[-1] += _NUDGE
    free = (*structure.free[:2], False)
    moved, _ = _core.Dyads(nudged, 0 * centre).maximize(
        classes.sizes, classes.observed, free, ridge, 1
    )
    return np.asarray((moved - centre) / _NUDGE)


def _opposed(classes: DegreeClasses, levels: Floats) -> bool:
    """Whether the levels differ among nodes that have some ties but not all."""
    full = classes.sizes * (classes.n_nodes - 1)
    sets = zip(parts(levels)[:2], parts(classes.observed)[:2], strict=True)
    return any(len(np.unique(level[ties % full > 0])) > 1 for level, ties in sets)

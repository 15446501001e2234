"""From the engine's parameters to those reported: centred effects, infinite on the boundary."""

import numpy as np
from numpy.typing import NDArray

from localergm.degree.classes import DegreeClasses, Floats, Structure, joined, parts
from localergm.degree.covariance import Covariance
from localergm.degree.parameters import Parameters
from localergm.degree.solution import DegreeSolution

_SAME_LEVEL = 1e-4


class Identification:
    """Effects are finite if they share the levels of the core: the largest group of senders and
    receivers whose ties are not forced. The others are infinitely far above or below it."""

    def __init__(self, solution: DegreeSolution, structure: Structure, threads: int) -> None:
        self._solution, self._structure = solution, structure
        self._moments = solution.dyads.moments(solution.classes.sizes, threads)
        self._active = self._moments[:, 1, :2].T > 0

    def values(self) -> Parameters:
        solution, classes = self._solution, self._solution.classes
        theta, levels = parts(solution.theta), parts(solution.levels)
        if self._structure.is_beta:
            return Parameters({}, {"beta": _limit(theta[0], levels[0])[classes.of_node]})
        *centres, density_level = self._centres()
        means = [centre @ solution.theta for centre in centres]
        overall = {"density": float(_limit(sum(means), density_level))}
        if self._structure.reciprocity:
            # Where no dyad is left that may or may not be mutual, the mutual ones are forced.
            level = round(levels[2], 6) or float(not self._moments[:, 1, 2].any())
            overall["reciprocity"] = float(_limit(theta[2], level))
        effects = {}
        for side, name in self._sides():
            above = levels[:2][side] - centres[side] @ solution.levels
            if not self._active.any():
                above = _forced_signs(parts(classes.observed)[:2][side], classes)
            effects[name] = _limit(theta[side] - means[side], above)[classes.of_node]
        return Parameters(overall, effects)

    def standard_errors(self) -> Parameters:
        """Infinite for an infinite estimate, and for a finite one that the data leave open."""
        solution, of_node = self._solution, self._solution.classes.of_node
        covariance = Covariance(solution, self._structure, self._moments)
        none = np.zeros(len(solution.classes.sizes))
        # Taken as an arc each way, undirected edges hold twice their information.
        scale = 1.0 if self._structure.directed else np.sqrt(2)
        if self._structure.is_beta:
            errors = covariance.of_nodes((0.5, 0.5), joined(none, none, 0))
            overall, effects = {}, {"beta": scale * errors[of_node]}
        else:
            *centres, _ = self._centres()
            overall = {
                "density": float(scale * covariance.of(centres[0] + centres[1])),
                "reciprocity": covariance.of(joined(none, none, 1)),
            }
            effects = {
                name: covariance.of_nodes((1 - side, side), centres[side])[of_node]
                for side, name in self._sides()
            }
        values = self.values()
        return Parameters(
            {k: overall[k] if np.isfinite(v) else np.inf for k, v in values.overall.items()},
            {k: np.where(np.isfinite(v), effects[k], np.inf) for k, v in values.effects.items()},
        )

    def _sides(self) -> list[tuple[int, str]]:
        names = enumerate(("sender", "receiver"))
        return [(side, name) for side, name in names if getattr(self._structure, name)]

    def _centres(self) -> tuple[Floats, Floats, float]:
        """The combinations that average the core's sender and receiver effects, and its level."""
        classes = self._solution.classes
        none = np.zeros(len(classes.sizes))
        if not self._active.any():
            arcs = parts(classes.observed)[0].sum()
            dense = 2 * arcs > classes.n_nodes * (classes.n_nodes - 1)
            return joined(none, none, 0), joined(none, none, 0), 1.0 if dense else -1.0
        *levels, reciprocity = parts(self._solution.levels)
        (rows, senders), (columns, receivers) = (
            _groups(np.asarray(level), classes.sizes * active)
            for level, active in zip(levels, self._active, strict=True)
        )
        sums, pairs = np.add.outer(rows, columns), np.outer(senders, receivers)
        matched = pairs * (np.abs(sums) < _SAME_LEVEL)
        best = np.argmax(matched if matched.any() and reciprocity <= 0 else pairs)
        row, column = np.unravel_index(best, sums.shape)
        sender, receiver = (
            free * _shares(classes.sizes, np.abs(level - core) < _SAME_LEVEL)
            for free, level, core in zip(
                self._structure.free, levels, (rows[row], columns[column]), strict=False
            )
        )
        return joined(sender, none, 0), joined(none, receiver, 0), float(sums[row, column])


def _limit(value: Floats | float, level: Floats | float) -> Floats:
    return np.where(np.abs(level) < _SAME_LEVEL, value, np.copysign(np.inf, level))


def _forced_signs(totals: Floats, classes: DegreeClasses) -> Floats:
    """Where every dyad is forced there is no core, and the sign says who is above the average."""
    degrees = totals / classes.sizes
    above = (degrees > totals.sum() / classes.n_nodes) | (degrees == classes.n_nodes - 1)
    return np.where(above, 1.0, -1.0)


def _groups(levels: Floats, weights: Floats) -> tuple[Floats, Floats]:
    distinct, group = np.unique(levels.round(6), return_inverse=True)
    return distinct, np.bincount(group, weights).astype(float)


def _shares(sizes: Floats, chosen: NDArray[np.bool_]) -> Floats:
    return np.asarray(sizes * chosen / (sizes @ chosen))

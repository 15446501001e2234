"""Nodes that a degree model cannot tell apart, and their sufficient statistics."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from localergm.limits import MAX_DEGREE_CLASSES, check_limit
from localergm.network.ties import Index, pair_keys
from localergm.storage import storable

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]

# Log-odds that no draw ever goes against.
_FORCING = 200.0


class Structure(NamedTuple):
    """A model's parameters beside the density. Undirected, it has both effects or none."""

    directed: bool
    sender: bool
    receiver: bool
    reciprocity: bool

    @property
    def is_beta(self) -> bool:
        return self.sender and not self.directed

    @property
    def overall_names(self) -> list[str]:
        return ["density"] * (not self.is_beta) + ["reciprocity"] * self.reciprocity

    @property
    def effect_names(self) -> list[str]:
        return ["beta"] if self.is_beta else ["sender"] * self.sender + ["receiver"] * self.receiver

    @property
    def counts(self) -> str:
        """The terms of the sufficient statistics that belong to the whole network."""
        return "edges + mutual" if self.reciprocity else "edges"

    @property
    def checks(self) -> str:
        """The terms on which these models most often fail."""
        return "mutual + ttriple + ctriple" if self.directed else "triangle"

    def n_parameters(self, n_nodes: int) -> int:
        constraints = 0 if self.is_beta else 1
        return len(self.overall_names) + len(self.effect_names) * (n_nodes - constraints)

    @property
    def free(self) -> tuple[bool, bool, bool]:
        """Which parts of a parameter vector move. Without effects, the first holds the density."""
        return self.sender or not self.receiver, self.receiver, self.reciprocity


def parts(vector: Floats) -> tuple[Floats, Floats, float]:
    """The sender effects, receiver effects and reciprocity in one of the engine's vectors."""
    count = len(vector) // 2
    return vector[:count], vector[count:-1], float(vector[-1])


def joined(sender: NDArray[np.number], receiver: NDArray[np.number], reciprocity: float) -> Floats:
    return np.concatenate([sender, receiver, [reciprocity]], dtype=np.float64)


def far_along(theta: Floats, levels: Floats) -> Floats:
    """Finite parameters that act as the limit along `levels`."""
    return np.asarray(theta + (_FORCING + 10 * np.abs(theta).max()) * levels)


class Degrees(NamedTuple):
    """Each node's degrees. An undirected edge counts as an arc each way, and `mutual` is 0."""

    sent: Integers
    received: Integers
    mutual: int = 0

    @classmethod
    def of(cls, ties: Index, n_nodes: int, structure: Structure) -> "Degrees":
        sent, received = (np.bincount(ends, minlength=n_nodes) for ends in ties.T)
        if not structure.directed:
            return cls(sent + received, sent + received)
        return cls(sent, received, int(returned(ties).sum()) // 2 if structure.reciprocity else 0)


def returned(arcs: Index) -> NDArray[np.bool_]:
    """For each of the sorted arcs, whether its reverse is an arc too."""
    keys, reverses = pair_keys(*arcs.T), np.sort(pair_keys(*arcs.T[::-1]))
    return np.asarray(reverses.take(np.searchsorted(reverses, keys), mode="clip") == keys)


@storable
@dataclass(frozen=True, eq=False)
class DegreeClasses:
    """Nodes with the same sufficient statistics, which therefore share their estimates."""

    of_node: Integers
    sizes: Floats
    observed: Floats  # Each class's ties sent, each class's ties received, and the mutual dyads.

    @classmethod
    def of(cls, degrees: Degrees, structure: Structure) -> "DegreeClasses":
        keys = degrees.sent * structure.sender * len(degrees.sent)
        keys += degrees.received * structure.receiver
        distinct = np.unique(keys)
        check_limit("distinct degrees", len(distinct), MAX_DEGREE_CLASSES)
        of_node = np.searchsorted(distinct, keys)
        totals = np.bincount(of_node, degrees.sent), np.bincount(of_node, degrees.received)
        return cls(of_node, np.bincount(of_node).astype(float), joined(*totals, degrees.mutual))

    @property
    def n_nodes(self) -> int:
        return len(self.of_node)

    def means(self, per_node: NDArray[np.number]) -> Floats:
        return np.asarray(np.bincount(self.of_node, per_node) / self.sizes, np.float64)

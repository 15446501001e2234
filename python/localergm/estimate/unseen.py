"""The dependent statistics that no observed tie bears on.

Each term is a sum over scopes: sets of tie variables, such as a block or the ties that one node
sends. Missing ties that no chain of overlapping scopes links to an observed one sum out of the
likelihood, and take with them any statistic that sees only such ties.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from localergm.estimate.part import OF_ONE_DYAD, Part
from localergm.estimate.span import Flags
from localergm.formula.builders import Spec

Indices: TypeAlias = NDArray[np.int64]


class Scopes(NamedTuple):
    """The scopes of one term."""

    of_tie: Indices  # Each missing tie is in the scopes of its column; -1 stands for none.
    sizes: Indices  # In tie variables, observed or not.
    levels: Indices

    def seen(self, hidden: Flags) -> Flags:
        """The scopes with a tie variable that is not among the `hidden` missing ones."""
        members = self.of_tie[:, hidden]
        return np.bincount(members[members >= 0], minlength=len(self.sizes)) < self.sizes

    def linked(self, hidden: Flags) -> Flags:
        """The missing ties in those scopes."""
        return np.asarray(np.append(self.seen(hidden), False)[self.of_tie].any(axis=0))


class Unseen(NamedTuple):
    coefficients: Flags
    is_all: bool  # Whether dyads are independent as far as the observed ties go.


def unseen_dependence(part: Part) -> Unseen:
    design, blocks = part.design, np.unique(part.bound.blocks.labels, return_inverse=True)[1]
    ties = part.bound.network.missing_index.astype(np.int64)
    ties = ties[np.equal(*blocks[ties].T)].T
    specs = list(design.specs)
    if design.max_out_degree is not None:
        specs.append({"kind": "degree", "of": "out"})
    dependent = {
        at: _scopes(spec, ties, blocks, design.directed)
        for at, spec in enumerate(specs)
        if spec["kind"] not in OF_ONE_DYAD
    }
    links = list(dependent.values())
    if part.has_reciprocity:
        keys = ties.min(axis=0) * len(blocks) + ties.max(axis=0)
        dyads, of_tie = np.unique(keys, return_inverse=True)
        links.append(Scopes(of_tie[None], np.full_like(dyads, 2), 0 * dyads))
    hidden, count = np.ones(ties.shape[1], bool), -1
    while count != hidden.sum():
        count = hidden.sum()
        for scopes in links:
            hidden &= ~scopes.linked(hidden)
    flags = [np.zeros(spec.get("width", 1), bool) for spec in specs]
    for at, scopes in dependent.items():
        groups, levels = specs[at].get("groups", 1), scopes.levels[scopes.seen(hidden)]
        # One group holds all levels.
        flags[at].reshape(groups, -1)[:] = ~np.isin(range(groups), levels * (groups > 1))[:, None]
    coefficients = np.concatenate(flags)[design.statistic_of] & ~part.decays
    return Unseen(coefficients, all(flags[at].all() for at in dependent))


def _scopes(spec: Spec, ties: Indices, blocks: Indices, directed: bool) -> Scopes:
    """The ties at a node for a degree, and else those of a block, or of a level in it."""
    codes = np.asarray(spec.get("codes", 0 * blocks), np.int64)
    apart = codes + 1 if spec.get("within") else 0 * codes
    _, firsts, cells, members = np.unique(
        blocks * (apart.max() + 1) + apart,
        return_index=True,
        return_inverse=True,
        return_counts=True,
    )
    inside = np.equal(*cells[ties])
    if spec["kind"] == "degree":
        of_tie = ties[{"out": [0], "in": [1], "total": [0, 1]}[spec["of"] if directed else "total"]]
        sizes, levels = (members[cells] - 1) * (len(of_tie) if directed else 1), codes
    else:
        of_tie, levels = cells[ties[:1]], codes[firsts]
        sizes = members * (members - 1) // (1 if directed else 2)
    return Scopes(np.where(inside, of_tie, -1), sizes * (levels >= 0), levels)

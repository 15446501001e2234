"""The face of the p1 polytope where the mutual dyads are as few or as many as the degrees allow.

No simple rule describes these faces, so linear programs find the levels. Their constraints, one
set for each pair of classes, are added only as candidates break them.
"""

import numpy as np
from numpy.typing import NDArray

from localergm import _core
from localergm.degree.classes import (
    DegreeClasses,
    Floats,
    Integers,
    Structure,
    joined,
    parts,
    returned,
)
from localergm.errors import LocalErgmError
from localergm.network.ties import Index, key_pairs, pair_keys

_FIRST_PARTNERS = 3


def remaining_levels(
    levels: Floats, classes: DegreeClasses, structure: Structure, arcs: Index
) -> Floats:
    """Add to `levels` until they rule out every state that the sufficient statistics rule out."""
    levels = levels + _evident_levels(classes, structure)
    pairs, states = _seen_states(classes, arcs)
    constraints = _first_constraints(pairs, states, classes.sizes)
    count = len(classes.sizes)
    bounds = np.repeat(structure.free, [count, count, 1]).astype(float)
    objective = np.array(_core.inspect_direction(pairs, states, levels, levels)[2])
    while objective.any():
        candidate = _best_direction(objective, constraints, bounds)
        if objective @ candidate < 1e-6:
            break
        broken, least_gap, _ = _core.inspect_direction(pairs, states, levels, candidate)
        if broken:
            constraints = np.concatenate([constraints, broken])
        elif np.isfinite(least_gap):
            levels = levels + candidate / least_gap
            objective = np.array(_core.inspect_direction(pairs, states, levels, levels)[2])
        else:
            break
    return levels


def _evident_levels(classes: DegreeClasses, structure: Structure) -> Floats:
    """The plainest direction where no tie is returned, or all are that the degrees let be."""
    sent, received, mutual = parts(classes.observed)
    none = np.zeros(len(sent))
    if mutual == 0:
        return joined(none, none, -1)
    if structure.sender and structure.receiver and 2 * mutual == np.minimum(sent, received).sum():
        surplus = np.sign(sent - received)
        return joined(surplus - 1, -surplus - 1, 4)
    if 2 * mutual == sent.sum():
        return joined(none - structure.free[0], none - (not structure.free[0]), 2)
    return joined(none, none, 0)


def _seen_states(classes: DegreeClasses, arcs: Index) -> tuple[Index, NDArray[np.uint8]]:
    """Pairs of classes, and a bit for each state seen between them. The rest are all null."""
    tails, heads = classes.of_node.astype(np.uint32)[arcs.T]
    mutual = returned(arcs)
    own = np.arange(len(classes.sizes), dtype=np.uint32)
    forward, backward = pair_keys(tails, heads), pair_keys(heads[~mutual], tails[~mutual])
    keys = np.concatenate([forward, backward, pair_keys(own, own)])
    bits = np.concatenate([np.where(mutual, 8, 2), np.full(len(backward), 4), 0 * own])
    distinct, position = np.unique(keys, return_inverse=True)
    pairs = key_pairs(distinct)
    first, second = pairs.T
    dyads = classes.sizes[first] * (classes.sizes[second] - (first == second))
    states = (np.bincount(position, bits > 0) < dyads).astype(np.uint8)
    np.bitwise_or.at(states, position, bits.astype(np.uint8))
    return pairs, states


def _first_constraints(pairs: Index, states: NDArray[np.uint8], sizes: Floats) -> Integers:
    """All that hold between each class and the largest classes that it has ties with."""
    order = np.lexsort((-sizes[pairs[:, 1]], pairs[:, 0]))
    place = np.arange(len(pairs)) - np.searchsorted(pairs[:, 0], pairs[:, 0])
    chosen = order[place < _FIRST_PARTNERS]
    seen = (states[chosen, None] >> np.arange(4)) & 1
    row, observed, other = np.nonzero(seen[:, :, None] * (1 - np.eye(4)))
    return np.column_stack([pairs[chosen[row]], observed, other]).astype(np.int64)


def _best_direction(objective: Floats, constraints: Integers, bounds: Floats) -> Floats:
    """Rows of `constraints` are two classes, a state, and one that must not score higher."""
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import coo_array

    count = len(bounds) // 2
    a, b, observed, other = constraints.T
    out, back = (observed & 1) - (other & 1), (observed >> 1) - (other >> 1)
    mutual = (observed == 3).astype(float) - (other == 3)
    columns = np.concatenate([a, count + b, b, count + a, np.full(len(a), 2 * count)])
    values = np.concatenate([out, out, back, back, mutual])
    matrix = coo_array((values, (np.tile(np.arange(len(a)), 5), columns)), (len(a), len(bounds)))
    result = milp(
        -objective,
        constraints=LinearConstraint(matrix.tocsc(), lb=0),
        bounds=Bounds(-bounds, bounds),
    )
    if not result.success:
        raise LocalErgmError(f"Could not decide whether the estimate exists: {result.message}")
    return np.asarray(result.x)

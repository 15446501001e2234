"""Checks of what a degree model is given: a network, or a bare degree sequence."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from localergm.degree.classes import Degrees, Structure
from localergm.errors import LocalErgmError
from localergm.network import Network, require_network


def suitable_nodes(net: object, structure: Structure) -> Network:
    """A network of the model's kind, whose ties do not matter."""
    network = require_network(net)
    if network.directed and not structure.directed:
        raise LocalErgmError(
            "BetaModel is for undirected networks, and this one is directed. Use P1Model, or make "
            "the network with symmetrize='either' or 'both'."
        )
    if structure.directed and not network.directed:
        raise LocalErgmError(
            "P1Model is for directed networks, and this one is undirected. Use BetaModel."
        )
    if network.n_nodes < 2:
        raise LocalErgmError(f"A degree model needs at least 2 nodes, not {network.n_nodes}.")
    return network


def observed_degrees(net: object, structure: Structure) -> tuple[Network, Degrees]:
    network = suitable_nodes(net, structure)
    if network.n_missing:
        effects = {"sender": "sender", "receiver": "receiver", "beta": "sociality"}
        terms = " + ".join([structure.counts, *(effects[name] for name in structure.effect_names)])
        raise LocalErgmError(
            f"This network has {network.n_missing:,} missing ties, so its degrees are not known. "
            f"le.ERGM({terms!r}) is the same model, and it allows for missing ties."
        )
    return network, Degrees.of(network.edge_index, network.n_nodes, structure)


def degree_sequence(given: Any, structure: Structure) -> tuple[Network, Degrees]:
    """Nodes without ties, and their degrees, from a sequence or a dict by id."""
    named = isinstance(given, Mapping)
    try:
        values = np.asarray(list(given.values()) if named else given)
    except ValueError:
        values = np.asarray(None)
    if values.ndim != 1 or values.dtype.kind not in "iuf":
        raise LocalErgmError(
            f"Expected an le.Network or a sequence of degrees, not this {type(given).__name__}."
        )
    n = len(values)
    nodes = Network([], list(given), directed=False) if named else Network.empty(n, directed=False)
    suitable_nodes(nodes, structure)
    possible = (values >= 0) & (values < n) & (values == np.floor(values))
    if not possible.all():
        raise LocalErgmError(
            f"With {n:,} nodes a degree is a whole number from 0 to {n - 1:,}, not "
            f"{values[~possible][0]}."
        )
    degrees = values.astype(np.int64)
    if degrees.sum() % 2:
        raise LocalErgmError("No network has these degrees: their sum is odd.")
    return nodes, Degrees(degrees, degrees)

"""Checks that a network's ties are possible under a model's constraints."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from localergm import _core, limits
from localergm.errors import LocalErgmError, listing
from localergm.formula import Design
from localergm.formula.builders import Spec
from localergm.models.blocks import UNKNOWN, Blocks
from localergm.network import Network

IMPOSSIBLE = (
    "The network is impossible under the model: it has a tie that an offset of -Inf forbids, or "
    "lacks one that an offset of Inf forces."
)


def check_out_degrees(net: Network, most: int) -> None:
    over = np.flatnonzero(np.bincount(net.edge_index[:, 0]) > most)
    if over.size:
        raise LocalErgmError(
            f"max_out_degree is {most}, but these nodes send more ties: "
            f"{listing(net.nodes['id'].gather(over))}."
        )


def check_offsets(net: Network, blocks: Blocks, within: Design, between: Design | None) -> None:
    """Refuse ties that an infinite offset rules out, wherever the unknown blocks may lie."""
    inside, across = infinite_offsets(within), infinite_offsets(between)
    if blocks.observed:
        _require_possible(net, inside, blocks.labels, between=False)
        _require_possible(net, across, blocks.labels, between=True)
    else:
        everywhere = [spec for spec in inside if any(_same(spec, other) for other in across)]
        _require_possible(net, everywhere, np.zeros_like(blocks.labels), between=False)


def infinite_offsets(design: Design | None) -> list[Spec]:
    specs = [] if design is None else design.specs
    return [spec for spec in specs if np.isinf(spec.get("offset", 0)).any()]


def _same(first: Spec, second: Spec) -> bool:
    return first.keys() == second.keys() and all(np.array_equal(first[k], second[k]) for k in first)


def _require_possible(
    net: Network, offsets: list[Spec], labels: NDArray[np.int32], *, between: bool
) -> None:
    if not offsets:
        return
    compact = np.unique(labels, return_inverse=True)[1].astype(np.uint32)
    choices = _core.Choices(
        _core.Terms(offsets, net.n_nodes, net.directed),
        _core.Observed(net.edge_index, net.missing_index, compact, 1),
        between=between,
        # A missing tie may take the value that satisfies a dyad-dependent offset.
        conditional=not net.n_missing,
        most_classes=limits.MAX_MATRIX_NODES,
    )
    if choices.evaluate(np.empty(0), np.empty(0))[0] == -np.inf:
        raise LocalErgmError(IMPOSSIBLE)


def confine_to_blocks(net: Network, blocks: Blocks) -> Blocks:
    """`blocks` when no tie may cross them: a node of unknown block joins that of its neighbours."""
    if blocks.latent:
        return blocks
    labels = blocks.labels.copy()
    neighbours = defaultdict(list)
    for tail, head in net.edge_index[(labels[net.edge_index] == UNKNOWN).any(axis=1)].tolist():
        neighbours[tail].append(head)
        neighbours[head].append(tail)
    reached = [node for node in neighbours if labels[node] != UNKNOWN]
    for node in reached:
        for other in neighbours[node]:
            if labels[other] == UNKNOWN:
                labels[other] = labels[node]
                reached.append(other)
    crossing = net.edge_index[labels[net.edge_index[:, 0]] != labels[net.edge_index[:, 1]]]
    if len(crossing):
        tails, heads = (net.nodes["id"].gather(ends) for ends in crossing.T)
        raise LocalErgmError(
            "between=None says that no tie between blocks can occur, but these ties join two "
            f"blocks: {listing(zip(tails, heads, strict=True), most=5)}. "
            "Model them with between='edges', or remove them."
        )
    return replace(blocks, labels=labels)

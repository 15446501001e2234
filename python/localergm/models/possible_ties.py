"""Checks that a network's ties are possible under a model's constraints."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from localergm.errors import LocalErgmError, listing
from localergm.models.blocks import UNKNOWN, Blocks
from localergm.network import Network


def check_out_degrees(net: Network, most: int) -> None:
    over = np.flatnonzero(np.bincount(net.edge_index[:, 0]) > most)
    if over.size:
        raise LocalErgmError(
            f"max_out_degree is {most}, but these nodes send more ties: "
            f"{listing(net.nodes['id'].gather(over))}."
        )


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

"""The first step of a two-step fit: find the blocks (Babkin, Stewart and Schweinberger 2020)."""

import heapq
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from localergm import _core
from localergm.errors import LocalErgmError
from localergm.estimate.redraw import redraw
from localergm.limits import MAX_NODE_KINDS
from localergm.models.blocks import UNKNOWN, Blocks
from localergm.models.bound import BoundModel
from localergm.network import Network

Labels = NDArray[np.integer]

# The array in which a term keeps its node attribute. `factor` and `covariate` terms only make some
# nodes more active than others, which the correction for degrees covers.
_ATTRIBUTE = {"match": "codes", "mix": "codes", "absdiff": "values"}

_SMALL_BLOCK = 12  # Nodes.

_BIASED = (
    "Most nodes are in small blocks, where that bias can be large: the coefficient of edges within "
    "blocks tends to be too high, and those of triangle-like terms too low."
)
_REDRAWN = (
    "Most nodes are in small blocks. To remove most of that bias, the blocks of loosely tied nodes "
    "were drawn at random under the fitted model. Other seeds show how much the draw matters."
)
_IGNORED = (
    "The search for blocks could not adjust for every covariate, so the blocks may reflect them. "
    f"It adjusts for node attributes with up to {MAX_NODE_KINDS} combinations of levels, and not "
    "for edgecov. The coefficients are fitted with all terms."
)


class Found(NamedTuple):
    blocks: Blocks
    notes: list[str]


def find_blocks(bound: BoundModel, seed: int, threads: int) -> Found:
    """A block for every node, and what the reader of the fit should know about them."""
    net, known = bound.network, bound.blocks
    if known.observed:
        return Found(known, [])
    exact = known.partition == "dirichlet"
    if exact and known.n_blocks > net.n_nodes:
        raise LocalErgmError(
            f"Cannot find {known.n_blocks:,} blocks among {net.n_nodes:,} nodes. Ask for fewer, or "
            "let the data choose with blocks=le.StickBreaking()."
        )
    if bound.between is None:
        labels, notes = _whole_components(net, known), []
    else:
        kinds, complete = _node_kinds(bound)
        notes = [] if complete else [_IGNORED]
        labels = _core.find_blocks(
            net.n_nodes,
            net.directed,
            net.edge_index,
            net.missing_index,
            kinds=kinds,
            observed=known.labels[:0] if known.latent else known.labels,
            n_blocks=known.n_blocks,
            exact=exact,
            seed=seed,
            threads=threads,
        )
    if known.latent:
        if labels.any() and np.median(np.bincount(labels)[labels]) <= _SMALL_BLOCK:
            drawn = redraw(bound, labels, seed ^ 4, threads)
            labels = labels if drawn is None else drawn
            notes.insert(0, _BIASED if drawn is None else _REDRAWN)
        labels = _largest_first(labels)
    found = Blocks(labels.astype(np.int32), int(labels.max()) + 1, names=known.names)
    return Found(found, _describe(known, found) + notes)


def _node_kinds(bound: BoundModel) -> tuple[NDArray[np.uint32], bool]:
    """Each node's combination of levels, and whether that covers the covariates of the model."""
    kinds, complete = np.zeros(bound.network.n_nodes, dtype=np.intp), True
    for design in filter(None, (bound.between, bound.within)):
        for spec in design.specs:
            if spec["kind"] == "edgecov":
                complete = False
            elif spec["kind"] in _ATTRIBUTE:
                levels = np.unique(spec[_ATTRIBUTE[spec["kind"]]], return_inverse=True)[1]
                combined = np.unique(levels * MAX_NODE_KINDS + kinds, return_inverse=True)[1]
                if combined.max() < MAX_NODE_KINDS:
                    kinds = combined
                else:
                    complete = False
    return kinds.astype(np.uint32), complete


def _whole_components(net: Network, known: Blocks) -> Labels:
    """No tie may cross blocks, so each component joins the block that is smallest so far."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ties = coo_array((np.ones(net.n_edges, np.int8), net.edge_index.T), (net.n_nodes,) * 2)
    count, components = connected_components(ties, directed=False)
    sizes, block_of = np.bincount(components), np.full(count, UNKNOWN)
    block_of[components] = known.labels
    filled = np.bincount(known.labels[known.labels != UNKNOWN], minlength=known.n_blocks)
    smallest = sorted((size, block) for block, size in enumerate(filled.tolist()))
    free = np.flatnonzero(block_of == UNKNOWN)
    for component in free[np.argsort(-sizes[free], kind="stable")].tolist():
        size, block = smallest[0]
        heapq.heapreplace(smallest, (size + int(sizes[component]), block))
        block_of[component] = block
    return block_of[np.asarray(components, dtype=np.intp)]


def _largest_first(labels: Labels) -> Labels:
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


def _describe(known: Blocks, found: Blocks) -> list[str]:
    count, sizes = found.n_blocks, np.bincount(found.labels)
    alone = np.count_nonzero(sizes == 1)
    if not known.latent:
        unknown = np.count_nonzero(known.labels == UNKNOWN)
        what = f"the block of {unknown:,} of the nodes"
    elif count == 1:
        what = "one block"
    else:
        what = f"{count:,} blocks" + (f" ({alone:,} of one node)" if alone else "")
    notes = [
        f"This fit first found {what} from the ties, and then took that as known. The standard "
        "errors are conditional on the blocks: they leave out the uncertainty about them, and "
        "the bias of choosing dense ones. Use sample to include both."
    ]
    if known.partition == "dirichlet" and count < known.n_blocks:
        notes.append(
            f"With between=None a block is made of whole components, so {known.n_blocks:,} "
            "blocks could not be found."
        )
    elif known.partition == "stick_breaking" and 1 < count == known.n_blocks < len(found.labels):
        notes.append(f"The search reached max_blocks={count:,}. The data may support more blocks.")
    return notes

"""Small blocks drawn under the fitted model, by stochastic EM (Celeux and Diebolt 1985).

The best partition pairs off loose nodes along any tie, and leaves out the members that happen to
have no tie in their block. Its small blocks are therefore far denser than the true ones. A draw
from the distribution of the partition, at the coefficients that fit such draws, is not.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from localergm import _core
from localergm.estimate import exact
from localergm.estimate.independent import independent_fit
from localergm.estimate.part import FAR, Part
from localergm.estimate.span import Floats
from localergm.models.blocks import Blocks
from localergm.models.bound import BoundModel
from localergm.models.possible_ties import infinite_offsets
from localergm.network.ties import key_pairs, pair_keys

_LARGEST = 16  # Nodes in a block that may change.
_LOOSE = 3  # Partners in its block of a node that may move.
_FEWEST_BLOCKS = 30  # From fewer, the distribution of sizes cannot be learnt.
# Ties say little about the smallest blocks, so plain EM would creep.
_ROUNDS, _MOMENTUM = 40, 0.7


def redraw(
    bound: BoundModel, labels: NDArray[np.integer], seed: int, threads: int
) -> NDArray[np.integer] | None:
    """The drawn labels, or None where the method does not apply.

    Each round fits the pseudo-likelihood and the sizes of the blocks, then moves loose nodes.
    """
    is_plain = not (bound.network.n_missing or infinite_offsets(bound.within))
    if bound.between is None or not is_plain or (np.bincount(labels) > 1).sum() < _FEWEST_BLOCKS:
        return None
    known = bound.blocks

    def given(labels: NDArray[np.integer]) -> BoundModel:
        return replace(bound, blocks=Blocks(labels.astype(np.int32), int(labels.max()) + 1))

    between = Part(given(labels), bound.between, True, threads)
    apart = independent_fit(between, between.choices(conditional=False))
    counts = known.n_blocks if known.partition == "dirichlet" else 1, known.n_blocks
    terms = bound.within.terms, between.terms
    chain = _core.Redraw(*terms, between.observed, _loose_nodes(bound, labels), counts, seed)
    points: list[Floats] = []
    for _ in range(_ROUNDS):
        part = Part(given(labels), bound.within, False, threads)
        choices = part.choices(conditional=True)
        fit = exact.maximize(part, choices, np.zeros(len(part.labels)))
        if not part.moves_on(fit.face):
            break  # Annealing cannot normalize a dependent term that is infinite.
        point = np.concatenate([_log_size_weights(labels), fit.theta])
        points.append(point + _MOMENTUM * (points[-1] - points[-2]) if points[1:] else point)
        weights, theta = np.split(points[-1], [_LARGEST])
        labels = chain.sweep(theta + FAR * fit.face, apart.theta + FAR * apart.face, weights)
    return np.unique(labels, return_inverse=True)[1] if points else None


def _loose_nodes(bound: BoundModel, labels: NDArray[np.integer]) -> NDArray[np.uint32]:
    ties = bound.network.edge_index
    tails, heads = ties[np.equal(*labels[ties].T)].T
    pairs = key_pairs(np.unique(pair_keys(tails, heads, ordered=False)))
    partners = np.bincount(pairs.ravel(), minlength=len(labels))
    return np.flatnonzero(partners <= _LOOSE).astype(np.uint32)


def _log_size_weights(labels: NDArray[np.integer]) -> Floats:
    """The prior weight of a block of each size, under which sizes are about as common as here."""
    counts = np.bincount(np.bincount(labels), minlength=_LARGEST + 1)[1 : _LARGEST + 1]
    return np.asarray(np.log1p(counts) + np.log(np.arange(1, _LARGEST + 1)).cumsum())

"""The inverse of the Fisher information, without a matrix over the nodes or the classes.

The information is a 2 x 2 block for each node plus a part that is a smooth function of two nodes'
effects, and so has low rank. A randomized range finder (Halko, Martinsson and Tropp 2011) takes
that part to nine digits, and the inverse is again blocks plus low rank.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from localergm.degree.classes import Floats, Structure
from localergm.degree.solution import DegreeSolution

_TOLERANCE = 1e-9
_PROBES = 48


class _Form(NamedTuple):
    """A quadratic form in the nodes' effects and the reciprocity."""

    blocks: Floats  # Of the mean effects of each class.
    spread: Floats  # Of one node's departure from the mean of its class.
    last: float  # Of the reciprocity.
    factors: Floats
    weights: Floats

    def times(self, vector: Floats) -> Floats:
        local = _blocks_times(self.blocks, self.last, vector[:, None])[:, 0]
        return local + self.factors @ (self.weights * (vector @ self.factors))

    def of_nodes(self, own: Floats, centre: Floats) -> Floats:
        factors = np.tensordot(own, _by_set(self.factors), 1)
        alone = (self.blocks + self.spread) @ own @ own + factors**2 @ self.weights
        shared = self.times(centre)
        return np.asarray(alone - 2 * own @ _by_set(shared) + centre @ shared)


class Covariance:
    """Standard errors of combinations of the parameters: infinite where the data leave one open."""

    def __init__(self, solution: DegreeSolution, structure: Structure, moments: Floats) -> None:
        sizes, free = solution.classes.sizes, np.array(structure.free, float)
        _, variance, covariance = moments.transpose(1, 0, 2)
        own = _symmetric(variance[:, 0], covariance[:, 0], variance[:, 1])
        own = (own + solution.ridge * np.eye(2)) * np.outer(free[:2], free[:2])
        values, axes = np.linalg.eigh(own)
        idle = values <= 1e-12 * values[:, 1:]
        whiten = axes / np.sqrt(np.where(idle, np.inf, values))[:, None]

        # The low-rank part counts a node as its own partner, so the blocks take that out again.
        classes = np.arange(len(sizes), dtype=np.uint32)
        out, both, back = _arc_covariances(solution.dyads.at(np.column_stack([classes] * 2)).T)
        whitened = _transposed(whiten) @ (own - _symmetric(both, (out + back) / 2, both)) @ whiten
        shares, turn = np.linalg.eigh(whitened + idle[:, None] * np.eye(2))
        whiten = whiten @ turn
        kept = np.where(shares > 0.05, shares, 1.0)
        root = whiten / np.sqrt(kept * sizes[:, None])[:, None]
        information = free[2] * sizes @ variance[:, 2] / 2
        last = information**-0.5 if information > 0 else 0.0
        with_reciprocity = (sizes[:, None] * covariance[:, 1:]).T.ravel()
        left_over = np.append((shares / kept - 1).T.ravel(), 0)[:, None]

        def beyond_blocks(vectors: Floats) -> Floats:
            effects = _blocks_times(root, last, vectors)
            product = _between_nodes(solution, effects)
            product[:-1] += np.outer(with_reciprocity, effects[-1])
            product[-1] = with_reciprocity @ effects[:-1]
            product = _blocks_times(_transposed(root), last, product)
            product += left_over * vectors
            return product

        with _one_blas_thread():
            values, vectors = _eigenpairs(beyond_blocks, len(left_over))
        factors, flat = _blocks_times(root, last, vectors), 1 + values < _TOLERANCE
        others, still = (1 - 1 / sizes)[:, None], shares < _TOLERANCE
        self._variance = _Form(
            root @ _transposed(root),
            _sandwich(whiten, others / np.where(still, np.inf, shares)),
            last**2,
            factors,
            1 / np.where(flat, np.inf, 1 + values) - 1,
        )
        self._flatness = _Form(
            _sandwich(axes, idle / sizes[:, None]),
            _sandwich(axes, others * idle) + _sandwich(whiten, others * still),
            float(last == 0),
            factors[:, flat],
            np.ones(flat.sum()),
        )

    def of(self, combination: Floats) -> float:
        forms = (self._variance, self._flatness)
        return float(_error(*(combination @ form.times(combination) for form in forms)))

    def of_nodes(self, own: tuple[float, float], centre: Floats) -> Floats:
        """For a node of each class: of `own` times its effects, less the combination `centre`."""
        forms = (self._variance, self._flatness)
        return _error(*(form.of_nodes(np.array(own), centre) for form in forms))


def _error(variance: Floats, flatness: Floats) -> Floats:
    variance = np.maximum(variance, 0)
    return np.where(flatness > 1e-11 + _TOLERANCE * variance, np.inf, np.sqrt(variance))


def _arc_covariances(states: Floats) -> tuple[Floats, Floats, Floats]:
    """The variance of the arc out, its covariance with the arc back, and the variance of that."""
    null, out, back, both = states
    return (out + both) * (null + back), null * both - out * back, (back + both) * (null + out)


def _between_nodes(solution: DegreeSolution, effects: Floats) -> Floats:
    """The covariances between the degrees of two nodes, times each column of `effects`."""
    sizes = solution.classes.sizes[:, None]
    sender, receiver = sizes * _by_set(effects)
    product = np.zeros_like(effects)
    sent, received = _by_set(product)
    for rows, states in solution.row_blocks():
        out, both, back = _arc_covariances(states)
        sent[rows] = sizes[rows] * (both @ sender + out @ receiver)
        received[rows] = sizes[rows] * (back @ sender + both @ receiver)
    return product


def _eigenpairs(times: Callable[[Floats], Floats], size: int) -> tuple[Floats, Floats]:
    """The eigenvalues of a symmetric operator that are not negligible, and their vectors."""
    basis, rng = np.empty((size, 0)), np.random.default_rng(0)
    while 4 * (probes := max(_PROBES, basis.shape[1])) < size:
        found = times(rng.standard_normal((size, probes)))
        found, triangle = np.linalg.qr(found - basis @ (basis.T @ found))
        turn, lengths, _ = np.linalg.svd(triangle)
        found = found @ turn[:, lengths > _TOLERANCE]
        basis = np.hstack([basis, np.linalg.qr(found - basis @ (basis.T @ found))[0]])
        if found.shape[1] <= probes - 8:
            values, turn = np.linalg.eigh(basis.T @ times(basis))
            return values, basis @ turn
    # The operator is small, or its rank is too high for probes to pay.
    values, vectors = np.linalg.eigh(times(np.eye(size)))
    return values, vectors


def _one_blas_thread() -> Any:
    """The products are small, so further threads would spend their time waiting."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _by_set(vectors: Floats) -> Floats:
    """A view of the effects in parameter vectors, with an axis for sender and receiver."""
    return vectors[:-1].reshape(2, len(vectors) // 2, *vectors.shape[1:])


def _blocks_times(blocks: Floats, last: float, vectors: Floats) -> Floats:
    sender, receiver = _by_set(vectors)
    sets = [row[:, :1] * sender + row[:, 1:] * receiver for row in blocks.transpose(1, 0, 2)]
    return np.vstack([*sets, last * vectors[-1:]])


def _symmetric(first: Floats, off: Floats, second: Floats) -> Floats:
    return np.stack([first, off, off, second], axis=1).reshape(-1, 2, 2)


def _transposed(blocks: Floats) -> Floats:
    return blocks.transpose(0, 2, 1)


def _sandwich(blocks: Floats, diagonals: Floats) -> Floats:
    return (blocks * diagonals[:, None]) @ _transposed(blocks)

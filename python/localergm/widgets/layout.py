"""Where to draw the nodes. Nodes have radius 1 and never overlap.

A small network is laid out whole. In a large one each block (or, without blocks, each component)
is an island, so that time grows with the ties and blocks stay apart however many there are.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from localergm.widgets.page import Floats

Indices = NDArray[np.intp]

WHOLE_UP_TO = 120  # Nodes or islands in one exact layout, whose cost is cubic.
CLEARANCE = 1.45  # Half the least distance between nodes.
BETWEEN_BLOCKS = 2.2  # The length of a tie between blocks, as a multiple of one within.
ASPECT = 1.9


def positions(edges: NDArray[np.integer], block: NDArray[np.integer]) -> Floats:
    """An (n, 2) array for the nodes, given each one's block."""
    ties, n = edges.astype(np.intp), len(block)
    if n <= WHOLE_UP_TO:
        shared = block[:, None] == block
        lengths = np.where(shared & (np.ptp(block) > 0), 2.0, np.inf)
        tails, heads = ties.T
        lengths[tails, heads] = np.where(shared[tails, heads], 1, BETWEEN_BLOCKS)
        points = _stress(lengths[None])
        points = _resized(points, 2.4 * np.sqrt(n)) * [1.25, 0.9]
        return np.asarray(_separate(points, np.full(n, CLEARANCE))[0])
    groups = block if np.ptp(block) else _components(n, ties)
    island = np.unique(groups, return_inverse=True)[1]
    points = _islands(ties[island[ties[:, 0]] == island[ties[:, 1]]], island)
    radii = np.zeros(island.max() + 1)
    np.maximum.at(radii, island, np.hypot(*points.T) + 2 * CLEARANCE)
    centres = _cluster(radii, island[ties]) if len(radii) <= WHOLE_UP_TO else _shelves(radii)
    return np.asarray(points + centres[island])


def _components(n: int, ties: Indices) -> Indices:
    graph = coo_array((np.ones(len(ties)), tuple(ties.T)), shape=(n, n))
    return np.asarray(connected_components(graph, directed=False)[1])


def _islands(ties: Indices, island: Indices) -> Floats:
    """Each node's place around its island's centre. Islands of one size are laid out together."""
    sizes = np.bincount(island)
    order = np.argsort(island, kind="stable")
    rank = np.argsort(order) - (np.cumsum(sizes) - sizes)[island]
    points = np.zeros((len(island), 2))
    for size in np.unique(sizes[sizes > 1]):
        members = order[sizes[island[order]] == size].reshape(-1, size)
        own = ties[sizes[island[ties[:, 0]]] == size]
        which = np.searchsorted(island[members[:, 0]], island[own[:, 0]])
        if size > WHOLE_UP_TO:
            for i, nodes in enumerate(members):
                points[nodes] = _fill_disc(_spectral(size, rank[own[which == i]]))
            continue
        lengths = np.full((len(members), size, size), np.inf)
        lengths[which, rank[own[:, 0]], rank[own[:, 1]]] = 1
        placed = _resized(_stress(lengths), 1.3 * np.sqrt(size))
        placed = _separate(placed, np.full(size, CLEARANCE))
        points[members] = placed - (placed.min(1, keepdims=True) + placed.max(1, keepdims=True)) / 2
    return points


def _resized(points: Floats, spread: float) -> Floats:
    """A stack of centred layouts, scaled to a root-mean-square distance from the centre."""
    squares = np.square(points).sum(axis=2, keepdims=True).mean(axis=1, keepdims=True)
    return np.asarray(points * spread / np.sqrt(squares).clip(1e-9))


def _distances(points: Floats) -> Floats:
    x, y = points[..., 0], points[..., 1]
    squares = np.square(x[:, None] - x[..., None]) + np.square(y[:, None] - y[..., None])
    return np.asarray(np.sqrt(squares))


def _stress(lengths: Floats) -> Floats:
    """Stress majorization (Gansner, Koren and North 2004) of a stack of tie-length matrices.

    The result is centred, with its long axis across.
    """
    n = lengths.shape[1]
    apart = ~np.eye(n, dtype=bool)
    paths = np.where(apart, np.minimum(lengths, lengths.swapaxes(1, 2)), 0)
    for k in range(n):
        np.minimum(paths, paths[:, :, k, None] + paths[:, None, k], out=paths)
    longest = np.where(np.isinf(paths), 0, paths).max(axis=(1, 2), keepdims=True)
    paths = np.where(np.isinf(paths), 0.7 * longest + 1.5, paths)
    centring = np.eye(n) - 1 / n
    values, vectors = np.linalg.eigh(-centring @ np.square(paths) @ centring / 2)
    points = np.random.default_rng(0).normal(0, 0.05, (len(paths), n, 2))
    points[..., : min(n, 2)] += (vectors * np.sqrt(values.clip(0))[:, None])[..., :-3:-1]
    weights = apart / np.square(paths + ~apart)
    solve = np.linalg.inv(np.eye(n) * weights.sum(axis=2, keepdims=True) - weights + 1 / n)
    for _ in range(60):
        pull = weights * paths / _distances(points).clip(1e-9)
        points = solve @ (pull.sum(axis=2, keepdims=True) * points - pull @ points)
    return np.asarray(points @ np.linalg.eigh(points.swapaxes(1, 2) @ points)[1][..., ::-1])


def _separate(points: Floats, radii: Floats, gravity_rounds: int = 0) -> Floats:
    """Push apart a stack of sets of discs, after drawing them together for some rounds."""
    n = len(radii)
    needed = (radii[:, None] + radii) * ~np.eye(n, dtype=bool)
    yielding = np.square(radii) / (np.square(radii)[:, None] + np.square(radii))
    points = points + np.random.default_rng(0).normal(0, 1e-3, points.shape)
    for round_ in range(gravity_rounds + 40):
        if round_ < gravity_rounds:
            points *= [0.995, 0.98]
        push = (needed / _distances(points).clip(1e-9) - 1).clip(0) * yielding
        points = points + push.sum(axis=2, keepdims=True) * points - push @ points
    crowding = (needed / _distances(points).clip(1e-9)).max(axis=(1, 2), keepdims=True)
    return np.asarray(points * crowding.clip(1))


def _spectral(n: int, ties: Indices) -> Floats:
    """Two slow eigenvectors of a regularized random walk, by power iteration."""
    tails, heads = np.concatenate([ties, ties[:, ::-1]]).T
    degrees = np.bincount(tails, minlength=n) + 1 + len(tails) / n / 4
    points = np.random.default_rng(0).normal(size=(n, 2))
    for _ in range(150):
        sums = np.column_stack([np.bincount(tails, along[heads], n) for along in points.T])
        points = points + sums / degrees[:, None]
        points = np.linalg.qr(points - np.average(points, axis=0, weights=degrees))[0]
    return points


def _fill_disc(points: Floats) -> Floats:
    """Move the points to evenly spread spots in a disc, halving both sets at their medians."""
    n = len(points)
    turns = np.arange(n) * np.pi * (3 - np.sqrt(5))
    reach = 1.3 * CLEARANCE * np.sqrt(np.arange(n) + 0.5)
    spots = reach[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])
    order = np.arange(n)
    for level in range(n.bit_length()):
        cell = (np.arange(n) << level) // n
        order = order[np.lexsort((points[order, level % 2], cell))]
        spots = spots[np.lexsort((spots[:, level % 2], cell))]
    return np.asarray(spots[np.argsort(order)])


def _cluster(radii: Floats, ties: Indices) -> Floats:
    """Centres that pack the islands, with those that share many ties near each other."""
    counts = np.zeros((len(radii), len(radii)))
    np.add.at(counts, tuple(ties.T), 1)
    np.fill_diagonal(counts, 0)
    closeness = (counts + counts.T) / np.square(radii[:, None] * radii)
    lengths = 3 - 2 * np.sqrt(closeness / closeness.max().clip(1e-12))
    centres = _stress(lengths[None]) * np.sqrt(np.square(radii).sum())
    return np.asarray(_separate(centres, radii, gravity_rounds=250)[0])


def _shelves(radii: Floats) -> Floats:
    """Centres in columns, largest island first."""
    height = max(2 * np.sqrt(np.square(radii).sum() / ASPECT), 2 * radii.max())
    centres = np.zeros((len(radii), 2))
    left = top = width = 0.0
    for i in np.argsort(-radii, kind="stable"):
        if top + 2 * radii[i] > height:
            left, top = left + width, 0.0
        if not top:
            width = 2 * radii[i]
        centres[i] = left + width / 2, top + radii[i]
        top += 2 * radii[i]
    return centres

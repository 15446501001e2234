import numpy as np
import pytest
from planted import planted
from scipy.spatial import KDTree

from localergm.widgets.layout import positions

NO_TIES = np.empty((0, 2), dtype=np.uint32)


def ring(n):
    return np.column_stack([np.arange(n), (np.arange(n) + 1) % n])


def star(n):
    return np.column_stack([np.zeros(n - 1, dtype=int), np.arange(1, n)])


@pytest.mark.parametrize(
    ("edges", "block"),
    [
        (NO_TIES, np.zeros(1, dtype=int)),
        (NO_TIES, np.zeros(2, dtype=int)),
        (NO_TIES, np.zeros(500, dtype=int)),
        (star(60), np.zeros(60, dtype=int)),
        (star(400), np.zeros(410, dtype=int)),
        (np.argwhere(np.triu(np.ones((30, 30)), 1)), np.arange(30)),
        (ring(900), np.minimum(np.arange(900) // 200, 2)),
        (ring(900), np.arange(900) // 3),
    ],
)
def test_nodes_never_overlap(edges, block):
    points = positions(edges, block)
    assert points.shape == (len(block), 2)
    assert KDTree(points).query_pairs(2.0) == set()


@pytest.mark.parametrize("n_nodes", [60, 400, 2000])
def test_a_node_lies_nearest_to_one_of_its_own_block(n_nodes):
    net, block = planted(n_nodes, 1)
    points = positions(net.edge_index, block)
    nearest = KDTree(points).query(points, 2)[1][:, 1]
    assert (block[nearest] == block).mean() > 0.8


def test_tied_nodes_lie_near_each_other_in_a_large_component():
    grid = np.arange(625).reshape(25, 25)
    edges = np.concatenate([np.stack([g[:-1].ravel(), g[1:].ravel()], 1) for g in (grid, grid.T)])
    points = positions(edges, np.zeros(625, dtype=int))
    lengths = np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1)
    assert lengths.mean() < 0.15 * np.ptp(points[:, 0])

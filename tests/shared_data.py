"""The reference material beside the project. Tests that need it skip when it is absent."""

from pathlib import Path

import pytest

import localergm as le

SHARED = Path(__file__).resolve().parents[2] / "shared"
DIRECTED = {"sampson", "classes", "state_twitter"}


def shared_path(relative):
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"../shared/{relative} is absent")
    return path


def shared_network(name):
    edges, nodes = (shared_path(f"data/{name}_{part}.csv") for part in ("edges", "nodes"))
    return le.read_network(edges, nodes=nodes, directed=name in DIRECTED)

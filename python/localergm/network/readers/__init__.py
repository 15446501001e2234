"""Read a network from a file."""

from os import PathLike
from typing import Any

import polars as pl

from localergm.network.network import Network


def read_network(
    path: str | PathLike[str],
    nodes: Any = None,
    directed: bool | None = None,
    relation: str | None = None,
) -> Network:
    """Read a CSV edge list, with a node table if there is one."""
    if isinstance(nodes, str | PathLike):
        first = pl.read_csv(nodes, n_rows=0).columns[0]
        nodes = pl.read_csv(nodes, schema_overrides={first: pl.String}, infer_schema_length=None)
    return Network(pl.read_csv(path, infer_schema=False), nodes, directed=directed)

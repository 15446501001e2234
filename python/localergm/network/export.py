"""Write a network as CSV."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from localergm.errors import LocalErgmError
from localergm.network.csv_guard import csv_bytes
from localergm.paths import PathName
from localergm.storage import atomic_write, check_writable

if TYPE_CHECKING:
    from localergm.network.network import Network


def write_csv(net: "Network", path: PathName, nodes: PathName | None) -> None:
    if nodes is not None and check_writable(nodes).resolve() == check_writable(path).resolve():
        raise LocalErgmError("The ties and the node table need a file each.")
    parts = [net.edges]
    if net.n_missing:
        parts = [
            net.edges.with_columns(weight=pl.lit("1")),
            net.missing.with_columns(weight=pl.lit("NA")),
        ]
    if nodes is None:
        listed = np.zeros(net.n_nodes, bool)
        listed[net.edge_index] = listed[net.missing_index] = True
        parts.append(net.nodes.filter(~listed).select(source="id"))
    tables = [(path, pl.concat(parts, how="diagonal")), (nodes, net.nodes)]
    for file, table in tables:
        if file is not None:
            with atomic_write(file) as stream:
                stream.write(csv_bytes(table))

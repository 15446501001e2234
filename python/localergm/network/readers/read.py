"""Read a network from a file of any supported format."""

from os import PathLike
from typing import Any

import polars as pl

from localergm.network.edge_lists import Weight
from localergm.network.network import Network, with_node_table
from localergm.network.nodes import user_table
from localergm.network.readers.doubts import check_ids, doubts
from localergm.network.readers.files import NodeSource, file_nodes, file_ties, reading
from localergm.network.readers.grid import Grid
from localergm.network.readers.node_files import grid_nodes
from localergm.network.readers.options import Layout, Options
from localergm.network.tables import as_ids
from localergm.network.ties import Symmetrize
from localergm.paths import PathName, existing_file


def read_network(
    path: PathName,
    nodes: Any = None,
    directed: bool | None = None,
    relation: str | None = None,
    *,
    threshold: float | None = None,
    symmetrize: Symmetrize | None = None,
    layout: Layout | None = None,
    source: str | None = None,
    target: str | None = None,
    weight: Weight = None,
    header: bool | None = None,
    skip_rows: int = 0,
    separator: str | None = None,
    encoding: str | None = None,
) -> Network:
    """Read an edge list, a matrix or a nomination list, or a file of a network program.

    Tables may be delimited text, Excel or Parquet. The other formats are GraphML, GML, GEXF, Pajek,
    UCINET DL, and R's .RData and .rds. The keyword options are needed only where a file is
    ambiguous, and then the error names the one to give.

    Args:
        path: The file of ties.
        nodes: A node table, or the path of one. Its first column is the id.
        directed: Whether ties have a direction. An edge list cannot tell.
        relation: Which relation, sheet or object to read, if the file holds several.
        threshold: A tie is a weight above this. Negative weights require it.
        symmetrize: Make directed ties undirected, where `"either"` or `"both"` directions exist.
        layout: `"edges"`, `"matrix"` or `"nominations"`.
        source, target: The columns of a tie's ends.
        weight: The column or attribute of weights, or False for none.
        header: Whether the table's first row names its columns.
        skip_rows: The number of lines above the table.
        separator: The mark between cells.
        encoding: The encoding of text that is not UTF-8, UTF-16 or Windows-1252.
    """
    options = Options(
        relation, layout, source, target, weight, header, skip_rows, separator, encoding
    )
    file = node_file = existing_file(path)
    table: NodeSource | None = None
    if isinstance(nodes, str | PathLike):
        with reading(node_file := existing_file(nodes)):
            table = file_nodes(node_file, encoding)
    elif nodes is not None:
        table = user_table(nodes)
    with reading(file):
        ties, node_sheet = file_ties(file, options, _first_column(table))
    table = node_sheet if table is None else table
    with reading(node_file):
        if isinstance(table, Grid):
            table, notes = grid_nodes(table, ties)
            ties = ties.noting(*notes)
        if table is not None:
            ties = with_node_table(ties, table)
    with reading(file):
        check_ids(ties.nodes["id"])
        return Network._from_ties(ties.noting(*doubts(ties)), directed, threshold, symmetrize)


def _first_column(table: NodeSource | None) -> pl.Series | None:
    cells = table.cells if isinstance(table, Grid) else table
    return as_ids(cells.to_series()).drop_nulls() if cells is not None and cells.width else None

"""Read adjacency matrices and matrices of dyad covariates."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from localergm.errors import LocalErgmError, listing
from localergm.limits import MAX_MATRIX_NODES, MAX_TIES, check_limit
from localergm.network.cells import as_numbers
from localergm.network.nodes import node_table, numbered_nodes, positions
from localergm.network.tables import as_ids, as_table, column, is_pandas, stacked, unnamed
from localergm.network.ties import Ties, pair_keys

Matrix = NDArray[Any]


def adjacency_ties(matrix: Any) -> Ties:
    """The ties of a dense or sparse matrix or a data frame."""
    if hasattr(matrix, "tocoo"):
        nodes = numbered_nodes(_side(matrix.shape))
        check_limit("ties", matrix.nnz, MAX_TIES)
        entries = matrix.tocoo(copy=True)
        entries.sum_duplicates()
        entries.eliminate_zeros()
        return replace(entry_ties(nodes, entries.row, entries.col, entries.data), named=False)
    return matrix_ties(*square_matrix(matrix), first=0)


def matrix_ties(values: Matrix, ids: pl.Series | None, first: int = 1) -> Ties:
    """The ties of a square array. Without `ids`, the nodes are numbered from `first`.

    Half a matrix, with the other half blank, is undirected.
    """
    nodes = numbered_nodes(len(values), first) if ids is None else node_table(ids)
    check_limit("ties", int(np.count_nonzero(values)), MAX_TIES)
    tails, heads = np.nonzero(values)
    ties = entry_ties(nodes, tails, heads, values[tails, heads])
    blank = np.isnan(values[tails, heads])
    n_pairs = len(values) * (len(values) - 1) // 2
    for half in (tails < heads, tails > heads):
        if n_pairs > 1 and (blank & half).sum() == n_pairs and ties.directed:
            filled = tails[~half], heads[~half]
            kept = entry_ties(nodes, *filled, values[filled])
            ties = replace(kept, directed=False, both_directions=False)
    return replace(ties, named=ids is not None)


def entry_ties(nodes: pl.DataFrame, rows: Matrix, columns: Matrix, values: Matrix) -> Ties:
    """The ties of a matrix's non-zero entries, directed unless the matrix is symmetric."""
    tails, heads, weights = rows.astype(np.uint32), columns.astype(np.uint32), values.astype(float)
    forward, backward = pair_keys(tails, heads), pair_keys(heads, tails)
    by_row, by_column = np.argsort(forward), np.argsort(backward)
    symmetric = np.array_equal(forward[by_row], backward[by_column]) and np.allclose(
        weights[by_row], weights[by_column], rtol=1e-9, atol=0, equal_nan=True
    )
    return Ties(nodes, tails, heads, weights, directed=not symmetric, both_directions=True)


def square_matrix(matrix: Any) -> tuple[Matrix, pl.Series | None]:
    """The values of an array or data frame, with columns in the order of the rows, and its ids."""
    if is_pandas(matrix):
        rows, names = as_ids(column("id", matrix.index)), as_ids(column("id", matrix.columns))
        table = as_table(matrix.reset_index(drop=True), "The matrix")
        if table.width == table.height + 1:
            return labelled_matrix(table[:, 1:], table.to_series(), names[1:])
        counted = numbered_nodes(table.height)["id"]
        if rows.equals(counted) and not names.sort().equals(counted.sort()):
            return labelled_matrix(table, None, names)
        return labelled_matrix(table, rows, None if names.equals(counted) else names)
    if isinstance(matrix, pl.DataFrame) or hasattr(matrix, "__arrow_c_stream__"):
        table = as_table(matrix, "The matrix")
        names = pl.Series(table.columns, dtype=pl.String)
        if table.width == table.height + 1:
            return labelled_matrix(table[:, 1:], table.to_series(), names[1:])
        automatic = table.columns == ["column_0", *unnamed(table.width - 1)]
        return labelled_matrix(table, None, None if automatic else names)
    try:
        values = np.asarray(matrix)
        _dense_side(values.shape)
        if np.ma.is_masked(matrix):
            return np.asarray(np.ma.filled(matrix.astype(float), np.nan)), None
        return values if values.dtype.kind in "biuf" else values.astype(float), None
    except LocalErgmError:
        raise
    except (TypeError, ValueError) as error:
        raise LocalErgmError(f"A matrix must be a square array of numbers: {error}") from error


def labelled_matrix(
    cells: pl.DataFrame, rows: pl.Series | None, columns: pl.Series | None
) -> tuple[Matrix, pl.Series | None]:
    """The cells as numbers, with columns matched to rows by name, and the ids if there are any."""
    side = _dense_side(cells.shape)
    same_type = len(set(cells.dtypes)) == 1
    parts = [as_numbers(values) for values in ([stacked(cells)] if same_type else cells)]
    values, bad = (
        np.concatenate([part[at].to_numpy() for part in parts] or [np.empty(0, bool)])
        .reshape(side, side)
        .T
        for at in (0, 1)
    )
    np.fill_diagonal(bad, False)  # People mark it with x or a dash.
    if bad.any():
        row, position = map(int, np.argwhere(bad)[0])
        raise LocalErgmError(
            f"Row {row + 1}, column {position + 1} of the matrix holds {cells[row, position]!r}, "
            "which is not a number."
        )
    return align_columns(values, rows, columns)


def align_columns(
    values: Matrix, rows: pl.Series | None, columns: pl.Series | None
) -> tuple[Matrix, pl.Series | None]:
    """The matrix with its columns in the order of its rows, and the ids if there are any."""
    if rows is None or columns is None:
        return values, columns if rows is None else as_ids(rows)
    rows, columns = node_table(rows)["id"], node_table(columns)["id"]
    unmatched = rows.filter(~rows.is_in(columns.implode()))
    if unmatched.is_empty():
        return values[:, positions(rows, columns)], rows
    if not same_but_for_spelling(rows, columns):
        raise LocalErgmError(
            "The rows and columns of a matrix must name the same nodes, but these rows have no "
            f"column: {listing(unmatched)}."
        )
    return values, rows


def covariate_matrices(given: Mapping[str, Any] | None, ids: pl.Series) -> dict[str, Matrix]:
    """Each covariate as a float matrix in node order. A data frame is matched by id."""
    if given is not None and not isinstance(given, Mapping):
        raise LocalErgmError("dyad_covariates must be a dict of matrices by name.")
    matrices = {}
    for name, matrix in (given or {}).items():
        try:
            check_limit("nodes", len(ids), MAX_MATRIX_NODES)
            if hasattr(matrix, "toarray"):
                _dense_side(matrix.shape)
                matrix = matrix.toarray()
            matrices[str(name)] = _in_node_order(*square_matrix(matrix), ids)
        except LocalErgmError as error:
            raise LocalErgmError(f"The dyad covariate {name!r}: {error}") from None
    return matrices


def _in_node_order(values: Matrix, names: pl.Series | None, ids: pl.Series) -> Matrix:
    if len(values) != len(ids):
        raise LocalErgmError(f"It has {len(values):,} rows, for {len(ids):,} nodes.")
    counted = numbered_nodes(len(ids))["id"]
    if names is not None and (not names.equals(counted) or names.sort().equals(ids.sort())):
        order = np.argsort(positions(node_table(names)["id"], ids))
        values = values[np.ix_(order, order)]
    values = np.array(values, dtype=float, order="C")
    diagonal = values.diagonal()
    np.fill_diagonal(values, np.where(np.isfinite(diagonal), diagonal, 0))
    if not np.isfinite(values).all():
        first, second = ids.gather(np.argwhere(~np.isfinite(values))[0])
        raise LocalErgmError(f"It has no finite value for {first!r} and {second!r}.")
    return values


def same_but_for_spelling(rows: pl.Series, columns: pl.Series) -> bool:
    """Whether the columns are the rows as R respells them (X7, Ann.Lee), or only count them."""

    def stem(names: pl.Series) -> pl.Series:
        return names.str.to_lowercase().str.replace_all(r"[\W_]", "").str.replace(r"^[xv]+", "")

    counted = numbered_nodes(len(rows), first=1)["id"]
    return stem(rows).equals(stem(columns)) or columns.str.strip_prefix("V").equals(counted)


def _side(shape: tuple[int, ...]) -> int:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise LocalErgmError(f"A matrix must be square, but this one has the shape {shape}.")
    return shape[0]


def _dense_side(shape: tuple[int, ...]) -> int:
    check_limit("nodes in a full matrix", _side(shape), MAX_MATRIX_NODES)
    return shape[0]

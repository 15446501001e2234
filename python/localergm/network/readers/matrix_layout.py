"""Recognize an adjacency matrix in a grid, with or without the names of its nodes."""

from dataclasses import replace

import numpy as np
import polars as pl

from localergm.errors import LocalErgmError, listing
from localergm.network.matrices import labelled_matrix, matrix_ties, same_but_for_spelling
from localergm.network.nodes import node_table
from localergm.network.readers.grid import (
    TOP_ROWS,
    Grid,
    filled,
    ids_as_typed,
    is_number,
    is_numeric,
)
from localergm.network.readers.options import Options
from localergm.network.tables import MISSING_WORDS, as_numbers, stacked, typed_table
from localergm.network.ties import Ties

_NOTE = "Read as an adjacency matrix."


def named_matrix(grid: Grid) -> Ties | None:
    """The ties of a matrix whose header repeats a column of row names. Other columns describe nodes."""
    if grid.height > grid.width + TOP_ROWS:
        return None
    for start, header in enumerate(grid.top()[:-1]):
        body = grid.rows(start + 1)
        if header[-1] is None and header[0] is not None and header[0] == body.row(0)[0]:
            header = (None, *header[:-1])  # The header has no cell for the corner.
        for key in dict.fromkeys((0, 1, grid.width - 1)[: grid.width]):
            rows = ids_as_typed(body.cells.to_series(key))
            names = [None if at == key else name for at, name in enumerate(header)]
            if _heads_a_matrix(header[key], names, rows, body):
                notes = grid.below_title(start).notes
                return replace(_named_ties(body, rows, names), notes=(_NOTE, *notes))
    return None


def plain_matrix(grid: Grid, options: Options) -> Ties | None:
    """The ties of a matrix whose nodes are named on one side or on neither, if it is one."""
    forced = options.layout == "matrix"
    grid = grid.holding(_without_empty_margin(grid))
    first, side = grid.row(0), grid.width
    if options.header is None:
        has_header = _is_names(pl.Series(first, dtype=pl.String)[1:]) and grid.height > 1
    else:
        has_header = options.header
    body = grid.rows(1) if has_header else grid
    labels = ids_as_typed(body.cells.to_series())
    has_labels = _is_names(labels) and (body.height < side or not is_numeric(labels))
    cells = body.cells[:, 1:] if has_labels else body.cells
    if not has_labels and cells.height < side:
        cells = _with_blank_rows(body, grid.lines[0] + has_header)
    if not forced and not _looks_like_matrix(cells):
        return None
    if cells.height != cells.width:
        raise LocalErgmError(
            f"It looks like a matrix, but has {cells.height:,} rows of {cells.width:,} values. An "
            "adjacency matrix must be square: two-mode data cannot be read. If it is not a matrix, "
            "give layout='edges' or layout='nominations'."
        )
    columns = None
    if has_header:
        names = first[has_labels:] if first[-1] is not None or not has_labels else first[:-1]
        columns = ids_as_typed(pl.Series(names, dtype=pl.String))
    values, ids = labelled_matrix(cells, labels if has_labels else None, columns)
    return replace(matrix_ties(values, ids), notes=(_NOTE, *grid.notes))


def _heads_a_matrix(
    corner: str | None, names: list[str | None], rows: pl.Series, body: Grid
) -> bool:
    columns = pl.Series(filled(tuple(names)), dtype=pl.String)
    if len(rows) < 2 or len(columns) < len(rows) / 2 or rows.n_unique() < 0.7 * len(rows):
        return False
    if (is_number(corner) and corner != "0") or columns.n_unique() < 0.7 * len(columns):
        return False
    shared = rows.filter(rows.is_in(columns.implode()))
    if len(shared) < max(2, 0.7 * len(rows)):
        return False
    # The first row of a nomination list may also name everybody else.
    values = stacked(body.cells[:, [names.index(name) for name in shared.head(TOP_ROWS)]])
    numbers, bad = as_numbers(values)
    if corner == "0" and not (numbers == 0).any():
        return False
    return bool(bad.sum() <= len(values) / 2 and (corner is None or numbers.count() > bad.sum()))


def _named_ties(body: Grid, rows: pl.Series, names: list[str | None]) -> Ties:
    ids = node_table(rows)["id"]
    known = set(ids)
    own = [at for at, name in enumerate(names) if name in known]
    others = {at: name for at, name in enumerate(names) if name and name not in known}
    columns = node_table(pl.Series([names[at] for at in own]))["id"]
    if len(own) < len(ids):
        everything = pl.Series(filled(tuple(names)))
        if len(everything) != len(ids) or not same_but_for_spelling(ids, everything):
            raise LocalErgmError(
                "The rows and columns of a matrix must name the same nodes, but these rows have no "
                f"column: {listing(ids.filter(~ids.is_in(columns.implode())))}."
            )
        own, others, columns = [at for at, name in enumerate(names) if name], {}, ids
    values, _ = labelled_matrix(body.cells[:, own], ids, columns)
    seen = set(np.unique(values[np.isfinite(values)]))
    for at, name in others.items():
        numbers, bad = as_numbers(body.cells.to_series(at))
        if at > own[0] and not bad.any() and set(numbers.drop_nulls()) <= seen:
            raise LocalErgmError(
                f"The column {name!r} has no row. If it is a node, add its row, with empty cells "
                "if its ties are unknown. If it is an attribute, move it to a node table."
            )
    attributes = body.named(tuple(others.get(at, "") for at in range(body.width))).cells
    attributes = attributes.select(pl.exclude(r"^(_\d+)?$"))
    return replace(matrix_ties(values, ids), nodes=node_table(ids, typed_table(attributes)))


def _without_empty_margin(grid: Grid) -> pl.DataFrame:
    """A title may have been wider than the matrix."""
    used = [at for at, values in enumerate(grid.cells) if values.null_count() < grid.height]
    return grid.cells[:, used[0] : used[-1] + 1]


def _is_names(values: pl.Series) -> bool:
    """Whether cells are all different and not just values, which in a matrix repeat."""
    names = values.drop_nulls()
    if len(names) < max(1, len(values) - 1) or names.n_unique() < len(names):
        return False
    numbers, bad = as_numbers(names)
    if bad.any() or names.is_in(MISSING_WORDS).all():
        return bool(bad.sum() > len(names) / 2)
    counted = numbers.equals(numbers.floor()) and numbers.is_sorted()
    return counted and (len(names) > 3 or bool((numbers > 0).all() and len(names) > 1))


def _with_blank_rows(body: Grid, first_line: int) -> pl.DataFrame:
    """Put back rows of empty cells, those who did not answer, if that makes the matrix square."""
    for last_line in (body.lines[-1], body.n_lines):
        if last_line - first_line + 1 == body.width:
            rows = dict(zip(body.lines.tolist(), range(body.height), strict=True))
            order = [rows.get(line) for line in range(first_line, last_line + 1)]
            return body.cells.select(pl.all().gather(pl.Series(order, dtype=pl.UInt32)))
    return body.cells


def _looks_like_matrix(cells: pl.DataFrame) -> bool:
    """Tell a matrix from a list of ids that happens to be square."""
    if cells.width < 2 or cells.height < 2:
        return False
    sample = cells[:100, :100]
    numbers, bad = as_numbers(stacked(sample))
    values = numbers.to_numpy().reshape(sample.width, sample.height).T
    if bad.sum() > numbers.count() / 2 + sample.width * (cells.height == cells.width):
        return False
    binary = np.isin(values, (0, 1)).sum() >= max(1, 0.9 * numbers.count())
    # The first column of a list holds ids, and a nomination list has each once.
    repeats = np.isnan(values[:, 0]).any() or len(np.unique(values[:, 0])) < len(values)
    if cells.height != cells.width:
        sparse = (values[:, :2] == 0).mean() > 0.5 and (values == 0).mean() > 0.5
        return bool(cells.width > 3 and repeats and (binary or sparse))
    hollow = not np.nan_to_num(values.diagonal()).any()
    if binary or np.array_equal(values, values.T, equal_nan=True) or (hollow and numbers.count()):
        return True
    if repeats and (cells.width > 3 or (values == 0).sum() > 2) and not bad.any():
        raise LocalErgmError(
            "It may be a valued matrix or a list of ties that happens to be square. Give "
            "layout='matrix' or layout='edges'."
        )
    return False

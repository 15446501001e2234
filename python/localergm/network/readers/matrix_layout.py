"""Recognize an adjacency matrix in a grid, with or without the names of its nodes."""

from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from localergm.errors import LocalErgmError, listing
from localergm.network.cells import MISSING_WORDS, as_numbers, typed_table
from localergm.network.edge_lists import WEIGHT_WORDS, column_called
from localergm.network.matrices import labelled_matrix, matrix_ties, same_but_for_spelling
from localergm.network.nodes import ID_COLUMNS, node_table, nodes_named_in, positions
from localergm.network.readers.grid import (
    TOP_ROWS,
    Grid,
    filled,
    ids_as_typed,
    is_number,
    is_numeric,
)
from localergm.network.readers.options import Options
from localergm.network.tables import stacked, table_of
from localergm.network.ties import Ties

_NOTE = "Read as an adjacency matrix."


def named_matrix(grid: Grid) -> Ties | None:
    """The ties of a matrix whose header repeats its row names. Other columns are attributes."""
    if grid.height > grid.width + TOP_ROWS:
        return None
    above = 0
    for start, header in enumerate(grid.top()[:-1]):
        above, is_widest = max(above, len(filled(header))), len(filled(header)) > above
        if not is_widest:  # A title has fewer cells than the header.
            continue
        body = grid.rows(start + 1)
        if header[-1] is None and header[0] is not None and header[0] == body.row(0)[0]:
            header = (None, *header[:-1])  # The header has no cell for the corner.
        for key in dict.fromkeys((0, 1, grid.width - 1)[: grid.width]):
            rows = ids_as_typed(body.cells.to_series(key))
            names = [None if at == key else name for at, name in enumerate(header)]
            if _heads_a_matrix(header[key], names, rows, body):
                notes = grid.below_title(start).notes
                return replace(
                    _if_whole(_named_ties(body, rows, names), body), notes=(_NOTE, *notes)
                )
    return None


def plain_matrix(grid: Grid, options: Options) -> Ties | None:
    """The ties of a matrix whose nodes are named on one side or on neither, if it is one."""
    forced = options.layout == "matrix"
    grid = grid.holding(_without_empty_margin(grid))
    grid, attributes = _without_text_columns(grid)
    first, side = grid.row(0), grid.width
    if options.header is None:
        names = pl.Series(first, dtype=pl.String)
        has_header = grid.height > 1 and _is_names(names, spare=grid.height == side + 1)
    else:
        has_header = options.header
    body = grid.rows(1) if has_header else grid
    if body.height == 0:
        return None
    labels = ids_as_typed(body.cells.to_series())
    has_labels = _is_names(labels, spare=body.height == side - 1)
    has_labels &= body.height < side or not is_numeric(labels)
    cells = body.cells[:, 1:] if has_labels else body.cells
    if not has_labels and cells.height < side:
        cells = _with_blank_rows(body, grid.lines[0] + has_header)
    first_is_id = has_header and not has_labels and str(first[0]).casefold() in ID_COLUMNS
    # The nodes of a matrix are not called a, b, year and weight.
    has_attributes = has_header and column_called(filled(first), (*WEIGHT_WORDS[:-1], "year"))
    if not forced and (first_is_id or has_attributes or not _looks_like_matrix(cells)):
        return None
    if cells.height != cells.width:
        raise LocalErgmError(
            f"It looks like a matrix, but has {cells.height:,} rows of {cells.width:,} values. An "
            "adjacency matrix must be square: two-mode data cannot be read. If it is not a matrix, "
            "give layout='edges' or layout='nominations'."
        )
    columns = None
    if has_header:
        row = first[has_labels:] if first[-1] is not None or not has_labels else first[:-1]
        columns = ids_as_typed(pl.Series(row, dtype=pl.String))
    values, ids = labelled_matrix(cells, labels if has_labels else None, columns)
    if columns is not None and not has_labels:
        _refuse_reordered_columns(values, columns)
    ties = _if_whole(matrix_ties(values, ids), body)
    if attributes.height == len(values):
        ties = replace(ties, nodes=node_table(ties.nodes["id"], attributes))
    return replace(ties, notes=(_NOTE, *grid.notes))


def _heads_a_matrix(
    corner: str | None, names: list[str | None], rows: pl.Series, body: Grid
) -> bool:
    columns = pl.Series(filled(tuple(names)), dtype=pl.String)
    if len(rows) < 2 or len(columns) < len(rows) / 2 or rows.n_unique() < 0.7 * len(rows):
        return False
    if is_number(corner) and (corner != "0" or len(rows) < 5 or columns.is_duplicated().any()):
        return False
    shared = rows.filter(rows.is_in(columns.implode())).unique(maintain_order=True)
    if len(shared) < max(2, 0.6 * len(rows), 0.7 * len(columns) * all(map(is_number, columns))):
        return False
    if corner is None:  # It may also be the blank diagonal of a tiny matrix without names.
        return len(rows) > 3 or not all(map(is_number, rows)) or body.row(0)[1] is not None
    # The first row of a nomination list may also name everybody else.
    cells = body.cells[:, [names.index(name) for name in shared.head(TOP_ROWS)]]
    numbers, bad = as_numbers(stacked(cells))
    no_ids = (numbers == 0).any() or (numbers == 1).all() or not any(map(is_number, shared))
    return bool(numbers.count() > bad.sum() and no_ids)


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
    attributes = table_of([*others.values()], [*map(body.cells.to_series, others)])
    return replace(matrix_ties(values, ids), nodes=node_table(ids, typed_table(attributes)))


def _if_whole(ties: Ties, body: Grid) -> Ties:
    """A line that stops short has lost a cell somewhere, and the rest may have shifted."""
    if body.line_widths and ties.both_directions:
        widths = np.array(body.line_widths)[body.lines - 1]
        short = (widths < widths.max()) & body.cells.to_series(-1).is_null().to_numpy()
        if short.any():
            raise LocalErgmError(
                f"Line {body.lines[short][0]} has {widths[short][0]} cells, where others have "
                f"{widths.max()}. Write NA for a missing tie."
            )
    return ties


def _without_empty_margin(grid: Grid) -> pl.DataFrame:
    """A title may have been wider than the matrix."""
    used = [at for at, values in enumerate(grid.cells) if values.null_count() < grid.height]
    return grid.cells[:, used[0] : used[-1] + 1]


def _without_text_columns(grid: Grid) -> tuple[Grid, pl.DataFrame]:
    """Take off the columns of text to the right of a square matrix, which describe its nodes."""
    side, body = grid.height - 1, grid.cells[1:]
    if not 3 < side < grid.width or not is_numeric(body.to_series()):
        return grid, pl.DataFrame()
    if not all(as_numbers(values)[1].any() for values in body[:, side:]):
        return grid, pl.DataFrame()
    extra = grid.rows(1).holding(body[:, side:]).named(grid.row(0)[side:])
    return grid.holding(grid.cells[:, :side]), typed_table(extra.cells)


def _refuse_reordered_columns(values: NDArray[np.float64], columns: pl.Series) -> None:
    """Rows without names are taken in the order of the columns, which the diagonal can refute."""
    natural = positions(nodes_named_in([columns])["id"], node_table(columns)["id"])
    ties = np.nan_to_num(values) != 0
    if 2 < ties.trace() < len(ties) and not ties[:, natural].trace():
        raise LocalErgmError(
            "The matrix's columns seem to be in another order than its rows, which have no names. "
            "Add a first column with the name of each row."
        )


def _is_names(values: pl.Series, spare: bool) -> bool:
    """Whether a row or column names the nodes. It is `spare` if the rest is square without it."""
    names = values.drop_nulls()
    if len(names) < max(2, len(values) - 1) or names.n_unique() < max(2, 0.9 * len(names)):
        return False
    numbers, bad = as_numbers(names)
    if names.is_in(["0", "1", *MISSING_WORDS]).all():
        return False
    if bad.sum() > len(names) / 2 or (spare and len(names) > 2):
        return True
    return len(names) > 3 and not bad.any() and numbers.equals(numbers.floor().sort())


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
    words = bad.to_numpy().reshape(sample.width, sample.height)
    if words.sum() - words.trace() > numbers.count() / 8:
        return False
    binary = np.isin(values, (0, 1)).sum() >= max(2, 0.9 * numbers.count())
    # The first column of a list holds ids, and a nomination list has each once.
    repeats = np.isnan(values[:, 0]).any() or len(np.unique(values[:, 0])) < len(values)
    if cells.height != cells.width:
        sparse = (values[:, :2] == 0).mean() > 0.5 and (values == 0).mean() > 0.5
        return bool(cells.width > 3 and repeats and (binary or sparse))
    diagonal = np.nan_to_num(values.diagonal())
    hollow = not diagonal.any() and (values == 0).sum() >= sample.width
    symmetric = np.array_equal(values, values.T, equal_nan=True) and np.ptp(diagonal) == 0
    if binary or (cells.width > 2 and numbers.count() > 0 and (hollow or symmetric)):
        return True
    if repeats and (cells.width > 3 or (values == 0).sum() > 2) and not bad.any():
        raise LocalErgmError(
            "It may be a valued matrix or a list of ties that happens to be square. Give "
            "layout='matrix', layout='edges' or layout='nominations'."
        )
    return False

"""Read a node table from a grid."""

import polars as pl

from localergm.errors import LocalErgmError, listing
from localergm.network.cells import MISSING_WORDS, typed_table
from localergm.network.csv_guard import unguarded
from localergm.network.edge_lists import column_called, words
from localergm.network.nodes import ID_COLUMNS, id_column, node_table
from localergm.network.readers.grid import (
    SAMPLE_ROWS,
    TOP_ROWS,
    Grid,
    filled,
    ids_as_typed,
    is_number,
    is_numeric,
)
from localergm.network.readers.headers import (
    HEADER_WORDS,
    refuse_second_header,
    refuse_unnamed_cells,
    shape,
    under_header,
    unlike,
)
from localergm.network.tables import table_of
from localergm.network.ties import Ties


def grid_nodes(grid: Grid, ties: Ties) -> tuple[pl.DataFrame, tuple[str, ...]]:
    """The node table of these ties, with its id first and typed attributes, and notes on it."""
    used = ties.nodes["id"]
    if grid.height == 0:
        raise LocalErgmError("It is empty.")
    grid = _unsplit(grid, used).without_footer()
    start, has_header = _first_row(grid, used)
    body = grid.rows(start)
    if has_header:
        body = under_header(body)
        refuse_unnamed_cells(body)
        refuse_second_header(body, used)
    cells = body.cells
    candidates = table_of(cells.columns, [unguarded(ids_as_typed(values)) for values in cells])
    key = id_column(candidates, [used if ties.named else used.clear()])
    if cells[key].has_nulls():
        raise LocalErgmError(f"Line {body.lines[cells[key].is_null().arg_true()[0]]} has no id.")
    rest = [name for name in cells.columns if name not in (key, "")]
    table = node_table(candidates[key], typed_table(cells.select(rest)))
    if ties.named and (strays := _strays(body, table["id"], used)):
        body = body.noting(f"Took these last rows as nodes without ties: {listing(strays)}.")
    return table, tuple(f"Node table: {note}" for note in body.notes)


def _strays(body: Grid, ids: pl.Series, used: pl.Series) -> list[str]:
    """The last rows, from the first that has no ties and may be a remark or a column's mean."""
    doubtful = start = body.height
    while start > max(3, body.height - TOP_ROWS) and ids[start - 1] not in used:
        start -= 1
    complete = [values for values in body.cells if not values.head(start).has_nulls()]
    for at in reversed(range(start, body.height)):
        blank = any(values[at] is None for values in complete)
        if blank or body.after_gap(at) or unlike(ids[at], ids.head(start)):
            doubtful = at
    return ids[doubtful:].to_list()


def _unsplit(grid: Grid, used: pl.Series) -> Grid:
    """A bare list of full names has been split at its spaces."""
    whole = pl.concat_str(pl.all(), separator=" ", ignore_nulls=True)
    sample = grid.cells.head(SAMPLE_ROWS).select(pl.first(), whole.alias("whole"))
    split, joined = (values.is_in(used.implode()).sum() for values in sample)
    return grid.holding(grid.cells.select(whole)) if joined > split else grid


def _first_row(grid: Grid, used: pl.Series) -> tuple[int, bool]:
    """Where the table starts, below any title, and whether it starts with a header."""
    top = grid.top()
    is_node = [row[0] is not None and row[0] in used for row in top]
    above = top[: is_node.index(True)] if any(is_node) else top
    widest = max(len(filled(row)) for row in top[len(above) :] or top)
    for start, row in enumerate(above):
        if len(filled(row)) >= widest - 1 and column_called(filled(row), ID_COLUMNS):
            return start, True
    gaps = [at for at in range(1, min(len(above) + 1, len(top))) if grid.after_gap(at)]
    start = gaps[0] if gaps and any(is_node) and _is_preamble(grid, gaps[0], is_node) else 0
    while start < len(above) - 1 and len(filled(top[start])) < widest - (top[start][0] is None):
        start += 1
    if is_node[start] or is_number(top[start][0]):
        return start, False
    if widest > 1 and len(filled(top[start])) == 1 and start + 1 < len(top) and top[start][0]:
        return start + 1, False  # A title, and no header.
    if _resembles_rest(grid.rows(start)):
        return start, False
    _refuse_doubtful_header(grid.rows(start))
    return start, True


def _refuse_doubtful_header(grid: Grid) -> None:
    """A first row that looks like the others may be an isolate, which must not be lost."""
    first, *names = grid.row(0)
    ids, *columns = grid.cells[1:].head(SAMPLE_ROWS)
    if first is None or any(HEADER_WORDS & set(words(name)) for name in filled(grid.row(0))):
        return
    if any(is_numeric(values) or values.drop_nulls().is_duplicated().any() for values in columns):
        return
    if all(
        name is not None and shape(name) in set(map(shape, values.drop_nulls()))
        for name, values in zip([first, *names], [ids, *columns], strict=True)
    ):
        raise LocalErgmError(
            f"The first row, {listing(filled(grid.row(0)))}, may be a header or a node without "
            "ties. Give the table a header whose first name is id."
        )


def _is_preamble(grid: Grid, gap: int, is_node: list[bool]) -> bool:
    """Whether the rows above a blank one are a title, as a header follows or they are narrow."""
    if len(filled(grid.row(gap - 1))) == 1 and grid.width > 1:
        return True
    follows = not is_node[gap] and not is_number(grid.row(gap)[0])
    return follows and not _resembles_rest(grid.rows(gap))


def _resembles_rest(grid: Grid) -> bool:
    """Whether the first row's attributes are values like those below, and not their names."""
    pairs = [
        (cell, values)
        for cell, values in zip(grid.row(0)[1:], grid.cells[1:, 1:], strict=False)
        if cell is not None and cell not in MISSING_WORDS
    ]
    if any(is_numeric(values) and not is_number(cell) for cell, values in pairs):
        return False
    return any(is_number(cell) or cell in values for cell, values in pairs)

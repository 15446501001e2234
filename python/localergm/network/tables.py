"""Turn the tables and values that users hold into Polars."""

import re
from collections.abc import Iterable, Mapping, Sequence, Sized
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from localergm.errors import LocalErgmError
from localergm.limits import MAX_TIES, check_limit


def is_pandas(value: object) -> bool:
    """Tell a pandas data frame without importing pandas."""
    return hasattr(value, "iloc") and hasattr(value, "columns")


def with_row_names(value: Any) -> Any:
    """A pandas frame with its nameless index of text as its first column; anything else as is."""
    if is_pandas(value) and value.index.name is None and value.index.dtype.kind == "O":
        return value.reset_index(names="" if value.index.nlevels == 1 else None)
    return value


def as_table(value: Any, what: str, most_rows: int = MAX_TIES) -> pl.DataFrame:
    """A Polars, pandas or Arrow table, a dict of columns, or rows, as a Polars table.

    Rows and arrays have no column names, so their columns get `unnamed` ones.
    """
    if hasattr(value, "adjacency") or hasattr(value, "get_edgelist"):
        raise LocalErgmError("For a graph, use Network.from_networkx or Network.from_igraph.")
    if isinstance(value, Sized) and _is_collection(value) and not hasattr(value, "tocoo"):
        check_limit(f"rows in {what}", len(value), most_rows)
    if isinstance(value, pl.DataFrame | pl.LazyFrame):
        table = value.lazy().collect()
        return table_of(table.columns, table.get_columns())
    if is_pandas(value):
        return _from_pandas(value)
    if isinstance(value, str | bytes) or hasattr(value, "__fspath__"):
        raise LocalErgmError(f"{what} must be a table or a list. For a file, use read_network.")
    if isinstance(value, pl.Series) or hasattr(value, "iloc"):
        return as_table(value.to_list(), what)
    if hasattr(value, "__arrow_c_stream__"):
        return as_table(pl.DataFrame(value), what, most_rows)
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return table_of(unnamed(value.shape[1]), list(value.T))
    if isinstance(value, dict):
        if not all(_is_collection(values) for values in value.values()):
            raise LocalErgmError(f"{what} as a dict must map each column name to its values.")
        return table_of(list(value), list(value.values()))
    if _is_collection(value):
        return _from_rows(list(value), what)
    raise LocalErgmError(f"{what} must be a table or a list, not {type(value).__name__}.")


def unnamed(width: int) -> list[str]:
    """The column names of a table that has no header."""
    return [f"column_{position + 1}" for position in range(width)]


def table_of(names: Sequence[object], columns: Sequence[Iterable[Any]]) -> pl.DataFrame:
    """A table of these columns, which may hold any Python values."""
    series = [column(name, values) for name, values in zip(distinct(names), columns, strict=True)]
    if len({len(values) for values in series}) > 1:
        raise LocalErgmError("The columns of a table must have the same length.")
    return pl.DataFrame({values.name: values for values in series})


def from_records(records: Sequence[Mapping[Any, Any]]) -> pl.DataFrame:
    """A table with a row for each record, and a null where a record lacks a key."""
    names = list(dict.fromkeys(name for record in records for name in record))
    return table_of(names, [[record.get(name) for record in records] for name in names])


def distinct(names: Iterable[object]) -> list[str]:
    """The names as text, with a number after each repeat."""
    taken: dict[str, None] = {}
    copies: dict[str, int] = {}
    for name in map(str, names):
        # Polars takes these for patterns wherever it is given a column's name.
        free = name = f"_{name}" if re.fullmatch(r"\*|\^.*\$", name, re.DOTALL) else name
        while free in taken:
            copies[name] = copies.get(name, 1) + 1
            free = f"{name}_{copies[name]}"
        taken[free] = None
    return list(taken)


def column(name: str, values: Iterable[Any]) -> pl.Series:
    """Python values as a column. Mixed kinds, and objects that Polars lacks, become text."""
    if isinstance(values, pl.Series):
        return values.alias(name)
    if isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype.kind in "biuf":
        native = values.astype(values.dtype.newbyteorder("="), copy=False)
        return pl.Series(name, native, nan_to_null=True)
    cells = list(values)
    kinds = set(map(type, cells)) - {type(None)}
    if not kinds <= {str, int}:
        cells = [_plain(cell) for cell in cells]
        kinds = set(map(type, cells)) - {type(None)}
    if kinds == {int, float}:
        return pl.Series(name, cells, pl.Float64, strict=False)
    if kinds == {int} and all(abs(cell) < 2**63 for cell in cells if cell is not None):
        return pl.Series(name, cells, pl.Int64)
    if len(kinds) == 1 and kinds <= {str, float, bool}:
        return pl.Series(name, cells)
    return pl.Series(name, [None if cell is None else _text(cell) for cell in cells], pl.String)


def as_ids(values: pl.Series) -> pl.Series:
    """Ids as text, so that 7, 7.0 and "7" name the same node."""
    if values.dtype.is_float():
        whole = values.cast(pl.Int64, strict=False)
        values = values.fill_nan(None)
        return whole.cast(pl.String).zip_with(whole == values, values.cast(pl.String))
    if values.dtype.is_nested() or values.dtype in (pl.Object, pl.Binary, pl.Duration):
        return as_ids(column(values.name, values.to_list()))
    return values.cast(pl.String)


def stacked(cells: pl.DataFrame) -> pl.Series:
    """The columns of a table, all of one type, end to end."""
    return pl.concat(cells.get_columns(), rechunk=True)


def _is_collection(value: object) -> bool:
    scalar = isinstance(value, str | bytes) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not scalar


def _plain(cell: Any) -> Any:
    if isinstance(cell, np.generic):
        cell = cell.item()
    return None if isinstance(cell, Real) and cell != cell else cell


def _text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _from_rows(rows: list[Any], what: str) -> pl.DataFrame:
    kinds = set(map(type, rows))
    if all(issubclass(kind, Mapping) for kind in kinds):
        return from_records(rows)
    if not _is_collection(rows[0]):
        return table_of(unnamed(1), [rows])
    try:
        columns = list(zip(*rows, strict=True))
    except (TypeError, ValueError) as error:
        raise LocalErgmError(f"The rows of {what} must all have the same length.") from error
    if str in kinds:
        raise LocalErgmError(f"{what} mixes rows with single values.")
    table = table_of(getattr(rows[0], "_fields", unnamed(len(columns))), columns)
    if len(columns) == 3 and all(isinstance(cell, Mapping) for cell in columns[2]):
        return table[:, :2].hstack(from_records(columns[2]))  # networkx's edges(data=True)
    return table


def _from_pandas(frame: Any) -> pl.DataFrame:
    """Column by column, since Polars' own conversion needs pyarrow and columns of one kind."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    columns = []
    for _, values in frame.items():
        plain = isinstance(values.dtype, np.dtype) and values.dtype.kind in "biuf"
        cells = values.to_numpy() if plain else values.to_numpy(object)
        columns.append(
            cells if plain else np.where(values.isna().to_numpy(), np.array(None), cells)
        )
    names = list(frame.columns)
    return table_of(unnamed(len(names)) if names == list(range(len(names))) else names, columns)

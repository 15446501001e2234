"""How results show themselves, in a terminal and in a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, NamedTuple

import polars as pl

_MOST_ROWS = 40
_LONGEST_TEXT = 60


class Tabulated(ABC):
    """Shows a heading, notes and tables."""

    if TYPE_CHECKING:

        @property
        def notes(self) -> Sequence[str]: ...

    @abstractmethod
    def summary(self) -> pl.DataFrame: ...

    @abstractmethod
    def _heading(self) -> str: ...

    def _tables(self) -> list[pl.DataFrame]:
        return [self.summary()]

    def __repr__(self) -> str:
        lines = "\n".join([self._heading(), *self.notes])
        return "\n\n".join([lines, *map(table_text, self._tables())])

    def _repr_html_(self) -> str:
        first, *rest = map(escape, [*self._heading().splitlines(), *self.notes])
        lines = "<br>".join([f"<strong>{first}</strong>", *rest])
        return f"<div><p>{lines}</p>{''.join(map(_table_html, self._tables()))}</div>"


class _Column(NamedTuple):
    cells: list[str]  # The first is the column's name.
    numeric: bool


def table_text(table: pl.DataFrame, most_rows: int = _MOST_ROWS) -> str:
    padded = []
    for cells, numeric in _columns(table.head(most_rows)):
        width = max(map(len, cells))
        padded.append([cell.rjust(width) if numeric else cell.ljust(width) for cell in cells])
    rows = ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]
    return "\n".join(rows + _rest(table, most_rows))


def _table_html(table: pl.DataFrame) -> str:
    tagged = []
    for (name, *cells), numeric in _columns(table.head(_MOST_ROWS)):
        style = f'style="text-align: {"right" if numeric else "left"}"'
        body = (f"<td {style}>{escape(cell)}</td>" for cell in cells)
        tagged.append([f"<th {style}>{escape(name)}</th>", *body])
    head, *rows = [f"<tr>{''.join(row)}</tr>" for row in zip(*tagged, strict=True)] or [""]
    rest = "".join(f"<p>{line}</p>" for line in _rest(table, _MOST_ROWS))
    return f"<table><thead>{head}</thead><tbody>{''.join(rows)}</tbody></table>{rest}"


def _rest(table: pl.DataFrame, shown: int) -> list[str]:
    return [f"... and {table.height - shown:,} more rows"] if table.height > shown else []


def _columns(table: pl.DataFrame) -> list[_Column]:
    return [
        _Column([_cell(value) for value in (column.name, *column)], column.dtype.is_numeric())
        for column in table
    ]


def number_text(value: float, digits: int = 3) -> str:
    """A number to `digits` decimals. A coefficient of dollars is tiny, and gets an exponent."""
    if isinstance(value, int):
        return str(value)
    if value == 0 or 10.0**-digits <= abs(value) < 1e7:
        return f"{value:.{digits}f}"
    return f"{value:.{max(digits - 1, 0)}e}"


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return number_text(value)
    text = "".join(each if each.isprintable() else repr(each)[1:-1] for each in str(value))
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 3] + "..."

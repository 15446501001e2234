"""A sheet of text cells, which is what delimited text, Excel and Parquet have in common."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from localergm.limits import MAX_CELLS, MAX_COLUMNS, check_limit
from localergm.network.cells import as_numbers
from localergm.network.tables import as_ids, table_of, unnamed

Row = tuple[str | None, ...]

# Titles and headers are looked for in this many rows, and the look of a column in this many.
TOP_ROWS = 30
SAMPLE_ROWS = 1000

_CHUNK_ROWS = 200_000
_TOTALS = {"total", "totals", "sum", "grand total"}
# Not a spreadsheet's 2.02E+11, which has lost digits.
_WHOLE_AS_FLOAT = r"^(\d{1,15}\.0+|\d(\.\d+)?(e\+\d+|E\+0\d))$"


@dataclass(frozen=True)
class Grid:
    """Stripped text cells, null where blank, without blank rows or blank outer columns."""

    cells: pl.DataFrame
    lines: NDArray[np.uint32]  # Each row's number in the file, from 1.
    n_lines: int  # Counts rows of bare separators at the end.
    notes: tuple[str, ...] = ()
    line_widths: tuple[int, ...] = ()  # Cells on each line, for text that may be a matrix.

    @classmethod
    def of(cls, raw: pl.DataFrame, skip_rows: int = 0, notes: tuple[str, ...] = ()) -> Self:
        columns = list(map(_stripped, raw[skip_rows:]))
        used = [at for at, values in enumerate(columns) if values.null_count() < len(values)]
        if not used:
            return cls(pl.DataFrame(), np.empty(0, np.uint32), raw.height, notes)
        columns = columns[used[0] : used[-1] + 1]
        cells = pl.DataFrame(dict(zip(unnamed(len(columns)), columns, strict=True)))
        lines = np.arange(skip_rows + 1, raw.height + 1, dtype=np.uint32)
        grid = cls(cells, lines, raw.height, notes)
        return (
            grid.where(filled_counts(cells) > 0) if all(map(pl.Series.has_nulls, cells)) else grid
        )

    @classmethod
    def of_table(cls, table: pl.DataFrame) -> Self:
        """A typed table as cells below a header."""
        columns = [pl.Series([values.name]).append(_as_cells(values)) for values in table]
        return cls.of(pl.DataFrame(dict(zip(unnamed(table.width), columns, strict=True))))

    @property
    def height(self) -> int:
        return self.cells.height

    @property
    def width(self) -> int:
        return self.cells.width

    def row(self, position: int) -> Row:
        return self.cells.row(position)

    def top(self) -> list[Row]:
        return self.cells.head(TOP_ROWS).rows()

    def rows(self, start: int, stop: int | None = None) -> Self:
        return replace(self, cells=self.cells[start:stop], lines=self.lines[start:stop])

    def where(self, keep: pl.Series) -> Self:
        if keep.all():
            return self
        return replace(self, cells=self.cells.filter(keep), lines=self.lines[keep.to_numpy()])

    def holding(self, cells: pl.DataFrame) -> Self:
        return replace(self, cells=cells)

    def noting(self, note: str) -> Self:
        return replace(self, notes=(*self.notes, note))

    def after_gap(self, position: int) -> bool:
        """Whether a blank row comes just before this one."""
        return 0 < position < self.height and self.lines[position] > self.lines[position - 1] + 1

    def below_title(self, start: int) -> Self:
        """The rows from `start` on, with a note if that leaves any out."""
        if start == 0:
            return self
        return self.rows(start).noting(f"Skipped the text above line {self.lines[start]}.")

    def named(self, names: Row) -> Self:
        """These cells under a header, without the columns that have neither name nor values."""
        kept = {
            at: name or ""
            for at, name in enumerate(names)
            if name or self.cells.to_series(at).null_count() < self.height
        }
        return self.holding(table_of([*kept.values()], [*map(self.cells.to_series, kept)]))

    def without_footer(self) -> Self:
        """Without notes set off below the table, and without a row of totals."""
        grid = self
        for start in range(self.height - 1, max(self.height - TOP_ROWS, 0), -1):
            cells = filled(self.row(start))
            text = " ".join(cells)
            labelled = cells[0].endswith(":") and self.after_gap(start)
            if (len(cells) > 1 and not labelled) or len(text.split()) < 2:
                break
            prose = ":" in text or len(text.split()) > 4
            if prose and (self.after_gap(start) or ": " in text):
                grid = self.rows(0, start)
        if grid.height > 2 and grid._ends_in_totals():
            if grid.row(0)[-1] == filled(grid.row(-1))[0]:  # A matrix may have a column of them.
                grid = grid.holding(grid.cells[:, :-1])
            grid = grid.rows(0, -1)
        if grid.height == self.height:
            return self
        return grid.noting(f"Skipped the notes or totals below line {grid.lines[-1]}.")

    def _ends_in_totals(self) -> bool:
        """Whether the last row says Total and holds a sum or a count, or is a matrix's margin."""
        label = filled(self.row(-1))[0]
        if label.casefold().rstrip(":") in _TOTALS:
            return any(total > 2 and fits for total, fits in map(_total, self.cells))
        # A margin heads the last column too, in whatever language.
        is_margin = label == self.row(0)[-1] and self.width > 3 and not is_number(label)
        if not is_margin or _total(self.cells.to_series(-1))[0] <= 2:
            return False
        return all(fits for _, fits in map(_total, self.cells[:, 1:]))


def _total(values: pl.Series) -> tuple[float, bool]:
    """A column's last number, and whether it sums or counts the rest, with or without a header."""
    *numbers, total = np.nan_to_num(as_numbers(values)[0].to_numpy())
    candidates = [sum(numbers), sum(numbers[1:]), len(numbers), len(numbers) - 1]
    return total, bool(np.isclose(total, candidates, rtol=1e-3).any())


def check_shape(height: int, width: int) -> None:
    check_limit("columns in a table", width, MAX_COLUMNS)
    check_limit("cells in a table", height * width, MAX_CELLS)


def _as_cells(values: pl.Series) -> pl.Series:
    if values.dtype in (pl.List(pl.Int64), pl.List(pl.Int32), pl.List(pl.String)):
        return values.cast(pl.List(pl.String)).list.join(";")
    return as_ids(values)


def _stripped(values: pl.Series) -> pl.Series:
    """The cells without outer spaces, null if blank. A clean column is not copied."""
    parts = []
    for start in range(0, len(values), _CHUNK_ROWS):
        part = values[start : start + _CHUNK_ROWS]
        bare = part.str.strip_chars()
        if (blank := bare.eq_missing("")).any():
            bare = bare.set(blank, None)
        parts.append(part if bare.equals(part) else bare)
    return pl.concat(parts or [values])


def filled(row: Row) -> list[str]:
    return [cell for cell in row if cell is not None]


def filled_counts(cells: pl.DataFrame) -> pl.Series:
    """The number of filled cells in each row."""
    return cells.select(pl.sum_horizontal(pl.all().is_not_null().cast(pl.UInt32))).to_series()


def is_number(cell: Any) -> bool:
    try:
        return bool(np.isfinite(float(cell.replace(",", "."))))
    except (AttributeError, ValueError):
        return False


def is_numeric(values: pl.Series) -> bool:
    """Whether a column starts with numbers and missing values only, and has some number."""
    numbers, bad = as_numbers(values.head(SAMPLE_ROWS))
    return not bad.any() and numbers.null_count() < len(numbers)


def is_row_counter(values: pl.Series) -> bool:
    """Whether a column holds rising whole numbers, like the row names of R and pandas."""
    numbers = values.head(SAMPLE_ROWS).cast(pl.Int64, strict=False)
    return not numbers.has_nulls() and bool((numbers.diff().drop_nulls() > 0).all())


def ids_as_typed(values: pl.Series) -> pl.Series:
    """Undo the 7.0 that programs write throughout a column of whole numbers that has a blank."""
    for part in (values.head(SAMPLE_ROWS), values):
        if not part.str.contains(_WHOLE_AS_FLOAT).all():
            return values
    return as_ids(values.cast(pl.Float64, strict=False))

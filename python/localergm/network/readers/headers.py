"""Find where a list of ties starts, and whether its first row is a header."""

import re
from collections import defaultdict
from collections.abc import Iterable

import polars as pl

from localergm.errors import LocalErgmError, listing
from localergm.network.cells import MISSING_WORDS
from localergm.network.edge_lists import (
    ID_WORDS,
    SOURCE_WORDS,
    TARGET_WORDS,
    WEIGHT_WORDS,
    column_called,
    words,
)
from localergm.network.readers.grid import (
    SAMPLE_ROWS,
    Grid,
    Row,
    filled,
    is_number,
    is_numeric,
    is_row_counter,
)
from localergm.network.readers.options import Options
from localergm.network.tables import unnamed

HEADER_WORDS = {*ID_WORDS, *SOURCE_WORDS, *TARGET_WORDS, *WEIGHT_WORDS} - {"w"}
HEADER_WORDS |= {"respondent", "actor", "friend", "friends", "partner", "person", "student"}


def names_ends(row: Row) -> bool:
    """Whether a row names a source and a target."""
    return all(column_called(filled(row), known) for known in (SOURCE_WORDS, TARGET_WORDS))


def numbered_columns(names: Iterable[str]) -> dict[str, list[str]]:
    """The families of columns such as friend1, friend2, by their stem."""
    families = defaultdict(list)
    for name in names:
        parts = words(name)
        stem = " ".join(part for part in parts if not part.isdigit())
        if stem and any(part.isdigit() for part in parts):
            families[stem].append(name)
    return {stem: members for stem, members in families.items() if len(members) > 1}


def without_title(grid: Grid, options: Options, known: pl.Series | None) -> Grid:
    """The grid from its header, or from its first row of data."""
    top = grid.top()
    wanted = {str(name).casefold() for name in (options.source, options.target) if name}
    for start, row in enumerate(top):
        if names_ends(row) or (wanted and wanted <= {cell.casefold() for cell in filled(row)}):
            return grid.below_title(start)
    start = 0
    for position in range(1, len(top)):
        above = top[start:position]
        if grid.after_gap(position) and not any(_is_data(row, grid, position) for row in above):
            is_header = len(filled(above[-1])) > 1 and not _starts_with_header(grid.rows(position))
            start = position - 1 if is_header else position
    while start < len(top) - 1 and len(cells := filled(top[start])) < grid.width:
        below = grid.rows(start + 1)
        above_header = len(cells) < len(filled(top[start + 1])) and _starts_with_header(below)
        if not above_header and (len(cells) > 1 or not _is_title(cells[0], below, known)):
            break
        start += 1
    return grid.below_title(start)


def split_header(grid: Grid, options: Options, known: pl.Series | None) -> tuple[Grid, bool]:
    """The rows of data under their column names, and whether the file gave those."""
    header = options.header
    if header is None:
        header = bool(options.source or options.target) or _has_header(grid, known)
    if not header:
        body = grid.named((None,) * grid.width).cells
        return grid.holding(
            body.rename(dict(zip(body.columns, unnamed(body.width), strict=True)))
        ), False
    return under_header(grid), True


def under_header(grid: Grid) -> Grid:
    """The rows below the first, named by it, without any repeats of it."""
    names, body = grid.row(0), grid.rows(1)
    same = pl.all_horizontal(pl.nth(at).eq_missing(name) for at, name in enumerate(names[:9]))
    body = body.where(body.cells.select(~same).to_series()) if len(filled(names)) > 1 else body
    # R's write.table has no name for its row names, which count from 1.
    if names[0] and names[-1] is None and body.height and not body.cells.to_series(-1).has_nulls():
        first = body.cells.to_series()
        if is_row_counter(first) and (first[0], first[-1]) == ("1", str(body.height)):
            names = (None, *names[:-1])
    return body.named(names)


def refuse_unnamed_cells(body: Grid) -> None:
    """A cell past the header is most often half of a name that holds the separator."""
    name = body.cells.columns[-1]
    if re.fullmatch(r"(_\d+)?", name):
        row = body.cells[name].is_not_null().arg_true()[0]
        raise LocalErgmError(
            f"Line {body.lines[row]} has more cells than the header has names: "
            f"{listing(filled(body.row(row)))}. Name the column, quote any id that holds the "
            "separator, or give separator=."
        )


def refuse_second_header(body: Grid, known: pl.Series | None) -> None:
    """A row of units or of a survey's questions would otherwise become nodes."""
    if body.height < 5:
        return
    row, below = body.row(0), body.cells[1:]
    cells = filled(row)
    if any(is_number(cell) or (known is not None and cell in known) for cell in cells):
        return
    odd = [cell for cell, values in zip(row, below, strict=True) if cell and unlike(cell, values)]
    if len(odd) > 1 and not any(cell and _occurs(cell, below) for cell in row[:2]):
        raise LocalErgmError(
            f"Line {body.lines[0]} holds {listing(cells)}, unlike the lines below it. If it is a "
            "second header, remove it."
        )


def _occurs(cell: str, cells: pl.DataFrame) -> bool:
    return any(
        (values == cell).any() for part in (cells.head(SAMPLE_ROWS), cells) for values in part
    )


def _is_data(row: Row, grid: Grid, position: int) -> bool:
    """Whether a row above `position` holds ids, as a title and details of an export do not."""
    cells = filled(row)[:2]
    below = grid.cells[position:]
    if len(cells) == 1 and " " in cells[0] and not _occurs(cells[0], below):
        return False
    if is_number(cells[0]) or _occurs(cells[0], below):
        return True
    return not (_starts_with_header(grid.rows(position)) or unlike(cells[0], below.to_series()))


def _is_title(cell: str, below: Grid, known: pl.Series | None) -> bool:
    """Tell a title from someone who names nobody."""
    if is_number(cell) or _occurs(cell, below.cells) or (known is not None and cell in known):
        return False
    ids = below.cells.to_series()
    if unlike(cell, ids) or known is not None:
        return True
    if shape(cell) in set(map(shape, ids.head(SAMPLE_ROWS).drop_nulls())) and below.width > 2:
        return False
    raise LocalErgmError(
        f"The line {cell!r} may be a title or a node without ties. If it is a title, give "
        f"skip_rows={below.lines[0] - 1}. If it is a node, give header=False."
    )


def shape(cell: str) -> str:
    """The look of an id: `Aa Aa` for a full name, `A9` for V17."""
    for pattern, mark in ((r"[^\W\dA-Z]+", "a"), (r"[A-Z]+", "A"), (r"\d+", "9")):
        cell = re.sub(pattern, mark, cell)
    return cell


def unlike(cell: str, values: pl.Series) -> bool:
    """Whether a cell lacks what all of a column's ids share."""
    ids = values.head(SAMPLE_ROWS).drop_nulls().to_list()
    if cell in MISSING_WORDS or not ids:
        return False
    if all(map(is_number, ids)):
        return not is_number(cell)
    stems = {re.sub(r"\d+", "9", name) for name in ids}
    if len(stems) == 1 and "9" in min(stems) and len(set(ids)) > 1:
        return re.sub(r"\d+", "9", cell) not in stems
    return len(cell.split()) > max(len(name.split()) for name in ids) or cell.endswith(":")


def _starts_with_header(grid: Grid) -> bool:
    return grid.height > 1 and len(filled(grid.row(0))) > 1 and _header_evidence(grid) is True


def _header_evidence(grid: Grid) -> bool | None:
    """Whether the first row is a header, or None if nothing in the file tells."""
    row, body = grid.row(0), grid.cells[1:]
    cells = filled(row)
    if names_ends(row) or (row[0] is None and body.height and not body.to_series().has_nulls()):
        return True
    ends = [cell for cell in row[:2] if cell is not None]
    if any(is_number(cell) or cell in MISSING_WORDS for cell in cells):
        return False
    if len(cells) == 1 or any(_occurs(cell, body[:, :2]) for cell in ends):
        return False
    worded = any(HEADER_WORDS & set(words(cell)) for cell in cells)
    if not body.height:
        return worded
    if any(cell and is_numeric(values) for cell, values in zip(row, body, strict=True)):
        return True
    if len(ends) == 2 and all(map(unlike, ends, body)):
        return True
    stems = {re.sub(r"\d+", "", name) for name in body.to_series().head(SAMPLE_ROWS).drop_nulls()}
    if ends and re.sub(r"\d+", "", ends[0]) in stems:
        return False
    if worded or numbered_columns(cells):
        return True
    if ends in (["i", "j"], ["u", "v"]):
        return True
    return False if any(_occurs(cell, body) for cell in cells) else None


def _has_header(grid: Grid, known: pl.Series | None) -> bool:
    ends = filled(grid.row(0)[:2])
    if known is not None and len(ends) == 2 and all(cell in known for cell in ends):
        return False
    evidence = _header_evidence(grid)
    if evidence is not None:
        return evidence
    if known is not None and grid.row(1)[0] in known and not any(cell in known for cell in ends):
        return True
    raise LocalErgmError(
        f"The first row, {listing(filled(grid.row(0)))}, may be a header or a tie. Give "
        f"header=True or header=False, or skip_rows={grid.lines[0]} if it is a title."
    )

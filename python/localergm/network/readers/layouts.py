"""Decide whether a grid is an edge list, a matrix or a nomination list, and read it."""

import re
from dataclasses import replace

import polars as pl

from localergm.errors import LocalErgmError, listing
from localergm.network.csv_guard import unguarded
from localergm.network.edge_lists import column_called, edge_list_ties, table_ends
from localergm.network.nodes import ROW_NUMBER_COLUMNS
from localergm.network.readers.grid import (
    Grid,
    filled,
    ids_as_typed,
    is_numeric,
    is_row_counter,
)
from localergm.network.readers.headers import (
    names_ends,
    numbered_columns,
    refuse_second_header,
    refuse_unnamed_cells,
    split_header,
    without_title,
)
from localergm.network.readers.matrix_layout import named_matrix, plain_matrix
from localergm.network.readers.nominations import nomination_columns, nomination_ties
from localergm.network.readers.options import Options, choose_relation, refuse_relation
from localergm.network.ties import Ties

_POSSIBLE_LAYERS = ("type", "network", "wave")


def grid_ties(grid: Grid, options: Options, known: pl.Series | None = None) -> Ties:
    """The ties in a grid. `known` holds the ids of the user's node table, if there is one."""
    if grid.height == 0:
        raise LocalErgmError("It is empty.")
    if grid.width == 1 and options.layout != "nominations":
        raise LocalErgmError(
            f"It has only one column, starting with {grid.row(0)[0]!r:.80}. If its cells are "
            "separated by an unusual mark, give separator=."
        )
    grid = grid.without_footer()
    if options.layout is None and options.target is not None:
        options = replace(options, layout="edges")
    maybe_matrix = options.layout in (None, "matrix")
    ties = named_matrix(grid) if maybe_matrix and options.header is not False else None
    if ties is None and options.header is not False:
        grid = without_title(grid, options, known)
    ends_named = names_ends(grid.row(0)) and options.layout is None
    if ties is None and maybe_matrix and not ends_named:
        ties = plain_matrix(grid, options)
    if ties is not None:
        refuse_relation(options.relation)
        return ties
    body, has_header = split_header(grid, options, known)
    if has_header:
        body = _without_row_numbers(body)
        refuse_second_header(body, known)
    if options.layout != "edges" and not ends_named and body.width:
        columns = nomination_columns(body, has_header, options)
        if columns is not None:
            if has_header:
                refuse_unnamed_cells(body)
            return nomination_ties(body, columns, options, known)
    return _edge_list(body, has_header, options)


def table_ties(table: pl.DataFrame, options: Options, known: pl.Series | None) -> Ties:
    """The ties in a typed table, whose names are a header unless a program made them up."""
    header = not all(re.fullmatch(r"column_\d+", name) for name in table.columns)
    grid = Grid.of_table(table).rows(0 if header else 1)
    return grid_ties(grid, replace(options, header=header), known)


def _without_row_numbers(body: Grid) -> Grid:
    first = body.cells.to_series()
    if body.width > 2 and first.name.casefold() in ROW_NUMBER_COLUMNS and is_row_counter(first):
        return body.holding(body.cells[:, 1:])
    return body


def _edge_list(body: Grid, has_header: bool, options: Options) -> Ties:
    ends = table_ends(body.cells, options.source, options.target)
    if has_header:
        refuse_unnamed_cells(body)
    if not has_header and body.width > 2 and options.layout is None and options.weight is None:
        _refuse_ragged(body)
    ids = [ids_as_typed(body.cells[end]) for end in ends]
    if body.height < 5 and any(values.equals(body.cells[values.name]) for values in ids):
        ids = [body.cells[end] for end in ends]  # Too few to tell that 7.0 is not meant as text.
    body = body.holding(body.cells.with_columns(*map(unguarded, ids)))
    body, lone = _without_lone_ids(body, ends)
    others = [name for name in body.cells.columns if name not in ends]
    directed = None
    if (kind := column_called(others, ("type",))) is not None:  # As Gephi writes it.
        stated = body.cells[kind].unique().str.to_lowercase().unique().to_list()
        directed = {("directed",): True, ("undirected",): False}.get(tuple(stated))
    cells, everyone = body.cells, [lone]
    weight = options.weight
    picks_rows = options.relation is not None and options.relation not in others
    layers = ("relation", "layer", *(_POSSIBLE_LAYERS if picks_rows else ()))
    if (layer := column_called(others, layers)) and cells.height:
        names = cells[layer].fill_null("").unique(maintain_order=True)
        chosen = names[choose_relation(names.to_list(), options.relation)]
        everyone += [cells[end] for end in ends]
        cells = cells.filter(pl.col(layer).fill_null("") == chosen).drop(layer)
    elif options.relation is not None and others and weight is None:
        weight = others[choose_relation(others, options.relation, "further columns")]
    else:
        refuse_relation(options.relation)
        if (layer := column_called(others, _POSSIBLE_LAYERS)) and cells[layer].n_unique() > 1:
            body = body.noting(f"Merged the ties of every {layer!r}. relation= picks one.")
    if not has_header or cells.columns in numbered_columns(cells.columns).values():
        weight = others[0] if weight is None and others and is_numeric(cells[others[0]]) else weight
    ties, _ = edge_list_ties(cells, None, None, *ends, weight, also=everyone)
    if has_header and not names_ends(ends):
        body = body.noting(f"Read as an edge list from {ends[0]!r} to {ends[1]!r}.")
    if len(lone):
        body = body.noting(f"Took these ids, alone on their lines, as nodes: {listing(lone)}.")
    return replace(ties, directed=directed, notes=body.notes)


def _refuse_ragged(body: Grid) -> None:
    """Without a header, the further cells of some lines may be further ids."""
    last = body.cells.to_series(-1)
    if last.has_nulls():
        row = last.is_not_null().arg_true()[0]
        raise LocalErgmError(
            f"Line {body.lines[row]} has more cells than others: {listing(filled(body.row(row)))}. "
            "Quote any id that holds the separator, or give layout='edges' or layout='nominations'."
        )


def _without_lone_ids(body: Grid, ends: tuple[str, str]) -> tuple[Grid, pl.Series]:
    """Take out the lines that only list a node. One that also sends ties has lost its target."""
    tails, heads = (body.cells[end] for end in ends)
    alone = heads.is_null()
    lone = tails.filter(alone)
    broken = tails.is_null()
    if len(lone):
        broken |= alone & tails.is_duplicated()
    if broken.any():
        row = broken.arg_true()[0]
        raise LocalErgmError(
            f"Line {body.lines[row]} lacks one end of its tie: {listing(filled(body.row(row)))}."
        )
    return body.where(~alone), lone

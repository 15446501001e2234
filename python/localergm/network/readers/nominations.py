"""Read a table with a row for each respondent and the ids of those whom they named."""

import re
from dataclasses import replace

import polars as pl

from localergm.errors import LocalErgmError, listing
from localergm.network.edge_lists import (
    SOURCE_WORDS,
    WEIGHT_WORDS,
    column_called,
    find_column,
    words,
)
from localergm.network.nodes import ID_COLUMNS, node_table, nodes_named_in, positions
from localergm.network.readers.grid import SAMPLE_ROWS, Grid, ids_as_typed, is_numeric
from localergm.network.readers.headers import numbered_columns
from localergm.network.readers.options import Options, choose_relation, refuse_relation
from localergm.network.tables import MISSING_WORDS, stacked, typed_table
from localergm.network.ties import Ties

_NOMINATION_WORDS = ("nom", "friend", "alter", "choice", "contact", "partner", "target")
_FILLER = r"^(0+|-\d*)$"


def respondent_column(cells: pl.DataFrame, options: Options) -> str:
    if options.source is not None:
        return find_column(cells.columns, options.source, "source")
    free = [name for name in cells.columns if not re.search(r"\d", name)]
    first = cells.columns[0]
    named = column_called(free, (*SOURCE_WORDS, "respondent", *ID_COLUMNS))
    if named and (first not in free or cells[first].is_duplicated().any()):
        return named
    return first


def nomination_columns(body: Grid, has_header: bool, options: Options) -> list[str] | None:
    """The columns that hold nominations, or None if this is no nomination list."""
    cells = body.cells
    key = respondent_column(cells, options)
    others = [name for name in cells.columns if name != key]
    forced = options.layout == "nominations"
    ids = ids_as_typed(cells[key].head(100 * SAMPLE_ROWS))
    one_row_each = ids.n_unique() > 0.9 * len(ids)
    families = {
        stem: members
        for stem, members in numbered_columns(cells.columns if has_header else ()).items()
        if key not in members
        and (
            any(word.startswith(_NOMINATION_WORDS) for word in stem.split())
            or (one_row_each and _names_respondents(cells[members], ids))
        )
    }
    if families and (
        forced or one_row_each or any(others[0] in each for each in families.values())
    ):
        stems = list(families)
        return families[stems[choose_relation(stems, options.relation)]]
    if not forced and not one_row_each:
        return None
    # Headers such as V1, V2, V3 say nothing about the columns.
    anonymous = not has_header or cells.columns in numbered_columns(cells.columns).values()
    if not anonymous:
        if not forced and column_called(others, WEIGHT_WORDS):
            return None
        listed = [name for name in others if _names_respondents(cells[[name]], ids, name)]
        others = listed or (others if forced else [])
    if not forced and not _is_nominations(cells[[key, *others]]):
        return None
    if options.relation is not None and not anonymous:
        return [others[choose_relation(others, options.relation)]]
    refuse_relation(options.relation)
    return others


def nomination_ties(
    body: Grid, columns: list[str], options: Options, known: pl.Series | None
) -> Ties:
    key = respondent_column(body.cells, options)
    if body.cells[key].has_nulls():
        line = body.lines[body.cells[key].is_null().arg_true()[0]]
        raise LocalErgmError(f"Line {line} has nominations but no id.")
    respondents = node_table(ids_as_typed(body.cells[key]))["id"]
    ids = respondents if known is None else pl.concat([respondents, known])
    named = pl.concat(
        [pl.DataFrame({"source": respondents[:0], "target": respondents[:0]})]
        + [_named_by(respondents, body.cells[name], ids) for name in columns]
    )
    notes = ["Read as a nomination list.", *body.notes]
    target = pl.col("target")
    stranger = ~target.is_in(ids.implode())
    blank = stranger & (target.is_in(MISSING_WORDS) | target.str.contains(_FILLER))
    if fillers := named.filter(blank)["target"].unique().sort().to_list():
        notes.append(f"Took {listing(fillers)} to mean no nomination.")
    named = named.filter(~blank)
    codes = named.filter(stranger & pl.struct("source", "target").is_duplicated())["target"]
    if len(codes):
        raise LocalErgmError(
            f"{codes[0]!r} is named twice in one row and has no row of its own, so it may be a "
            "code for no answer. Empty those cells, or list it in a node table."
        )
    if strangers := named.filter(stranger)["target"].unique().sort().to_list():
        notes.append(f"These were named but have no row of their own: {listing(strangers)}.")
    nodes = nodes_named_in([respondents, named["target"]])
    nominating = {key, *columns}.union(*numbered_columns(body.cells.columns).values())
    rest = [name for name in body.cells.columns if name and name not in nominating]
    described = node_table(respondents, typed_table(body.cells[rest]) if rest else None)
    nodes = nodes.join(described, on="id", how="left", maintain_order="left")
    tails, heads = (positions(named[end], nodes["id"]) for end in ("source", "target"))
    return replace(Ties(nodes, tails, heads, directed=True), notes=tuple(notes))


def _named_by(respondents: pl.Series, cells: pl.Series, ids: pl.Series) -> pl.DataFrame:
    pairs = pl.DataFrame({"source": respondents, "target": cells}).drop_nulls()
    written = pairs["target"].filter(~pairs["target"].is_in(MISSING_WORDS)).unique()
    if len(written) and not written.is_in(ids.implode()).any():
        pairs = pairs.with_columns(pl.col("target").replace(written, ids_as_typed(written)))
    mark = _list_separator(pairs["target"], ids)
    if mark is None:
        return pairs
    target = pl.col("target")
    whole = target.is_in(ids.implode())
    parts = pairs.filter(~whole).with_columns(target.str.split(mark)).explode("target")
    return pl.concat([pairs.filter(whole), parts.with_columns(target.str.strip_chars())]).filter(
        target != ""
    )


def _list_separator(cells: pl.Series, ids: pl.Series) -> str | None:
    """The mark between ids, if a column holds several in one cell."""
    unknown = cells.filter(~cells.is_in(ids.implode())).head(SAMPLE_ROWS)
    for mark in ";,| ":
        lists = unknown.filter(unknown.str.contains(mark, literal=True))
        parts = pl.Series([part.strip() for cell in lists for part in cell.split(mark)], dtype=str)
        if len(parts) and parts.is_in(ids.implode()).sum() > len(parts) / 2:
            return mark
    return None


def _names_respondents(cells: pl.DataFrame, ids: pl.Series, name: str = "") -> bool:
    """Whether cells hold mostly the ids of respondents, and not codes that coincide with some."""
    values = pl.concat(map(ids_as_typed, cells.head(SAMPLE_ROWS)))
    values = values.filter(~values.is_in(MISSING_WORDS) & ~values.str.contains(_FILLER))
    if _list_separator(values, ids) or any(w.startswith(_NOMINATION_WORDS) for w in words(name)):
        return True
    varied = values.n_unique() > min(len(values), len(ids)) / 4 or not is_numeric(values)
    return bool(varied and values.is_in(ids.implode()).sum() > len(values) / 2)


def _is_nominations(cells: pl.DataFrame) -> bool:
    """Tell nominations from an edge list in which everyone happens to send one tie."""
    sample = cells.head(SAMPLE_ROWS)
    ids = cells.to_series()
    if cells.width < 2:
        return False
    if _list_separator(sample.to_series(1).drop_nulls(), ids):
        return True
    if cells.width == 2 or not _names_respondents(sample[:, 2:], ids):
        return False
    if cells.width > 3 and cells.to_series(-1).has_nulls():
        return True
    if sample.to_series(1).has_nulls() or not is_numeric(sample.to_series(2)):
        return True
    # Nobody names themselves, or anyone twice.
    rows = [[cell for cell in row if cell not in (None, "0", "NA")] for row in sample.rows()]
    if any(len(set(row)) < len(row) for row in rows):
        return False
    if cells.width > 3 and cells.height > 9:
        return True
    raise LocalErgmError(
        "It may be an edge list with weights, or a list of whom each node names. Give "
        "layout='edges' or layout='nominations'."
    )

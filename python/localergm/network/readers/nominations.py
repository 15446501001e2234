"""Read a table with a row for each respondent and the ids of those whom they named."""

import re
from dataclasses import replace

import polars as pl

from localergm.errors import LocalErgmError, listing
from localergm.network.cells import MISSING_WORDS, typed_table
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
from localergm.network.tables import stacked
from localergm.network.ties import Ties

_NOMINATION_WORDS = ("nom", "friend", "alter", "choice", "contact", "partner", "target")
_LEADING_COLUMNS = 30
_FILLER = r"^(0+|-\d*)$"


def respondent_column(cells: pl.DataFrame, options: Options) -> str:
    if options.source is not None:
        return find_column(cells.columns, options.source, "source")
    free = [name for name in cells.columns if not re.search(r"\d", name)]
    first = cells.columns[0]
    named = column_called(free, (*SOURCE_WORDS, "respondent", *ID_COLUMNS))
    if named and (first not in free or cells[first].is_duplicated().any()):
        return named
    # A survey's export may start with a time or a serial number, and have the names further on.
    asked = [name for name in cells.columns[1:] if name not in free or _asks_for_names(name)]
    others = [name for name in free[:_LEADING_COLUMNS] if name not in (first, *asked)]
    if not (asked and others):
        return first
    sample = cells.head(100 * SAMPLE_ROWS)
    answers = stacked(sample[asked].head(SAMPLE_ROWS)).drop_nulls()
    nominees = {part.strip() for cell in answers for part in (cell, *re.split("[,;|]", cell))}
    distinct = [name for name in others if sample[name].n_unique() > 0.9 * sample.height]
    found = {
        name: sample[name].is_in(list(nominees)).sum() / (1 if name == first else 2)
        for name in (first, *distinct)
    }
    return max(found, key=found.__getitem__)


def nomination_columns(body: Grid, has_header: bool, options: Options) -> list[str] | None:
    """The columns that hold nominations, or None if this is no nomination list."""
    cells = body.cells
    key = respondent_column(cells, options)
    others = [name for name in cells.columns if name != key]
    forced = options.layout == "nominations"
    ids = ids_as_typed(cells[key].head(100 * SAMPLE_ROWS))
    one_row_each = ids.n_unique() > 0.9 * len(ids)
    families = _nomination_families(cells, key, ids) if has_header else {}
    if families and (
        forced or one_row_each or any(others[0] in each for each in families.values())
    ):
        stems = list(families)
        stem = stems[choose_relation(stems, options.relation)]
        pair = families[stem]
        last = cells[pair[-1]]
        # A zero that the first column never holds is padding, and not an id.
        padded = (last == "0").any() and "0" not in cells[pair[0]].filter(last != "0")
        full = not (padded or last.is_in(MISSING_WORDS).fill_null(True).any())
        if not forced and not _asks_for_names(stem) and len(pair) == 2 and full:
            raise LocalErgmError(
                f"The columns {listing(pair)} may be the ends of a tie, or whom {key!r} names. "
                "Give source= and target=, or layout='nominations'."
            )
        return families[stem]
    if not forced and not one_row_each:
        return None
    # Headers such as V1, V2, V3 say nothing about the columns.
    anonymous = not has_header or cells.columns in numbered_columns(cells.columns).values()
    if not anonymous:
        if not forced and column_called(others, WEIGHT_WORDS):
            return None
        listed = [name for name in others if _asks_for_names(name)] or [
            name for name in others if _names_respondents(cells.select(name), ids)
        ]
        others = listed or (others if forced else [])
    asked = not anonymous and len(others) > 1 and all(map(_asks_for_names, others))
    if not forced and not _is_nominations(cells.select(key, *others), asked):
        return None
    if options.relation is not None and not anonymous:
        return [others[choose_relation(others, options.relation)]]
    refuse_relation(options.relation)
    return others


def _nomination_families(cells: pl.DataFrame, key: str, ids: pl.Series) -> dict[str, list[str]]:
    """The families of columns, such as friend1 and friend2, that hold ids."""
    one_row_each = ids.n_unique() > 0.9 * len(ids) or key.casefold() in ID_COLUMNS
    return {
        stem: members
        for stem, members in numbered_columns(cells.columns).items()
        if key not in members
        and (_asks_for_names(stem) or (one_row_each and _names_respondents(cells[members], ids)))
    }


def nomination_ties(
    body: Grid, columns: list[str], options: Options, known: pl.Series | None
) -> Ties:
    key = respondent_column(body.cells, options)
    if body.cells[key].has_nulls():
        line = body.lines[body.cells[key].is_null().arg_true()[0]]
        raise LocalErgmError(f"Line {line} has nominations but no id.")
    respondents = node_table(ids_as_typed(body.cells[key]))["id"]
    ids = respondents if known is None else pl.concat([respondents, known])
    named = _nominations(respondents, body.cells.select(columns), ids)
    whose = "" if key == body.cells.columns[0] else f", with the respondents in {key!r}"
    notes = [f"Read as a nomination list{whose}.", *body.notes]
    target = pl.col("target")
    stranger = ~target.is_in(ids.implode())
    blank = stranger & (target.is_in(MISSING_WORDS) | target.str.contains(_FILLER))
    if fillers := named.filter(blank)["target"].unique().sort().to_list():
        notes.append(f"Took {listing(fillers)} to mean no nomination.")
    named = named.filter(~blank)
    unmatched = named.height > 4 and named.filter(~stranger).is_empty()
    if unmatched and options.source is None and options.layout is None:
        raise LocalErgmError(
            f"Nobody who is named, such as {named['target'][0]!r}, is among the ids in {key!r}, "
            f"such as {respondents[0]!r}. Name the column of respondents with source=."
        )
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
    described = node_table(respondents, typed_table(body.cells.select(rest)))
    nodes = nodes.join(described, on="id", how="left", maintain_order="left")
    tails, heads = (positions(named[end], nodes["id"]) for end in ("source", "target"))
    return replace(Ties(nodes, tails, heads, directed=True), notes=tuple(notes))


def _nominations(respondents: pl.Series, cells: pl.DataFrame, ids: pl.Series) -> pl.DataFrame:
    """`source` and `target` for each id in the cells."""
    targets = stacked(cells) if cells.width else respondents.clear()
    rows = targets.is_not_null().arg_true() % max(1, cells.height)
    targets = _respelt(targets.drop_nulls(), ids)
    pairs = pl.DataFrame({"source": respondents.gather(rows), "target": targets})
    mark = _list_separator(targets, ids)
    if mark is None:
        return pairs
    target = pl.col("target")
    whole = target.is_in(ids.implode())
    parts = pairs.filter(~whole).with_columns(target.str.split(mark)).explode("target")
    return pl.concat([pairs.filter(whole), parts.with_columns(target.str.strip_chars())]).filter(
        target != ""
    )


def _respelt(targets: pl.Series, ids: pl.Series) -> pl.Series:
    """With 7 for 7.0, if that is how all those who seem to be strangers are written."""
    known = targets.is_in(ids.implode()) | targets.is_in(MISSING_WORDS)
    written = targets.filter(~known & targets.str.contains(r"[.eE]")).unique()
    return targets.replace(written, ids_as_typed(written)) if len(written) else targets


def _list_separator(cells: pl.Series, ids: pl.Series) -> str | None:
    """The mark between ids, if a column holds several in one cell."""
    unknown = cells.filter(~cells.is_in(ids.implode())).head(SAMPLE_ROWS)
    for mark in ";,| ":
        lists = unknown.filter(unknown.str.contains(mark, literal=True))
        parts = pl.Series(
            [part.strip() for cell in lists for part in cell.split(mark)], dtype=pl.String
        )
        if len(parts) and parts.is_in(ids.implode()).sum() > len(parts) / 2:
            return mark
    return None


def _asks_for_names(heading: str) -> bool:
    return any(word.startswith(_NOMINATION_WORDS) for word in words(heading))


def _names_respondents(cells: pl.DataFrame, ids: pl.Series) -> bool:
    """Whether cells hold mostly the ids of respondents, and not codes that coincide with some."""
    values = _respelt(stacked(cells.head(SAMPLE_ROWS)).drop_nulls(), ids)
    values = values.filter(~values.is_in(MISSING_WORDS) & ~values.str.contains(_FILLER))
    if _list_separator(values, ids):
        return True
    varied = values.n_unique() > min(len(values), len(ids)) / 4 or not is_numeric(values)
    return bool(varied and values.is_in(ids.implode()).sum() > len(values) / 2)


def _is_nominations(cells: pl.DataFrame, asked_for_names: bool) -> bool:
    """Tell nominations from an edge list in which everyone happens to send one tie."""
    sample = cells.head(SAMPLE_ROWS)
    ids = cells.to_series()
    if cells.width < 2:
        return False
    if _list_separator(sample.to_series(1).drop_nulls(), ids):
        return True
    if cells.width == 2 or not _names_respondents(sample[:, 2:], ids):
        return False
    if asked_for_names or (cells.width > 3 and cells.to_series(-1).has_nulls()):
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

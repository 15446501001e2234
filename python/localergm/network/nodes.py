"""The node table, and the positions of ids in it."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from localergm.errors import LocalErgmError, listing, suggestion
from localergm.limits import MAX_NODES, check_limit
from localergm.network.factorize import factorize
from localergm.network.tables import as_ids, as_table, column, distinct, with_row_names

ID_COLUMNS = ("id", "node id", "name", "node", "vertex", "vertex names", "label")
ROW_NUMBER_COLUMNS = ("", "unnamed: 0", "index", "row", "#")


def node_table(ids: pl.Series, attributes: Iterable[pl.Series] | None = None) -> pl.DataFrame:
    """The table of `id`, as text, and the attributes. Every id must be there, once."""
    check_limit("nodes", len(ids), MAX_NODES)
    ids = as_ids(ids)
    if ids.has_nulls():
        raise LocalErgmError(f"Node {ids.is_null().arg_true()[0] + 1:,} has no id.")
    if ids.n_unique() < len(ids):
        repeated = ids.filter(ids.is_duplicated()).unique(maintain_order=True)
        raise LocalErgmError(f"These node ids are repeated: {listing(repeated)}.")
    columns = [ids, *([] if attributes is None else map(_attribute, attributes))]
    names = distinct(["id", *(values.name for values in columns[1:])])
    return pl.DataFrame(dict(zip(names, columns, strict=True)))


def numbered_nodes(n_nodes: int, first: int = 0) -> pl.DataFrame:
    """The table of nodes that have no names."""
    check_limit("nodes", n_nodes, MAX_NODES)
    return pl.select(id=pl.int_range(first, first + n_nodes).cast(pl.String))


def user_table(nodes: Any) -> pl.DataFrame:
    """What the user gave as `nodes`, as a table."""
    table = as_table(with_row_names(nodes), "nodes", MAX_NODES)
    if table.width == 0:
        raise LocalErgmError("The node table is empty. Its first column must hold the ids.")
    return table


def given_nodes(nodes: Any, used: Sequence[pl.Series]) -> pl.DataFrame:
    """The user's node table. `used` holds the ids that the ties name."""
    table = user_table(nodes)
    key = id_column(table, used)
    return node_table(table[key], (values for values in table if values.name not in (key, "")))


def id_column(table: pl.DataFrame, used: Sequence[pl.Series]) -> str:
    """The first column, unless it is plainly no id and another is called id or the like."""
    first, *others = table.columns
    by_spelling = {re.sub(r"[\W_]+", " ", name.casefold()): name for name in reversed(others)}
    named = [by_spelling[name] for name in ID_COLUMNS if name in by_spelling]
    if first.casefold() in ROW_NUMBER_COLUMNS:
        order = [*named, first, *others[:1]]
    else:
        order = [first, *named]
    sample = pl.concat([values.head(10_000) for values in used]).unique()
    if len(order) == 1 and as_ids(table[first].head(10_000)).is_in(sample.implode()).any():
        return first

    def fits(name: str) -> bool:
        ids = as_ids(table[name])
        found = sample.is_in(ids.implode()).sum()
        return bool(2 * found >= len(sample) + bool(len(sample)) and 2 * ids.n_unique() > len(ids))

    key = next(filter(fits, order), None)
    # Numbers in another column may equal the ids by chance, so that column is only suggested.
    if key is None and len(sample) and (other := next(filter(fits, others), None)):
        raise LocalErgmError(
            f"The first column of the node table, {first!r}, does not hold the ids of the ties. "
            f"If {other!r} does, put it first or call it id."
        )
    return key or first


def nodes_named_in(used: Sequence[pl.Series]) -> pl.DataFrame:
    """The nodes that the ties name, in natural order (v2 before v10) whatever the row order."""
    ids = factorize(pl.concat(used))[0].alias("id")
    name = pl.col("id")
    number = name.cast(pl.Int64, strict=False)
    stem = name.str.strip_chars_end("0123456789")
    suffix = name.str.slice(stem.str.len_chars()).cast(pl.Int64, strict=False)
    if (numbers := ids.cast(pl.Int64, strict=False)).cast(pl.String).equals(ids):
        return numbers.sort().cast(pl.String).to_frame()
    ordered = ids.to_frame().sort(number, stem, suffix, name, nulls_last=[True, *[False] * 3])
    return node_table(ordered["id"])


def positions(ids: pl.Series, known: pl.Series) -> NDArray[np.uint32]:
    """The position of each of `ids` among the `known` ones, or an error that names the absent."""
    distinct_ids, codes = factorize(pl.concat([known, ids]))
    place = np.full(len(distinct_ids), len(known), np.uint32)
    place[codes[: len(known)]] = np.arange(len(known))
    found = place[codes[len(known) :]]
    if len(distinct_ids) > len(known):
        absent = ids.filter(found == len(known)).unique(maintain_order=True)
        raise LocalErgmError(
            f"These ids are not in the node table: {listing(absent)}.{_hint(absent[0], known)}"
        )
    return found


def _hint(absent: str, known: pl.Series) -> str:
    if len(twins := known.filter(known.str.strip_chars_start("0") == absent.lstrip("0"))):
        return (
            f" It has {twins[0]!r}: ids are text, and spreadsheets and pandas drop leading zeros "
            "unless a column is text."
        )
    return suggestion(absent, known) if len(known) <= 10_000 else ""


def _attribute(values: pl.Series) -> pl.Series:
    if values.dtype == pl.Object:
        values = column(values.name, values.to_list())
    return values.fill_nan(None) if values.dtype.is_float() else values

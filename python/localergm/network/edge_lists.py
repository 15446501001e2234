"""Read a table with a row for each tie."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from localergm.errors import LocalErgmError, listing, suggestion
from localergm.network.cells import as_numbers
from localergm.network.factorize import factorize, in_pieces
from localergm.network.nodes import given_nodes, nodes_named_in, positions
from localergm.network.tables import as_ids, as_table, unnamed
from localergm.network.ties import Ties

Weight = str | Literal[False] | None

SOURCE_WORDS = ("source", "from", "sender", "ego", "tail", "src", "nominator", "origin")
TARGET_WORDS = (
    "target",
    "to",
    "receiver",
    "alter",
    "head",
    "dst",
    "nominee",
    "destination",
    "recipient",
    "dest",
)
WEIGHT_WORDS = ("weight", "weights", "value", "strength", "count", "frequency", "freq", "tie", "w")
_NO_WEIGHT_WORDS = {"id", "key", "index", "row", "unnamed", "time", "timestamp", "day", "wave"}
ID_WORDS = {"id", "ids", "name", "node", "vertex", "label"}


def words(name: str) -> list[str]:
    """The words of a column name, in lower case: `EgoID` and `ego_id` give ego, id."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def column_called(names: Iterable[str], known: Iterable[str]) -> str | None:
    """The column that the earliest of the `known` words names, alone or beside a word like id."""
    stems: dict[str, str] = {}
    for name in sorted(names, key=lambda name: "id" not in words(name)):
        stems.setdefault(" ".join(word for word in words(name) if word not in ID_WORDS), name)
        stems[" ".join(words(name))] = name
    return next((stems[word] for word in known if word in stems), None)


def find_column(names: list[str], wanted: object, option: str) -> str:
    """The column that the user named in `option`, in any letter case."""
    for name in sorted(names, key=lambda name: name != wanted):
        if name.casefold() == str(wanted).casefold():
            return name
    raise LocalErgmError(
        f"{option}={wanted!r} is not one of the columns, which are {listing(names)}."
        + suggestion(str(wanted), names)
    )


def end_columns(names: list[str], source: str | None, target: str | None) -> tuple[str, str]:
    """The columns of a tie's two ends: those given, those named as such, or the first two."""
    tail = None if source is None else find_column(names, source, "source")
    head = None if target is None else find_column(names, target, "target")
    free = [name for name in names if name not in (tail, head)]
    named = tail or column_called(free, SOURCE_WORDS), head or column_called(free, TARGET_WORDS)
    # One such name alone, past the first two columns, is as likely to be the source of the data.
    if all(named) or any(name in names[:2] for name in named):
        tail, head = named
    weight = column_called(names, WEIGHT_WORDS[:2])
    rest = (name for name in names if name not in (tail, head, weight))
    tail, head = tail or next(rest, None), head or next(rest, None)
    if tail is None or head is None:
        raise LocalErgmError(f"An edge list needs two columns of ids, but has {listing(names)}.")
    if tail == head:
        raise LocalErgmError(f"source and target both name the column {tail!r}.")
    return tail, head


def table_ends(table: pl.DataFrame, source: str | None, target: str | None) -> tuple[str, str]:
    """`end_columns`, unless those were taken by position and two others look more like ids."""
    ends = end_columns(table.columns, source, target)
    if table.width == 2 or source or target or column_called(ends, SOURCE_WORDS + TARGET_WORDS):
        return ends
    sample = table.gather_every(1 + table.height // 100_000)[:, :20]
    seen = {values.name: set(as_ids(values)) for values in sample}

    def shared(pair: tuple[str, str]) -> float:
        first, second = (seen.get(name, set()) for name in pair)
        return len(first & second) / max(1, len(first | second))

    for pair in pairwise(seen):
        varied = len(seen[pair[0]] & seen[pair[1]]) > max(3, len(seen.get(ends[1], ())) / 2)
        if varied and shared(pair) > max(0.5, 2 * shared(ends)):
            raise LocalErgmError(
                f"The ties may run between the columns {listing(pair)} or {listing(ends)}. Name "
                "them with source= and target=."
            )
    return ends


def edge_list_ties(
    edges: Any,
    nodes: Any = None,
    missing: Any = None,
    source: str | None = None,
    target: str | None = None,
    weight: Weight = None,
    also: Sequence[pl.Series] = (),
) -> tuple[Ties, NDArray[np.uint32]]:
    """The ties of an edge list, and the (m, 2) positions of the `missing` pairs.

    Without `nodes`, the nodes are those that the pairs or `also` name.
    """
    table, unknown = _pairs(edges, "edges"), _pairs(() if missing is None else missing, "missing")
    ends = table_ends(table, source, target)
    weights = tie_weights(table, [name for name in table.columns if name not in ends], weight)
    used = [_end(table[name], "edges") for name in ends]
    unknown_ends = ends if set(ends) <= set(unknown.columns) else None
    for name in unknown_ends or end_columns(unknown.columns, None, None):
        used.append(_end(unknown[name], "missing"))
    ids, codes = factorize(pl.concat(used))
    known = nodes_named_in([ids, *also]) if nodes is None else given_nodes(nodes, [ids])
    place = positions(ids, known["id"])
    for piece in in_pieces(len(codes)):
        codes[piece] = place[codes[piece]]
    tails, heads, rest = np.split(codes, [table.height, 2 * table.height])
    return Ties(known, tails, heads, weights), rest.reshape(2, -1).T


def tie_weights(
    table: pl.DataFrame, others: list[str], weight: Weight
) -> NDArray[np.float64] | None:
    """The weights among the `others` columns, NaN where missing, if there are any."""
    if weight is False:
        return None
    if weight is not None:
        name: str | None = find_column(table.columns, weight, "weight")
    elif table.columns == unnamed(3) and not as_numbers(table[others[0]])[1].all():
        name = others[0]
    else:
        name = column_called(others, WEIGHT_WORDS)
        if name and name != column_called(others, ["weight"]) and as_numbers(table[name])[1].all():
            name = None  # Such as a column `tie` that says what kind each is.
    if name is None:
        _refuse_possible_weights(table, others)
        return None
    numbers, bad = as_numbers(table[name])
    if bad.any():
        raise LocalErgmError(
            f"The weight {table[name].filter(bad)[0]!r} in column {name!r} is not a number. "
            "Correct it, or give weight=False to count every row as a tie."
        )
    return None if table[name].count() == 0 and weight is None else numbers.to_numpy()


def _refuse_possible_weights(table: pl.DataFrame, others: list[str]) -> None:
    """A column of unknown meaning matters if, as a weight, it would rule out some ties."""
    for name in others:
        if _NO_WEIGHT_WORDS & set(words(name)) or as_numbers(table[name][:9])[1].any():
            continue
        numbers, bad = as_numbers(table[name])
        if not bad.any() and (numbers <= 0).any():
            raise LocalErgmError(
                f"The column {name!r} holds zeros or negative numbers, which may mean no tie. Give "
                f"weight={name!r} if so, or weight=False if every row is a tie."
            )


def _pairs(value: Any, what: str) -> pl.DataFrame:
    table = as_table(value, what)
    numeric = all(dtype.is_numeric() or dtype == pl.Boolean for dtype in table.dtypes)
    square = numeric and table.height == table.width > 2
    if square and np.isin(np.nan_to_num(table.to_numpy().astype(float)), (0, 1)).all():
        raise LocalErgmError(f"{what} looks like a matrix: use Network.from_adjacency.")
    return table if table.width else pl.DataFrame(schema=dict.fromkeys(unnamed(2), pl.String))


def _end(values: pl.Series, what: str) -> pl.Series:
    ids = as_ids(values)
    if ids.has_nulls():
        row = ids.is_null().arg_true()[0] + 1
        raise LocalErgmError(f"Row {row:,} of {what} has no id in column {values.name!r}.")
    return ids

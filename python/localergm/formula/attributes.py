"""Node attributes and dyad covariates as terms read them, with R's order and names of levels."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from localergm.errors import LocalErgmError, listing, suggestion
from localergm.formula.syntax import AsIs, Extreme, Value
from localergm.network import Network
from localergm.network.cells import first_non_number
from localergm.network.tables import as_ids


def r_text(value: object) -> str:
    """A value as R writes it in a label."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if is_na(value):
        return "NA"
    if isinstance(value, float):
        # R takes the shorter of the two notations, at 15 significant digits.
        rounded = float(f"{value:.15g}") + 0.0
        fixed = np.format_float_positional(rounded, trim="-")
        return min(fixed, np.format_float_scientific(rounded, trim="-"), key=len)
    return str(value)


def is_na(value: object) -> bool:
    return isinstance(value, float) and math.isnan(value)


def collation(text: str) -> tuple[str, str]:
    """Dictionary order, as in R under an English locale: case and accents only break ties."""
    letters = unicodedata.normalize("NFD", text)
    return "".join(c for c in letters if not unicodedata.combining(c)).casefold(), text.swapcase()


@dataclass(frozen=True)
class Factor:
    """A categorical attribute: its levels, and each node's position among them or -1."""

    name: str
    levels: list[str]
    codes: NDArray[np.int32]

    def select(self, selection: Value) -> "Factor":
        if selection is None:
            return self
        sizes = np.bincount(self.codes[self.codes >= 0], minlength=len(self.levels))
        kept = select(self.levels, selection, sizes)
        codes = ranks(kept, len(self.levels) + 1)[self.codes]
        return Factor(self.name, [self.levels[level] for level in kept], codes)


def ranks(kept: Sequence[int], length: int) -> NDArray[np.int32]:
    """For each of `length` items, its position in `kept`, or -1."""
    result = np.full(length, -1, dtype=np.int32)
    result[list(kept)] = np.arange(len(kept))
    return result


def select(
    levels: Sequence[str], selection: Value, sizes: NDArray[np.intp] | None = None
) -> list[int]:
    """The positions of the levels that `selection` keeps, by R's rules of indexing."""
    everything = range(len(levels))
    if selection is None:
        kept = list(everything)
    elif isinstance(selection, AsIs):
        kept = _by_name(levels, [r_text(value) for value in selection.values])
    elif isinstance(selection, Extreme) and sizes is not None:
        extreme = int(sizes.argmax() if selection.largest else sizes.argmin())
        kept = [level for level in everything if (level == extreme) != selection.excluded]
    elif not isinstance(selection, tuple):
        raise LocalErgmError("LARGEST and SMALLEST apply to the levels of an attribute only.")
    elif any(isinstance(item, str) for item in selection):
        kept = _by_name(levels, [r_text(item) for item in selection])
    elif selection and all(isinstance(item, bool) for item in selection):
        kept = [level for level in everything if selection[level % len(selection)]]
    else:
        kept = _by_position(levels, [float(item) for item in selection if item != 0])
    if not kept:
        raise LocalErgmError(
            f"no level is left of {listing(levels)}, so the term has no statistic. "
            "Remove it, or select other levels."
        )
    return list(dict.fromkeys(kept))


def _by_name(levels: Sequence[str], names: Sequence[str]) -> list[int]:
    position = {level: index for index, level in enumerate(levels)}
    for name in names:
        if name not in position:
            raise LocalErgmError(f"there is no level {name!r}. The levels are {listing(levels)}.")
    return [position[name] for name in names]


def _by_position(levels: Sequence[str], positions: Sequence[float]) -> list[int]:
    for position in positions:
        if not (abs(position) <= len(levels) and position.is_integer()):
            raise LocalErgmError(
                f"there is no level at position {r_text(abs(position))} among {listing(levels)}. "
                "Numbers count levels from 1; to select by value, write I(7) or '7'."
            )
    if all(position > 0 for position in positions):
        return [int(position) - 1 for position in positions]
    if any(position > 0 for position in positions):
        raise LocalErgmError("positions of levels must be all positive or all negative.")
    return sorted(set(range(len(levels))) - {int(-position) - 1 for position in positions})


def _column(net: Network, name: str) -> pl.Series:
    nodes = net.nodes
    column: pl.Series | None = nodes.get_column(name, default=None)
    if column is None:
        known = nodes.columns[1:]
        others = f"It has {listing(known)}." if known else "Give the network a node table."
        raise LocalErgmError(
            f"the network has no node attribute {name!r}.{suggestion(name, known)} {others}"
        )
    dtype = column.dtype
    if dtype.is_nested() or dtype.is_object():
        raise LocalErgmError(f"the node attribute {name!r} must hold one value for each node.")
    if column.has_nulls() or (dtype.is_float() and not np.isfinite(column.to_numpy()).all()):
        unknown = ~column.is_finite().fill_null(False) if dtype.is_float() else column.is_null()
        raise LocalErgmError(
            f"the node attribute {name!r} is null or not finite for the nodes "
            f"{listing(nodes['id'].filter(unknown))}. Fill in these values (for a category, a "
            "level such as 'unknown' will do), or remove these nodes from the network."
        )
    return column


def factor(net: Network, names: Sequence[str]) -> Factor:
    """The attribute, or the combination of several, as a factor."""
    columns = [_column(net, name) for name in names]
    if len(columns) == 1 and columns[0].dtype.is_numeric():
        values = columns[0].to_list()
        distinct = sorted(set(values))
    else:
        rows = list(zip(*(column.to_list() for column in columns), strict=True))
        texts = {row: ".".join(map(r_text, row)) for row in set(rows)}
        values = [texts[row] for row in rows]
        distinct = sorted(set(values), key=collation)
    position = {value: index for index, value in enumerate(distinct)}
    codes = np.array([position[value] for value in values], dtype=np.int32)
    return Factor(".".join(names), [r_text(value) for value in distinct], codes)


def numeric(net: Network, name: str) -> NDArray[np.float64]:
    column = _column(net, name)
    if not (column.dtype.is_numeric() or column.dtype == pl.Boolean):
        text = as_ids(column)
        raise LocalErgmError(
            f"the node attribute {name!r} holds text such as "
            f"{first_non_number(text) or text.first()!r}, not numbers. Write them without units, "
            "leading zeros or marks between thousands, or use nodefactor or nodematch for "
            "categories."
        )
    return column.cast(pl.Float64).to_numpy(writable=True)


def dyad_matrix(net: Network, name: str) -> NDArray[np.float64]:
    """A dyad covariate, with zeros on the diagonal that no tie uses."""
    if name not in net.dyad_covariates:
        raise LocalErgmError(
            f"the network has no dyad covariate {name!r}.{suggestion(name, net.dyad_covariates)} "
            f"Give it as Network(..., dyad_covariates={{{name!r}: matrix}})."
        )
    matrix = np.array(net.dyad_covariates[name], dtype=np.float64, order="C")
    np.fill_diagonal(matrix, 0.0)
    if net.directed:
        return matrix
    unequal = np.abs(matrix - matrix.T) > 1e-9 * np.abs(matrix).max(initial=0.0)
    if unequal.any():
        ids = net.nodes["id"]
        pairs = listing((ids[i], ids[j]) for i, j in np.argwhere(unequal)[:5].tolist())
        raise LocalErgmError(
            f"the network is undirected, but the dyad covariate {name!r} is not symmetric at "
            f"pairs such as {pairs}. Make it symmetric, for example by (x + x.T) / 2."
        )
    return (matrix + matrix.T) / 2

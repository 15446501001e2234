"""The builder of `nodemix`, whose `levels2` selects or merges the cells of the mixing matrix."""

import numpy as np

from localergm.errors import LocalErgmError
from localergm.formula import attributes, builders
from localergm.formula.arguments import Matrix
from localergm.formula.builders import Piece
from localergm.formula.syntax import Scalar, Value
from localergm.network import Network

Cell = tuple[int, int]


def nodemix(
    net: Network,
    name: str,
    attr: list[str],
    base: list[float] | None,
    b1levels: None,
    b2levels: None,
    levels: Value,
    levels2: Value | Matrix,
) -> list[Piece]:
    factor = attributes.factor(net, attr).select(levels)
    size = len(factor.levels)
    builders.require_room(size * size if net.directed else size * (size + 1) // 2)
    # R runs down the columns of the mixing matrix, and of its upper triangle if undirected.
    cells = [(i, j) for j in range(size) for i in range(size if net.directed else j + 1)]
    names = {(i, j): f"{factor.levels[i]}.{factor.levels[j]}" for i, j in cells}
    if isinstance(levels2, tuple) and any(isinstance(item, str) for item in levels2):
        levels2 = Matrix(levels2, size)
    if not isinstance(levels2, Matrix):
        kept = attributes.select(list(names.values()), builders.without(base, levels2))
        groups = [(names[cells[cell]], [cells[cell]]) for cell in kept]
    elif any(isinstance(item, str) for item in levels2.values):
        groups = _merged(names, _entries(levels2, size))
    else:
        chosen = [cell if cell in names else cell[::-1] for cell in _chosen(levels2, size)]
        groups = [(names[cell], [cell]) for cell in dict.fromkeys(chosen)]
    if not groups:
        raise LocalErgmError("levels2 leaves no cell, so the term has no statistic.")
    columns = np.full((size, size), -1, dtype=np.int32)
    for column, (_, members) in enumerate(groups):
        for cell in members:
            columns[cell] = column
    if not net.directed:
        columns = np.ascontiguousarray(np.maximum(columns, columns.T))
    spec = {"kind": "mix", "codes": factor.codes, "columns": columns, "width": len(groups)}
    return [Piece(spec, [f"mix.{factor.name}.{label}" for label, _ in groups])]


def _entries(matrix: Matrix, size: int) -> dict[Cell, Scalar]:
    if (matrix.rows, len(matrix.values)) != (size, size * size):
        raise LocalErgmError(
            f"levels2 needs a row and a column for each of the {size} levels, as in "
            f"matrix(c(...), {size}, {size}). To select pairs of levels by name, write I('a.b')."
        )
    return {(at % size, at // size): value for at, value in enumerate(matrix.values)}


def _merged(names: dict[Cell, str], entries: dict[Cell, Scalar]) -> list[tuple[str, list[Cell]]]:
    """The cells that share each text, and then those with an empty text, each on its own."""
    merged: dict[str, list[Cell]] = {}
    for cell in names:
        if not attributes.is_na(entries[cell]):
            merged.setdefault(attributes.r_text(entries[cell]), []).append(cell)
    alone = [(names[cell], [cell]) for cell in merged.pop("", [])]
    return [(label, merged[label]) for label in sorted(merged, key=attributes.collation)] + alone


def _chosen(matrix: Matrix, size: int) -> list[Cell]:
    """The cells marked TRUE, or those whose row and column each row of `matrix` gives."""
    if all(isinstance(value, bool) for value in matrix.values):
        return [cell for cell, marked in _entries(matrix, size).items() if marked]
    if len(matrix.values) != 2 * matrix.rows or not set(matrix.values) <= {*range(1, size + 1)}:
        raise LocalErgmError(
            f"a matrix of numbers in levels2 needs two columns of positions from 1 to {size}. "
            "To merge cells, give a matrix of text."
        )
    positions = [int(value) - 1 for value in matrix.values]
    return list(zip(positions[: matrix.rows], positions[matrix.rows :], strict=True))

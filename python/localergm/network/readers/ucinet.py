"""Read UCINET's DL files.

igraph reads neither stacked matrices nor half matrices, and networkx has no reader. The format is
described under "DL language" in UCINET's help.
"""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from localergm.errors import LocalErgmError
from localergm.limits import MAX_MATRIX_NODES, MAX_NODES, check_limit
from localergm.network.cells import as_numbers
from localergm.network.matrices import align_columns, entry_ties, matrix_ties
from localergm.network.nodes import node_table, numbered_nodes
from localergm.network.readers.options import choose_relation
from localergm.network.ties import Ties

_TOKEN = re.compile(r'"([^"\n]*)"|([^\s,]+)')
_DATA = re.compile(r"(?<![\w\"])data\s?:", re.IGNORECASE)
_STATEMENT = re.compile(
    r'"[^"\n]*"|\b(?:'
    r"(?:(?P<side>row|col|column|matrix|level)\s+)?labels\s*(?:(?P<embedded>embedded):?|:)"
    r"|(?P<count>n[mrc]?)\s*[=,\s]\s*(?P<number>[0-9]{1,18})\b"
    r"|format\s*[=:\s]\s*(?P<format>\w+)"
    r"|diagonal\s*[=:\s]\s*(?P<diagonal>present|absent))",
    re.IGNORECASE,
)
_FORMATS = {"fm": "fullmatrix", "uh": "upperhalf", "lh": "lowerhalf", "el1": "edgelist1"}
_FORMATS |= {"nl1": "nodelist1", "edgelist": "edgelist1", "nodelist": "nodelist1"}
_MISSING_FROM = 1e37  # UCINET stores a missing value as 1E38.


@dataclass
class _Header:
    counts: dict[str, int] = field(default_factory=dict)
    format: str = "fullmatrix"
    diagonal: bool = True
    labels: dict[str, list[str]] = field(default_factory=dict)  # By row, col or matrix.
    embedded: set[str] = field(default_factory=set)

    @property
    def n_nodes(self) -> int:
        return self.counts.get("n", self.counts.get("nr", 0))


def is_dl(text: str) -> bool:
    return bool(re.match(r"\s*dl[\s,]", text, re.IGNORECASE) and _DATA.search(text))


def ucinet_ties(text: str, relation: str | None) -> Ties:
    if not is_dl(text):
        raise LocalErgmError("A DL file must start with DL and have a line that says DATA:.")
    top, data = _DATA.split(text, maxsplit=1)
    header = _header(top)
    n_matrices = header.counts.get("nm", 1)
    if not 1 <= n_matrices <= len(data) + 1:
        raise LocalErgmError(f"It says NM={n_matrices}, which does not fit its data.")
    names = header.labels.get("matrix") or [str(number + 1) for number in range(n_matrices)]
    if len(names) != n_matrices:
        raise LocalErgmError(f"It has {len(names)} matrix labels, but says NM={n_matrices}.")
    chosen = choose_relation(names, relation)
    if header.format.endswith("list1"):
        parts = re.split(r"(?m)^[ \t]*[!|][ \t]*$", data)
        if len(parts) < n_matrices or "".join(parts[n_matrices:]).strip():
            raise LocalErgmError(f"It has {len(parts)} lists, but says NM={n_matrices}.")
        return _list_ties(header, parts, chosen)
    return _matrix_ties(header, _tokens(data), n_matrices, chosen)


def _tokens(text: str) -> list[str]:
    return [quoted.strip() or bare for quoted, bare in _TOKEN.findall(text)]


def _header(text: str) -> _Header:
    header = _Header()
    first_list = (text + ":").index(":")
    statements = [
        match
        for match in _STATEMENT.finditer(text)
        if match[0][0] != '"'
        # Among labels, "N 5" is two of them.
        and not (match["count"] and "=" not in match[0] and match.start() > first_list)
    ]
    ends = [match.start() for match in statements[1:]] + [len(text)]
    for match, end in zip(statements, ends, strict=False):
        if match["count"]:
            header.counts[match["count"].lower()] = int(match["number"])
        elif match["format"]:
            header.format = _FORMATS.get(match["format"].lower(), match["format"].lower())
        elif match["diagonal"]:
            header.diagonal = match["diagonal"].lower() == "present"
        else:
            side = (match["side"] or "").lower().replace("column", "col").replace("level", "matrix")
            for each in [side] if side else ["row", "col"]:
                if match["embedded"]:
                    header.embedded.add(each)
                elif labels := _tokens(text[match.end() : end]):
                    header.labels[each] = labels
    _check(header)
    return header


def _check(header: _Header) -> None:
    n_nodes = header.n_nodes
    if header.counts.get("nc", n_nodes) != n_nodes or header.format.endswith("2"):
        raise LocalErgmError("It holds a two-mode network, which these models do not describe.")
    if header.format not in _FORMATS.values():
        raise LocalErgmError(
            f"Its format, {header.format}, is not one of {', '.join(sorted({*_FORMATS.values()}))}."
        )
    if n_nodes == 0:
        raise LocalErgmError("It does not give the number of nodes, as in N=18.")
    check_limit("nodes", n_nodes, MAX_NODES if "list" in header.format else MAX_MATRIX_NODES)
    for side in ("row", "col"):
        if (count := len(header.labels.get(side, range(n_nodes)))) != n_nodes:
            raise LocalErgmError(
                f"It has {count:,} labels, but says N={n_nodes}. Quote a label that has a space."
            )


def _values(tokens: list[str]) -> NDArray[np.float64]:
    numbers, bad = as_numbers(pl.Series(tokens, dtype=pl.String))
    if bad.any():
        raise LocalErgmError(f"Its data hold {tokens[bad.arg_true()[0]]!r}, which is not a number.")
    values = numbers.to_numpy()
    return np.where(values >= _MISSING_FROM, np.nan, values)


def _matrix_ties(header: _Header, tokens: list[str], n_matrices: int, chosen: int) -> Ties:
    side, full = header.n_nodes, header.format == "fullmatrix"
    n_values = (side * (side - 1) // (1 if full else 2)) + side * header.diagonal
    size = n_values + side * len(header.embedded - {"matrix"})
    if len(tokens) != size * n_matrices:
        raise LocalErgmError(
            f"It has {len(tokens):,} entries, but its header calls for {size * n_matrices:,}."
        )
    stream = iter(tokens[size * chosen : size * (chosen + 1)])
    labels = dict(header.labels)
    if "col" in header.embedded:
        labels["col"] = [next(stream) for _ in range(side)]
    lower = np.tri(side, dtype=bool)
    given = np.ones_like(lower) if full else lower if header.format == "lowerhalf" else lower.T
    np.fill_diagonal(given, header.diagonal)
    cells, embedded = [], []
    for row in given:
        if "row" in header.embedded:
            embedded.append(next(stream))
        cells += [next(stream) for _ in range(row.sum())]
    values = np.zeros((side, side))
    values[given] = _values(cells)
    if not full:
        values = np.where(given, values, values.T)
    rows, columns = (
        pl.Series(names) if names else None
        for names in (embedded or labels.get("row"), labels.get("col"))
    )
    return matrix_ties(*align_columns(values, rows, columns))


def _list_ties(header: _Header, parts: list[str], chosen: int) -> Ties:
    """The ties of one list. All are read, since each may bring in further labels."""
    labels = header.labels.get("row") or header.labels.get("col") or []
    position = {label: at for at, label in enumerate(labels)}

    def node(token: str) -> int:
        if header.embedded:
            at = position.setdefault(token, len(position))
        elif token.isdecimal() and len(token) < 19:
            at = int(token) - 1
        else:
            at = position.get(token, -1)
        if not 0 <= at < header.n_nodes:
            raise LocalErgmError(f"The node {token!r} is not among its {header.n_nodes:,} nodes.")
        return at

    pairs, weights = [], []
    for number, part in enumerate(parts):
        for tokens in filter(None, map(_tokens, part.split("\n"))):
            weighted = header.format == "edgelist1"
            if weighted and len(tokens) > 3:
                raise LocalErgmError(f"The line {' '.join(tokens)!r} has more than three entries.")
            tail, *heads = map(node, tokens[:2] if weighted else tokens)
            if number == chosen:
                pairs += [(tail, head) for head in heads]
                weights += tokens[2:] if weighted and len(tokens) == 3 else ["1"] * len(heads)
    ids = numbered_nodes(header.n_nodes, first=1)["id"]
    if known := labels if len(labels) > len(position) else list(position):
        # Embedded labels leave isolates without a name.
        ids = pl.concat([pl.Series(known), "unnamed " + ids[len(known) :]])
    ends = np.array(pairs, np.uint32).reshape(-1, 2)
    ties = entry_ties(node_table(ids), ends[:, 0], ends[:, 1], _values(weights))
    # A list may give each undirected tie once, so directed=False is no claim of symmetry.
    return replace(ties, both_directions=not ties.directed)

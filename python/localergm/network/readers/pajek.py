"""Read Pajek networks and projects.

networkx rejects comments and lists of arcs, and igraph takes the direction from the last section,
even an empty one. The format is described in Batagelj and Mrvar's Pajek manual.
"""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from localergm.errors import LocalErgmError
from localergm.limits import MAX_NODES, check_limit
from localergm.network.cells import typed_column
from localergm.network.nodes import node_table, numbered_nodes
from localergm.network.readers.options import choose_relation
from localergm.network.ties import Ties

_TOKEN = re.compile(r'"([^"]*)"|(\S+)')
_TIE_SECTIONS = ("arcs", "edges", "arcslist", "edgeslist", "matrix")


@dataclass
class _Network:
    name: str
    n_nodes: int | None = None
    labels: dict[int, str] = field(default_factory=dict)
    relation_names: dict[str, str] = field(default_factory=dict)
    # Each relation's tail, head, weight and whether the tie is undirected.
    ties: dict[str, list[tuple[int, int, float, bool]]] = field(default_factory=dict)
    has_arcs_section: bool = False


@dataclass
class _Section:
    keyword: str
    title: str
    line: int
    rows: list[tuple[int, list[str]]] = field(default_factory=list)


def pajek_ties(text: str, relation: str | None) -> Ties:
    networks, columns = _project(_sections(text))
    choices = [
        (network, key) for network in networks for key in network.ties or [""] if network.n_nodes
    ]
    if not choices:
        raise LocalErgmError("It has no *Vertices line, or no vertices.")
    names = [
        network.relation_names.get(key) or key or network.name or str(position + 1)
        for position, (network, key) in enumerate(choices)
    ]
    network, key = choices[choose_relation(names, relation)]
    rows = np.array(network.ties.get(key, []), float).reshape(-1, 4)
    tails, heads = rows[:, :2].astype(np.uint32).T
    undirected = rows[:, 3] == 1
    directed = not undirected.all() if len(rows) else network.has_arcs_section
    ties = Ties(_nodes(network, columns), tails, heads, rows[:, 2], directed)
    return replace(ties.mirrored(undirected), both_directions=True) if directed else ties


def _sections(text: str) -> list[_Section]:
    sections: list[_Section] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if heading := re.match(r"\*\s*([A-Za-z]*)(.*)", line):
            sections.append(_Section(heading[1].lower(), heading[2].strip(), number))
        elif line and line[0] not in "%#":
            if not sections:
                raise LocalErgmError(f"Line {number} comes before *Vertices.")
            tokens = [quoted or bare for quoted, bare in _TOKEN.findall(line)]
            sections[-1].rows.append((number, tokens))
    return sections


def _project(sections: list[_Section]) -> tuple[list[_Network], list[pl.Series]]:
    """The networks, and the partitions and vectors."""
    networks = [_Network("")]
    columns = []
    listing = None  # The partition or vector whose values come next.
    for section in sections:
        if section.keyword == "network":
            networks.append(_Network(section.title.strip('"')))
        elif section.keyword in ("partition", "vector", "permutation", "cluster", "hierarchy"):
            listing = section
            continue
        elif section.keyword == "vertices" and listing is not None:
            name = re.sub(r"\.(clu|vec)$", "", listing.title.strip('"')) or listing.keyword
            values = [token for _, tokens in section.rows for token in tokens]
            columns.append(typed_column(pl.Series(name, values, pl.String)))
        elif section.keyword == "vertices":
            _add_vertices(networks[-1], section)
        elif section.keyword in _TIE_SECTIONS:
            _add_ties(networks[-1], section)
        else:
            raise LocalErgmError(
                f"Line {section.line} starts an unknown section, *{section.keyword}."
            )
        listing = None
    return networks, columns


def _add_vertices(network: _Network, section: _Section) -> None:
    counts = re.match(r"(\d{1,18})(?!\d)\s*(\d*)", section.title, re.ASCII)
    if counts is None or network.n_nodes is not None:
        raise LocalErgmError(f"Line {section.line} must give the number of vertices, once.")
    if counts[2].strip("0") and counts[2] != counts[1]:
        raise LocalErgmError("It holds a two-mode network, which these models do not describe.")
    network.n_nodes = int(counts[1])
    check_limit("nodes", network.n_nodes, MAX_NODES)
    for line, tokens in section.rows:
        position = _vertex(tokens[0], network, line)
        if position in network.labels:
            raise LocalErgmError(f"Line {line} repeats the vertex {tokens[0]}.")
        network.labels[position] = "".join(tokens[1:2]).strip() or str(position + 1)


def _add_ties(network: _Network, section: _Section) -> None:
    default = ""
    if title := re.match(r':\s*(\d+)\s*"?([^"]*)', section.title):
        default = title[1]
        network.relation_names[default] = title[2].strip() or network.relation_names.get(
            default, ""
        )
        network.ties.setdefault(default, [])
    undirected = section.keyword.startswith("edges")
    network.has_arcs_section |= not undirected
    if section.keyword == "matrix":
        network.ties.setdefault(default, []).extend(_matrix(network, section))
        return
    for line, tokens in section.rows:
        key = default
        if tokens[0].endswith(":") and len(tokens) > 1:
            key, tokens = tokens[0][:-1], tokens[1:]
        ties = network.ties.setdefault(key, [])
        tail = _vertex(tokens[0], network, line)
        if section.keyword.endswith("list"):
            ties.extend((tail, _vertex(head, network, line), 1, undirected) for head in tokens[1:])
        elif len(tokens) < 2:
            raise LocalErgmError(f"Line {line} lacks one end of its tie.")
        else:
            # Drawing options, such as "c Red", may follow in place of a weight.
            weighted = len(tokens) > 2 and not re.match(r"(?!NA$|nan$)[A-Za-z\[]", tokens[2])
            weight = _weight(tokens[2], line) if weighted else 1
            ties.append((tail, _vertex(tokens[1], network, line), weight, undirected))


def _matrix(network: _Network, section: _Section) -> list[tuple[int, int, float, bool]]:
    side = network.n_nodes or 0
    values = np.array([_weight(token, line) for line, row in section.rows for token in row])
    if len(values) != side * side:
        raise LocalErgmError(
            f"The matrix at line {section.line} has {len(values):,} values, not {side * side:,}."
        )
    values = values.reshape(side, side)
    symmetric = np.array_equal(values, values.T, equal_nan=True)
    entries = np.argwhere(np.triu(values) if symmetric else values)
    return [(tail, head, values[tail, head], symmetric) for tail, head in entries]


def _vertex(token: str, network: _Network, line: int) -> int:
    if token.isdecimal() and len(token) < 19 and 1 <= int(token) <= (network.n_nodes or 0):
        return int(token) - 1
    raise LocalErgmError(
        f"Line {line} names the vertex {token!r}, but they are numbered from 1 to "
        f"{network.n_nodes or 0:,}."
    )


def _weight(token: str, line: int) -> float:
    try:
        return float("nan" if token == "NA" else token.replace(",", "."))
    except ValueError:
        raise LocalErgmError(f"Line {line} has the weight {token!r}, not a number.") from None


def _nodes(network: _Network, columns: list[pl.Series]) -> pl.DataFrame:
    """Labels are the ids, unless two are the same."""
    numbers = numbered_nodes(network.n_nodes or 0, first=1)["id"]
    labels = numbers.clone()
    if network.labels:
        labels.scatter(*zip(*sorted(network.labels.items()), strict=True))
    attributes = [values for values in columns if len(values) == len(numbers)]
    if labels.n_unique() < len(labels):
        return node_table(numbers, [labels.alias("label"), *attributes])
    return node_table(labels, attributes)

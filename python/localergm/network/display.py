"""Describe a network, for a terminal and for a notebook."""

from html import escape
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from localergm.errors import listing
from localergm.network.ties import Cleaning, pair_keys, sorted_unique

if TYPE_CHECKING:
    from localergm.network.network import Network

_MOST_ATTRIBUTES = 12


class NetworkSummary(str):
    """Text that shows itself without quotes."""

    def __repr__(self) -> str:
        return str(self)


def summary_text(net: "Network") -> NetworkSummary:
    facts = _facts(net)
    width = max(len(name) for name, _ in facts)
    lines = [_headline(net), *(f"  {name:<{width}}  {value}" for name, value in facts)]
    return NetworkSummary("\n".join([*lines, *cleaning_notes(net.cleaning)]))


def summary_html(net: "Network") -> str:
    left = 'style="text-align: left"'
    rows = "".join(
        f"<tr><th {left}>{escape(name)}</th><td {left}>{escape(value)}</td></tr>"
        for name, value in _facts(net)
    )
    notes = "".join(f"<p>{escape(note)}</p>" for note in cleaning_notes(net.cleaning))
    return f"<div><p><strong>{_headline(net)}</strong></p><table>{rows}</table>{notes}</div>"


def cleaning_notes(cleaning: Cleaning) -> list[str]:
    """A sentence for each way in which the network differs from its input."""
    cut = f"{cleaning.threshold:g}"
    notes = {
        f"Dropped {_count(cleaning.loops, 'loop')}.": cleaning.loops,
        f"Dropped {_count(cleaning.repeats, 'repeated tie')}.": cleaning.repeats,
        f"Made {_count(cleaning.valued, 'valued tie')} binary: a tie is a weight above {cut}.": (
            cleaning.valued
        ),
        f"Dropped {_count(cleaning.below_threshold, 'tie')} with a weight of {cut} or less.": (
            cleaning.below_threshold
        ),
        f"Symmetrized {_count(cleaning.one_sided, 'one-sided pair')} by the rule "
        f"{cleaning.symmetrize!r}.": cleaning.one_sided,
    }
    return [*cleaning.notes, *(note for note, count in notes.items() if count)]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _headline(net: "Network") -> str:
    kind = "Directed" if net.directed else "Undirected"
    missing = f", {net.n_missing:,} missing" if net.n_missing else ""
    return f"{kind} network: {_count(net.n_nodes, 'node')}, {_count(net.n_edges, 'tie')}{missing}"


def _facts(net: "Network") -> list[tuple[str, str]]:
    pairs = net.n_nodes * (net.n_nodes - 1) // (1 if net.directed else 2) - net.n_missing
    tied = np.zeros(net.n_nodes, bool)
    tied[net.edge_index] = True
    facts = [
        ("ids", listing(net.nodes["id"].head(4)) + (", ..." if net.n_nodes > 4 else "")),
        ("density", f"{net.n_edges / pairs:.3g}" if pairs else "undefined"),
        ("isolates", f"{net.n_nodes - tied.sum():,}"),
    ]
    if net.directed:
        tied_pairs = sorted_unique(
            pair_keys(net.edge_index[:, 0], net.edge_index[:, 1], ordered=False)
        )
        facts.append(("mutual pairs", f"{net.n_edges - len(tied_pairs):,}"))
    attributes = net.nodes.get_columns()[1:]
    for position, values in enumerate(attributes[:_MOST_ATTRIBUTES]):
        facts.append(("" if position else "attributes", _attribute(values)))
    if rest := attributes[_MOST_ATTRIBUTES:]:
        facts.append(("", listing(values.name for values in rest)))
    if net.dyad_covariates:
        facts.append(("dyad covariates", listing(net.dyad_covariates)))
    return facts


def _attribute(values: pl.Series) -> str:
    known = values.drop_nulls()
    if known.is_empty():
        return f"{values.name}: all missing"
    if known.dtype.is_numeric():
        numbers = known.cast(pl.Float64).to_numpy()
        span = f"{numbers.min():g} to {numbers.max():g}"
    elif known.dtype.is_nested():
        span = str(known.dtype)
    else:
        span = listing(known.unique().sort(), most=4)
    missing = f" ({values.null_count():,} missing)" if values.has_nulls() else ""
    return f"{values.name}: {span}{missing}"

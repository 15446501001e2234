"""The figures of a fit: its network, its partitions and its traces."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from localergm.network import Network
from localergm.sampling.diagnostics import MAX_R_HAT, MIN_ESS
from localergm.widgets.binning import bin_edges, extent
from localergm.widgets.layout import positions
from localergm.widgets.page import Floats, Graph, Partitions, Trace

SMALLEST_SLICE = 0.005
MOST_SLICES = 8
WHOLE_MATRIX_UP_TO = 400  # Nodes. A larger matrix is kept only near its diagonal.
BAND = 150
MOST_COMPARISONS = 2_000_000_000  # For the matrix; past this, the draws are thinned.
TRACE_POINTS = 400
DENSITY_POINTS = 96


def graph(net: Network, memberships: pl.DataFrame | None, shares: pl.DataFrame | None) -> Graph:
    """`memberships` has each node's `block`, and `shares` its `probability` of every block."""
    nodes = net.nodes.select("id").with_row_index("node")
    best = nodes.with_columns(block=0 if memberships is None else memberships["block"])
    if shares is None:
        slices = best.with_columns(probability=1.0)
    else:
        slices = shares.join(nodes, on="id").sort(
            "node", "probability", "block", descending=[False, True, False]
        )
        rank = pl.int_range(pl.len()).over("node")
        visible = (pl.col("probability") >= SMALLEST_SLICE) & (rank < MOST_SLICES)
        slices = slices.filter(visible | (rank == 0))
    labels = pl.concat([best["block"], slices["block"]]).unique().sort()
    codes = pl.int_range(labels.len(), dtype=pl.UInt32, eager=True)
    block, slice_block = (
        table["block"].replace_strict(labels, codes).to_numpy() for table in (best, slices)
    )
    names = [f"Block {label}" if labels.dtype.is_numeric() else str(label) for label in labels]
    x, y = positions(net.edge_index, block).astype(np.float32).T
    tails, heads = net.edge_index.T
    starts = np.searchsorted(slices["node"].to_numpy(), np.arange(net.n_nodes + 1))
    return Graph(
        names=nodes["id"].to_list(),
        x=x,
        y=y,
        tails=tails,
        heads=heads,
        directed=net.directed,
        block=block,
        block_names=[] if memberships is None else names,
        slice_start=starts.astype(np.uint32),
        slice_block=slice_block,
        slice_share=slices["probability"].cast(pl.Float32).to_numpy(),
    )


def partitions(drawn: Graph, z: NDArray[np.integer], n_blocks: NDArray[np.integer]) -> Partitions:
    """`z` and `n_blocks` have the axes chain and draw first."""
    n = z.shape[-1]
    order = np.lexsort((-drawn.slice_share[drawn.slice_start[:-1]], drawn.block))
    band = n if n <= WHOLE_MATRIX_UP_TO else BAND
    every = -(-z.size * band // MOST_COMPARISONS)
    labels = np.ascontiguousarray(z[:, ::every].reshape(-1, n).T[order])
    percent = np.zeros((n, band), dtype=np.uint8)
    for gap in range(band):
        together = np.packbits(labels[gap:] == labels[: n - gap], axis=1)
        percent[: n - gap, gap] = np.rint(100 * _BITS[together].sum(axis=1) / labels.shape[1])
    counts = n_blocks.ravel().astype(np.intp)
    values = np.arange(max(1, counts.min() - 1), counts.max() + 2, dtype=np.uint32)
    share = np.bincount(counts, minlength=counts.max() + 2)[values] / len(counts)
    return Partitions(order.astype(np.uint32), band, percent, values, share)


_BITS = np.array([byte.bit_count() for byte in range(256)], dtype=np.uint8)


def trace(label: str, draws: NDArray[Any], diagnostics: Mapping[str, Any]) -> Trace:
    """`draws` has the axes chain and draw; `diagnostics` may hold `r_hat`, `ess` and `note`."""
    values = np.asarray(draws, dtype=np.float64)
    spacing = -(-values.shape[1] // TRACE_POINTS)
    low, high, step = extent(values.ravel())
    edges = bin_edges(low, high, step, 30 if step else DENSITY_POINTS)
    shares = [np.histogram(chain, edges)[0] / len(chain) for chain in values]
    if step:
        grid, densities = np.repeat(edges, 2)[1:-1], [np.repeat(some, 2) for some in shares]
    else:
        # Silverman's bandwidth, in bins.
        width = 1.06 * values.std() * values.shape[1] ** -0.2 / (edges[1] - edges[0])
        grid, densities = np.linspace(low, high, DENSITY_POINTS), _smoothed(shares, max(width, 1))
    return Trace(
        label,
        *_verdict(diagnostics),
        spacing,
        list(values[:, ::spacing]),
        step > 0,
        grid,
        densities,
    )


def _smoothed(shares: list[Floats], width: float) -> list[Floats]:
    bins = np.arange(DENSITY_POINTS)
    kernel = np.exp(-np.square((bins[:, None] - bins) / width) / 2)
    return list(np.array(shares) @ (kernel / kernel.sum(axis=0)))


def _verdict(diagnostics: Mapping[str, Any]) -> tuple[str, bool]:
    r_hat, ess = diagnostics.get("r_hat"), diagnostics.get("ess")
    if r_hat is None or ess is None or np.isnan(r_hat):
        return diagnostics.get("note") or "", True
    return f"R-hat {r_hat:.3f} · ESS {ess:,.0f}", bool(r_hat < MAX_R_HAT and ess >= MIN_ESS)

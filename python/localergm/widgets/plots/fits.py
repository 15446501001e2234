"""The network with its pies, the co-clustering matrix and the traces."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from localergm.widgets.page import Graph, Partitions, Trace, chosen
from localergm.widgets.plots.style import COLOURS, HEAT, INK, MUTED, SOFT, colour, legend

NAMED_UP_TO = 50
ARROWS_UP_TO = 150
MOST_TIES = 5000
MOST_TRACES = 24


def network(graph: Graph, *, labels: bool | None = None, ties: str = "auto") -> Figure:
    chosen("choice of ties", [ties], ["auto", "all", "within", "none"])
    if ties == "auto":
        ties = "all" if len(graph.tails) <= MOST_TIES else "within"
    points = np.column_stack([graph.x, -graph.y]).astype(np.float64)
    low, high = points.min(axis=0) - [5, 3], points.max(axis=0) + np.array([5, 3])
    height = float(np.clip(7.5 * (high - low)[1] / (high - low)[0], 3, 7))
    figure, axes = plt.subplots(figsize=(7.5, height + 0.3), layout="constrained")
    axes.set(aspect="equal", xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    axes.set_axis_off()

    shared = graph.block[graph.tails] == graph.block[graph.heads]
    ends = np.stack([points[graph.tails], points[graph.heads]], axis=1)
    for tint, drawn in ((SOFT, ~shared & (ties == "all")), (MUTED, shared & (ties != "none"))):
        opacity = float(np.clip(12 / np.sqrt(drawn.sum() + 1), 0.07, 1))
        axes.add_collection(LineCollection(list(ends[drawn]), color=tint, lw=0.6, alpha=opacity))
        if graph.directed and len(points) <= ARROWS_UP_TO:
            tails, heads = (ends[drawn] @ [1, 1j]).T
            back = (tails - heads) / np.abs(tails - heads)
            corners = heads[:, None] + back[:, None] * [1.1, 1.7 + 0.22j, 1.7 - 0.22j]
            arrows = np.stack([corners.real, corners.imag], axis=2)
            axes.add_collection(PolyCollection(list(arrows), facecolors=tint))
    _pies(axes, graph, points)
    if len(points) <= NAMED_UP_TO if labels is None else labels:
        halo = {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.5}
        for name, (x, y) in zip(graph.names, points, strict=True):
            axes.text(x, y - 1.2, name, ha="center", va="top", color=INK, size=8, bbox=halo)
    if 0 < len(graph.block_names) <= len(COLOURS):
        keys = [Line2D([], [], color=tint, ls="", marker="o") for tint in COLOURS]
        legend(figure, keys[: len(graph.block_names)], graph.block_names)
    return figure


def _pies(axes: Axes, graph: Graph, points: np.typing.NDArray[np.float64]) -> None:
    """The grey disc beneath shows where slices were too thin to keep."""
    node = np.repeat(np.arange(len(points)), np.diff(graph.slice_start))
    share = graph.slice_share.astype(np.float64)
    before = np.cumsum(share) - share
    starts = np.concatenate([np.zeros(len(points)), before - before[graph.slice_start[node]]])
    spans = np.concatenate([np.ones(len(points)), share])
    angles = 2 * np.pi * (starts[:, None] + spans[:, None] * np.linspace(0, 1, 41))
    centres = np.concatenate([points, points[node]])[:, None]
    rims = centres + np.stack([np.sin(angles), np.cos(angles)], axis=2)
    tints = [SOFT] * len(points) + [colour(block) for block in graph.slice_block]
    wedges = list(np.concatenate([centres, rims], axis=1))
    axes.add_collection(PolyCollection(wedges, facecolors=tints, linewidths=0, zorder=3))


def blocks(graph: Graph, data: Partitions) -> Figure:
    figure, (matrix, bars) = plt.subplots(
        1, 2, figsize=(8.4, 4.4), width_ratios=[2, 1], layout="constrained"
    )
    rows, columns = np.indices((data.band, data.band))
    shares = data.percent[np.minimum(rows, columns), np.abs(rows - columns)] / 100
    shades = LinearSegmentedColormap.from_list("heat", ["#f4f6f8", HEAT])
    image = matrix.imshow(shares, cmap=shades, vmin=0, vmax=1, interpolation="nearest")
    figure.colorbar(image, ax=matrix, format=PercentFormatter(1), shrink=0.6)
    names = [graph.names[node] for node in data.order] if data.band <= NAMED_UP_TO else []
    size = min(9, 240 / data.band)
    matrix.set_xticks(range(len(names)), names, rotation=90, size=size)
    matrix.set_yticks(range(len(names)), names, size=size)
    matrix.tick_params(length=0)
    matrix.spines[:].set_visible(False)
    part = f" of the first {data.band} nodes" if data.band < len(data.order) else ""
    matrix.set_title(f"Co-clustering{part}")
    bars.bar(data.n_blocks, data.share, color=HEAT)
    bars.set(title="Number of blocks", ylabel="Posterior probability", box_aspect=1)
    bars.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    bars.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return figure


def traces(data: list[Trace]) -> Figure:
    shown = data[:MOST_TRACES]
    figure = plt.figure(figsize=(7.5, 1.15 * len(shown) + 0.6), layout="constrained")
    grid = figure.subplots(len(shown), 2, sharey="row", width_ratios=[4, 1], squeeze=False)
    for (path, side), trace in zip(grid, shown, strict=True):
        for i, (chain, density) in enumerate(zip(trace.chains, trace.densities, strict=True)):
            draws = np.arange(len(chain)) * trace.spacing
            path.plot(draws, chain, color=colour(i), linewidth=0.5, alpha=0.7)
            side.plot(density, trace.grid, color=colour(i), linewidth=0.9)
        path.set(title=trace.label, xmargin=0)
        path.set_title(trace.verdict, loc="right", size=8, weight="normal")
        path.yaxis.set_major_locator(MaxNLocator(3, integer=trace.discrete))
        side.set_axis_off()
    grid[-1, 0].set_xlabel("Draw")
    chains = range(len(shown[0].chains))
    legend(
        figure, [Line2D([], [], color=colour(i)) for i in chains], [f"Chain {i}" for i in chains]
    )
    return figure

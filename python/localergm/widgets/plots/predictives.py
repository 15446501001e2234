"""Predictive histograms, goodness-of-fit panels and the sweep."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from localergm.errors import LocalErgmError
from localergm.settings import whole_number
from localergm.widgets.binning import DEFAULT_BINS, MOST_BINS, bin_edges
from localergm.widgets.page import Curves, Fit, FitPanel, Histograms, Origin, chosen
from localergm.widgets.plots.style import INK, colour, legend, panels

MOST_BOXES = 90

Series = tuple[str, int, NDArray[np.bool_]]


def statistics(
    data: Histograms,
    *,
    bins: int = DEFAULT_BINS,
    overlay: str = "models",
    n_blocks: int | None = None,
    scale: str = "linear",
) -> Figure:
    bins = whole_number("bins", bins, 1, MOST_BINS)
    chosen("overlay", [overlay], ["models", "chains"])
    series = _series(data.models, overlay == "chains", n_blocks)
    by_label = {statistic.label: statistic for statistic in data.statistics}
    shown = [by_label[label] for label in data.shown]
    opacity = {1: 0.88, 2: 0.42}.get(len(series), 0.09)
    figure, grid = panels(len(shown))
    for axes, statistic in zip(grid, shown, strict=True):
        edges = bin_edges(statistic.low, statistic.high, statistic.step, bins)
        marks = {mark for mark in statistic.observed if mark is not None}
        for i, (_, model, kept) in enumerate(series):
            values, mark = statistic.values[model], statistic.observed[model]
            if values is None:
                continue
            shares = np.histogram(values[kept], edges)[0] / kept.sum()
            fill = to_rgba(colour(i), opacity)
            axes.stairs(shares, edges, fill=True, facecolor=fill, edgecolor=colour(i), linewidth=1)
            if mark is not None:
                axes.axvline(mark, color=INK if len(marks) == 1 else colour(i), linewidth=1.2)
        axes.set(title=statistic.label, xlim=(edges[0], edges[-1]))
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=statistic.step > 0))
        _scale_heights(axes, scale, unit=0.01)
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    for axes in grid[:1]:
        axes.set_ylabel("Share of draws")
    observed = any(mark is not None for statistic in shown for mark in statistic.observed)
    _legend(figure, [name for name, _, _ in series], "|" if observed else "")
    return figure


def _series(models: list[Origin], by_chain: bool, n_blocks: int | None) -> list[Series]:
    """The name, the model and the draws of each colour."""
    series: list[Series] = []
    for index, model in enumerate(models):
        kept = np.ones(len(model.chain), dtype=bool)
        if n_blocks is not None and np.ptp(model.n_blocks):
            kept = model.n_blocks == whole_number("n_blocks", n_blocks)
        if not kept.any():
            raise LocalErgmError(f"No draw of {model.name!r} has {n_blocks} blocks.")
        if not by_chain:
            series.append((model.name, index, kept))
            continue
        prefix = f"{model.name}, chain" if len(models) > 1 else "Chain"
        chains = np.unique(model.chain[kept])
        series += [(f"{prefix} {chain}", index, kept & (model.chain == chain)) for chain in chains]
    return series


def _legend(figure: Figure, names: list[str], observed_marker: str) -> None:
    handles: list[Artist] = [Patch(color=colour(i)) for i in range(len(names))]
    if observed_marker:
        size = 10 if observed_marker == "|" else 4
        handles.append(Line2D([], [], color=INK, ls="", marker=observed_marker, markersize=size))
        names = [*names, "Observed"]
    legend(figure, handles, names)


def fit(data: Fit, *, scale: str = "sqrt") -> Figure:
    figure, grid = panels(len(data.panels))
    for axes, panel in zip(grid, data.panels, strict=True):
        _intervals(axes, panel)
        coded = not panel.ordered and len(panel.categories) > 9
        if panel.observed is not None:
            dots = "o" if len(panel.categories) <= MOST_BOXES else ""
            axes.plot(panel.observed[: panel.ordered], color=INK, linewidth=0.9)
            axes.plot(panel.observed, color=INK, linestyle="", marker=dots, markersize=3)
        every = 1 if coded else -(-len(panel.categories) // 9)
        first = (len(panel.categories) - 1) % every if not panel.categories[-1].isdigit() else 0
        axes.set_xticks(range(first, len(panel.categories), every), panel.categories[first::every])
        axes.tick_params("x", labelrotation=90 * coded, labelsize=7 if coded else 9)
        axes.set(title=panel.title, ylabel=panel.counted.capitalize())
        axes.set_ylim(0, max(1, axes.get_ylim()[1]))
        _scale_heights(axes, scale, unit=1)
    observed = any(panel.observed is not None for panel in data.panels)
    _legend(figure, data.models, "o" if observed else "")
    return figure


def _scale_heights(axes: Axes, scale: str, unit: float) -> None:
    if chosen("scale", [scale], ["sqrt", "linear"]) == ["linear"]:
        axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], integer=unit == 1))
        return
    top = axes.get_ylim()[1]
    axes.set_yscale("function", functions=(lambda y: np.sqrt(y.clip(0)), np.square))
    axes.set_ylim(0, top)
    axes.set_yticks([tick * unit for tick in _root_ticks(top / unit)])


def _root_ticks(top: float) -> list[int]:
    """Round counts that lie well apart on a square-root scale."""
    ticks = [0]
    for value in (digit * 10**power for power in range(19) for digit in (1, 2, 5)):
        if value <= top and value**0.5 - ticks[-1] ** 0.5 >= top**0.5 / 8:
            ticks.append(value)
    return ticks


def _intervals(axes: Axes, panel: FitPanel) -> None:
    models, x = len(panel.quantiles), np.arange(len(panel.categories))
    for model, levels in enumerate(panel.quantiles):
        if levels is None:
            continue
        tint, slot = colour(model), 0.8 / models
        centres = x + (model - (models - 1) / 2) * slot
        boxed = len(x) * models <= MOST_BOXES or not panel.ordered
        for low, high, opacity in ((levels[0], levels[4], 0.24), (levels[1], levels[3], 0.55)):
            if boxed:
                axes.bar(centres, high - low, slot * 0.9, low, color=tint, alpha=opacity)
            else:
                axes.fill_between(x, low, high, color=tint, alpha=opacity * 0.7, linewidth=0)
        if boxed:
            axes.hlines(levels[2], centres - slot * 0.45, centres + slot * 0.45, color=tint)
        else:
            axes.plot(levels[2], color=tint, linewidth=1.2)


def sweep(data: Curves) -> Figure:
    figure, grid = panels(len(data.panels))
    for axes, panel in zip(grid, data.panels, strict=True):
        for model, (caps, errors) in enumerate(zip(panel.max_blocks, panel.rmsd, strict=True)):
            axes.plot(caps, errors, "o-", color=colour(model), markersize=5)
        axes.set(title=panel.label, xlabel="max_blocks", ylabel="RMSD", ylim=(0, None))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _legend(figure, data.models, "")
    return figure

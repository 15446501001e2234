"""The anywidget classes. Every control is a trait, which Python can read, set and observe."""

from pathlib import Path
from typing import Any

import anywidget
import polars as pl
import traitlets as t

from localergm.errors import LocalErgmError
from localergm.widgets import Labels
from localergm.widgets.binning import DEFAULT_BINS, MOST_BINS
from localergm.widgets.page import Page, chosen
from localergm.widgets.pages import fit_page, memberships_of, predictive_page, predictives_of
from localergm.widgets.predictive_figures import draw_table

BUNDLE = Path(__file__).with_name("bundle.js").read_text(encoding="utf-8")


class View(anywidget.AnyWidget):
    """A page of figures.

    Attributes:
        tab: The view on show.
        theme: "light", "dark", or "auto" to follow the notebook.
    """

    _esm = BUNDLE

    page = t.Bytes().tag(sync=True)
    status = t.Instance(dict, allow_none=True).tag(sync=True)
    tab = t.Unicode().tag(sync=True)
    theme = t.Enum(["auto", "light", "dark"], "auto").tag(sync=True)

    def __init__(self, page: Page, **state: Any) -> None:
        self._shown = page
        options = [name for name in self.trait_names() if not name.startswith("_")]
        chosen("option", list(state), options)
        try:
            super().__init__(page=page.encode(), **{"tab": next(iter(page.views()), ""), **state})
        except t.TraitError as error:
            raise LocalErgmError(str(error)) from error

    @t.validate("tab")
    def _known_tab(self, proposal: Any) -> Any:
        if proposal.value:
            chosen("tab", proposal.value, self._shown.views())
        return proposal.value


class PredictiveWidget(View):
    """Predictive histograms and goodness-of-fit panels.

    Attributes:
        statistics: The labels of the histograms on show.
        bins: The most bins in a histogram.
        overlay: Whether a colour stands for one of the "models" or of the "chains".
        n_blocks: Keep the draws with this many blocks, in the models where that number varies.
        brushes: The least and the greatest selected value of each brushed statistic.
        scale: "sqrt", "linear", or "auto" for linear histograms and square-root panels.
    """

    statistics = t.List(t.Unicode(), None, allow_none=True).tag(sync=True)
    bins = t.Int(DEFAULT_BINS, min=1, max=MOST_BINS).tag(sync=True)
    overlay = t.Enum(["models", "chains"], "models").tag(sync=True)
    n_blocks = t.Int(None, allow_none=True, min=1).tag(sync=True)
    brushes = t.Dict(t.List(t.CFloat(), minlen=2, maxlen=2)).tag(sync=True)
    scale = t.Enum(["auto", "sqrt", "linear"], "auto").tag(sync=True)

    def __init__(self, result: Any, statistics: Labels = None, **state: Any) -> None:
        self._predictives = predictives_of(result)
        page = predictive_page(result, statistics)
        assert page.histograms is not None
        self._labels = [statistic.label for statistic in page.histograms.statistics]
        super().__init__(page, statistics=page.histograms.shown, **state)

    @t.validate("statistics", "brushes")
    def _known_statistics(self, proposal: Any) -> Any:
        chosen("statistic", list(proposal.value or []), self._labels)
        return proposal.value

    @property
    def selection(self) -> pl.DataFrame:
        """The draws inside every brush: `model`, `draw` (the row of `statistics`), and the rest."""
        tables = []
        for name, pred in self._predictives.items():
            table = draw_table(pred).with_row_index("draw")
            if self.n_blocks is not None and table["n_blocks"].n_unique() > 1:
                table = table.filter(n_blocks=self.n_blocks)
            tables.append(table.select(pl.lit(name).alias("model"), pl.all()))
        rules = [pl.col(label).is_between(*span) for label, span in self.brushes.items()]
        return pl.concat(tables, how="diagonal_relaxed").filter(True, *rules)


class FitWidget(View):
    """The network with its memberships, the co-clustering matrix, traces and the summary.

    Attributes:
        nodes: The positions in `network.nodes` of the selected nodes.
        ties: Which ties to draw: "all", "within", "none", or "auto" to decide by their number.
        parameters: The labels of the traces on show; None for the first twelve.
    """

    nodes = t.List(t.CInt(min=0)).tag(sync=True)
    ties = t.Enum(["auto", "all", "within", "none"], "auto").tag(sync=True)
    parameters = t.List(t.Unicode(), None, allow_none=True).tag(sync=True)

    def __init__(self, fit: Any, parameters: Labels = None, **state: Any) -> None:
        self._fit = fit
        page = fit_page(fit, parameters)
        if parameters is not None:
            state["parameters"] = [trace.label for trace in page.traces or []]
        super().__init__(page, **state)

    @t.validate("parameters")
    def _known_parameters(self, proposal: Any) -> Any:
        chosen("parameter", proposal.value or [], [each.label for each in self._shown.traces or []])
        return proposal.value

    @t.validate("nodes")
    def _known_nodes(self, proposal: Any) -> Any:
        drawn = len(self._shown.graph.names) if self._shown.graph else 0
        if max(proposal.value, default=-1) >= drawn:
            raise LocalErgmError(f"nodes are positions below {drawn:,}, not {max(proposal.value)}.")
        return proposal.value

    @property
    def selection(self) -> pl.DataFrame:
        """The selected nodes, with their memberships and attributes."""
        nodes: pl.DataFrame = self._fit.network.nodes
        memberships = memberships_of(self._fit)
        if memberships is not None:
            nodes = memberships.join(nodes, on="id", suffix="_attribute", maintain_order="left")
        return nodes[self.nodes] if self.nodes else nodes.clear()

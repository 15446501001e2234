"""The widget's figures in Matplotlib, for papers."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from localergm.errors import LocalErgmError
from localergm.widgets.page import Page, chosen
from localergm.widgets.plots import fits, predictives
from localergm.widgets.plots.style import STYLE


def plot(page: Page, view: str | None, options: dict[str, Any]) -> Figure:
    """Draw one of the page's tabs, by default the first."""
    painters: dict[str, tuple[Callable[..., Figure], Any]] = {
        "sweep": (predictives.sweep, [page.sweep]),
        "statistics": (predictives.statistics, [page.histograms]),
        "fit": (predictives.fit, [page.fit]),
        "network": (fits.network, [page.graph]),
        "blocks": (fits.blocks, [page.graph, page.partitions]),
        "traces": (fits.traces, [page.traces]),
    }
    known = [name for name in page.views() if name in painters]
    if not known:
        raise LocalErgmError(" ".join(["This result has nothing to plot.", *page.notices]))
    paint, parts = painters[known[0] if view is None else chosen("view", [view], known)[0]]
    chosen("option", list(options), inspect.getfullargspec(paint).kwonlyargs)
    # Before the context: starting a notebook's backend sets options that leaving it would undo,
    # and the user's own figures would no longer show.
    plt.switch_backend(plt.get_backend())
    with plt.rc_context(STYLE):
        figure = paint(*parts, **options)
        if page.notices:
            letters = int(figure.get_figwidth() * 16)
            lines = [textwrap.fill(notice, letters) for notice in page.notices]
            figure.supxlabel("\n".join(lines), fontsize="small", color="#a84300")
    if "inline" in plt.get_backend():
        plt.close(figure)  # Or a notebook shows it twice: as pyplot's and as the cell's value.
    return figure

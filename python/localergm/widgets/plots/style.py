"""What all the Matplotlib figures share."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# The light theme of widget/src/marks.css.
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"]
COLOURS += ["#d55e00", "#ddcc3a", "#332288", "#882255", "#999933"]
INK, MUTED, SOFT, HEAT = "#1b2229", "#5b6672", "#aab3bd", "#1d4e79"

STYLE: dict[Any, Any] = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "font.size": 9,
    "legend.frameon": False,
    # A name with two dollar signs is no formula.
    "text.parse_math": False,
    "text.usetex": False,
}


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def panels(count: int, width: float = 3.1, height: float = 2.5) -> tuple[Figure, list[Axes]]:
    """`count` axes, in even rows of at most three."""
    rows = max(1, -(-count // 3))
    columns = max(1, -(-count // rows))
    size = (max(width * columns, 4.5), height * rows + 0.4)
    figure = plt.figure(figsize=size, layout="constrained")
    return figure, [figure.add_subplot(rows, columns, i + 1) for i in range(count)]


def legend(figure: Figure, handles: Sequence[Artist], labels: Sequence[str]) -> None:
    # About thirteen letters fit in an inch.
    widest = max(map(len, labels), default=0) + 7
    columns = max(1, min(len(labels), int(figure.get_figwidth() * 14 / widest)))
    figure.legend(handles, labels, loc="outside upper left", ncols=columns, handlelength=1.2)

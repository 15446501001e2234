"""The figures of a result as plain data, which the widget, the report and Matplotlib all draw.

`widget/src/page.ts` declares the same fields.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from localergm.display import number_text
from localergm.errors import LocalErgmError, listing, suggestion

Floats = NDArray[np.float64]
Counts = NDArray[np.uint32]

MOST_ROWS = 1000


@dataclass(frozen=True)
class Origin:
    """A model's name, and the chain and the number of blocks of each of its predictive draws."""

    name: str
    chain: Counts
    n_blocks: Counts


@dataclass(frozen=True)
class Statistic:
    """Draws and the observed value by model, None where a model lacks them.

    All lie from `low` to `high`, at multiples of `step` from `low` unless `step` is 0.
    """

    label: str
    low: float
    high: float
    step: int
    values: list[Floats | None]
    observed: list[float | None]


@dataclass(frozen=True)
class Histograms:
    models: list[Origin]
    statistics: list[Statistic]
    shown: list[str]


@dataclass(frozen=True)
class FitPanel:
    """`quantiles` has, by model, the 2.5, 25, 50, 75 and 97.5% points of each category.

    The first `ordered` categories lie on a scale, so a line may join them.
    """

    title: str
    counted: str
    categories: list[str]
    ordered: int
    observed: Floats | None
    quantiles: list[list[Floats] | None]


@dataclass(frozen=True)
class Fit:
    models: list[str]
    panels: list[FitPanel]


@dataclass(frozen=True)
class Graph:
    """A drawing in which nodes have radius 1.

    Node i's pie has the slices from `slice_start[i]` up to `slice_start[i + 1]`, largest first.
    """

    names: list[str]
    x: NDArray[np.float32]
    y: NDArray[np.float32]
    tails: Counts
    heads: Counts
    directed: bool
    block: Counts
    block_names: list[str]
    slice_start: Counts
    slice_block: Counts
    slice_share: NDArray[np.float32]


@dataclass(frozen=True)
class Partitions:
    """`percent[i, d]` is how often nodes `order[i]` and `order[i + d]` share a block, for d < band.

    `share` is the probability of each of `n_blocks`.
    """

    order: Counts
    band: int
    percent: NDArray[np.uint8]
    n_blocks: Counts
    share: Floats


@dataclass(frozen=True)
class Trace:
    """Every `spacing`-th draw of each chain, and each chain's density at the points of `grid`."""

    label: str
    verdict: str
    healthy: bool
    spacing: int
    chains: list[Floats]
    discrete: bool
    grid: Floats
    densities: list[Floats]


@dataclass(frozen=True)
class SweepPanel:
    """A curve for each model."""

    label: str
    max_blocks: list[Counts]
    rmsd: list[Floats]


@dataclass(frozen=True)
class Curves:
    models: list[str]
    panels: list[SweepPanel]


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    numeric: list[bool]
    rows: list[Sequence[str]]

    @classmethod
    def of(cls, title: str, table: pl.DataFrame) -> "Table":
        if table.height > MOST_ROWS:
            title += f" (the first {MOST_ROWS:,} of {table.height:,} rows)"
        cells = [_cells(column) for column in table.head(MOST_ROWS)]
        numeric = [dtype.is_numeric() for dtype in table.dtypes]
        return cls(title, table.columns, numeric, list(zip(*cells, strict=True)))


def _cells(column: pl.Series) -> list[str]:
    def text(value: Any) -> str:
        if not isinstance(value, float):
            return "" if value is None else str(value)
        return f"{value:,.0f}" if whole or abs(value) >= 1000 else number_text(value)

    whole = column.name == "ess" or (column.dtype.is_float() and (column % 1 == 0).all())
    return [text(value) for value in column]


@dataclass(frozen=True)
class Page:
    """Each part that is present is a tab."""

    title: str
    notices: list[str] = field(default_factory=list)
    sweep: Curves | None = None
    histograms: Histograms | None = None
    fit: Fit | None = None
    graph: Graph | None = None
    partitions: Partitions | None = None
    traces: list[Trace] | None = None
    tables: list[Table] | None = None

    def views(self) -> list[str]:
        """The names of the tabs, in order."""
        parts = {
            "sweep": self.sweep,
            "statistics": self.histograms,
            "fit": self.fit,
            "network": self.graph,
            "blocks": self.partitions,
            "traces": self.traces,
            "summary": self.tables,
        }
        return [name for name, part in parts.items() if part]

    def encode(self) -> bytes:
        """The length of a JSON header, the header, and the bytes of the arrays that it names."""
        arrays = bytearray()

        def describe(value: Any) -> dict[str, Any]:
            if not isinstance(value, np.ndarray):
                return dict(vars(value))
            start = len(arrays)
            arrays.extend(value.tobytes())
            return {"dtype": value.dtype.name, "start": start, "stop": len(arrays)}

        header = json.dumps(self, default=describe, allow_nan=False).encode()
        return len(header).to_bytes(4, "little") + header + arrays


def chosen(kind: str, wanted: object, known: Sequence[str]) -> list[str]:
    """The `wanted` labels as a list, or an error for one that is not `known`."""
    labels = (
        list(wanted) if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
    )
    for label in labels:
        if label not in known:
            raise LocalErgmError(
                f"There is no {kind} {label!r}.{suggestion(str(label), known)} "
                f"Choose from {listing(known)}."
            )
    return [str(label) for label in labels]

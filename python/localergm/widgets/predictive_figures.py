"""The figures of one or several predictive distributions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from localergm.widgets.binning import extent
from localergm.widgets.page import (
    Counts,
    Curves,
    Fit,
    FitPanel,
    Floats,
    Histograms,
    Origin,
    Statistic,
    SweepPanel,
    chosen,
)

if TYPE_CHECKING:
    from localergm.predict import Distribution, Predictive
    from localergm.predict.sweep import Sweep

SHOWN_AT_FIRST = 6
# Beyond the chosen statistics, a page carries others until it has this many, or this many values.
MOST_STATISTICS = 200
MOST_VALUES = 2_000_000
LEVELS = (0.025, 0.25, 0.5, 0.75, 0.975)
TITLES = {
    "degree": ("Degree", "nodes"),
    "idegree": ("In-degree", "nodes"),
    "odegree": ("Out-degree", "nodes"),
    "esp": ("Edgewise shared partners", "ties"),
    "geodesic": ("Geodesic distance", "pairs"),
    "component_size": ("Component size", "components"),
    "triad_census": ("Triad census", "triads"),
}


def draw_table(pred: Predictive) -> pl.DataFrame:
    """A row for each draw: where it came from, and all its statistics."""
    columns = [*pred.origin, *pred.statistics, *pred.split]
    origin = {"chain": 0, "n_blocks": 1}
    return pl.DataFrame(columns).with_columns(
        pl.lit(value).alias(name) for name, value in origin.items() if name not in pred.origin
    )


def histograms(
    predictives: Mapping[str, Predictive], statistics: str | Sequence[str] | None = None
) -> Histograms:
    preds = predictives.values()
    whole = list(dict.fromkeys(label for pred in preds for label in pred.statistics.columns))
    known = whole + list(dict.fromkeys(label for pred in preds for label in pred.split.columns))
    shown = whole[:SHOWN_AT_FIRST] if statistics is None else chosen("statistic", statistics, known)
    room = min(MOST_STATISTICS, MOST_VALUES // sum(pred.statistics.height for pred in preds))
    carried = {*shown, *known[:room]}
    tables = [draw_table(pred) for pred in preds]
    observed = [pred.observed | pred.observed_split for pred in preds]
    return Histograms(
        [
            Origin(name, _counts(table["chain"]), _counts(table["n_blocks"]))
            for name, table in zip(predictives, tables, strict=True)
        ],
        [_statistic(label, tables, observed) for label in known if label in carried],
        shown,
    )


def _counts(column: pl.Series) -> Counts:
    return column.fill_null(0).cast(pl.UInt32).to_numpy()


def _statistic(
    label: str, tables: list[pl.DataFrame], observed: list[dict[str, float]]
) -> Statistic:
    values = [
        table[label].cast(pl.Float64).to_numpy() if label in table else None for table in tables
    ]
    marks = [float(known[label]) if label in known else None for known in observed]
    drawn = np.concatenate([some for some in values if some is not None])
    seen = np.array([mark for mark in marks if mark is not None])
    if np.all(drawn == np.rint(drawn)):
        # An observed value that is an average over partitions leaves the draws' bins whole.
        seen = np.concatenate([np.floor(seen), np.ceil(seen)])
    return Statistic(label, *extent(np.concatenate([drawn, seen])), values, marks)


def fit(predictives: Mapping[str, Predictive]) -> Fit | None:
    preds = predictives.values()
    names = dict.fromkeys(name for pred in preds for name in pred.distributions)
    panels = [_panel(name, [pred.distributions.get(name) for pred in preds]) for name in names]
    panels = [panel for panel in panels if panel.categories]
    return Fit(list(predictives), panels) if panels else None


def _least(category: str) -> float:
    """Where a category such as "3" or "128-159" starts on its scale."""
    start = category.partition("-")[0]
    return int(start) if start.isdigit() else np.inf


def _panel(name: str, by_model: list[Distribution | None]) -> FitPanel:
    present = [one for one in by_model if one is not None]
    categories = list(dict.fromkeys(category for one in present for category in one.categories))
    ordered = name != "triad_census"
    if ordered:
        categories.sort(key=_least)
    position = {category: i for i, category in enumerate(categories)}

    def aligned(one: Distribution, values: Floats) -> Floats:
        wide = np.zeros((*values.shape[:-1], len(categories)))
        wide[..., [position[category] for category in one.categories]] = values
        return wide

    quantiles = [
        None if one is None else aligned(one, np.quantile(one.counts, LEVELS, axis=0))
        for one in by_model
    ]
    observed = next(
        (aligned(one, one.observed) for one in present if one.observed is not None), None
    )
    tops = [levels[-1] for levels in quantiles if levels is not None]
    used = np.any(tops if observed is None else [*tops, observed], axis=0)
    numbered = np.isfinite([_least(text) for text in categories])
    # Trim the empty tail of a numbered scale, but keep what follows it, such as "unreachable".
    last = np.flatnonzero(used & numbered).max(initial=0) + 1
    kept = np.flatnonzero(~numbered | (np.arange(len(categories)) <= last) | (not ordered))
    title, counted = TITLES.get(name, (name, ""))
    return FitPanel(
        title,
        counted,
        ["∞" if categories[i] == "unreachable" else categories[i] for i in kept],
        int(numbered[kept].sum()) if ordered else 0,
        None if observed is None else observed[kept],
        [None if levels is None else list(levels[:, kept]) for levels in quantiles],
    )


def curves(sweeps: Sequence[Sweep], labels: Sequence[str]) -> Curves:
    """The paper's Fig. 6: a curve for each sweep, named by its terms within blocks."""
    names = [next(iter(sweep.posteriors.values())).model.formulas[0] for sweep in sweeps]
    summaries = [sweep.summary().drop_nulls("rmsd") for sweep in sweeps]
    panels = []
    for label in labels:
        rows = [summary.filter(statistic=label) for summary in summaries]
        caps = [_counts(some["max_blocks"]) for some in rows]
        panels.append(SweepPanel(label, caps, [some["rmsd"].to_numpy() for some in rows]))
    return Curves(names, panels)

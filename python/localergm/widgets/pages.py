"""Which figures each kind of result has."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from localergm.errors import LocalErgmError
from localergm.limits import MAX_DRAWN_NODES, MAX_DRAWN_TIES
from localergm.predict.sweep import Sweep
from localergm.results.posterior import Posterior
from localergm.widgets import Labels, fit_figures, predictive_figures
from localergm.widgets.page import Page, Table, Trace, chosen

if TYPE_CHECKING:
    from localergm.predict import Predictive

MOST_TRACES = 100


def predictives_of(result: Any) -> dict[str, Predictive]:
    return getattr(result, "predictives", None) or {result.name: result}


def predictive_page(result: Any, statistics: Labels = None, against: Any = None) -> Page:
    predictives = predictives_of(result)
    histograms = predictive_figures.histograms(predictives, statistics)
    others = list(against) if isinstance(against, list | tuple) else [against] if against else []
    swept = all(isinstance(each, Sweep) for each in [result, *others])
    if others and not swept:
        raise LocalErgmError(
            "`against` sets a sweep beside other sweeps. For fits, use le.compare."
        )
    if len(predictives) > 1:
        title = f"Predictive check of {len(predictives)} models"
    else:
        title = f"Predictive check: {next(iter(predictives))}"
    return Page(
        title,
        list(result.notes),
        sweep=predictive_figures.curves([result, *others], histograms.shown) if swept else None,
        histograms=histograms,
        fit=predictive_figures.fit(predictives),
        tables=[Table.of("Predicted statistics", result.summary())],
    )


def stopped_in_warmup(fit: Any) -> bool:
    return isinstance(fit, Posterior) and not fit.run.n_draws


def memberships_of(fit: Any) -> pl.DataFrame | None:
    """The table of memberships, unless the fit has no blocks to show."""
    if isinstance(fit, Posterior):
        return fit.memberships() if fit.has_blocks and fit.run.n_draws else None
    table: pl.DataFrame = fit.memberships()
    return table if table["block"].n_unique() > 1 else None


def fit_page(fit: Any, parameters: Labels = None) -> Page:
    net, summary, memberships = fit.network, fit.summary(), memberships_of(fit)
    sampled = isinstance(fit, Posterior)
    notices = list(fit.notes)
    tables = [Table.of("Parameters", summary)]
    if memberships is not None:
        tables.append(Table.of("Memberships", memberships))
    if hasattr(fit, "nodes"):
        tables.append(Table.of("Nodes", fit.nodes))

    graph = partitions = None
    if net.n_nodes > MAX_DRAWN_NODES or net.n_edges > MAX_DRAWN_TIES:
        notices.append(
            f"The network is not drawn: the limit is {MAX_DRAWN_NODES:,} nodes "
            f"and {MAX_DRAWN_TIES:,} ties."
        )
    elif sampled and memberships is not None and not fit.blocks.observed:
        graph = fit_figures.graph(net, memberships, fit.membership_probabilities())
        partitions = fit_figures.partitions(graph, fit.draws["z"], fit.draws["n_blocks"])
    else:
        graph = fit_figures.graph(net, memberships, None)
    return Page(
        fit.model.name,
        notices,
        graph=graph,
        partitions=partitions,
        traces=traces(fit.label_free(), summary, parameters) if sampled else None,
        tables=tables,
    )


def traces(
    draws: dict[str, Any], summary: pl.DataFrame | None = None, parameters: Labels = None
) -> list[Trace] | None:
    """The traces of the named `parameters`, or of the first hundred."""
    known = list(draws)
    labels = known[:MOST_TRACES] if parameters is None else chosen("parameter", parameters, known)
    rows = {} if summary is None else summary.rows_by_key("parameter", named=True, unique=True)
    return [
        fit_figures.trace(label, draws[label], rows.get(label, {}))
        for label in labels
        if draws[label].shape[1] > 1 and np.isfinite(draws[label]).all()
    ] or None

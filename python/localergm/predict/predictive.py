"""A predictive distribution, beside what was observed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from localergm.display import Tabulated
from localergm.errors import LocalErgmError, listing, suggestion
from localergm.models.engine_priors import Floats
from localergm.results.tables import QUANTILES, described
from localergm.storage import Saveable, storable
from localergm.widgets import PredictiveViews

# The columns of a summary that are null without an observed network.
AGAINST_OBSERVED = ("observed", "p_value", "rmsd")


@storable
@dataclass(frozen=True, eq=False)
class Distribution:
    """Counts by category in each draw, as a (draw, category) array, and in the observed network."""

    categories: list[str]
    counts: Floats
    observed: Floats | None


@storable
@dataclass(frozen=True, eq=False, repr=False)
class Predictive(Tabulated, PredictiveViews, Saveable):
    """Networks drawn from a prior, a posterior or an estimate, as their statistics.

    Attributes:
        name: A short description of the model.
        statistics: A row for each draw and a column for each statistic of the whole graph.
        observed: The same statistics of the observed network; empty if there is none.
        split: Each statistic summed over the blocks' own subgraphs (`within.LABEL`), and the rest
            (`between.LABEL`). A global model has no columns here.
        observed_split_by_draw: The same for the observed network, under each draw's blocks.
        origin: For each draw, the `chain` of its parameters and its number of blocks, `n_blocks`.
        distributions: `degree` (or `idegree` and `odegree`), `esp`, `geodesic`, `component_size`
            and `triad_census`.
        notes: What a reader should know before relying on the draws.
    """

    name: str
    statistics: pl.DataFrame
    observed: dict[str, float]
    split: pl.DataFrame = field(default_factory=pl.DataFrame)
    observed_split_by_draw: pl.DataFrame = field(default_factory=pl.DataFrame)
    origin: pl.DataFrame = field(default_factory=pl.DataFrame)
    distributions: dict[str, Distribution] = field(default_factory=dict)
    seed: int | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def observed_split(self) -> dict[str, float]:
        """The observed value of each column of `split`, averaged over the draws' blocks."""
        table = self.observed_split_by_draw
        return {column.name: float(column.to_numpy().mean()) for column in table}

    def summary(self, distribution: str | None = None) -> pl.DataFrame:
        """A row for each statistic, or for each category of one of the `distributions`.

        `p_value` is two-sided: twice the smaller share of draws at or beyond the observed value.
        `rmsd` is the root-mean-square deviation of the draws from the observed value.
        """
        if distribution is not None:
            chosen = self._distribution(distribution)
            observed = np.nan if chosen.observed is None else chosen.observed
            return _summarize("category", chosen.categories, chosen.counts, observed)
        labels = self.statistics.columns
        observed = np.array([self.observed.get(label, np.nan) for label in labels])
        whole = _summarize("statistic", labels, self.statistics.to_numpy(), observed)
        if not self.split.width:
            return whole
        paired = self.observed_split_by_draw
        observed = paired.to_numpy() if paired.width else np.nan
        split = _summarize("statistic", self.split.columns, self.split.to_numpy(), observed)
        return pl.concat([whole, split])

    def _distribution(self, name: str) -> Distribution:
        if not isinstance(name, str) or name not in self.distributions:
            raise LocalErgmError(
                f"There is no distribution {name!r}.{suggestion(str(name), self.distributions)} "
                f"This predictive has: {listing(self.distributions) or 'none'}."
            )
        return self.distributions[name]

    def _heading(self) -> str:
        return f"{self.statistics.height:,} predictive draws of {self.name}"

    def _tables(self) -> list[pl.DataFrame]:
        table = self.summary()
        return [table if self.observed else table.drop(AGAINST_OBSERVED)]


def _summarize(
    key: str, names: Sequence[str], draws: Floats, observed: Floats | float
) -> pl.DataFrame:
    """`observed` is NaN where unknown, and may have a row for each draw."""
    observed = np.broadcast_to(observed, draws.shape)
    deviations = draws - observed
    # Sums of the same weights in another order must still count as equal.
    deviations[np.abs(deviations) <= 1e-10 * np.abs(observed)] = 0.0
    tail = np.minimum(np.heaviside(deviations, 1).mean(0), np.heaviside(-deviations, 1).mean(0))
    table = {
        key: pl.Series(names, dtype=pl.String),
        "observed": observed.mean(axis=0),
        **described(draws.T, QUANTILES),
        "p_value": np.minimum(1.0, 2 * tail),
        "rmsd": np.sqrt(np.square(deviations).mean(axis=0)),
    }
    return pl.DataFrame(table).drop("p_positive").fill_nan(None)

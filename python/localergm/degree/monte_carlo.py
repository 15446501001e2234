"""The result of a test whose reference distribution is simulated."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from localergm.display import Tabulated
from localergm.predict import Predictive
from localergm.storage import Saveable, storable


@storable
@dataclass(frozen=True, eq=False, repr=False)
class MonteCarloTest(Tabulated, Saveable):
    """Observed statistics, set against their draws under the null hypothesis.

    Attributes:
        reference: The draws, in `reference.statistics`, and the observed values.
    """

    reference: Predictive

    @property
    def statistic(self) -> float:
        """The observed value of the first statistic."""
        return next(iter(self.reference.observed.values()))

    @property
    def p_value(self) -> float:
        """The chance that the first statistic is as large as observed."""
        return float(self._tails()["p_above"][0])

    @property
    def notes(self) -> list[str]:
        return self.reference.notes

    def summary(self) -> pl.DataFrame:
        """`p_above` and `p_below` are one-sided, and count the observed network among the draws."""
        table = self.reference.summary().select("statistic", "observed", "mean", "sd")
        return table.with_columns(**self._tails())

    def widget(self) -> Any:
        """Histograms of the draws, with the observed values marked."""
        return self.reference.widget()

    def plot(self, **options: Any) -> Any:
        """The same histograms in Matplotlib."""
        return self.reference.plot(**options)

    def _tails(self) -> dict[str, Any]:
        observed = np.array(list(self.reference.observed.values()))
        draws = np.vstack([observed, self.reference.statistics.to_numpy()])
        # Equal statistics that were summed or fitted in another order must still count as equal.
        equal = np.isclose(draws, observed, rtol=1e-10, atol=1e-7)
        above, below = (draws > observed) | equal, (draws < observed) | equal
        return {"p_above": above.mean(axis=0), "p_below": below.mean(axis=0)}

    def _heading(self) -> str:
        draws = self.reference.statistics.height
        return f"{self.reference.name}: p = {self.p_value:.3g} from {draws:,} draws"

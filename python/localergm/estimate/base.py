"""What the estimates of all models share."""

import math
from abc import abstractmethod
from typing import Any

import numpy as np
import polars as pl

from localergm.display import Tabulated
from localergm.estimate.span import Floats
from localergm.network import Network
from localergm.predict import Predictive
from localergm.storage import Saveable
from localergm.widgets import FitViews


class Estimate(Tabulated, FitViews, Saveable):
    """The result of `mle` or `mple`."""

    network: Network

    @property
    @abstractmethod
    def coef(self) -> dict[str, float]:
        """The coefficients, by label."""

    @property
    @abstractmethod
    def stderr(self) -> dict[str, float]:
        """The standard errors, by the labels of `coef`."""

    @property
    @abstractmethod
    def exists(self) -> bool:
        """False where the estimate lies on the boundary, so that some coefficients are infinite."""

    @property
    @abstractmethod
    def loglik(self) -> float:
        """The log-likelihood at the estimate. On the boundary, its supremum."""

    @property
    @abstractmethod
    def n_parameters(self) -> int: ...

    @abstractmethod
    def predictive(self, draws: int = 1000, seed: int | None = None, **options: Any) -> Predictive:
        """Networks from the fitted model, beside the observed one."""

    @property
    def n_observations(self) -> int:
        """The possible ties that were observed: the sample size of `bic`, as in R's ergm."""
        net = self.network
        return net.n_nodes * (net.n_nodes - 1) // (2 - net.directed) - net.n_missing

    @property
    def aic(self) -> float:
        return 2 * self.n_parameters - 2 * self.loglik

    @property
    def bic(self) -> float:
        return math.log(max(self.n_observations, 1)) * self.n_parameters - 2 * self.loglik

    def memberships(self) -> pl.DataFrame:
        """`id`, `block` and `probability`. A model of the whole network has one block."""
        return self.network.nodes.select("id", block=pl.lit(0, pl.Int64), probability=1.0)


def wald_table(labels: pl.Series, values: Floats, errors: Floats) -> pl.DataFrame:
    """Each estimate with its standard error and its two-sided test of being zero."""
    with np.errstate(invalid="ignore"):
        z = values / errors
    p_values = np.array([math.erfc(abs(score) / math.sqrt(2)) for score in z.tolist()])
    columns = {"estimate": values, "stderr": errors, "z": z, "p_value": p_values}
    table = pl.DataFrame({"parameter": labels, **columns})
    return table.with_columns(pl.col("stderr", "z", "p_value").fill_nan(None))

"""The estimate of an `ERGM` or a `LocalERGM`."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
import polars as pl

from localergm import predict
from localergm.errors import LocalErgmError
from localergm.estimate.base import Estimate, wald_table
from localergm.estimate.coefficients import Coefficients, boundary_notes
from localergm.estimate.part import Part
from localergm.estimate.path import Path
from localergm.estimate.span import Floats
from localergm.models.blocks import Blocks
from localergm.models.bound import BoundModel
from localergm.models.priors import Priors
from localergm.network import Network
from localergm.predict.coefficients import BoundaryCoefficients
from localergm.settings import resolve_threads
from localergm.storage import storable

if TYPE_CHECKING:
    from localergm.models.base import Model

Method: TypeAlias = Literal["mle", "mple"]


@storable
@dataclass(frozen=True, eq=False, repr=False)
class ErgmEstimate(Estimate):
    """A maximum likelihood or pseudo-likelihood estimate, or the extended one if it is infinite.

    Attributes:
        blocks: The blocks that the fit took as given.
        seed: The seed that reproduces the fit.
        caveats: What the notes say beyond the state of the coefficients.
    """

    model: "Model"
    network: Network
    blocks: Blocks
    method: Method
    seed: int
    within: Coefficients
    between: Coefficients | None
    caveats: list[str]

    @property
    def coef(self) -> dict[str, float]:
        values = self._by_label(np.concatenate([part.values for part in self._parts]))
        if all(map(math.isfinite, values.values())):
            return values
        finite = self._by_label(np.concatenate([part.finite for part in self._parts]))
        return BoundaryCoefficients(values, finite)

    @property
    def stderr(self) -> dict[str, float]:
        """With the Monte Carlo error included. NaN for a coefficient that is not finite."""
        variances = np.concatenate([part.covariance.diagonal() for part in self._parts])
        return self._by_label(np.sqrt(variances))

    @property
    def mc_error(self) -> dict[str, float]:
        """By how much each coefficient varies from seed to seed. Zero where the fit is exact."""
        return self._by_label(np.concatenate([part.mc_error for part in self._parts]))

    @property
    def covariance(self) -> Floats:
        """The covariance matrix of the estimates, in the order of `coef`."""
        if self.between is None:
            return self.within.covariance
        zeros = np.zeros((len(self.within.labels), len(self.between.labels)))
        return np.block([[self.within.covariance, zeros], [zeros.T, self.between.covariance]])

    @property
    def exists(self) -> bool:
        return not any(np.isinf(part.values).any() for part in self._parts)

    @property
    def notes(self) -> list[str]:
        """What a reader should know before relying on the estimate."""
        return boundary_notes(self._parts) + self.caveats

    @property
    def loglik(self) -> float:
        """The log-likelihood. For a dependent model it is simulated when first asked for."""
        return self._loglik[0]

    @property
    def loglik_error(self) -> float:
        """The Monte Carlo error of `loglik`."""
        return self._loglik[1]

    @property
    def pseudo_loglik(self) -> float:
        """The logarithm of the pseudo-likelihood that `mple` maximized."""
        if self.method != "mple":
            raise LocalErgmError("Only the result of mple has a pseudo_loglik. Use loglik.")
        return sum(part.objective for part in self._parts)

    @property
    def n_parameters(self) -> int:
        return sum(len(part.labels) for part in self._parts)

    @property
    def n_observations(self) -> int:
        if self.between is not None:
            return super().n_observations
        net, labels = self.network, self.blocks.labels
        sizes = np.bincount(labels)
        missing = np.count_nonzero(np.equal(*labels[net.missing_index].T))
        return int(sizes @ (sizes - 1)) // (2 - net.directed) - int(missing)

    def summary(self) -> pl.DataFrame:
        """A row a coefficient, with its Wald test. `note` marks those on the boundary."""
        values, errors = (np.array(list(column.values())) for column in (self.coef, self.stderr))
        table = wald_table(pl.Series(list(self.coef), dtype=pl.String), values, errors)
        return table.with_columns(
            mc_error=pl.Series(list(self.mc_error.values()), dtype=pl.Float64).fill_nan(None),
            note=pl.Series([x for part in self._parts for x in part.remarks], dtype=pl.String),
        )

    def memberships(self) -> pl.DataFrame:
        """`id`, the `block` that the fit took as given, and so a `probability` of 1."""
        return super().memberships().with_columns(self.blocks.named(self.blocks.labels))

    def predictive(
        self, draws: int = 1000, seed: int | None = None, **options: Any
    ) -> predict.Predictive:
        """Networks from the fitted model, beside the observed one."""
        between = None if self.between is None else self.between.finite
        return predict.at_estimate(
            self.model.name,
            self._bound,
            self.within.finite,
            between,
            self.blocks.labels,
            draws=draws,
            seed=seed,
            **options,
        )

    @property
    def _parts(self) -> list[Coefficients]:
        return [self.within] if self.between is None else [self.within, self.between]

    def _by_label(self, values: Floats) -> dict[str, float]:
        labels = [label for part in self._parts for label in part.labels]
        return dict(zip(labels, values.tolist(), strict=True))

    @property
    def _bound(self) -> BoundModel:
        return replace(self.model.bind(self.network), blocks=self.blocks, stated_priors=Priors())

    @cached_property
    def _loglik(self) -> tuple[float, float]:
        if not all(part.is_likelihood for part in self._parts):
            raise LocalErgmError(
                "The ties of this model depend on each other, so its log-likelihood, AIC and BIC "
                "need a fit by mle. The maximum that mple found is pseudo_loglik."
            )
        value, error = self.within.objective, 0.0
        if math.isnan(value):
            bound = self._bound
            part = Part(bound, bound.within, False, resolve_threads(None))
            to_engine = bound.within.to_engine
            theta, face = to_engine @ self.within.origin, to_engine @ self.within.direction
            value, error = Path(part, theta, face, self.seed ^ 2).log_likelihood()
        return value + (0.0 if self.between is None else self.between.objective), error

    def _heading(self) -> str:
        simulated = math.isnan(self.within.objective)
        kind = "Monte Carlo maximum likelihood" if simulated else "Maximum likelihood"
        kind = "Maximum pseudo-likelihood" if self.method == "mple" else kind
        size = f"{self.network.n_nodes:,} nodes, {self.network.n_edges:,} ties"
        return f"{kind} fit of {self.model.name} ({size})"

"""The maximum likelihood fit of a degree model."""

from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import polars as pl

from localergm.degree import fitted, simulation
from localergm.degree.classes import Floats
from localergm.degree.identification import Identification
from localergm.degree.parameters import Parameters, labels
from localergm.degree.solution import DegreeSolution
from localergm.errors import listing
from localergm.estimate.base import Estimate, wald_table
from localergm.estimate.coefficients import INFINITE, UNDETERMINED
from localergm.network import Network
from localergm.predict import Predictive, Simulation
from localergm.storage import storable

if TYPE_CHECKING:
    from localergm.degree.models import DegreeModel


@storable
@dataclass(frozen=True, eq=False, repr=False)
class DegreeEstimate(Estimate):
    """The maximum likelihood estimate, or the extended one where that does not exist.

    Attributes:
        model: The model.
        network: The network. After a fit to bare degrees, its nodes alone.
        from_degrees: Whether the fit was to bare degrees.
    """

    model: "DegreeModel"
    network: Network
    solution: DegreeSolution
    values: Parameters
    errors: Parameters
    from_degrees: bool = False

    @classmethod
    def of(
        cls, model: "DegreeModel", net: Network, solution: DegreeSolution, threads: int, **rest: Any
    ) -> Self:
        identified = Identification(solution, model.structure, threads)
        values, errors = identified.values(), identified.standard_errors()
        return cls(model, net, solution, values, errors, **rest)

    @property
    def coef(self) -> dict[str, float]:
        """`density` and `reciprocity`, then node effects such as `sender.ID` or `beta.ID`."""
        return self._by_label(self.values)

    @property
    def stderr(self) -> dict[str, float]:
        """Standard errors from the Fisher information, by the labels of `coef`."""
        return self._by_label(self.errors)

    @property
    def nodes(self) -> pl.DataFrame:
        """`id`, and each node effect beside its standard error."""
        columns: dict[str, Any] = {"id": self.network.nodes["id"]}
        for name, values in self.values.effects.items():
            columns |= {name: values, f"{name}_stderr": self.errors.effects[name]}
        return pl.DataFrame(columns)

    @property
    def exists(self) -> bool:
        """False where the estimate lies on the boundary, so that some coefficients are infinite."""
        return not self.solution.levels.any()

    @property
    def boundary_nodes(self) -> list[str]:
        """The ids of the nodes that have an infinite effect."""
        infinite = np.zeros(self.network.n_nodes, bool)
        for values in self.values.effects.values():
            infinite |= np.isinf(values)
        return self.network.nodes["id"].filter(infinite).to_list()

    @property
    def loglik(self) -> float:
        """The log-likelihood, without any penalty. On the boundary, its supremum."""
        return self.solution.loglik

    @property
    def n_parameters(self) -> int:
        return self.model.structure.n_parameters(self.network.n_nodes)

    @cached_property
    def notes(self) -> list[str]:
        """What a reader should know before relying on the estimate."""
        names, values, notes = self._labels, self.values.vector, []
        if not self.exists:
            notes.append(
                "The maximum likelihood estimate does not exist: the sufficient statistics force "
                "some ties to be present or absent. This is the extended estimate, which fixes "
                "those and fits the rest."
            )
        for limit in (-np.inf, np.inf):
            if (at_limit := values == limit).any():
                notes.append(f"At {limit:+}: {listing(names.filter(at_limit))}.")
        if (left_open := np.isfinite(values) & np.isinf(self.errors.vector)).any():
            notes.append(
                f"Other values of {listing(names.filter(left_open))} fit equally well, so their "
                "standard errors are infinite."
            )
        if self.solution.ridge:
            notes.append(f"Penalized by a ridge of {self.solution.ridge:g}.")
        return notes

    def summary(self) -> pl.DataFrame:
        """A row for each label of `coef`, with its Wald test."""
        estimate, stderr = pl.col("estimate"), pl.col("stderr")
        return wald_table(self._labels, self.values.vector, self.errors.vector).with_columns(
            note=pl.when(estimate.is_infinite())
            .then(pl.lit(INFINITE))
            .when(stderr.is_infinite())
            .then(pl.lit(UNDETERMINED))
        )

    def tie_probabilities(self, pairs: Any = None) -> Floats:
        """The fitted probability of each of `pairs` of ids, or else the matrix over all nodes."""
        return fitted.tie_probabilities(self.solution, self.network, pairs)

    def forced_ties(self) -> pl.DataFrame:
        """`source`, `target` and `probability` (0 or 1) of each tie that the boundary fixes."""
        return fitted.forced_ties(self.solution, self.network)

    def simulate(
        self,
        draws: int = 1,
        seed: int | None = None,
        threads: int | None = None,
        *,
        terms: str | None = None,
    ) -> Simulation:
        """Exact, independent draws from the fitted model."""
        theta, structure = self.solution.node_theta, self.model.structure
        return simulation.simulate(theta, structure, self.network, draws, seed, threads, terms)

    def predictive(self, draws: int = 1000, seed: int | None = None, **options: Any) -> Predictive:
        """Networks from the fitted model, beside the observed one."""
        thetas = repeat(self.solution.node_theta, simulation.draw_count(draws))
        observed = not self.from_degrees
        return simulation.predictive(self.model, self.network, thetas, seed, observed, **options)

    @cached_property
    def _labels(self) -> pl.Series:
        return labels(self.model.structure, self.network.nodes["id"])

    def _by_label(self, parameters: Parameters) -> dict[str, float]:
        return dict(zip(self._labels.to_list(), parameters.vector.tolist(), strict=True))

    def _heading(self) -> str:
        return f"Maximum likelihood fit of {self.model.name}: log-likelihood {self.loglik:,.3f}"

"""The beta model and the p1 model."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from localergm.degree import simulation
from localergm.degree.classes import Floats, Structure
from localergm.degree.conditional import conditional_test
from localergm.degree.estimate import DegreeEstimate
from localergm.degree.inputs import degree_sequence, observed_degrees, suitable_nodes
from localergm.degree.likelihood_ratio import LikelihoodRatioTest, likelihood_ratio_test
from localergm.degree.loglinear import LogLinearFit, fit_table
from localergm.degree.monte_carlo import MonteCarloTest
from localergm.degree.parameters import read_parameters
from localergm.degree.posterior import DegreePosterior, DegreeTarget
from localergm.degree.priors import gaussians, prior_draws
from localergm.degree.solution import solve
from localergm.errors import LocalErgmError
from localergm.models.priors import Normal
from localergm.models.sampled import SampledModel
from localergm.network import Network
from localergm.predict import Predictive, Simulation
from localergm.predict.predictives import prior_network
from localergm.settings import resolve_seed, resolve_threads
from localergm.storage import storable


@dataclass(frozen=True)
class DegreeModel(SampledModel):
    """The verbs that the two models share."""

    prior: Normal | None = None

    _posterior = DegreePosterior

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name != "prior" and not isinstance(value, bool):
                raise LocalErgmError(f"{name} must be True or False, not {value!r}.")
        gaussians(self.prior, self.structure)

    @property
    @abstractmethod
    def structure(self) -> Structure: ...

    @property
    @abstractmethod
    def name(self) -> str:
        """A short description, for headings and legends."""

    def mle(
        self, net: Network, seed: int | None = None, threads: int | None = None
    ) -> DegreeEstimate:
        """The maximum likelihood estimate, extended where it does not exist. It needs no `seed`."""
        return self._fit(net, resolve_threads(threads))

    def mple(
        self, net: Network, seed: int | None = None, threads: int | None = None
    ) -> DegreeEstimate:
        """The same exact fit as `mle`: it takes each dyad whole, and dyads are independent.

        With reciprocity, `ERGM.mple` differs from this, since it takes one tie at a time.
        """
        return self.mle(net, seed, threads)

    def simulate(
        self,
        net: Network,
        coef: Mapping[str, Any] | ArrayLike,
        draws: int = 1,
        seed: int | None = None,
        threads: int | None = None,
        *,
        terms: str | None = None,
    ) -> Simulation:
        """Exact, independent draws on the nodes of `net`.

        `coef` is an estimate's `coef`, or a dict in which `beta`, `sender` or `receiver` holds a
        value for each node, or a list of all values. Sender or receiver effects left out are zero.
        """
        net = suitable_nodes(net, self.structure)
        theta = self._theta(net, coef)
        return simulation.simulate(theta, self.structure, net, draws, seed, threads, terms)

    def prior_predictive(
        self,
        net_or_n_nodes: Network | int,
        draws: int = 1000,
        seed: int | None = None,
        **options: Any,
    ) -> Predictive:
        """A network for each draw from the prior. `options` are those of a fit's `predictive`."""
        net = net_or_n_nodes
        if not isinstance(net, Network):
            net = prior_network([], net, self.structure.directed)
        n_nodes, seed = suitable_nodes(net, self.structure).n_nodes, resolve_seed(seed)
        drawn = prior_draws(self.prior, self.structure, n_nodes, seed)
        thetas = (each.node_theta(n_nodes) for each in islice(drawn, simulation.draw_count(draws)))
        result = simulation.predictive(self, net, thetas, seed, net.n_edges > 0, **options)
        return replace(result, name=f"prior of {self.name}")

    def likelihood_ratio_test(
        self,
        net: Network,
        null: "DegreeModel",
        draws: int = 999,
        seed: int | None = None,
        threads: int | None = None,
    ) -> LikelihoodRatioTest:
        """Test the sub-model `null` within this one, refitting both to `draws` networks from it."""
        return likelihood_ratio_test(self, net, null, draws, seed, threads)

    def conditional_test(
        self, net: Network, terms: str | None = None, draws: int = 999, seed: int | None = None
    ) -> MonteCarloTest:
        """Set `terms` and Pearson's statistic against networks with the same sufficient statistics.

        The default terms are `triangle`, or `mutual + ttriple + ctriple` if `net` is directed.
        """
        return conditional_test(self, net, terms, draws, seed)

    def _target(self, net: Network) -> DegreeTarget:
        return DegreeTarget(self, suitable_nodes(net, self.structure))

    def _fit(self, given: object, threads: int, ridge: float = 0.0) -> DegreeEstimate:
        bare = not self.structure.directed and not isinstance(given, Network)
        net, degrees = (degree_sequence if bare else observed_degrees)(given, self.structure)
        solution = solve(degrees, net.edge_index, self.structure, threads, ridge)
        return DegreeEstimate.of(self, net, solution, threads, from_degrees=bare)

    def _theta(self, net: Network, coef: object) -> Floats:
        parameters = read_parameters(coef, self.structure, net.nodes["id"])
        values = parameters.vector
        if not (np.isposinf(values).any() and np.isneginf(values).any()):
            return parameters.node_theta(net.n_nodes)
        # Where infinities meet, the values no longer say what is left; the fit that gave them does.
        if not net.n_missing and np.allclose((own := self.mle(net)).values.vector, values):
            return own.solution.node_theta
        raise LocalErgmError(
            "coef holds both inf and -inf, which leaves the ties where they meet undefined. "
            "To draw from an estimate on the boundary, call its simulate()."
        )


@storable
@dataclass(frozen=True)
class BetaModel(DegreeModel):
    """Independent undirected ties, whose log-odds are `beta[i] + beta[j]`.

    Attributes:
        prior: The prior of each beta, for `sample`. The default is `Normal(0, 5)`.
        effects: Without them, all ties have the log-odds `density`: the Erdős-Rényi model.
    """

    _: KW_ONLY
    effects: bool = True

    @property
    def structure(self) -> Structure:
        return Structure(False, self.effects, self.effects, False)

    @property
    def name(self) -> str:
        return "beta model" if self.effects else "Erdős-Rényi"

    def mle(
        self,
        net: Network | ArrayLike | Mapping[Any, int],
        seed: int | None = None,
        threads: int | None = None,
        *,
        ridge: float = 0.0,
    ) -> DegreeEstimate:
        """The maximum likelihood estimate, extended where it does not exist. It needs no `seed`.

        Args:
            net: A network, a sequence of degrees, or a dict of degrees by id.
            ridge: Subtract `ridge / 2` times the sum of squared betas from the log-likelihood.
                The estimate is then always finite.
        """
        if not (isinstance(ridge, Real) and (ridge == 0 or 1e-6 <= ridge <= 1e12)):
            raise LocalErgmError(f"ridge must be 0, or a number from 1e-6 to 1e12, not {ridge!r}.")
        if ridge and not self.effects:
            raise LocalErgmError("ridge shrinks the node effects, and this model has none.")
        return self._fit(net, resolve_threads(threads), float(ridge))


@storable
@dataclass(frozen=True)
class P1Model(DegreeModel):
    """The model of Holland and Leinhardt (1981) for directed ties, with independent dyads.

    A tie from i to j adds `density + sender[i] + receiver[j]` to the log-weight of its dyad, and a
    mutual dyad adds `reciprocity`. Each set of effects sums to zero.

    Attributes:
        prior: For `sample`: one value, or one each for the density, the reciprocity, the sender
            effects and the receiver effects that the model has. The default is `Normal(0, 5)`.
        reciprocity, sender, receiver: Set one to False to leave those parameters out.
    """

    _: KW_ONLY
    reciprocity: bool = True
    sender: bool = True
    receiver: bool = True

    @classmethod
    def erdos_renyi(cls, prior: Normal | None = None) -> "P1Model":
        """The sub-model with a density alone."""
        return cls(prior, reciprocity=False, sender=False, receiver=False)

    @property
    def structure(self) -> Structure:
        return Structure(True, self.sender, self.receiver, self.reciprocity)

    @property
    def name(self) -> str:
        has = {"reciprocity": self.reciprocity, "sender effects": self.sender}
        has["receiver effects"] = self.receiver
        if not any(has.values()):
            return "Erdős-Rényi"
        lacking = " or ".join(part for part, present in has.items() if not present)
        return f"p1 without {lacking}" if lacking else "p1"

    def loglinear(self, net: Network) -> LogLinearFit:
        """The same fit as `mle`, by iterative proportional fitting of the n x n x 2 x 2 table."""
        return fit_table(self, net)

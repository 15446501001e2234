"""The verbs that the global and the local model share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from localergm.errors import LocalErgmError
from localergm.formula import parse
from localergm.models.bound import BoundModel
from localergm.models.sampled import SampledModel
from localergm.models.target import ErgmTarget
from localergm.network import Network
from localergm.settings import resolve_seed, resolve_threads

if TYPE_CHECKING:
    from localergm.estimate.result import ErgmEstimate, Method
    from localergm.predict import Predictive, Simulation


class Model(SampledModel):
    """An `ERGM` or a `LocalERGM`."""

    @abstractmethod
    def bind(self, net: Network) -> BoundModel:
        """The model's designs, blocks and priors on the nodes of `net`."""

    @property
    @abstractmethod
    def name(self) -> str:
        """A short description, for headings and legends."""

    def simulate(
        self,
        net: Network,
        coef: Any,
        draws: int = 1,
        seed: int | None = None,
        threads: int | None = None,
        *,
        terms: str | None = None,
    ) -> Simulation:
        """Draw networks from the model. The engine chooses the burn-in and the spacing.

        Args:
            net: Gives the nodes and their attributes. Its ties are not used.
            coef: A list in the order of the terms, or a `dict` by label.
            terms: Further statistics to compute on each draw.
        """
        from localergm.predict.simulate import simulate

        return simulate(self.bind(net), coef, draws, seed, threads, terms)

    def prior_predictive(
        self,
        net_or_n_nodes: Network | int,
        draws: int = 1000,
        seed: int | None = None,
        *,
        directed: bool | None = None,
        terms: str | Sequence[str] | None = None,
        distributions: bool = True,
        threads: int | None = None,
    ) -> Predictive:
        """Draw parameters and latent blocks from their priors, and a network from each draw.

        Args:
            net_or_n_nodes: The nodes, or their number. A network's ties are shown as observed.
            directed: For a number of nodes. By default, whether any term needs directed ties.
            terms: Further statistics to predict, such as `"triangle + kstar(2)"`.
            distributions: Whether to compute those of degrees, distances and the like.
        """
        from localergm.predict.predictives import from_prior, prior_network

        net = prior_network(self.formulas, net_or_n_nodes, directed)
        options = {"terms": terms, "distributions": distributions, "threads": threads}
        return from_prior(self.name, self.bind(net), draws, seed, **options)

    @property
    @abstractmethod
    def formulas(self) -> list[str]:
        """The model's terms; for a local model, those within and then those between blocks."""

    def _target(self, net: Network) -> ErgmTarget:
        return ErgmTarget(self, net)

    def mle(
        self, net: Network, seed: int | None = None, threads: int | None = None
    ) -> ErgmEstimate:
        """Maximum likelihood: exact if dyads are independent, and otherwise by Monte Carlo.

        Args:
            net: The observed network. Missing ties are integrated out.
            seed: Fixes the result, whatever the threads.
            threads: Left out, every core.
        """
        return self._estimate(net, "mle", resolve_seed(seed), resolve_threads(threads))

    def mple(
        self, net: Network, seed: int | None = None, threads: int | None = None
    ) -> ErgmEstimate:
        """Maximum pseudo-likelihood (Strauss and Ikeda 1990): quick, and rough if ties depend.

        The arguments are those of `mle`. Only the search for latent blocks uses `seed`.
        """
        return self._estimate(net, "mple", resolve_seed(seed), resolve_threads(threads))

    def _estimate(self, net: Network, method: Method, seed: int, threads: int) -> ErgmEstimate:
        from localergm.estimate.fit import fit

        return fit(self, self.bind(net).for_fitting(), method, seed, threads)


def check_formula(name: str, terms: object, *, between: bool = False) -> None:
    if not isinstance(terms, str):
        raise LocalErgmError(f"{name} must be text such as 'edges + triangle', not {terms!r}.")
    parse(terms, between=between)

"""The verbs that the global and the local model share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

from localergm.errors import LocalErgmError
from localergm.formula import parse
from localergm.models.bound import BoundModel
from localergm.models.target import ErgmTarget
from localergm.network import Network
from localergm.paths import PathName
from localergm.results.posterior import Posterior
from localergm.sampling.driver import Options
from localergm.sampling.progress import Watcher
from localergm.sampling.run import Settings
from localergm.settings import resolve_seed, resolve_threads
from localergm.widgets import LiveVerbs

if TYPE_CHECKING:
    from localergm.estimate.result import ErgmEstimate, Method
    from localergm.predict import Predictive, Simulation


class Model(LiveVerbs, ABC):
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

    def sample(
        self,
        net: Network,
        draws: int | None = None,
        warmup: int | None = None,
        chains: int = 4,
        threads: int | None = None,
        seed: int | None = None,
        progress: bool | Watcher = True,
        executor: Executor | None = None,
        *,
        max_work: float | None = None,
        checkpoint: PathName | None = None,
        checkpoint_every: float = 60.0,
    ) -> Posterior:
        """Draw from the posterior. Ctrl-C leaves the draws so far in `le.last_interrupted()`.

        Args:
            net: The observed network.
            draws: Draws in each chain. Left out, the run goes on until R-hat < 1.01 and
                ESS >= 400 for every quantity of `summary()`, or until the cap on work.
            warmup: Iterations in each chain before the first draw. Left out, the engine chooses.
            chains: The number of independent chains.
            threads: Left out, every core; with an `executor`, one for each task.
            seed: Fixes the draws, whatever the threads or the executor.
            progress: Whether to show a bar. A function is instead given a `Live` about ten times
                a second; if it returns True, the run ends with the draws so far.
            executor: Runs the chains, as a process pool or a Dask cluster does.
            max_work: The cap on counted work, in about seconds of one core. Left out, it follows
                from the node count, and does not cut a given number of `draws` short.
            checkpoint: A file to save the run in as it goes. If the file is there, the same call
                takes the run up again, and gives the draws of an unbroken run.
            checkpoint_every: Seconds between checkpoints.
        """
        settings = Settings.checked(seed, chains, draws, warmup, max_work)
        options = Options(threads, progress, executor, checkpoint, checkpoint_every)
        return Posterior.sampled(ErgmTarget(self, net), settings, options, any_seed=seed is None)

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

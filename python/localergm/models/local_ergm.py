"""The model with local dependence."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from localergm.errors import LocalErgmError
from localergm.models.base import Model, check_formula
from localergm.models.blocks import Blocks, Dirichlet, StickBreaking
from localergm.models.bound import BoundModel, SizeScaling
from localergm.models.priors import Priors
from localergm.network import Network, require_network
from localergm.settings import whole_number
from localergm.storage import storable

if TYPE_CHECKING:
    from localergm.estimate.result import ErgmEstimate, Method
    from localergm.predict import Simulation
    from localergm.predict.sweep import Sweep


@storable
@dataclass(frozen=True)
class LocalERGM(Model):
    """An ERGM inside each block, and independent dyads between (Schweinberger and Handcock 2015).

    Attributes:
        within: The terms inside a block, of any dependence.
        between: Dyad-independent terms between blocks, or None if no such tie can occur.
        blocks: A prior on latent blocks, or the name of a node column that holds observed ones.
            A null in that column is inferred among the observed labels.
        pooling: `"partial"` gives each block its own parameters under a common Gaussian.
            `"complete"` gives all blocks the same ones, with `priors.mean` as their prior.
        size_scaling: `"offset"` adds -log(size) to a block's coefficient of edges and +log(size)
            to that of mutual. `"log"` multiplies its parameters by log(size).
        priors: The priors and hyperpriors.
        max_out_degree: The most ties that a node may send. It needs observed blocks and
            `between=None`.
    """

    within: str
    between: str | None = "edges"
    blocks: StickBreaking | Dirichlet | str = field(default=StickBreaking())
    pooling: Literal["partial", "complete"] = "partial"
    size_scaling: SizeScaling = None
    priors: Priors = field(default=Priors())
    max_out_degree: int | None = None

    def __post_init__(self) -> None:
        check_formula("within", self.within)
        if self.between is not None:
            check_formula("between", self.between, between=True)
        if not isinstance(self.blocks, StickBreaking | Dirichlet | str):
            raise LocalErgmError(
                "blocks must be le.StickBreaking(max_blocks), le.Dirichlet(n_blocks) or the name "
                f"of a node column, not {self.blocks!r}."
            )
        _check_choice("pooling", self.pooling, ("partial", "complete"))
        _check_choice("size_scaling", self.size_scaling, (None, "offset", "log"))
        if not isinstance(self.priors, Priors):
            raise LocalErgmError(f"priors must be an le.Priors, not {self.priors!r}.")
        if self.max_out_degree is not None:
            self._check_degree_cap()

    def _check_degree_cap(self) -> None:
        cap = whole_number("max_out_degree", self.max_out_degree, 1, 2**31)
        object.__setattr__(self, "max_out_degree", cap)
        if self.between is not None or not isinstance(self.blocks, str):
            raise LocalErgmError(
                "max_out_degree needs observed blocks and between=None. Otherwise the cap is "
                "shared between a node's ties inside and outside its block, which would tie blocks "
                "together and break local dependence. le.ERGM takes it on any directed network."
            )

    @property
    def name(self) -> str:
        if isinstance(self.blocks, str):
            blocks = f"blocks {self.blocks}"
        elif isinstance(self.blocks, Dirichlet):
            blocks = f"{self.blocks.n_blocks} blocks"
        else:
            most = self.blocks.max_blocks
            blocks = "latent blocks" if most is None else f"up to {most} blocks"
        return f"LocalERGM: {self.within}, {blocks}"

    @property
    def formulas(self) -> list[str]:
        return [self.within] if self.between is None else [self.within, self.between]

    def simulate(
        self,
        net: Network,
        coef: Any,
        draws: int = 1,
        seed: int | None = None,
        threads: int | None = None,
        *,
        blocks: Any = None,
        terms: str | None = None,
    ) -> "Simulation":
        """Draw networks from the model. The engine chooses the burn-in and the spacing.

        Args:
            net: Gives the nodes and their attributes. Its ties are not used.
            coef: A list of the within and then the between coefficients, or a `dict` by label,
                such as `within.edges`. A within term may have a value for each block: a list in
                the sorted order of their labels, or a `dict` by label.
            blocks: A label for each node. Left out, each draw takes latent blocks from their prior.
            terms: Further statistics to compute on each draw.
        """
        from localergm.predict.simulate import given_blocks, simulate

        given = None if blocks is None else given_blocks(require_network(net), blocks)
        return simulate(self.bind(net, given), coef, draws, seed, threads, terms)

    def _estimate(self, net: Network, method: "Method", seed: int, threads: int) -> "ErgmEstimate":
        from localergm.estimate.fit import fit
        from localergm.estimate.two_step import find_blocks

        if self.pooling != "complete":
            raise LocalErgmError(
                f"{method} estimates one set of coefficients for all blocks, so it needs "
                "pooling='complete'. For a set in each block, use sample."
            )
        bound = self.bind(net).for_fitting()
        blocks, notes = find_blocks(bound, seed, threads)
        return fit(self, replace(bound, blocks=blocks), method, seed, threads, notes)

    def sweep(
        self,
        net: Network,
        max_blocks: Iterable[int] = (1, 2, 3, 4, 5),
        draws: int = 1000,
        seed: int | None = None,
        *,
        terms: str | None = None,
        threads: int | None = None,
        progress: bool = True,
        executor: Executor | None = None,
        **options: Any,
    ) -> "Sweep":
        """Fit the model for each `max_blocks` and compare the predictives, as the paper's Fig. 6.

        Args:
            max_blocks: The bounds to try. 1 stands for `ERGM(within)` with its default prior.
            draws: Predictive draws for each fit.
            terms: Further statistics to predict.
            executor: Runs the chains of all the fits at once.
            options: Further arguments of `sample`.
        """
        from localergm.predict.sweep import sweep

        return sweep(
            self, net, max_blocks, draws, seed, terms, threads, progress, executor, options
        )

    def bind(self, net: Network, blocks: Blocks | None = None) -> BoundModel:
        """The model on the nodes of `net`, with `blocks` in place of its own if they are given."""
        return BoundModel(
            require_network(net),
            self.within,
            self.between,
            blocks or Blocks.of(net, self.blocks),
            self.priors,
            self.pooling == "complete",
            self.size_scaling,
            self.max_out_degree,
        )


def _check_choice(name: str, value: object, choices: tuple[str | None, ...]) -> None:
    if not isinstance(value, str | None) or value not in choices:
        raise LocalErgmError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}.")

"""What the driver needs to know of a model on a network."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from localergm.network import Network

if TYPE_CHECKING:
    from localergm.models.blocks import Blocks
    from localergm.sampling.run import Run

Draws: TypeAlias = dict[str, NDArray[Any]]
Layout: TypeAlias = dict[str, tuple[tuple[int, ...], type[np.generic]]]


class Chains(Protocol):
    """Markov chains in the engine. Splitting a run into calls never changes its draws."""

    def advance(
        self,
        draws: list[int],
        spacing: int,
        threads: int,
        max_work: float,
        watch: Callable[[], None],
    ) -> None:
        """Finish warm-up, then add `draws[i]` draws to chain i, unless its work passes `max_work`.

        `watch` is called every 100 ms, and an exception from it stops the chains.
        """

    def progress(self) -> list[tuple[int, int, float]]:
        """For each chain: warm-up iterations done, draws done and work done."""

    def take(self) -> list[Draws]:
        """Each chain's draws since the last call."""

    def states(self) -> list[bytes]: ...

    def reports(self) -> list[dict[str, Any]]: ...


class ChainFactory(Protocol):
    """Starts or resumes chains, here or on a worker.

    It must be picklable and must not call Polars, which hangs in a forked process.
    """

    @property
    def default_warmup(self) -> int: ...

    @property
    def default_spacing(self) -> int: ...

    def open(
        self, seed: int, indices: list[int], warmup: int, states: list[bytes] | None
    ) -> Chains: ...


class Quantities(NamedTuple):
    """The numbers on which convergence is judged. `values` is (quantity, chain, draw)."""

    names: list[str]
    values: NDArray[np.float64]
    discrete: frozenset[str] = frozenset()


class Named(Protocol):
    @property
    def name(self) -> str: ...


class Target(ABC):
    """A posterior to sample. A subclass is a storable dataclass of a model and a network."""

    model: Named
    network: Network

    @property
    @abstractmethod
    def factory(self) -> ChainFactory: ...

    @property
    @abstractmethod
    def layout(self) -> Layout:
        """The shape and type of each stored array, for one draw."""

    @abstractmethod
    def keep(self, taken: Draws) -> Draws:
        """One chain's new draws as they are stored: see `layout`."""

    @abstractmethod
    def label_free(self, stored: Draws) -> Quantities:
        """The quantities to diagnose, from arrays whose first axes are (chain, draw)."""

    @property
    @abstractmethod
    def axes(self) -> dict[str, list[pl.Series]]:
        """For each array of `present`, the named labels of its axes after (chain, draw)."""

    def present(self, stored: Draws, threads: int | None) -> Draws:
        """The draws as users see them."""
        return stored

    def notes(self, run: Run) -> dict[str, str]:
        """What a reader of the result must know, as a sentence by the parameter concerned."""
        return {}

    @property
    def blocks(self) -> Blocks | None:
        return None

    @property
    def default_work(self) -> float:
        """The cap on all chains' work, in about seconds of one core."""
        n_nodes = self.network.n_nodes
        return max(min(max(60, 3 * n_nodes), 1200), 0.17 * n_nodes)

    def __getstate__(self) -> dict[str, Any]:
        """Leaves out what is cached, which may hold objects of the engine."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

"""The whole state of a run: enough to show it, save it and go on with it."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from localergm.limits import MAX_CHAINS, MAX_DRAWS
from localergm.sampling.store import DrawStore
from localergm.sampling.target import Draws, Target
from localergm.settings import positive_number, resolve_seed, whole_number
from localergm.storage import storable

# The engine counts work in about nanoseconds of one core.
WORK_PER_SECOND = 1e9
# A cap is shared by at most this many chains, so that more chains are not each cut shorter.
_SHARING_CHAINS = 4
_FIRST_DRAWS = 800


@storable
@dataclass(frozen=True)
class Settings:
    """The arguments of `sample` that decide the draws. None leaves the choice to the run."""

    seed: int
    chains: int
    draws: int | None
    warmup: int | None
    max_work: float | None

    @classmethod
    def checked(
        cls,
        seed: int | None,
        chains: int,
        draws: int | None,
        warmup: int | None,
        max_work: float | None,
    ) -> Settings:
        return cls(
            resolve_seed(seed),
            whole_number("chains", chains, 1, MAX_CHAINS),
            None if draws is None else whole_number("draws", draws, 1, MAX_DRAWS),
            None if warmup is None else whole_number("warmup", warmup, 0, 100 * MAX_DRAWS),
            None if max_work is None else positive_number("max_work", max_work),
        )

    @property
    def capped(self) -> bool:
        """A given number of draws is drawn in full, unless a cap is given too."""
        return self.draws is None or self.max_work is not None

    def chain_work(self, target: Target) -> float:
        """The cap on one chain. In a run that is not `capped`, it bounds only the warm-up."""
        if not self.capped and self.warmup is not None:
            return math.inf
        seconds = self.max_work or target.default_work
        return seconds * WORK_PER_SECOND / min(self.chains, _SHARING_CHAINS)


@storable
@dataclass(frozen=True)
class ChainState:
    """Where one chain stands. `engine` is None before it starts."""

    engine: bytes | None = None
    warmup_done: int = 0
    work: float = 0.0
    report: dict[str, Any] = field(default_factory=dict)


@storable
@dataclass(frozen=True, eq=False)
class Run:
    """A run, which goes in rounds: every chain reaches `goal`, and the schedule then decides.

    Attributes:
        warmup: Iterations of warm-up in each chain.
        spacing: Iterations for each stored draw.
        goal: Stored draws a chain at the end of this round.
        work_limit: The cap on each chain's work.
        discarded: Iterations after warm-up that were dropped because the chains still drifted.
    """

    settings: Settings
    warmup: int
    spacing: int
    goal: int
    work_limit: float
    store: DrawStore = field(repr=False)
    chains: list[ChainState] = field(repr=False)
    discarded: int = 0
    status: Literal["interrupted", "capped", "finished"] = "interrupted"
    threads: int | None = None

    @classmethod
    def start(cls, target: Target, settings: Settings) -> Run:
        goal = settings.draws or max(100, _FIRST_DRAWS // settings.chains)
        store = DrawStore.empty(target, settings.chains)
        store.check_room(goal)
        return cls(
            settings,
            target.factory.default_warmup if settings.warmup is None else settings.warmup,
            target.factory.default_spacing,
            goal,
            settings.chain_work(target),
            store,
            [ChainState()] * settings.chains,
        )

    def extended(self, target: Target, draws: int | None, max_work: float | None) -> Run:
        """The run with `draws` more to go. With None, it ends its plan, or runs to convergence."""
        old = self.settings
        if draws is None and max_work is None and self.status == "interrupted":
            return self
        if draws is not None:
            draws = self.n_draws + whole_number("draws", draws, 1, MAX_DRAWS)
        elif self.status != "finished":
            draws = old.draws
        settings = Settings.checked(old.seed, old.chains, draws, old.warmup, max_work)
        goal = draws or max(self.goal, *self.store.lengths)
        limit = max(chain.work for chain in self.chains) + settings.chain_work(target)
        return replace(self, settings=settings, goal=goal, work_limit=limit, status="interrupted")

    @property
    def n_draws(self) -> int:
        """The draws that every chain has."""
        return min(self.goal, *self.store.lengths)

    @property
    def draws(self) -> Draws:
        return self.store.first(self.n_draws)

    @property
    def work(self) -> float:
        return sum(chain.work for chain in self.chains)

    @property
    def auxiliary_mixed(self) -> bool:
        return all(chain.report.get("auxiliary_mixed", True) for chain in self.chains)

"""Advance chains, on this process's threads or on an executor's workers."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, Executor, Future, wait
from typing import NamedTuple, Protocol

from localergm.sampling.run import WORK_PER_SECOND, ChainState, Run
from localergm.sampling.target import ChainFactory, Chains, Draws
from localergm.settings import resolve_threads

_POLL_SECONDS = 0.1
# A task returns after this long, which bounds what a lost worker or a Ctrl-C wastes.
_TASK_SECONDS = 5.0


class Pause(Exception):
    """Raised by a `watch` function to have the chains hand over what they have."""


class Step(NamedTuple):
    """The next piece of a run. `draws` has a count for each chain."""

    draws: list[int]
    spacing: int
    max_work: float


class Segment(NamedTuple):
    """What a chain did in a step."""

    draws: Draws
    state: ChainState


class Runner(Protocol):
    step_work: float  # About how much work a chain should do between two hand-overs.

    def advance(self, step: Step, watch: Callable[[], None]) -> None: ...

    def collect(self) -> dict[int, Segment]:
        """What each chain has done since the last call, even if `advance` was cut short."""

    def progress(self) -> list[tuple[int, int, float]]:
        """For each chain: warm-up done, draws that wait to be collected, and work done."""


class ThreadRunner:
    step_work = 0.5 * WORK_PER_SECOND

    def __init__(self, factory: ChainFactory, run: Run) -> None:
        indices = list(range(len(run.chains)))
        self._chains = _open(factory, run.settings.seed, indices, run.warmup, run.chains)
        self._threads = resolve_threads(run.threads)
        self._collected = [draws for _, draws, _ in self._chains.progress()]

    def advance(self, step: Step, watch: Callable[[], None]) -> None:
        self._chains.advance(step.draws, step.spacing, self._threads, step.max_work, watch)

    def collect(self) -> dict[int, Segment]:
        self._collected = [draws for _, draws, _ in self._chains.progress()]
        return dict(enumerate(_segments(self._chains)))

    def progress(self) -> list[tuple[int, int, float]]:
        pairs = zip(self._chains.progress(), self._collected, strict=True)
        return [(warmup, draws - collected, work) for (warmup, draws, work), collected in pairs]


class ExecutorRunner:
    """A task takes one chain's state and returns the next, so any worker can run or rerun it."""

    step_work = 0.5 * _TASK_SECONDS * WORK_PER_SECOND

    def __init__(self, factory: ChainFactory, run: Run, executor: Executor) -> None:
        self._common = (factory, run.settings.seed, run.warmup, run.threads or 1)
        self._executor = executor
        self._states = list(run.chains)
        self._tasks: dict[int, Future[Segment]] = {}

    def advance(self, step: Step, watch: Callable[[], None]) -> None:
        for index, draws in enumerate(step.draws):
            if draws:
                own = (index, self._states[index], step._replace(draws=[draws]))
                self._tasks[index] = self._executor.submit(_advance_one, *self._common, *own)
        while True:
            done, waiting = wait(self._tasks.values(), _POLL_SECONDS, FIRST_EXCEPTION)
            for task in done:
                task.result()
            if not waiting:
                return
            # The tasks end soon by themselves, and abandoning them would waste their work.
            with contextlib.suppress(Pause):
                watch()

    def collect(self) -> dict[int, Segment]:
        tasks, self._tasks = self._tasks, {}
        segments = {}
        for index, task in tasks.items():
            if not task.cancel() and task.done() and task.exception() is None:
                segments[index] = task.result()
                self._states[index] = segments[index].state
        return segments

    def progress(self) -> list[tuple[int, int, float]]:
        return [(state.warmup_done, 0, state.work) for state in self._states]


def _advance_one(
    factory: ChainFactory,
    seed: int,
    warmup: int,
    threads: int,
    index: int,
    state: ChainState,
    step: Step,
) -> Segment:
    chains = _open(factory, seed, [index], warmup, [state])
    deadline = time.monotonic() + _TASK_SECONDS

    def watch() -> None:
        if time.monotonic() > deadline:
            raise Pause

    with contextlib.suppress(Pause):
        chains.advance(step.draws, step.spacing, threads, step.max_work, watch)
    return _segments(chains)[0]


def _open(
    factory: ChainFactory, seed: int, indices: list[int], warmup: int, states: list[ChainState]
) -> Chains:
    if all(state.engine is None for state in states):
        return factory.open(seed, indices, warmup, None)
    # An executor may have been stopped when only some chains had started.
    saved = [
        state.engine or factory.open(seed, [index], warmup, None).states()[0]
        for index, state in zip(indices, states, strict=True)
    ]
    return factory.open(seed, indices, warmup, saved)


def _segments(chains: Chains) -> list[Segment]:
    parts = zip(chains.take(), chains.states(), chains.progress(), chains.reports(), strict=True)
    return [
        Segment(draws, ChainState(state, warmup, work, report))
        for draws, state, (warmup, _, work), report in parts
    ]

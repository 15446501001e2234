"""Take a run to its end."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np

from localergm.errors import LocalErgmError
from localergm.paths import PathName
from localergm.sampling import interrupts, schedule
from localergm.sampling.checkpoints import Checkpoint
from localergm.sampling.diagnostics import Diagnosis
from localergm.sampling.progress import Live, Watcher, progress_bar
from localergm.sampling.run import Run
from localergm.sampling.runners import ExecutorRunner, Pause, Runner, Step, ThreadRunner
from localergm.sampling.target import Target
from localergm.settings import check_executor, resolve_threads

Result = TypeVar("Result")

# Draws in the first step, which measures what a draw costs.
_TRIAL_DRAWS = 4


@dataclass(frozen=True)
class Options:
    """The arguments of `sample` that leave the draws as they are."""

    threads: int | None
    progress: bool | Watcher
    executor: Executor | None
    checkpoint: PathName | None
    checkpoint_every: float

    def __post_init__(self) -> None:
        resolve_threads(self.threads)
        check_executor(self.executor)
        if not isinstance(self.progress, bool | np.bool_) and not callable(self.progress):
            raise LocalErgmError(
                f"progress must be True, False or a function, not {self.progress!r}."
            )


class _Stop(Exception):
    """The `progress` function asked for the run to end."""


class Driver(Generic[Result]):
    """Runs chains in steps of about a second, and in rounds between which the schedule decides.

    Steps follow the measured cost of a draw, and may be paused by the clock. That is safe because
    how a round is split never changes its draws.
    """

    def __init__(
        self,
        result: Callable[[Target, Run], Result],
        target: Target,
        run: Run,
        options: Options,
        *,
        any_seed: bool = False,
    ) -> None:
        self._result, self._target = result, target
        self._checkpoint = None
        if options.checkpoint is not None:
            self._checkpoint = Checkpoint(options.checkpoint, options.checkpoint_every)
            run = self._checkpoint.resume(target, run, any_seed=any_seed)
        self._run = replace(run, store=run.store.with_room(run.goal), threads=options.threads)
        self._runner: Runner = (
            ThreadRunner(target.factory, self._run)
            if options.executor is None
            else ExecutorRunner(target.factory, self._run, options.executor)
        )
        progress = options.progress
        self._watcher = progress if callable(progress) else progress_bar() if progress else None
        self._diagnosis: Diagnosis | None = None
        self._step_draws = _TRIAL_DRAWS

    def complete(self) -> Result:
        try:
            with contextlib.suppress(_Stop):
                while self._run.status == "interrupted":
                    self._show()
                    self._proceed()
        except KeyboardInterrupt:
            raise interrupts.Interrupted(self._abandon()) from None
        except Exception as error:
            if self._run.work:
                self._abandon()
                error.add_note(interrupts.WHERE_THE_DRAWS_ARE)
            raise
        return self._finish()

    def _proceed(self) -> None:
        run = self._run
        short = [
            (length, chain.work)
            for length, chain in zip(run.store.lengths, run.chains, strict=True)
            if length < run.goal
        ]
        if not short:
            self._run, diagnosis = schedule.next_round(self._target, run)
            self._diagnosis = diagnosis or self._diagnosis
            return
        warming = any(not length and work < run.work_limit for length, work in short)
        limit = run.work_limit if run.settings.capped or warming else math.inf
        # Only a chain that is behind all others may end the run, so that the draws which all
        # chains have do not depend on how the round was split.
        if any(length == run.n_draws and work >= limit for length, work in short):
            self._run = replace(run, status="capped")
            return
        self._step(limit)
        if self._checkpoint is not None and self._checkpoint.due:
            self._checkpoint.write(self._result(self._target, self._run))

    def _step(self, limit: float) -> None:
        before, lengths = self._run, list(self._run.store.lengths)
        aim = min(before.goal, before.n_draws + self._step_draws)
        step = Step([max(0, aim - length) for length in lengths], before.spacing, limit)
        try:
            with contextlib.suppress(Pause):
                self._runner.advance(step, self._watch)
        finally:
            self._collect()
        drawn = sum(self._run.store.lengths) - sum(lengths)
        if drawn:
            iterations = drawn * before.spacing + self._warmed(self._run) - self._warmed(before)
            cost = max(1.0, (self._run.work - before.work) * before.spacing / iterations)
            self._step_draws = math.ceil(self._runner.step_work / cost)

    @staticmethod
    def _warmed(run: Run) -> int:
        return sum(chain.warmup_done for chain in run.chains)

    def _collect(self) -> None:
        with interrupts.uninterrupted():
            chains = list(self._run.chains)
            for index, segment in self._runner.collect().items():
                self._run.store.append(index, self._target.keep(segment.draws))
                chains[index] = segment.state
            self._run = replace(self._run, chains=chains)

    def _watch(self) -> None:
        self._show()
        if self._checkpoint is not None and self._checkpoint.due:
            raise Pause

    def _show(self, *, done: bool = False) -> None:
        if self._watcher is None:
            return
        run = self._run
        warmups, waiting, works = zip(*self._runner.progress(), strict=True)
        draws = [sum(pair) for pair in zip(run.store.lengths, waiting, strict=True)]
        used = min(1.0, max(works) / run.work_limit) if run.settings.capped else 0.0
        counts = (run.warmup, run.goal, list(warmups), draws, used, done)
        if self._watcher(Live(*counts, self._target, run, self._diagnosis)) and not done:
            raise _Stop

    def _finish(self) -> Result:
        result = self._result(self._target, self._run)
        if self._checkpoint is not None:
            self._checkpoint.write(result)
        self._show(done=True)
        return result

    def _abandon(self) -> Result:
        self._collect()
        result = self._result(self._target, self._run)
        interrupts.remember(result)
        # The fault at hand may be that of the disk or of the progress function.
        with contextlib.suppress(Exception):
            self._finish()
        return result

"""The verb `sample`, which every model has."""

from abc import ABC, abstractmethod
from concurrent.futures import Executor
from typing import ClassVar

from localergm.network import Network
from localergm.paths import PathName
from localergm.results.posterior import Posterior
from localergm.sampling.driver import Options
from localergm.sampling.progress import Watcher
from localergm.sampling.run import Settings
from localergm.sampling.target import Target
from localergm.widgets import LiveVerbs


class SampledModel(LiveVerbs, ABC):
    _posterior: ClassVar[type[Posterior]] = Posterior

    @abstractmethod
    def _target(self, net: Network) -> Target: ...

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
        return self._posterior.sampled(self._target(net), settings, options, any_seed=seed is None)

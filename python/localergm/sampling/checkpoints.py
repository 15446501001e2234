"""Save a run as it goes, and take it up again."""

import time
from dataclasses import asdict, replace

from localergm.errors import LocalErgmError
from localergm.paths import PathName
from localergm.sampling.run import Run
from localergm.sampling.target import Target
from localergm.settings import positive_number
from localergm.storage import check_writable, load, save

_ADVICE = "Give another path, or delete the file to start again."


class Checkpoint:
    """A file that holds the latest state of one run, as a saved `Posterior`."""

    def __init__(self, path: PathName, every: float) -> None:
        self._path = check_writable(path)
        self._every = positive_number("checkpoint_every", every)
        self._written = time.monotonic()

    @property
    def due(self) -> bool:
        return time.monotonic() - self._written >= self._every

    def write(self, posterior: object) -> None:
        save(posterior, self._path)
        self._written = time.monotonic()

    def resume(self, target: Target, run: Run, *, any_seed: bool) -> Run:
        """The saved run if it is further on than `run`. A file of anything else is refused."""
        if not self._path.is_file() or not self._path.stat().st_size:
            return run
        content = load(self._path)
        saved = getattr(content, "run", None)
        if not isinstance(saved, Run):
            raise LocalErgmError(f"{self._path} holds something other than a run. {_ADVICE}")
        # Unlike equality, the text of a model tells the units of its priors.
        if repr(content.model) != repr(target.model) or content.network != target.network:
            other = "network" if content.network != target.network else "model"
            raise LocalErgmError(f"{self._path} holds a run of another {other}. {_ADVICE}")
        wanted = replace(run.settings, seed=saved.settings.seed) if any_seed else run.settings
        ahead = saved.work > run.work
        for name, value in asdict(saved.settings).items():
            if value != getattr(wanted, name) and (ahead or name not in ("draws", "max_work")):
                raise LocalErgmError(
                    f"{self._path} holds a run with {name}={value}, not {getattr(wanted, name)}. "
                    f"{_ADVICE} To go on with that run, use le.load(path).extend()."
                )
        return saved if ahead else run

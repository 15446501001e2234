"""A run in progress, and the bars that show it."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from localergm.sampling.diagnostics import Diagnosis
from localergm.sampling.run import Run
from localergm.sampling.target import Target

_BAR_WIDTH = 20


@dataclass(frozen=True, eq=False)
class Live:
    """What a `progress` function is given, about ten times a second. Lists go by chain.

    `warmup` and `goal` are the warm-up iterations and the draws that each chain aims at. An
    automatic run raises `goal` until it converges. `r_hat` and `ess` are the last check's worst.
    """

    warmup: int
    goal: int
    warmup_done: list[int]
    draws_done: list[int]
    cap_used: float
    done: bool
    _target: Target
    _run: Run
    _diagnosis: Diagnosis | None

    @property
    def r_hat(self) -> float | None:
        return None if self._diagnosis is None else self._diagnosis.worst_r_hat

    @property
    def ess(self) -> float | None:
        return None if self._diagnosis is None else self._diagnosis.least_ess

    @property
    def warming_up(self) -> bool:
        chains = zip(self.warmup_done, self.draws_done, strict=True)
        return any(warmup < self.warmup and not draws for warmup, draws in chains)

    @property
    def fraction(self) -> float:
        """How much is done of the warm-up, or after it of the current goal."""
        if self.warming_up:
            return sum(self.warmup_done) / (self.warmup * len(self.warmup_done))
        return min(1.0, sum(self.draws_done) / (self.goal * len(self.draws_done)))

    def label_free(self) -> dict[str, NDArray[np.float64]]:
        """The (chain, draw) arrays so far, as `Posterior.label_free` gives them."""
        names, values, _ = self._target.label_free(self._run.draws)
        return dict(zip(names, values, strict=True))

    def describe(self) -> str:
        chains = len(self.draws_done)
        parts = [f"{sum(self.draws_done):,} of {chains * self.goal:,} draws"]
        if self.warming_up:
            parts = [f"warm-up {self.fraction:.0%}"]
        if self._diagnosis is not None:
            parts.append(f"R-hat {self.r_hat:.3f}, ESS {self.ess:,.0f}")
        if self.done:
            endings = {"finished": "done", "capped": "stopped at the cap on work"}
            parts.append(endings.get(self._run.status, "interrupted"))
        elif self.cap_used >= 0.01:
            parts.append(f"{self.cap_used:.0%} of the cap on work")
        return ", ".join(parts)


Watcher: TypeAlias = Callable[[Live], object]


def progress_bar() -> Watcher | None:
    """The bar that suits where Python runs. Output that goes to a file or a pipe gets none."""
    marimo, ipython = sys.modules.get("marimo"), sys.modules.get("IPython")
    if marimo is not None and marimo.running_in_notebook():
        return lambda live: marimo.output.replace(marimo.Html(_html(live)))
    if ipython is not None and hasattr(ipython.get_ipython(), "kernel"):
        return _NotebookBar()
    if sys.stderr is not None and sys.stderr.isatty():
        return _terminal_bar
    return None


def _terminal_bar(live: Live) -> None:
    filled = round(live.fraction * _BAR_WIDTH)
    line = f"[{'#' * filled:<{_BAR_WIDTH}}] {live.describe()}"
    width = shutil.get_terminal_size().columns - 1
    end = "\n" if live.done else ""
    print(f"\r{line[:width]:<{width}}", end=end, file=sys.stderr, flush=True)


class _NotebookBar:
    def __init__(self) -> None:
        self._handle: Any = None

    def __call__(self, live: Live) -> None:
        content = {"text/html": _html(live), "text/plain": live.describe()}
        if self._handle is None:
            display = sys.modules["IPython.display"].display
            self._handle = display(content, raw=True, display_id=True)
        else:
            self._handle.update(content, raw=True)


def _html(live: Live) -> str:
    bar = f'<progress value="{live.fraction:.3f}" aria-label="Sampling"></progress>'
    return f"<div>{bar} {escape(live.describe())}</div>"

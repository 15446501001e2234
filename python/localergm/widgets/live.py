"""A run on a thread of its own, shown while it goes on.

That thread only leaves its news here. They reach the page from the thread that asks for them:
the page's poll, or a wait for the result. marimo and Colab lose what other threads send.
"""

from __future__ import annotations

import sys
import threading
import time
from typing import TYPE_CHECKING, Any

import polars as pl
from IPython.display import display

from localergm.errors import LocalErgmError
from localergm.sampling.interrupts import Interrupted, remember
from localergm.widgets.page import Page
from localergm.widgets.pages import fit_page, traces
from localergm.widgets.widget import FitWidget, View

if TYPE_CHECKING:
    from localergm.network import Network
    from localergm.results.posterior import Posterior
    from localergm.sampling.progress import Live

REFRESH_SECONDS = 0.3
LIVE_TRACES = 12


class BackgroundRun(FitWidget):
    """A run in the background. As a widget it fills in, and ends as `post.widget()`."""

    def __init__(self, model: Any, net: Network, options: dict[str, Any]) -> None:
        if "progress" in options:
            raise LocalErgmError("A live run shows its own progress: leave out `progress`.")
        self._title: str = model.name
        self._fit = None
        self._error: BaseException | None = None
        self._news: tuple[str, list[float]] = ("starting", [])
        self._next_page: Page | None = None
        self._page_due, self._drawn = 0.0, 0
        self._waiting = self._settled = False
        self._stopping, self._started, self._ended = (threading.Event() for _ in range(3))
        self._refreshing = threading.Lock()
        threading.Thread(target=self._work, args=(model, net, options), name="localergm").start()
        try:
            while not self._started.wait(0.1):
                pass
            if self._error is not None:
                raise self._error
            View.__init__(self, Page(self._title))
        except BaseException:
            self.stop()
            raise
        self.on_msg(self._answer)
        self._refresh()

    @property
    def done(self) -> bool:
        return self._ended.is_set()

    def stop(self) -> None:
        """End the run. Its result holds the draws so far, marked as interrupted."""
        self._stopping.set()

    def result(self) -> Posterior:
        """Wait for the posterior. Ctrl-C stops the run, and raises `le.Interrupted`."""
        self._waiting = True
        try:
            while not self._ended.wait(REFRESH_SECONDS):
                self._refresh()
        except KeyboardInterrupt:
            self.stop()
            self._ended.wait()
            if self._error is None:
                remember(self._fit)
                raise Interrupted(self._fit) from None
            raise
        finally:
            self._waiting = False
            self._refresh()
        if self._error is not None:
            raise self._error
        posterior: Posterior = self._fit
        return posterior

    def show(self) -> None:
        """Put the widget in the output of the cell that is running."""
        marimo = sys.modules.get("marimo")
        if marimo is not None and marimo.running_in_notebook():
            marimo.output.append(self)
        else:
            display(self)  # type: ignore[no-untyped-call]

    @property
    def selection(self) -> pl.DataFrame:
        """The selected nodes, once the run has ended."""
        return pl.DataFrame() if self._fit is None else super().selection

    def _work(self, model: Any, net: Network, options: dict[str, Any]) -> None:
        try:
            self._fit = model.sample(net, progress=self._watch, **options)
        except BaseException as error:  # Raised again by `result`.
            self._error = error
        finally:
            self._ended.set()
            self._started.set()

    def _watch(self, live: Live) -> bool:
        done, goal = (
            (live.warmup_done, live.warmup) if live.warming_up else (live.draws_done, live.goal)
        )
        self._news = live.describe(), [min(1.0, some / max(goal, 1)) for some in done]
        self._started.set()
        begun = time.monotonic()
        if self._next_page is None and begun >= self._page_due and min(live.draws_done) > 1:
            first = dict(list(live.label_free().items())[:LIVE_TRACES])
            drawn = sum(draws.size for draws in first.values())
            if drawn > self._drawn:
                self._drawn, self._next_page = drawn, Page(self._title, traces=traces(first))
            # Pictures get at most a tenth of the time.
            self._page_due = begun + max(REFRESH_SECONDS, 10 * (time.monotonic() - begun))
        # A run left behind must not keep Python from exiting.
        return self._stopping.is_set() or not threading.main_thread().is_alive()

    def _answer(self, _widget: Any, message: dict[str, Any], _buffers: Any) -> None:
        if message.get("action") == "stop":
            self.stop()
        self._refresh()

    def _refresh(self) -> None:
        with self._refreshing, self.hold_sync():
            if self._settled:
                return
            self._settled = self.done
            text, chains = self._news
            page, self._next_page = self._next_page, None
            if self._settled and self._error is None:
                page = fit_page(self._fit)
            elif self._settled:
                page = Page(self._title, [f"The run failed: {self._error}"])
            elif self._stopping.is_set():
                text = "stopping"
            elif self._waiting:
                text += ". Interrupt the kernel to stop."
            if page is not None:
                self._shown, self.page = page, page.encode()
            if self._settled and self._shown.notices:
                self.status = None
                return
            self.status = {
                "text": text[0].upper() + text[1:],
                "chains": chains,
                "running": not self._settled,
                # A kernel that is waiting may not hear a button.
                "background": not self._waiting,
                # Every answer must differ, or the page would not hear it and ask again.
                "sent": time.monotonic(),
            }

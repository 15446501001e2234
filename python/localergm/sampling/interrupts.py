"""Stopping a run without losing its draws."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from localergm.errors import LocalErgmError

WHERE_THE_DRAWS_ARE = (
    "The draws so far are in le.last_interrupted(), and its extend() goes on with the run."
)

_last: list[Any] = []


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during `sample`. `posterior` holds the draws so far, marked as interrupted."""

    def __init__(self, posterior: Any = None) -> None:
        super().__init__(WHERE_THE_DRAWS_ARE)
        self.posterior = posterior


def last_interrupted() -> Any:
    """The `Posterior` of the last run that Ctrl-C or a failure cut short."""
    if not _last:
        raise LocalErgmError("No run has been interrupted in this process.")
    return _last[0]


def remember(posterior: object) -> None:
    _last[:] = [posterior]


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C until the block ends."""
    # Only the main thread receives signals.
    on_main = threading.current_thread() is threading.main_thread()
    handler = signal.getsignal(signal.SIGINT)
    if not on_main or not callable(handler):
        yield
        return
    held = []
    signal.signal(signal.SIGINT, lambda *received: held.append(received))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if held:
        handler(*held[0])

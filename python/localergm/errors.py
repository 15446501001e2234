"""The package's error, and helpers that word its messages."""

import importlib
from collections.abc import Iterable
from difflib import get_close_matches
from types import ModuleType


class LocalErgmError(ValueError):
    """Raised for every fault that input can cause."""


class ConvergenceWarning(UserWarning):
    """A run ended without converging."""


def listing(items: Iterable[object], most: int = 10) -> str:
    """Quote the first `most` items for a message, and count the rest."""
    names = [repr(item) for item in items]
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the known word nearest to `word`, or nothing."""
    by_folded = {name.casefold(): name for name in known}
    close = get_close_matches(word.casefold(), by_folded, n=1)
    return f" Did you mean {by_folded[close[0]]!r}?" if close else ""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise LocalErgmError(
            f"This needs the package {module!r}, which the extra localergm[{extra}] installs."
        ) from error

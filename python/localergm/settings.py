"""Checks and defaults for the arguments that every verb shares."""

import os
import secrets
from concurrent.futures import Executor
from numbers import Integral, Real

from localergm.errors import LocalErgmError


def whole_number(name: str, value: object, least: int = 1, most: int | None = None) -> int:
    """`value` as an `int`, or an error that names the argument and its range."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if number >= least and (most is None or number <= most):
            return number
    span = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
    raise LocalErgmError(f"{name} must be a whole number {span}, not {value!r}.")


def positive_number(name: str, value: object) -> float:
    if isinstance(value, Real) and not isinstance(value, bool) and float(value) > 0:
        return float(value)
    raise LocalErgmError(f"{name} must be a positive number, not {value!r}.")


def probability(name: str, value: object) -> float:
    if isinstance(value, Real) and 0 <= float(value) <= 1:
        return float(value)
    raise LocalErgmError(f"{name} must be a number from 0 to 1, not {value!r}.")


def check_executor(executor: object) -> None:
    if executor is not None and not isinstance(executor, Executor):
        hint = " For Dask, give client.get_executor()." if hasattr(executor, "get_executor") else ""
        raise LocalErgmError(
            f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}.{hint}"
        )


def resolve_seed(seed: int | None) -> int:
    """The given seed, or a fresh one that the result can record."""
    return secrets.randbits(32) if seed is None else whole_number("seed", seed, 0, 2**64 - 1)


def resolve_threads(threads: int | None) -> int:
    """The given thread count, or the number of cores that this process may use."""
    if threads is not None:
        return whole_number("threads", threads, 1, 1024)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def threads_for(values: int, threads: int | None) -> int:
    """The threads for one pass over this many values: few values do not repay starting more."""
    return min(resolve_threads(threads), 1 + values // 50_000)

"""Fits over a range of `max_blocks`, compared by what they predict: the paper's Fig. 6."""

import threading
from collections.abc import Iterable
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import polars as pl

from localergm.errors import LocalErgmError
from localergm.limits import MAX_BLOCKS
from localergm.models.ergm import ERGM
from localergm.network import Network
from localergm.predict.comparison import Comparison, compare
from localergm.predict.quantities import Quantities
from localergm.predict.scenarios import check_draws
from localergm.results.posterior import Posterior
from localergm.settings import resolve_seed, whole_number
from localergm.storage import storable

if TYPE_CHECKING:
    from localergm.models.local_ergm import LocalERGM

_MOST_FITS_AT_ONCE = 32


@storable
@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Comparison):
    """`posteriors` maps each `max_blocks` to its fit, in the order of `predictives`."""

    posteriors: dict[int, Posterior]

    def summary(self, distribution: str | None = None) -> pl.DataFrame:
        """The rows of each predictive's summary, under `model` and `max_blocks`."""
        caps = dict(zip(self.predictives, self.posteriors, strict=True))
        table = super().summary(distribution)
        return table.insert_column(1, table["model"].replace_strict(caps).alias("max_blocks"))

    def _heading(self) -> str:
        return "Root-mean-square deviation of the predicted statistics, by max_blocks"

    def _tables(self) -> list[pl.DataFrame]:
        whole = next(iter(self.predictives.values())).statistics.columns
        rows = self.summary().filter(pl.col("statistic").is_in(whole))
        return [rows.pivot("statistic", index="max_blocks", values="rmsd")]


def sweep(
    model: "LocalERGM",
    net: Network,
    max_blocks: Iterable[int],
    draws: int,
    seed: int | None,
    terms: str | None,
    threads: int | None,
    progress: bool,
    executor: Executor | None,
    options: dict[str, Any],
) -> Sweep:
    if isinstance(model.blocks, str):
        raise LocalErgmError(f"A sweep needs latent blocks, not the column {model.blocks!r}.")
    listed = max_blocks if isinstance(max_blocks, Iterable) else ()
    caps = sorted({whole_number("Each of max_blocks", cap, 1, MAX_BLOCKS) for cap in listed})
    if not caps:
        raise LocalErgmError(f"max_blocks must be a list such as [1, 2, 3], not {max_blocks!r}.")
    if options.get("checkpoint") is not None:
        raise LocalErgmError("A checkpoint holds one run, and a sweep makes several.")
    models = [replace(model, blocks=type(model.blocks)(cap)) for cap in caps]
    # Faults in these must show before the fits, not after.
    draws, seed = check_draws(draws), resolve_seed(seed)
    Quantities(net, model.formulas, terms)
    models[-1].bind(net)

    fits = [
        partial(each.sample, net, seed=seed, threads=threads, executor=executor, **options)
        for each in ([ERGM(model.within), *models[1:]] if caps[0] == 1 else models)
    ]
    posteriors = [fit(progress=progress) for fit in fits] if executor is None else _together(fits)
    names = ["global" if cap == 1 else f"up to {cap} blocks" for cap in caps]
    by_name = dict(zip(names, posteriors, strict=True))
    compared = compare(by_name, draws=draws, seed=seed, terms=terms, threads=threads)
    return Sweep(compared.predictives, dict(zip(caps, posteriors, strict=True)))


def _together(fits: list[partial[Posterior]]) -> list[Posterior]:
    """Drives the fits at once, so that an executor has the chains of all of them to share out."""
    stop = threading.Event()
    with ThreadPoolExecutor(_MOST_FITS_AT_ONCE) as drivers:
        running = [drivers.submit(fit, progress=lambda _: stop.is_set()) for fit in fits]
        try:
            for finished in as_completed(running):
                finished.result()
        finally:
            stop.set()
    return [finished.result() for finished in running]

"""The result of `sample`."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from localergm._core import __version__
from localergm.display import Tabulated
from localergm.errors import ConvergenceWarning, LocalErgmError, listing
from localergm.network import Network
from localergm.paths import PathName
from localergm.predict.predictive import Predictive
from localergm.predict.predictives import from_posterior
from localergm.results import inference_data, tables, verdict
from localergm.results.memberships import Memberships
from localergm.sampling.diagnostics import Diagnosis
from localergm.sampling.driver import Driver, Options
from localergm.sampling.progress import Watcher
from localergm.sampling.run import Run, Settings
from localergm.sampling.target import Draws, Quantities, Target
from localergm.settings import probability
from localergm.storage import Saveable, storable
from localergm.widgets import FitViews

if TYPE_CHECKING:
    from localergm.models.blocks import Blocks

# Draws of missing ties are unpacked this many bits at a time.
_UNPACKED_BITS = 1 << 24


@storable
@dataclass(frozen=True, eq=False, repr=False)
class Posterior(Tabulated, FitViews, Saveable):
    """Draws from a posterior, with their diagnostics and summaries."""

    target: Target
    run: Run

    @classmethod
    def sampled(
        cls, target: Target, settings: Settings, options: Options, *, any_seed: bool
    ) -> Self:
        """The result of a new run. With `any_seed`, a checkpoint of any seed is taken up."""
        run = Run.start(target, settings)
        return Driver(cls, target, run, options, any_seed=any_seed).complete()._warned(4)

    def extend(
        self,
        draws: int | None = None,
        *,
        threads: int | None = None,
        progress: bool | Watcher = True,
        executor: Executor | None = None,
        max_work: float | None = None,
        checkpoint: PathName | None = None,
        checkpoint_every: float = 60.0,
    ) -> Self:
        """A new posterior with `draws` more in each chain, as if the run had never stopped.

        Without `draws`, a run that was cut short does what it set out to do, and any other goes
        on until it converges. The other arguments are those of `sample`.
        """
        options = Options(threads, progress, executor, checkpoint, checkpoint_every)
        run = self.run.extended(self.target, draws, max_work)
        return Driver(type(self), self.target, run, options).complete()._warned(3)

    def _warned(self, stacklevel: int) -> Self:
        if (self.run.status == "capped" or not self.run.auxiliary_mixed) and self._faults:
            warnings.warn(" ".join(self._faults.values()), ConvergenceWarning, stacklevel)
        return self

    @property
    def model(self) -> Any:
        return self.target.model

    @property
    def network(self) -> Network:
        return self.target.network

    @property
    def seed(self) -> int:
        return self.run.settings.seed

    @property
    def interrupted(self) -> bool:
        return self.run.status == "interrupted"

    @property
    def converged(self) -> bool:
        """The run was whole, and every quantity of `summary()` has R-hat < 1.01 and ESS >= 400."""
        return not self._faults

    @property
    def notes(self) -> list[str]:
        """What a reader must know: why the run has not converged, or that `max_blocks` binds."""
        return list(dict.fromkeys([*self._faults.values(), *self._model_notes.values()]))

    @cached_property
    def draws(self) -> Draws:
        """Read-only arrays by name. Their first axes are (chain, draw), and `axes` has the rest."""
        draws = self.target.present(self.run.draws, self.run.threads)
        for array in draws.values():
            array.flags.writeable = False
        return draws

    @property
    def axes(self) -> dict[str, list[pl.Series]]:
        """For each array of `draws`, the labels along its axes after (chain, draw)."""
        return self.target.axes

    def label_free(self) -> dict[str, NDArray[np.float64]]:
        """The (chain, draw) array of each parameter of `summary()`."""
        names, values, _ = self._quantities
        return dict(zip(names, values, strict=True))

    def summary(self, quantiles: Sequence[float] = tables.QUANTILES) -> pl.DataFrame:
        """A row for each quantity that does not depend on how latent blocks are numbered."""
        names, values, _ = self._quantities
        pooled = values.reshape(len(names), len(self.run.chains) * self.run.n_draws)
        notes = ["; ".join(self._faults)] * len(names)
        for at, name in enumerate(names):
            if name in self._model_notes:
                notes[at] = "; ".join([*self._faults, self._model_notes[name]])
        return pl.DataFrame(
            {
                "parameter": pl.Series(names, dtype=pl.String),
                **tables.described(pooled, quantiles),
                "ess": self._diagnosis.ess,
                "r_hat": self._diagnosis.r_hat,
                "note": pl.Series(notes, dtype=pl.String),
            }
        )

    @property
    def has_blocks(self) -> bool:
        return self.target.blocks is not None

    @property
    def blocks(self) -> Blocks:
        """What was known of the blocks before the fit."""
        if self.target.blocks is None:
            raise LocalErgmError(f"{self.model.name} has no blocks. A LocalERGM has.")
        return self.target.blocks

    def memberships(self) -> pl.DataFrame:
        """Each node's most probable `block`, and its `probability`, in node order.

        A latent block is its position on the block axis of `draws`; block 0 is the largest.
        """
        return self._memberships.point_estimate()

    def membership_probabilities(self) -> pl.DataFrame:
        """`id`, `block` and `probability`, wherever that is not zero."""
        return self._memberships.probabilities()

    def coclustering(self, min_probability: float = 0.0) -> pl.DataFrame:
        """`source`, `target` and the `probability` that they share a block, unless it is 0."""
        return self._memberships.coclustering(probability("min_probability", min_probability))

    def block_summary(self, quantiles: Sequence[float] = tables.QUANTILES) -> pl.DataFrame:
        """A row for each block and within-block term, over the draws in which the block is used."""
        _ = self.blocks
        self._require_draws()
        z, within = self.draws["z"], self.draws["within"]
        return tables.block_summary(z, within, self.axes["within"], quantiles)

    def missing_ties(self) -> pl.DataFrame:
        """`source`, `target` and the posterior `probability` of a tie, for each missing pair."""
        self._require_draws()
        counts = np.zeros(self.network.n_missing)
        step = max(1, _UNPACKED_BITS // max(1, len(counts)))
        for chain in self.run.draws["missing"] if len(counts) else ():
            for start in range(0, len(chain), step):
                counts += np.unpackbits(chain[start : start + step], 1, len(counts)).sum(axis=0)
        share = counts / (len(self.run.chains) * self.run.n_draws)
        return self.network.missing.with_columns(probability=pl.Series(share))

    def predictive(
        self,
        draws: int = 1000,
        seed: int | None = None,
        *,
        terms: str | Sequence[str] | None = None,
        distributions: bool = True,
        threads: int | None = None,
    ) -> Predictive:
        """A network from the model at each of `draws` posterior draws, beside the observed one.

        Args:
            terms: Further statistics to predict, such as `"triangle + kstar(2)"`.
            distributions: Whether to compute those of degrees, distances and the like.
        """
        self._require_draws()
        options = {"terms": terms, "distributions": distributions, "threads": threads}
        bound = self.model.bind(self.network)
        result = from_posterior(self.model.name, bound, self.draws, draws, seed, **options)
        return replace(result, notes=[*self._faults.values(), *result.notes])

    def to_polars(self, name: str | None = None) -> pl.DataFrame:
        """A tidy table of one array of `draws`, or else of the parameters of `summary()`."""
        if name is None:
            names, values, _ = self._quantities
            return tables.tidy(
                values.transpose(1, 2, 0), [pl.Series("parameter", names, pl.String)]
            )
        if not isinstance(name, str) or name not in self.axes:
            raise LocalErgmError(f"There are no draws of {name!r}, only of {listing(self.axes)}.")
        return tables.tidy(self.draws[name], self.axes[name])

    def to_arviz(self) -> Any:
        """The draws with named dimensions: an `InferenceData`, or from ArviZ 1.0 a `DataTree`."""
        self._require_draws()
        attributes = {
            "inference_library": "localergm",
            "inference_library_version": __version__,
            "model": repr(self.model),
            "seed": str(self.seed),
            "converged": int(self.converged),
            "notes": " ".join(self.notes),
        }
        return inference_data.to_arviz(self.draws, self.axes, attributes)

    @cached_property
    def _quantities(self) -> Quantities:
        quantities = self.target.label_free(self.run.draws)
        quantities.values.flags.writeable = False
        return quantities

    @cached_property
    def _diagnosis(self) -> Diagnosis:
        return Diagnosis.of(self._quantities, self.run.threads)

    @cached_property
    def _faults(self) -> dict[str, str]:
        return verdict.faults(self.run, self._quantities.names, self._diagnosis)

    @cached_property
    def _model_notes(self) -> dict[str, str]:
        return self.target.notes(self.run)

    @cached_property
    def _memberships(self) -> Memberships:
        blocks = self.blocks
        self._require_draws()
        return Memberships(self.network.nodes["id"], blocks, self.draws["z"], self.run.threads)

    def _require_draws(self) -> None:
        if not self.run.n_draws:
            raise LocalErgmError(f"This posterior has no draws. {' '.join(self.notes)}")

    def _heading(self) -> str:
        chains, net = len(self.run.chains), self.network
        verdict = "Converged" if self.converged else "NOT CONVERGED"
        return (
            f"Posterior of {self.model.name}\n"
            f"{verdict}: {chains} chain{'s' * (chains > 1)} of {self.run.n_draws:,} draws, "
            f"seed {self.seed}; {net.n_nodes:,} nodes and {net.n_edges:,} ties."
        )

    def _tables(self) -> list[pl.DataFrame]:
        if not self.run.n_draws:
            return []
        ess = pl.col("ess").cast(pl.Int64, strict=False)
        shown = [self.summary().drop("note").with_columns(ess)]
        if self.has_blocks and not self.blocks.observed:
            shown.append(self._memberships.sizes())
        return shown

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.target, self.run)

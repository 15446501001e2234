"""The posterior of an `ERGM` or a `LocalERGM`: what is stored, diagnosed and shown of its draws."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from localergm.limits import MAX_SAMPLED_BLOCKS, check_limit
from localergm.models.blocks import Blocks
from localergm.models.bound import BoundModel
from localergm.models.chains import ErgmChains
from localergm.models.posterior_notes import posterior_notes
from localergm.network import Network
from localergm.results.memberships import relabelled
from localergm.sampling.run import Run
from localergm.sampling.target import Draws, Layout, Quantities, Target
from localergm.storage import storable

if TYPE_CHECKING:
    from localergm.models.base import Model

_COUNTS = frozenset({"n_blocks", "within_pairs"})


@storable
@dataclass(frozen=True)
class ErgmTarget(Target):
    """Stored draws are in the user's units, and keep the engine's block labels."""

    model: Model
    network: Network

    @cached_property
    def bound(self) -> BoundModel:
        bound = self.model.bind(self.network)
        check_limit("blocks to sample", bound.blocks.n_blocks, MAX_SAMPLED_BLOCKS)
        return bound.for_fitting()

    @cached_property
    def factory(self) -> ErgmChains:
        return ErgmChains.of(self.bound)

    @property
    def blocks(self) -> Blocks | None:
        return None if self.bound.is_global else self.bound.blocks

    @cached_property
    def layout(self) -> Layout:
        bound = self.bound
        n_blocks, n_terms = bound.blocks.n_blocks, len(bound.within.labels)
        layout: Layout = {"mu": ((n_terms,), np.float64)}
        if not bound.is_global:
            layout["concentration"] = (), np.float64
            layout["n_blocks"] = layout["within_pairs"] = (), np.int64
            layout["pi"] = (n_blocks,), np.float64
            layout["between"] = (len(self._between_labels),), np.float64
        if not bound.pooled:
            layout["sigma"] = (n_terms,), np.float64
            layout["within"] = (n_blocks, n_terms), np.float64
        if not bound.blocks.observed:
            layout["z"] = (self.network.n_nodes,), np.int16
        if self.network.n_missing:
            layout["missing"] = (-(-self.network.n_missing // 8),), np.uint8
        return layout

    def keep(self, taken: Draws) -> Draws:
        kept = {name: taken[name] for name in self.layout}
        to_user = self.bound.within.to_user
        for name in kept.keys() & {"mu", "within"}:
            kept[name] = _mapped(to_user, kept[name])
        if "sigma" in kept:
            # The units mix coefficients only where their precisions are independent.
            kept["sigma"] = np.sqrt(_mapped(to_user**2, kept["sigma"] ** 2))
        if self.bound.between is not None:
            kept["between"] = _mapped(self.bound.between.to_user, kept["between"])
        if "missing" in kept:
            kept["missing"] = np.packbits(kept["missing"], axis=1)
        return kept

    def label_free(self, stored: Draws) -> Quantities:
        rows = [np.empty((0, *stored["mu"].shape[:2]))]
        for array, names in self._diagnosed.items():
            rows.append(stored[array].reshape(*rows[0].shape[1:], len(names)).transpose(2, 0, 1))
        names = [name for names in self._diagnosed.values() for name in names]
        values = np.empty((len(names), *rows[0].shape[1:]))
        return Quantities(names, np.concatenate(rows, out=values), _COUNTS)

    @cached_property
    def _diagnosed(self) -> dict[str, list[str]]:
        """The names of the entries of each stored array that is free to move and label-free."""
        bound, terms = self.bound, self.bound.within.labels
        blocks, priors, several = bound.blocks, bound.priors, bound.blocks.n_blocks > 1
        if bound.is_global:
            return {"mu": terms} if terms else {}
        # A block keeps its identity if a node is known to be in it, or if it is the only one.
        anchored = (
            [] if blocks.latent and several else list(blocks.named(np.arange(blocks.n_blocks)))
        )
        candidates = {
            "concentration": (["concentration"], several and priors.concentration[0] != "fixed"),
            "n_blocks": (["n_blocks"], several and blocks.latent),
            "within_pairs": (["within_pairs"], several and not blocks.observed),
            "mu": (
                [f"{'within' if bound.pooled else 'mu'}.{term}" for term in terms],
                priors.mean[0] != "fixed",
            ),
            "sigma": ([f"sigma.{term}" for term in terms], priors.precision[0] != "fixed"),
            "between": (
                [f"between.{term}" for term in self._between_labels],
                priors.between is not None and priors.between[0] != "fixed",
            ),
            "within": (
                [f"within[{block}].{term}" for block in anchored for term in terms],
                not bound.pooled,
            ),
            "pi": ([f"pi[{block}]" for block in anchored], several),
        }
        return {array: names for array, (names, free) in candidates.items() if free and names}

    def present(self, stored: Draws, threads: int | None) -> Draws:
        bound, mu = self.bound, stored["mu"]
        if bound.is_global:
            return {"theta": mu}
        draws, blocks = dict(stored), bound.blocks
        if blocks.latent:
            draws |= relabelled(stored, blocks.n_blocks, threads)
        if blocks.observed:
            shape = (*mu.shape[:2], self.network.n_nodes)
            draws["z"] = np.broadcast_to(blocks.labels.astype(np.int16), shape)
        if bound.pooled:
            draws["sigma"] = np.zeros_like(mu)
            draws["within"] = np.broadcast_to(mu[:, :, None], (*draws["pi"].shape, mu.shape[2]))
        return {name: draws[name] for name in self.axes}

    @cached_property
    def axes(self) -> dict[str, list[pl.Series]]:
        terms = pl.Series("within_term", self.bound.within.labels, pl.String)
        if self.blocks is None:
            return {"theta": [terms.alias("term")]}
        blocks = self.blocks.named(np.arange(self.blocks.n_blocks))
        return {
            "concentration": [],
            "n_blocks": [],
            "pi": [blocks],
            "mu": [terms],
            "sigma": [terms],
            "within": [blocks, terms],
            "between": [pl.Series("between_term", self._between_labels, pl.String)],
            "z": [self.network.nodes["id"].alias("node")],
        }

    def notes(self, run: Run) -> dict[str, str]:
        return posterior_notes(self.bound, run.draws, self._diagnosed)

    @property
    def _between_labels(self) -> list[str]:
        return [] if self.bound.between is None else self.bound.between.labels


def _mapped(matrix: NDArray[np.float64], vectors: NDArray[Any]) -> NDArray[np.float64]:
    """`vectors @ matrix.T`, which BLAS would round differently as a run is split differently."""
    diagonal = np.diag(matrix)
    result: NDArray[np.float64] = vectors * diagonal
    for row, column in np.argwhere(matrix != np.diag(diagonal)):
        result[..., row] += matrix[row, column] * vectors[..., column]
    return result

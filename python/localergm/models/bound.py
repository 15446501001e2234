"""A model bound to a network: what every verb starts from."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from localergm.errors import LocalErgmError
from localergm.formula import Design, parse
from localergm.models.blocks import Blocks
from localergm.models.engine_priors import (
    EnginePriors,
    Units,
    allows_centring,
    concentration_prior,
)
from localergm.models.possible_ties import check_offsets, check_out_degrees, confine_to_blocks
from localergm.models.priors import Priors
from localergm.network import Network

SizeScaling: TypeAlias = Literal["offset", "log"] | None


@dataclass(frozen=True, eq=False)
class BoundModel:
    """The designs, blocks and priors of a model on one network, in the engine's units.

    The global ERGM is the case of one observed block, complete pooling and no between terms.
    Binding reads only the nodes and their attributes; a verb that fits calls `for_fitting`.
    """

    network: Network
    within_formula: str
    between_formula: str | None
    blocks: Blocks
    stated_priors: Priors
    pooled: bool = True
    size_scaling: SizeScaling = None
    max_out_degree: int | None = None
    is_global: bool = False

    def __post_init__(self) -> None:
        if self.max_out_degree is not None:
            self._check_degree_cap()
        kinds = {spec["kind"] for spec in self.within.specs}
        if self.size_scaling == "offset" and "edges" not in kinds:
            raise LocalErgmError(
                "size_scaling='offset' shifts the coefficient of edges, so the within-block terms "
                "must include edges."
            )
        # Binding the between terms now reports their faults before any work starts.
        _ = self.between

    def _check_degree_cap(self) -> None:
        if not self.network.directed:
            raise LocalErgmError(
                "max_out_degree limits the ties that a node sends, so it needs a directed network."
            )
        if not self.blocks.observed:
            raise LocalErgmError(
                "max_out_degree needs the block of every node, because a cap on a node's ties "
                "would tie together the blocks that it may belong to. Fill in the null labels."
            )

    @cached_property
    def within(self) -> Design:
        priors = self.stated_priors
        centre = allows_centring(priors.mean, None if self.pooled else priors.precision)
        return parse(self.within_formula).bind(
            self.network,
            centre=centre,
            size_scaling=self.size_scaling,
            max_out_degree=self.max_out_degree,
        )

    @cached_property
    def between(self) -> Design | None:
        if self.between_formula is None:
            return None
        centre = allows_centring(self.stated_priors.between)
        return parse(self.between_formula).bind(self.network, between=True, centre=centre)

    @cached_property
    def priors(self) -> EnginePriors:
        stated = self.stated_priors
        units = self._units(self.within, self.within_formula)
        between = None
        if self.between is not None and self.between_formula is not None:
            between_units = self._units(self.between, self.between_formula)
            between = between_units.coefficients("priors.between", stated.between)
        return EnginePriors(
            units.coefficients("The prior" if self.is_global else "priors.mean", stated.mean),
            between,
            # Complete pooling has no precision; the identity only fills its place.
            ("fixed", np.eye(len(units.labels)))
            if self.pooled
            else units.precision(stated.precision),
            concentration_prior(stated.concentration),
        )

    def _units(self, design: Design, formula: str) -> Units:
        centred = design if design.shifts.any() else parse(formula).bind(self.network)
        same = np.array_equal(centred.shifts, design.shifts)
        standardized = np.eye(len(design.labels)) if same else centred.to_engine @ design.to_user
        return Units(design.labels, design.to_user, standardized)

    def for_fitting(self) -> BoundModel:
        """Refuse a network that the model cannot produce, and settle the blocks that it forces."""
        if self.network.n_nodes < 2:
            raise LocalErgmError("A fit needs a network of at least two nodes.")
        if self.max_out_degree is not None:
            check_out_degrees(self.network, self.max_out_degree)
        bound = self
        if self.between is None and not self.is_global:
            bound = replace(self, blocks=confine_to_blocks(self.network, self.blocks))
        check_offsets(self.network, bound.blocks, self.within, self.between)
        return bound

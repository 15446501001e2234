"""The engine's chains for a bound model."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from localergm import _core
from localergm.formula import Design
from localergm.models.bound import BoundModel


@dataclass(frozen=True, eq=False)
class ErgmChains:
    """A `ChainFactory`: the posterior problem, as arrays that can travel to a worker."""

    edge_index: NDArray[np.uint32]
    missing_index: NDArray[np.uint32]
    within: Design
    between: Design | None
    spec: dict[str, Any]

    @classmethod
    def of(cls, bound: BoundModel) -> ErgmChains:
        net, blocks = bound.network, bound.blocks
        spec = {
            "labels": blocks.labels,
            "n_blocks": blocks.n_blocks,
            "partition": blocks.partition,
            "pooled": bound.pooled,
            **bound.priors._asdict(),
        }
        return cls(net.edge_index, net.missing_index, bound.within, bound.between, spec)

    def __reduce__(self) -> tuple[Any, ...]:
        fields = (self.edge_index, self.missing_index, self.within, self.between, self.spec)
        return ErgmChains, fields

    @cached_property
    def _problem(self) -> _core.Problem:
        between = None if self.between is None else self.between.terms
        ties = (self.edge_index, self.missing_index)
        return _core.Problem(*ties, self.within.terms, between, self.spec)

    @property
    def default_warmup(self) -> int:
        return self._problem.default_warmup

    @property
    def default_spacing(self) -> int:
        return self._problem.default_spacing

    def open(
        self, seed: int, indices: list[int], warmup: int, states: list[bytes] | None
    ) -> _core.Chains:
        return _core.Chains(self._problem, seed, indices, warmup, states)

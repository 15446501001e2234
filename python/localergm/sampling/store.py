"""The stored draws of chains that may differ in length."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from localergm.limits import MAX_DRAWS, MAX_STORED_VALUES, check_limit
from localergm.sampling.target import Draws, Target
from localergm.storage import storable


@storable
@dataclass(eq=False)
class DrawStore:
    """Arrays of (chain, draw, ...), of which chain i has filled the first `lengths[i]` draws."""

    arrays: Draws
    lengths: list[int]

    @classmethod
    def empty(cls, target: Target, chains: int) -> DrawStore:
        layout = target.layout.items()
        arrays = {name: np.zeros((chains, 0, *shape), kind) for name, (shape, kind) in layout}
        return cls(arrays, [0] * chains)

    @property
    def bytes_per_draw(self) -> int:
        """The size of one draw of every chain."""
        sizes = (math.prod(array.shape[2:]) * array.itemsize for array in self.arrays.values())
        return len(self.lengths) * sum(sizes)

    def first(self, count: int) -> Draws:
        return {name: array[:, :count] for name, array in self.arrays.items()}

    def check_room(self, draws: int) -> None:
        check_limit("draws in a chain", draws, MAX_DRAWS)
        per_draw = sum(math.prod(array.shape[2:]) for array in self.arrays.values())
        what = f"numbers to store for {len(self.lengths)} chains of {draws:,} draws"
        check_limit(what, len(self.lengths) * draws * per_draw, MAX_STORED_VALUES)

    def with_room(self, draws: int, kept: range | None = None) -> DrawStore:
        """A copy with room for `draws` a chain. Given `kept`, it holds only those draws."""
        self.check_room(draws)
        lengths = list(self.lengths) if kept is None else [len(kept)] * len(self.lengths)
        kept = range(max(lengths)) if kept is None else kept
        arrays = {}
        for name, old in self.arrays.items():
            arrays[name] = np.zeros((len(old), max(draws, len(kept)), *old.shape[2:]), old.dtype)
            arrays[name][:, : len(kept)] = old[:, kept.start : kept.stop : kept.step]
        return DrawStore(arrays, lengths)

    def append(self, chain: int, draws: Draws) -> None:
        start = end = self.lengths[chain]
        for name, array in self.arrays.items():
            end = start + len(draws[name])
            array[chain, start:end] = draws[name]
        self.lengths[chain] = end

    def _to_fields(self) -> dict[str, object]:
        return {"arrays": self.first(max(self.lengths)), "lengths": self.lengths}

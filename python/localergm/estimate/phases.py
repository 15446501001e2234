"""Looking for a phase that is too rare to have been drawn, and still moves the estimate.

A phase `d` standard deviations away matters once its probability nears `1 / d²`. A tilt towards
dense graphs raises its odds by more than `d²`, and hardly moves the graphs that were drawn. A phase
that no jump proposes, such as one large clique, may hold a chain that comes down from above.
"""

import math
from dataclasses import replace

import numpy as np

from localergm.estimate.failures import degenerate
from localergm.estimate.part import SMALL_BLOCK, Part
from localergm.estimate.reweighting import Reweighted
from localergm.estimate.simulator import Simulator
from localergm.estimate.span import Flags, Floats
from localergm.models.blocks import Blocks


def unseen_distance(simulator: Simulator, theta: Floats, active: Flags, seen: Reweighted) -> float:
    """The squared distance of a phase at `theta` that is not among the `seen` draws, or else 0."""
    free, (values, on_face) = seen.weighted[0], seen.chains[0]
    part, centres = simulator.part, values[:, :1] - free.centred[:, :1]

    def draw(tilt: float) -> tuple[Floats, Flags]:
        sample = simulator.draw(theta, 10, tilt)
        simulator.ensemble.restart()
        if sample is None:
            raise degenerate(part)
        return Reweighted.of(sample.series, active, np.zeros((len(active),) * 2)).chains[0]

    if np.count_nonzero(np.bincount(part.bound.blocks.labels) > 1) > len(values):
        # Small shifts of many blocks would add up to a large one. The largest tip over first.
        simulator = simulator.of(_largest_blocks(part, len(values)))
        centres = np.median(draw(0.0)[0], axis=1, keepdims=True)
    probes = [draw(4 * math.log(part.largest_block))]
    if part.largest_block <= SMALL_BLOCK:
        simulator.settle_from_complete(theta)
        probes.append(draw(0.0))
    far = max(seen.squared_distances(drawn - centres)[kept].max() for drawn, kept in probes)
    usual = seen.squared_distances(free.centred)[on_face].max()
    return float(far) if far > 4 * usual + 50 else 0.0


def _largest_blocks(part: Part, count: int) -> Part:
    """The same nodes, with all but `count` blocks broken into singletons."""
    labels = part.bound.blocks.labels
    kept = np.argsort(-np.bincount(labels), kind="stable")[:count]
    alone = labels.max() + 1 + np.arange(len(labels), dtype=np.int32)
    blocks = Blocks(np.where(np.isin(labels, kept), labels, alone), int(alone[-1]) + 1)
    return replace(part, bound=replace(part.bound, blocks=blocks))

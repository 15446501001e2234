"""What a posterior says about the model itself that a reader could miss."""

import numpy as np

from localergm.models.bound import BoundModel
from localergm.sampling.target import Draws

_BINDING_SHARE = 0.1


def posterior_notes(bound: BoundModel, draws: Draws) -> dict[str, str]:
    """A sentence by the name of the parameter that it concerns."""
    if not draws["mu"].shape[1]:
        return {}
    return _binding_truncation(bound, draws)


def _binding_truncation(bound: BoundModel, draws: Draws) -> dict[str, str]:
    most = bound.blocks.n_blocks
    if bound.blocks.partition != "stick_breaking" or not 1 < most < bound.network.n_nodes:
        return {}
    share = np.mean(draws["n_blocks"] == most)
    if share < _BINDING_SHARE:
        return {}
    return {
        "n_blocks": f"max_blocks binds: {share:.0%} of the draws use all {most} blocks. "
        "Raise it, unless you mean to limit the blocks."
    }
